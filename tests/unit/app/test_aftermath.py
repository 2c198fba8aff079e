"""What becomes of stored answers when a document changes, is deleted, or is purged."""

import zlib

import boto3
import pytest

from clausegate.app.storage import segment_packs
from clausegate.core.documents import document_id
from clausegate.core.errors import BusyError

RULE = "The supplier must give 30 days of notice by zebra post."
QUESTION = "How many days of notice must the supplier give?"
PATH = f"documents/{document_id('a.md')}"


def change(world, answer):
    [found] = world.get(f"answers/{answer['id']}")["changes"]
    return found["status"], found["replaced_by"], found["quotes_gone"]


def stale(world):
    return [answer["id"] for answer in world.get("answers", stale="true")["items"]]


def purge(world):
    world.api("POST", f"{PATH}/purge")
    return world.invoke("purge", world.last_job())


def everything_stored(world):
    dynamodb = boto3.client("dynamodb")
    tables = [str(dynamodb.scan(TableName=name)["Items"]) for name in dynamodb.list_tables()["TableNames"]]
    objects = [
        bucket.get(key) for bucket in (world.services.uploads, world.services.derived) for key in bucket.keys("")
    ]
    return " ".join([*tables, *(data.decode("latin-1") + unzipped(data) for data in objects)])


def unzipped(data):
    found = ""
    for start in (n for n in range(len(data)) if data[n : n + 2] == b"\x78\x01"):
        try:
            found += zlib.decompressobj().decompress(data[start:]).decode("latin-1")
        except zlib.error:
            continue
    return found


def test_an_answer_keeps_its_quote_and_is_stale_only_once_the_quote_is_gone(world):
    world.ingest("a.md", RULE)
    answer = world.ask(QUESTION)
    assert (answer["changes"], answer["stale"]) == ([], False)
    world.ingest("a.md", f"Visitors must sign in.\n\n{RULE}")
    assert (change(world, answer), stale(world)) == (("superseded", "a.md", 0), [])
    world.ingest("b.md", RULE.replace("30", "130"), supersedes="a.md")
    assert (change(world, answer), stale(world)) == (("superseded", "b.md", 1), [answer["id"]])
    world.api("DELETE", f"documents/{document_id('b.md')}")
    assert change(world, answer) == ("deleted", None, 1)
    assert world.get(f"answers/{answer['id']}")["clauses"] == answer["clauses"]


def test_an_excerpt_comes_from_the_version_that_was_cited(world):
    world.ingest("a.md", f"# Notice\n\n{RULE}\n\nVisitors must sign in.")
    [source] = world.ask(QUESTION)["clauses"][0]["sources"]
    world.ingest("a.md", "Nothing is left.")
    place = {name: source[name] for name in ("document", "version", "reader", "start", "end")}
    excerpt = world.get("excerpt", **place)
    assert (excerpt["before"].strip(), excerpt["quote"], excerpt["after"].strip()) == (
        "Notice",
        RULE,
        "Visitors must sign in.",
    )
    assert not excerpt["live"]
    assert world.api("GET", "excerpt", **place | {"end": 9999})[0] == 400


def test_a_purge_leaves_no_word_of_any_version_anywhere(world, monkeypatch):
    monkeypatch.setattr(segment_packs, "LOOSE_SEGMENTS", 1)
    world.ingest("b.md", "Visitors must sign the register at reception.")
    world.ingest("a.md", f"# Zebra\n\n{RULE}")
    cited, other = world.ask(QUESTION), world.ask("Where must visitors sign the register?")
    world.propose("The supplier must give 30 days of notice.")
    world.fill("q.csv", f"Question\n{QUESTION}\n")
    world.hold(world.upload("a.md", RULE.replace("30", "60")))
    assert everything_stored(world).lower().count("zebra") > 10
    assert purge(world)["done"]
    assert "zebra" not in everything_stored(world).lower()
    assert change(world, cited) == ("purged", None, 1)
    assert world.api("GET", f"answers/{cited['id']}/receipt")[0] == 409
    assert world.get(f"answers/{other['id']}")["response"] == other["response"]
    assert "purged" in world.get("questionnaires")["items"][0]["reason"]
    assert world.get("jobs")["items"] == []
    world.restart()
    assert world.ask("Where must visitors sign the register?")["status"] == "answered"


def test_a_purge_waits_for_an_upload_that_is_on_its_way(world):
    job = world.gate(world.upload("a.md", RULE))
    with pytest.raises(BusyError):
        purge(world)
    world.invoke("indexing", job)
    world.invoke("purge", world.last_job())
    assert world.services.derived.keys("") == []


def test_a_purge_spares_the_same_bytes_under_another_name(world):
    for name in ("a.md", "copy.md"):
        world.ingest(name, RULE)
    purge(world)
    world.restart()
    assert world.ask(QUESTION)["clauses"][0]["sources"][0]["document"] == "copy.md"


def test_a_purge_names_a_deleted_copy_that_keeps_the_file_and_the_copy_can_be_listed(world):
    for name in ("a.md", "copy.md"):
        world.ingest(name, RULE)
    world.api("DELETE", f"documents/{document_id('copy.md')}")
    purge(world)
    assert "still stored as copy.md" in world.document("a.md")["reason"]
    assert [each["document"] for each in world.get("documents", deleted="true")["items"]] == ["copy.md"]
    world.api("POST", f"documents/{document_id('copy.md')}/purge")
    world.invoke("purge", world.last_job())
    assert world.get("documents", deleted="true")["items"] == []
    assert "zebra" not in everything_stored(world)


def test_a_purge_reaches_quotes_that_a_second_fill_kept_and_a_filled_file_whose_input_is_gone(world):
    world.ingest("a.md", RULE, role="vendor")
    world.ingest("b.md", "Visitors must sign the register at reception.")
    filled = world.fill("first.csv", f"Question\n{QUESTION}\n")
    world.s3.delete_object(Bucket="uploads", Key="questionnaires/default/first.csv")
    world.notice("questionnaires/default/first.csv", "deleted")
    world.api("DELETE", PATH)
    assert b"zebra" in world.fill("again.csv", filled)
    world.fill("other.csv", "Question\nWhere must visitors sign the register?\n")
    purge(world)
    assert "zebra" not in everything_stored(world)
    assert world.services.uploads.keys("filled/") == ["filled/default/other.csv"]


def test_an_assessment_is_marked_when_a_document_that_it_cites_is_deleted(world):
    world.ingest("a.md", RULE)
    proposal = world.propose(RULE)
    assert (len(proposal["clauses"]), proposal["stale"]) == (1, False)
    world.api("DELETE", PATH)
    later = world.get(f"proposals/{proposal['id']}")
    assert ([change["status"] for change in later["changes"]], later["stale"]) == (["deleted"], True)
