"""Count the rows that requests read as a collection grows, and ask during each bulk load.

python -m scripts.bench_scale 200 1000 2000     the files go straight to S3, as `aws s3 sync` sends them
python -m scripts.bench_scale --harsh 1000      they go by `ingest`, on the stack of tests/in_workers/harsh.py
"""

import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from clausegate.cli.commands.ask import await_answer
from clausegate.core.documents import document_id
from tests.stack import DEMO, Laptop, until

QUESTION = {"question": "Which law governs the hosting agreement?"}


def depot(number):
    return f"Depot {number} must test its fire alarms every {number + 2} weeks."


class Bench:
    def __init__(self, stack, scratch):
        self.stack, self.scratch, self.collection = stack, scratch, stack.collection("default")
        self.s3, self.tables = stack.aws.client("s3"), stack.aws.client("dynamodb")

    def put(self, name, text):
        self.s3.put_object(
            Bucket=self.stack.address.resources["UploadsBucket"], Key=f"documents/default/{name}", Body=text
        )

    def count(self, table):
        return sum(
            page["Count"]
            for page in self.tables.get_paginator("scan").paginate(TableName=f"clausegate-{table}", Select="COUNT")
        )

    def settle(self):
        """Wait without the API, whose polling would be counted."""
        time.sleep(2)
        until(lambda: time.sleep(1) or not self.count("jobs"), seconds=3600)
        time.sleep(1)

    def sync(self, numbers):
        for number in numbers:
            self.put(f"{number}.md", depot(number))
        until(lambda: time.sleep(2) or self.count("documents") >= numbers.stop, seconds=3600)
        self.settle()

    def ingest(self, numbers):
        (folder := self.scratch / str(numbers.stop)).mkdir()
        for number in numbers:
            (folder / f"{number}.md").write_text(depot(number))
        self.collection.run("ingest", folder)

    def ask_during(self, load):
        seconds, right, began = [], 0, time.monotonic()
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(load)
            while not loading.done():
                asked = time.monotonic()
                right += "Ireland" in await_answer(self.collection.client, QUESTION).response
                seconds.append(round(time.monotonic() - asked, 2))
                time.sleep(3)
            loading.result()
        return {
            "seconds": round(time.monotonic() - began),
            "asked": len(seconds),
            "right": right,
            "median": statistics.median(seconds),
            "slowest": max(seconds),
        }

    def rows(self, work):
        (log := self.stack.laptop.home / "rows.log").write_text("")
        work()
        self.settle()
        return sum(int(line.split()[0]) for line in log.read_text().splitlines())

    def costs(self):
        api = self.collection.api
        answer = [await_answer(self.collection.client, QUESTION) for _ in range(3)][-1]
        upload = self.rows(lambda: self.put("probe.md", depot(time.time_ns())))
        api.client.call("DELETE", f"documents/{document_id('probe.md')}")
        question = self.rows(lambda: api.post("answers", QUESTION))
        look_up = self.rows(lambda: api.get("answers", id_prefix=answer.id[:8]))
        return {"upload": upload, "first question after a delete": question, "short id": look_up}


def main():
    harsh = "--harsh" in sys.argv
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(scratch) / "home").mkdir()
        (home / "rows.log").touch()
        with Laptop(home, **{"CLAUSEGATE_HARSH": "1"} if harsh else {}).serving() as stack:
            bench, size = Bench(stack, Path(scratch)), 1
            bench.collection.ingest(DEMO / "hosting-agreement.txt")
            for wanted in (int(word) for word in sys.argv[1:] if word != "--harsh"):
                load = partial(bench.ingest if harsh else bench.sync, range(size, size := wanted))
                figures = {"documents": wanted, "load": bench.ask_during(load)}
                figures["accepted"] = sum(
                    each["status"] == "accepted" for each in bench.collection.api.pages("documents")
                )
                figures |= (
                    {"blows": Counter((home / "harsh.log").read_text().splitlines())}
                    if harsh
                    else {"rows read": bench.costs()}
                )
                print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
