"""Python runs this as each worker of a test's stack starts. It records calls to AWS, and injects faults.

A fault is a file in the home, `<function>.<fault>`:

    kill      the worker is killed just after its next write, once
    dynamodb  its next call to DynamoDB is throttled, once
    ssm       every call to SSM is throttled, until the file is removed

If the home has a `rows.log`, the rows that each call reads are noted there.
"""

import gc
import json
import os
import runpy
import signal
import sys
import threading
from pathlib import Path
from types import SimpleNamespace


def install(function, home):
    from botocore.handlers import BUILTIN_HANDLERS

    calls = runpy.run_path(str(Path(__file__).parents[1] / "aws_calls.py"))

    def note(call):
        with (home / "calls.jsonl").open("a") as file:
            file.write(json.dumps(call) + "\n")

    def strikes(fault):
        try:
            (home / f"{function}.{fault}").unlink()
        except FileNotFoundError:
            return False
        return True

    def throttle(model, **_):
        service = model.service_model.service_name
        if (home / f"{function}.ssm").exists() if service == "ssm" else service == "dynamodb" and strikes(service):
            return SimpleNamespace(status_code=400), {"Error": {"Code": "ThrottlingException", "Message": "Slow down"}}

    def kill(model, **_):
        if model.name.startswith(calls["WRITES"]) and strikes("kill"):
            os.kill(os.getpid(), signal.SIGKILL)

    def count_rows(model, parsed, **_):
        with (home / "rows.log").open("a") as file:
            file.write(f"{parsed.get('ScannedCount', int(model.name == 'GetItem'))} {function}\n")

    events = SimpleNamespace(register=lambda *handler: BUILTIN_HANDLERS.append(handler))
    calls["watch_calls"](events, lambda: function, note)
    events.register("before-call", throttle)
    events.register("after-call", kill)
    if "CLAUSEGATE_HARSH" in os.environ:
        import harsh

        harsh.cancel_overlapping_transactions(events, home)
    if (home / "rows.log").exists():
        events.register("after-call.dynamodb", count_rows)


gc.set_threshold(100_000, 20, 100)  # The processes are short-lived, and start sooner with fewer collections.
if name := os.environ.get("AWS_LAMBDA_FUNCTION_NAME"):
    install(name.rpartition("-")[2], Path(os.environ["CLAUSEGATE_HOME"]))
elif "CLAUSEGATE_HARSH" in os.environ and "clausegate.cli.local.engine" in sys.orig_argv:
    import harsh

    threading.Thread(target=harsh.harden_engine, args=(Path(os.environ["CLAUSEGATE_HOME"]),), daemon=True).start()
