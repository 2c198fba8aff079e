import csv
import io
import json

QUESTION = "How many days of notice must the supplier give?"


def start(world, *questions):
    world.ingest("a.md", "The supplier must give 30 days of notice.")
    return world.invoke(
        "questionnaire", world.upload("q.csv", "\n".join(["Question", *questions]), folder="questionnaires")
    )


def test_one_failure_marks_one_row_and_a_repeated_question_is_asked_once(world):
    job = start(
        world, QUESTION, "Who pays for parking?", "How long is parental leave?", QUESTION, "Why " * 600 + "not?"
    )
    first, second, third = ({"kind": "question", "collection": "default", "id": each} for each in job["questions"])
    world.repeat("controller", first)
    world.invoke("recovery", {"job": second, "error": {"Error": "Sandbox.Timedout", "Cause": ""}})
    assert [(each["done"], each["questions"]) for each in world.get("questionnaires")["items"]] == [(1, 3)]
    world.repeat("controller", third)
    world.invoke("questionnaire", job)
    _, *rows = csv.reader(io.StringIO(world.services.uploads.get("filled/default/q.csv").decode("utf-8-sig")))
    assert [row[-1].partition(":")[0] for row in rows] == ["draft", "failed", "no evidence", "draft", "failed"]
    assert rows[0][2:4] == ["The supplier must give 30 days of notice.", "[1] a.md, paragraph 1"]
    assert rows[2][1:5] == [""] * 4
    assert world.get("questionnaires")["items"][0]["rows"] == {"draft": 2, "failed": 2, "no evidence": 1}
    assert world.get("jobs")["items"] == []


def test_1000_questions_fit_in_a_payload(world, monkeypatch):
    save = world.services.records.save  # moto copies every table for each row of a transaction.
    monkeypatch.setattr(
        world.services.records, "save", lambda *rows, **options: len(rows) < 50 and save(*rows, **options)
    )
    job = start(world, *(f"Is control {n} in place?" for n in range(1000)))
    assert len(job["questions"]) == 1000
    assert len(json.dumps(job)) < 256 * 1024 / 4


def test_more_than_1000_questions_are_refused_by_name(world):
    assert start(world, *(f"Is control {n} in place?" for n in range(1001)))["decision"] == "reject"
    assert "1,000" in world.get("questionnaires")["items"][0]["reason"]


def test_the_summary_of_a_second_fill_counts_the_rows_as_they_stand(world):
    world.ingest("a.md", "The supplier must give 30 days of notice.")
    filled = world.fill("q.csv", f"Question\n{QUESTION}\nHow long is parental leave?\n")
    world.ingest("a.md", "The supplier must give 60 days of notice.")
    assert b"30 days" in world.fill("q.csv", filled)
    assert world.get("questionnaires")["items"][0]["rows"] == {
        "kept, but the evidence now differs": 1,
        "no evidence": 1,
    }
