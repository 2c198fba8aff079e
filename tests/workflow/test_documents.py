"""Documents through the running workflow: each branch of the gate's Choice state, and the commands around it."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.stack import DEMO, doubtful_pdf, half_scanned_pdf, until

READ = ["Which job?", "Read", "Scans left?", "Gate", "Gate decision"]
NOTICE = "How much notice must the supplier give?"


def held(collection, folder):
    (path := folder / "contract.pdf").write_bytes(doubtful_pdf())
    [upload] = collection.ingest(path)
    assert upload["status"] == "held"
    return path


def test_a_clean_file_is_accepted_and_is_not_read_again_while_unchanged(collection):
    first, again = (collection.json("ingest", DEMO / "hosting-agreement.txt")[0] for _ in range(2))
    assert (first["status"], first["gate_decision"]["decision"], first["unchanged"]) == ("accepted", "accept", False)
    assert (again["status"], again["unchanged"]) == ("accepted", True)
    assert collection.routes() == [[*READ, "Index", "Indexed?", "Searchable"]]


def test_an_unreadable_or_missing_file_is_named_and_does_not_stop_the_others(collection, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(doubtful_pdf()[:300])
    results = collection.json(
        "ingest", tmp_path / "broken.pdf", tmp_path / "gone.md", DEMO / "vendor-register.csv", exits=1
    )
    assert [result["status"] for result in results] == ["rejected", "failed", "accepted"]
    assert "No such file" in results[1]["reason"]
    assert [*READ, "Rejected"] in collection.routes()


def test_a_doubtful_file_waits_on_its_token_and_is_searchable_once_approved(collection, tmp_path):
    held(collection, tmp_path)
    collection.ingest(DEMO / "access-control-policy.md")
    assert collection.ask(NOTICE)["unsearched"] == ["contract.pdf"]
    obligations = collection.run("obligations")
    assert "Not listed: contract.pdf waits for review." in obligations.stderr
    assert obligations.stdout.startswith("access-control-policy.md\n")
    listed = collection.run("review").stdout
    assert "page 4" in listed
    assert "The supplier must give" in listed
    [review] = collection.json("review", "approve", "contract.pdf", "--note", "Page 4 is a logo.")
    assert (review["status"], review["note"]) == ("approved", "Page 4 is a logo.")
    assert collection.ask(NOTICE)["clauses"][0]["sources"][0]["locator"] == "p. 1"
    assert collection.routes()[0] == [*READ, "Review document", "Gate decision", "Index", "Indexed?", "Searchable"]


def test_a_scanned_page_is_recognised_in_the_workflow_and_its_sources_say_so(collection, stack, tmp_path):
    (path := tmp_path / "signed.pdf").write_bytes(half_scanned_pdf())
    assert "recognised by OCR (page 4)" in collection.run("ingest", path).stdout
    [document] = collection.json("documents")
    assert (document["status"], document["scans"], document["scans_done"]) == ("held", 1, 1)
    collection.run("review", "approve", "signed.pdf")
    [source] = collection.ask("How much is the deposit?")["clauses"][0]["sources"]
    assert ("$12,500" in source["quote"], source["recognised"]) == (True, True)
    assert collection.routes()[0][:5] == ["Which job?", "Read", "Scans left?", "Recognise each", "Read"]
    left = stack.aws.client("s3").list_objects_v2(Bucket=stack.address.resources["DerivedBucket"], Prefix="parts/")
    assert "Contents" not in left


def test_a_declined_file_is_rejected_for_good(collection, tmp_path):
    held(collection, tmp_path)
    collection.run("review", "decline", "contract.pdf")
    assert "already declined" in collection.run("review", "approve", "contract.pdf", exits=1).stderr
    assert collection.routes() == [[*READ, "Review document", "Gate decision", "Rejected"]]


def test_approve_settles_a_file_that_was_held_earlier(collection, tmp_path):
    assert collection.json("ingest", held(collection, tmp_path), "--approve")[0]["status"] == "accepted"


def test_deleting_a_held_file_ends_its_execution(collection, tmp_path):
    held(collection, tmp_path)
    collection.run("documents", "delete", "contract.pdf")
    assert collection.routes() == [[*READ, "Review document", "Gate decision", "Dropped"]]


def test_a_file_put_straight_in_s3_answers_under_its_own_name_until_it_is_deleted_there(collection, stack):
    name = "légal/a b+c%20 规章.txt"
    place = {"Bucket": stack.places["uploads_bucket"], "Key": f"documents/{collection.name}/{name}"}
    stack.aws.client("s3").put_object(**place, Body=(DEMO / "hosting-agreement.txt").read_bytes())
    until(lambda: any(each["live"] for each in collection.api.pages("documents")))
    collection.ingest(DEMO / "access-control-policy.md")
    question = "Which law governs the hosting agreement?"
    assert collection.ask(question)["clauses"][0]["sources"][0]["document"] == name
    stack.aws.client("s3").delete_object(**place)
    assert "Ireland" not in json.dumps(collection.ask(question))


def test_a_folder_names_files_by_their_paths_and_supersedes_works_across_names(collection, tmp_path):
    (tmp_path / "a+b é").mkdir()
    (tmp_path / "a+b é/50% off.md").write_text("The supplier must give 30 days of notice.")
    (tmp_path / ".hidden.md").write_text("The supplier must give 60 days of notice.")
    assert [result["document"] for result in collection.json("ingest", tmp_path)] == ["a+b é/50% off.md"]
    collection.run("ingest", tmp_path / ".hidden.md", "--supersedes", "a+b é/50% off.md")
    statuses = {each["document"]: each["status"] for each in collection.json("documents")}
    assert statuses == {"a+b é/50% off.md": "superseded", ".hidden.md": "accepted"}
    assert [result["status"] for result in collection.json("reindex")] == ["accepted"]


def test_two_commands_that_send_the_same_files_at_once_both_wait_until_they_are_searchable(collection):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: collection.ingest(*DEMO.iterdir()), range(2))
    assert {upload["status"] for upload in first + second} == {"accepted"}


def test_a_name_that_only_s3_allows_can_be_purged(collection, stack):
    key = f"documents/{collection.name}/legal//a.txt"
    stack.aws.client("s3").put_object(Bucket=stack.places["uploads_bucket"], Key=key, Body=b"Staff must lock screens.")
    until(lambda: any(each["live"] for each in collection.api.pages("documents")))
    assert "was purged" in collection.run("documents", "purge", "legal//a.txt").stdout
    assert "None of the jobs" in collection.run("jobs", "retry", "abcd", exits=1).stderr
