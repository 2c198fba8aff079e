"""What becomes of stored answers when a document changes or is deleted."""

from clausegate.core.documents import document_id

RULE = "The supplier must give 30 days of notice by zebra post."
QUESTION = "How many days of notice must the supplier give?"
PATH = f"documents/{document_id('a.md')}"


def change(world, answer):
    [found] = world.get(f"answers/{answer['id']}")["changes"]
    return found["status"], found["replaced_by"], found["quotes_gone"]


def stale(world):
    return [answer["id"] for answer in world.get("answers", stale="true")["items"]]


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
    world.ingest("a.md", "Nothing is left.", supersedes="a.md")
    place = {name: source[name] for name in ("document", "version", "reader", "start", "end")}
    excerpt = world.get("excerpt", **place)
    assert (excerpt["before"].strip(), excerpt["quote"], excerpt["after"].strip()) == (
        "Notice",
        RULE,
        "Visitors must sign in.",
    )
    assert not excerpt["live"]
    assert world.api("GET", "excerpt", **place | {"end": 9999})[0] == 400


def test_an_assessment_is_marked_when_a_document_that_it_cites_is_deleted(world):
    world.ingest("a.md", RULE)
    proposal = world.propose(RULE)
    assert (len(proposal["clauses"]), proposal["stale"]) == (1, False)
    world.api("DELETE", PATH)
    later = world.get(f"proposals/{proposal['id']}")
    assert ([change["status"] for change in later["changes"]], later["stale"]) == (["deleted"], True)


def test_a_figure_that_grew_makes_an_answer_stale(world):
    table = "Record,Retention period\nInvoices,7 years\nBadges,2 years\n"
    world.ingest("a.csv", table)
    answer = world.ask("What is the retention period of invoices?")
    assert "7 years" in answer["response"]
    world.ingest("a.csv", table.replace("2 years", "3 years"))
    assert stale(world) == []
    world.ingest("a.csv", table.replace("7 years", "7 years and 6 months"))
    assert stale(world) == [answer["id"]]
