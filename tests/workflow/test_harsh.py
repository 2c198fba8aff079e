"""A first hour on a stack that is as harsh as a new AWS account: see tests/in_workers/harsh.py."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from clausegate.cli.commands.ask import await_answer
from tests.stack import DEMO, Laptop, until


@pytest.mark.slow
def test_uploads_questions_and_a_purge_all_end_well(tmp_path):
    laptop = Laptop(tmp_path / "home", CLAUSEGATE_HARSH="1")
    (folder := tmp_path / "depots").mkdir()
    for number in range(6):
        (folder / f"{number}.md").write_text(f"Depot {number} must test its fire alarms every {number + 2} weeks.")
    with laptop.serving() as stack, ThreadPoolExecutor(14) as users:
        collection = stack.collection()
        collection.ingest(DEMO / "hosting-agreement.txt")
        ingested = users.submit(collection.json, "ingest", folder)
        request = {"question": "Which law governs the hosting agreement?"}
        answers = list(users.map(lambda _: await_answer(collection.client, request), range(8)))
        assert [each["status"] for each in ingested.result()] == ["accepted"] * 6
        assert ["Ireland" in answer.response for answer in answers] == [True] * 8
        assert len(list(collection.api.pages("answers"))) == 8
        assert collection.json("documents", "purge", "3.md")[0]["status"] == "purged"
        assert [len(each["uploads"]) for each in collection.api.pages("documents")] == [1] * 6
        until(lambda: not list(collection.api.pages("jobs")))
    blows = set((laptop.home / "harsh.log").read_text().splitlines())
    assert blows >= {"function throttled", "gateway 500", "event dropped", "event delayed"}
