"""The two things that are measured. Each method gives seconds."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from clausegate.adapters.onnx.install import install_models
from clausegate.adapters.onnx.models import thread_count
from clausegate.cli.api.client import Client
from clausegate.cli.api.connection import local_client
from clausegate.cli.api.uploading import ingest_files
from clausegate.cli.commands.ask import await_answer
from clausegate.cli.files import Found
from clausegate.cli.local.address import Address
from clausegate.cli.local.home import Home
from clausegate.cli.local.lifetime import local_stack

ROOT = Path(__file__).parents[2]
_IMPORT = """
import sys, time
began = time.perf_counter()
import app
print(time.perf_counter() - began, *{"numpy", "onnxruntime", "openai"} & set(sys.modules))
"""


@dataclass(frozen=True)
class Turn:
    seconds: float
    quotes: list[str]
    path: str = "fast"


@dataclass(frozen=True)
class Ours:
    """Everything goes through the API and the workflow, as the command sends it."""

    address: Address
    client: Client
    start_seconds: float

    def ingest(self, collection: str, files: Found) -> tuple[float, list[str]]:
        """Also gives the names that were accepted."""
        began = time.perf_counter()
        uploads = list(ingest_files(replace(self.client, collection=collection), files, approve=True))
        return time.perf_counter() - began, [each.document for each in uploads if each.status == "accepted"]

    def ask(self, collection: str, question: str) -> Turn:
        began = time.perf_counter()
        answer = await_answer(replace(self.client, collection=collection), {"question": question})
        seconds = time.perf_counter() - began
        if answer.status == "failed":
            sys.exit(answer.error)
        return Turn(seconds, [source.quote for clause in answer.clauses for source in clause.sources], answer.path)

    def peak_megabytes(self) -> dict[str, int]:
        """Give the peak resident memory of the engine and of each function's workers. It needs Linux's /proc."""
        peaks: dict[str, int] = {}
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getpgid(int(process.name)) == self.address.pid:
                    _, _, rest = (process / "environ").read_text().partition("AWS_LAMBDA_FUNCTION_NAME=clausegate-")
                    name = rest.partition("\0")[0] or "engine"
                    peak = int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) // 1024
                    peaks[name] = peaks.get(name, 0) + peak
        return peaks


@contextmanager
def our_stack(folder: Path) -> Iterator[Ours]:
    os.environ["CLAUSEGATE_HOME"] = str(folder)
    os.environ.pop("CLAUSEGATE_LLM_MODEL", None)
    began = time.perf_counter()
    with local_stack(Home.find(), warm=["api"]) as address:
        yield Ours(address, local_client(address, "default"), time.perf_counter() - began)


def api_import() -> tuple[float, list[str]]:
    """Also gives the heavy libraries that came with it."""
    command = [sys.executable, "-B", "-c", _IMPORT]
    seconds, *heavy = subprocess.check_output(command, cwd=ROOT / "functions/api", text=True).split()
    return float(seconds), heavy


class Peer:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process
        self.import_seconds = self._reply().seconds

    def do(self, verb: str, *arguments: object) -> Turn:
        print(json.dumps([verb, *arguments]), file=self._process.stdin, flush=True)
        return self._reply()

    def _reply(self) -> Turn:
        assert self._process.stdout is not None
        return Turn(*json.loads(self._process.stdout.readline() or sys.exit("The peer failed.")))


@contextmanager
def peer_process() -> Iterator[Peer]:
    models = install_models(["embedder", "cross_encoder"])
    command = [ROOT / ".tools/peer/bin/python", Path(__file__).with_name("peer.py"), *models, str(thread_count())]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Peer(process)
