"""Questions through the running workflow, on the real models."""

import json
from urllib.parse import urljoin

import pytest

from clausegate.app.documents.atomize import atomize
from tests.stack import DEMO


@pytest.fixture(scope="module")
def demo(stack):
    collection = stack.collection()
    assert {upload["status"] for upload in collection.ingest(*DEMO.iterdir())} == {"accepted"}
    return collection


def test_a_person_sees_the_quote_with_its_file_and_section(demo):
    shown = demo.run("ask", "How soon must the provider report a security incident?").stdout
    assert "within 48 hours of becoming aware of it.” [1]" in shown
    assert "[1] hosting-agreement.txt, §2.1" in shown


def test_a_batch_gives_exact_slices_no_evidence_and_one_failure_for_one_bad_line(demo, tmp_path):
    lines = [
        {"ref": "table", "question": "How long are invoices kept?"},
        {"ref": "absent", "question": "How many weeks of parental leave do employees get?"},
        {"ref": "bad", "question": "Who pays?", "document": "nowhere.pdf"},
        {
            "ref": "two",
            "question": "How often are access rights reviewed, and which law governs the hosting agreement?",
        },
    ]
    (batch := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    answers = {answer["ref"]: answer for answer in demo.json("ask", "--batch", batch, exits=1)}
    assert [answer["status"] for answer in answers.values()] == ["answered", "no_evidence", "failed", "answered"]
    assert "7 years" in answers["table"]["response"]
    assert (answers["two"]["path"], len(answers["two"]["clauses"])) == ("reason", 2)
    del answers["bad"]
    for answer in answers.values():
        for source in [*answer["related"], *(source for clause in answer["clauses"] for source in clause["sources"])]:
            text = atomize((DEMO / source["document"]).read_bytes(), name=source["document"]).text
            assert text[source["start"] : source["end"]] == source["quote"]


def test_without_wait_the_reply_is_202_with_a_location_to_poll(demo):
    target = f"/v1/collections/{demo.name}/answers"
    reply = demo.client.send("POST", target, b'{"question": "Who may lift a legal hold?"}', key=None)
    assert (reply.status, reply.json()["status"]) == (202, "running")
    location = urljoin(demo.client.url + target, reply.headers["Location"]).removeprefix(demo.client.url)
    assert "General Counsel" in demo.api.get(location, wait=25)["response"]


def test_states_pass_ids_and_never_text(demo):
    demo.ask("How long are invoices kept?")
    assert demo.routes()[-1] == ["Which job?", "Controller step", "Answered?", "Answered"]
    assert "invoices" not in str(demo.executions()).lower()


def test_search_lists_the_best_passage_first(demo):
    [found] = demo.json("search", "subcontractor consent", "--top", "2")
    assert found["results"][0]["locator"] == "§2.2"
    assert len(found["results"]) == 2


def test_an_empty_collection_is_an_error_and_not_no_evidence(collection):
    done = collection.run("ask", "Who pays?", exits=1)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert "is empty" in done.stderr


def test_a_step_that_fails_ends_in_a_failed_job_that_can_be_retried(collection, stack):
    collection.ingest(DEMO / "hosting-agreement.txt")
    s3, bucket = stack.aws.client("s3"), stack.address.resources["DerivedBucket"]
    [key] = [
        each["Key"] for each in s3.list_objects_v2(Bucket=bucket, Prefix=f"segments/{collection.name}/")["Contents"]
    ]
    s3.put_object(Bucket=bucket, Key=key, Body=b"damaged")
    answer = collection.ask("Which law governs the agreement?")
    assert answer["status"] == "failed"
    assert "must be read again" in answer["error"]
    assert "Run `clausegate reindex`." in collection.run("jobs").stdout.replace("\n", " ")
    assert collection.routes()[-1][-2:] == ["Mark failed", "Failed"]
    collection.run("reindex")
    assert [job["status"] for job in collection.json("jobs", "retry", "--all")] == ["done"]
    assert "Ireland" in collection.api.get(f"answers/{answer['id']}")["response"]
