import json

import boto3
import pytest

from clausegate.core.documents import document_id
from tests.world import CALLER

TEXT = "# Contract\n\nThe supplier must give 30 days of notice.\n"


def decide(world, review, decision, **more):
    return world.api("POST", f"reviews/{review['id']}/decision", {"decision": decision, **more})


def configure(world, monkeypatch, folder, **changes):
    config = world.services.gate_config.model_dump(mode="json", exclude_none=True) | changes
    (folder / "gate.yaml").write_text(json.dumps(config))
    monkeypatch.setenv("CLAUSEGATE_CONFIG_DIR", str(folder))
    world.restart()


def test_a_review_is_announced_once_with_its_link_and_without_the_documents_text(world, monkeypatch):
    monkeypatch.setenv("CLAUSEGATE_CONSOLE_URL", "https://console.example/team/")
    world.restart()
    sqs = boto3.resource("sqs").create_queue(QueueName="mail")
    topic = world.services.settings.review_topic
    boto3.client("sns").subscribe(TopicArn=topic, Protocol="sqs", Endpoint=sqs.attributes["QueueArn"])
    job = world.upload("a.md", TEXT)
    review = world.hold(job)
    world.invoke("review", {"job": job, "token": "a retry", "execution": "waiting"})
    [message] = sqs.receive_messages(MaxNumberOfMessages=10)
    assert f"https://console.example/team/?collection=default#reviews/{review['id']}" in message.body
    assert "30 days" in review["preview"]
    assert "30 days" not in message.body


def test_a_decision_stores_who_signed_it_and_not_who_they_claim_to_be(world):
    _, review = decide(world, world.hold(world.upload("a.md", TEXT)), "approve", note="Checked.", reviewer="someone")
    assert (review["status"], review["decided_by"], review["note"]) == ("approved", CALLER, "Checked.")
    assert review["decided_at"] > review["created_at"]
    assert [job["decision"] for job in world.workflow.resumed] == ["accept"]


def test_the_first_decision_wins(world):
    review = world.hold(world.upload("a.md", TEXT))
    decide(world, review, "decline")
    status, reply = decide(world, review, "approve")
    assert status == 409
    assert f"already declined by {CALLER}" in reply["message"]
    assert world.document("a.md")["status"] == "rejected"


def test_a_decision_whose_token_has_died_starts_a_new_execution(world):
    review = world.hold(world.upload("a.md", TEXT))
    world.workflow.waiting.clear()
    decide(world, review, "approve")
    assert world.last_job()["decision"] == "accept"
    world.repeat("indexing", world.last_job())
    assert world.document("a.md")["status"] == "accepted"


def test_the_review_of_a_replaced_version_closes_and_cannot_restore_it(world):
    review = world.hold(world.upload("a.md", TEXT))
    world.ingest("a.md", TEXT.replace("30", "60"))
    assert world.get(f"reviews/{review['id']}")["status"] == "closed"
    assert [job["decision"] for job in world.workflow.resumed] == ["dropped"]
    assert decide(world, review, "approve")[0] == 409


def test_the_review_of_a_deleted_document_closes(world):
    world.hold(world.upload("a.md", TEXT))
    world.api("DELETE", f"documents/{document_id('a.md')}")
    assert world.get("reviews")["items"] == []
    assert [review["status"] for review in world.get("reviews", status="all")["items"]] == ["closed"]


def test_on_review_proceed_goes_on_and_keeps_the_gates_own_decision(world, monkeypatch, tmp_path):
    doubtful = "<p>The supplier must give <del>30</del><ins>60</ins> days of notice to [Insert name].</p>"
    strict = {"default": {"auto_accept": 1, "human_review": 0, "min_schema_compliance": 0, "min_coverage": 0}}
    configure(world, monkeypatch, tmp_path, thresholds=strict)
    assert world.gate(world.upload("a.html", doubtful))["decision"] == "human_review"
    configure(world, monkeypatch, tmp_path, on_review="proceed")
    assert world.gate(world.upload("b.html", doubtful))["decision"] == "accept"
    assert world.document("b.html")["gate_decision"]["decision"] == "human_review"


@pytest.mark.parametrize("late", [False, True])
def test_of_two_versions_that_wait_only_the_newer_has_an_open_review(world, late):
    older = world.gate(world.upload("a.md", TEXT))
    jobs = [older, world.gate(world.upload("a.md", TEXT.replace("30", "60")))]
    for job in reversed(jobs) if late else jobs:
        world.hold(job)
    [review] = world.get("reviews")["items"]
    assert "60 days" in review["preview"]
    assert [each["status"] for each in world.document("a.md")["uploads"]] == ["held", "superseded"]
    assert world.get("jobs")["items"] == []


def test_a_review_says_what_the_gate_found_amiss(world):
    review = world.hold(world.upload("a.md", TEXT * 4 + "Notice goes to [Insert name] at the head office."))
    assert review["anomalies"] == ["Placeholders left unfilled: 1, such as [Insert name]"]


def test_a_decision_whose_reply_was_lost_can_be_sent_again_with_its_key(world):
    path = f"reviews/{world.hold(world.upload('a.md', 'Visitors must sign in.'))['id']}/decision"
    sent = [world.api("POST", path, {"decision": "approve"}, headers={"Idempotency-Key": key})[0] for key in "aab"]
    assert (sent, len(world.workflow.resumed)) == ([200, 200, 409], 1)
