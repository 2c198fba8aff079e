from datetime import timedelta

import pytest

from clausegate.app.library import entries
from clausegate.app.library.quality import exact_interval
from clausegate.core.records import now
from tests.unit.app.reviewing import (
    HOW_LONG,
    IS_TESTED,
    LOGS,
    PARKING,
    POLICY,
    REWORDED,
    TESTED,
    decide,
    exported,
    import_file,
    library,
    refusal,
)
from tests.unit.forms.forms import as_csv
from tests.world import CALLER


@pytest.fixture
def policy(world):
    world.ingest("policy.md", POLICY)


pytestmark = pytest.mark.usefixtures("policy")


def test_an_approved_answer_is_kept_with_its_quote_and_offered_for_a_rewording(world):
    approved = decide(world, world.ask(IS_TESTED), text="Each May.")["approved"]
    assert (approved["text"], approved["verdict"], approved["by"]) == ("Each May.", "yes", CALLER)
    assert [source["quote"] for source in approved["sources"]] == [TESTED]
    assert approved["expires"] == str(now().date() + timedelta(days=365))
    assert world.ask(REWORDED)["approved"] == approved == library(world)[IS_TESTED]


@pytest.mark.parametrize(
    "question", ["Is the incident plan tested annually?", "Is the recovery plan not tested annually?"]
)
def test_a_near_miss_or_the_opposite_question_does_not_reuse_it(world, question):
    decide(world, world.ask(IS_TESTED))
    assert world.ask(question)["approved"] is None


def test_an_answer_for_one_document_or_collection_is_not_reused_for_another(world):
    decide(world, world.ask(IS_TESTED, document="policy.md"))
    world.ingest("policy.md", POLICY, collection="other")
    assert world.ask(IS_TESTED)["approved"] is None
    assert world.ask(IS_TESTED, document="policy.md", collection="other")["approved"] is None
    assert world.ask(IS_TESTED, document="policy.md")["approved"]


def test_a_changed_quote_makes_just_its_entry_stale_and_shows_both_wordings(world):
    first = decide(world, world.ask(IS_TESTED))
    decide(world, world.ask(HOW_LONG))
    world.ingest("policy.md", POLICY.replace("annually", "every two years"))
    assert {question: each["status"] for question, each in library(world).items()} == {
        IS_TESTED: "stale",
        HOW_LONG: "current",
    }
    again = world.ask(IS_TESTED)
    assert again["approved"] is None
    for changes in (again["suggested"][0]["changes"], world.get(f"answers/{first['id']}")["changes"]):
        [rewording] = changes[0]["rewordings"]
        assert (rewording["old"], rewording["new"][0]["quote"]) == (
            TESTED,
            TESTED.replace("annually", "every two years"),
        )
    assert "no longer stands in policy.md" in refusal(world, first)[1]
    renewed = decide(world, first, sources=rewording["new"], text=rewording["new"][0]["quote"], verdict="no")[
        "approved"
    ]
    assert (renewed["status"], renewed["verdict"], len(library(world))) == ("current", "no", 2)


def test_a_statement_has_no_quote_and_lapses_by_date(world, monkeypatch):
    answer = world.ask(PARKING)
    assert refusal(world, answer) == (400, "There is no draft to approve. Give a text or a verdict, or pick a passage.")
    assert "in the past" in refusal(world, answer, text="We do.", expires="2020-01-01")[1]
    assert decide(world, answer, text="We do.", expires=str(now().date()))["approved"]["statement"]
    monkeypatch.setattr(entries, "now", lambda: now() + timedelta(days=1))
    assert library(world)[PARKING]["status"] == "expired"
    assert world.ask(PARKING)["approved"] is None


def test_a_picked_passage_is_cut_from_the_document_and_not_taken_on_trust(world):
    [source] = world.ask(HOW_LONG)["clauses"][0]["sources"]
    answer = world.ask(PARKING)
    assert decide(world, answer, text="See", sources=[source | {"quote": "Forged."}])["approved"]["sources"] == [source]
    for wrong in ({"end": 10_000}, {"version": "0" * 64}, {"document": "other.md"}):
        assert "does not stand" in refusal(world, answer, sources=[source | wrong])[1]


@pytest.mark.parametrize("question", [IS_TESTED, HOW_LONG])
def test_a_text_that_copies_a_quote_keeps_it_and_ones_own_words_need_not(world, question):
    answer = world.ask(question)
    assert not decide(world, answer, sources=[])["approved"]["statement"]
    assert decide(world, answer, text="Each May.", sources=[])["approved"]["statement"]


@pytest.mark.parametrize("change", [{"status": "declined"}, {"status": "gap"}, {"status": None, "text": "Or not."}])
def test_withdrawing_an_approval_takes_its_entry_out_of_a_warm_function_too(world, change):
    answer = decide(world, world.ask(IS_TESTED))
    assert world.ask(REWORDED)["approved"]
    assert decide(world, answer, None, note="Checked.")["decision"]["status"] == "approved"
    assert decide(world, answer, **change)["approved"] is None
    assert (library(world), world.ask(REWORDED)["suggested"]) == ({}, [])


def test_confirming_a_reuse_adds_no_entry_and_declining_one_bars_it_for_that_wording(world):
    decide(world, world.ask(IS_TESTED), text="Each May.")
    before = library(world)
    assert decide(world, world.ask(REWORDED))["decision"]["text"] == "Each May."
    assert library(world) == before
    decide(world, world.ask(REWORDED), "declined")
    assert (world.ask(REWORDED)["approved"], world.ask(IS_TESTED)["approved"]["text"]) == (None, "Each May.")


def test_two_people_do_not_overwrite_each_other_and_a_repeated_request_counts_once(world):
    answer = world.ask(IS_TESTED)
    path, mine = f"answers/{answer['id']}/decision", {"text": "Mine.", "revision": 0}
    assert world.post(path, mine, headers={"Idempotency-Key": "k"}) == world.post(
        path, mine, headers={"Idempotency-Key": "k"}
    )
    status, message = refusal(world, answer, text="Theirs.", revision=0)
    assert (status, CALLER in message) == (409, True)
    decision = decide(world, answer, revision=1)["decision"]
    assert (decision["text"], [each["status"] for each in decision["signatures"]]) == ("Mine.", ["open", "approved"])


def test_an_unknown_running_or_failed_answer_cannot_be_approved(world):
    assert refusal(world, {"id": "00000000-0000-0000-0000-000000000000"})[0] == 404
    job = world.start_asking(HOW_LONG)
    assert refusal(world, job, text="A year.") == (409, "The answer is still being written.")
    world.invoke("recovery", {"job": job, "error": {"Error": "Sandbox.Timedout", "Cause": ""}})
    assert "The answer failed, so it cannot be approved" in refusal(world, job)[1]


def test_a_warm_function_reads_only_the_entries_that_changed(world):
    import_file(world, as_csv([["Question", "Answer"], *([f"Is control {n} in place?", "Yes"] for n in range(70))]))
    decide(world, world.ask(IS_TESTED))
    world.calls.clear()
    assert world.ask(REWORDED)["approved"]
    reads = [
        call["operation"]
        for call in world.calls
        if call["function"] == "controller" and "library" in str(call["needs"])
    ]
    assert reads == ["GetItem", "GetItem"]


def test_past_answers_are_imported_as_statements_and_never_replace_a_current_entry(world):
    decide(world, world.ask(HOW_LONG))
    rows = [
        ["Question", "Answer", "Comments"],
        [IS_TESTED, "Y", "=Each May"],
        [HOW_LONG, "A week.", ""],
        [PARKING, "", ""],
    ]
    for _ in range(2):
        result = import_file(world, as_csv(rows))
        assert result["imported"] == 1
        assert [each["reason"] for each in result["skipped"]] == [
            "the library has another answer to it",
            "it has no answer",
        ]
    reused = world.ask(REWORDED)["approved"]
    assert (reused["verdict"], reused["text"], reused["statement"], reused["imported_from"]) == (
        "yes",
        "=Each May",
        True,
        "past.csv",
    )
    assert library(world)[HOW_LONG]["text"] == LOGS


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_exported_library_comes_back_without_what_had_lapsed(world, kind):
    decide(world, world.ask(IS_TESTED), text="=Each May")
    decide(world, world.ask(HOW_LONG))
    decide(world, world.ask(PARKING), text="We do.", expires=(soon := str(now().date() + timedelta(days=9))))
    world.ingest("policy.md", POLICY.replace("400", "30"))
    data = exported(world, world.post("library/export", {"format": kind}))
    for entry in library(world).values():
        assert world.api("DELETE", f"library/{entry['id']}")[0] == 200
    assert [each["reason"] for each in import_file(world, data, f"library.{kind}")["skipped"]] == [
        "it was stale when it was exported"
    ]
    assert {question: (each["verdict"], each["text"]) for question, each in library(world).items()} == {
        IS_TESTED: ("yes", "=Each May"),
        PARKING: (None, "We do."),
    }
    assert library(world)[PARKING]["expires"] == soon


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("?", "not base64"),
        ("UXVlc3Rpb24KSXMgaXQgb24gbm93Pwo=", "no clear answer column"),
        ("A" * 5_700_000, "limit for an import is 4 MB"),
    ],
    ids=range(3),
)
def test_a_bad_import_names_its_cause(world, content, cause):
    status, reply = world.api("POST", "library/import", {"name": "past.csv", "content": content})
    assert (status, cause in reply["message"]) == (400, True)


def test_quality_counts_drafts_that_stood_and_says_when_they_are_too_few(world):
    decide(world, world.ask(HOW_LONG), verdict="na")
    decide(world, world.ask(IS_TESTED), verdict="no")
    decide(world, world.ask("Who tests the recovery plan in every region?"), "declined")
    decide(world, world.ask(PARKING), text="We do.")  # It had no draft.
    decide(world, world.ask(REWORDED))
    decide(world, world.ask("For how many days are logs kept?"), None, note="Later.")
    whole = [band for band in world.get("quality")["bands"] if band["confidence"] is None]
    assert [(each["tier"], each["stood"], each["decided"], each["too_few"]) for each in whole] == [
        ("embedded", 1, 3, True),
        ("library", 1, 1, True),
    ]


@pytest.mark.parametrize(
    ("stood", "decided", "interval"),
    [(0, 10, (0, 0.3085)), (10, 10, (0.6915, 1)), (5, 10, (0.1871, 0.8129)), (81, 263, (0.2527, 0.3676))],
)
def test_the_interval_is_clopper_and_pearsons(stood, decided, interval):
    assert exact_interval(stood, decided) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("question", ["{} report available?", "{}: Do you have a current report?"])
def test_a_standards_name_is_not_taken_for_a_questions_number(world, question):
    import_file(world, as_csv([["Question", "Answer"], [question.format("SOC-2"), "Yes"]]))
    assert [bool(world.ask(question.format(name))["approved"]) for name in ("SOC-2", "SOC-1")] == [True, False]


def test_a_corrected_text_gives_its_verdict_and_may_not_contradict_one(world):
    answer = world.ask(IS_TESTED)
    assert (
        refusal(world, answer, text="No, not yet.", verdict="yes")[1]
        == "The verdict is Yes, but the text opens with No."
    )
    assert decide(world, answer, text="No, not yet.")["approved"]["verdict"] == "no"


def test_an_entry_that_is_declined_for_its_own_question_is_reused_for_none(world):
    decide(world, world.ask(IS_TESTED))
    decide(world, world.ask(IS_TESTED), "gap")
    assert (world.ask(REWORDED)["approved"], library(world)[IS_TESTED]["declined"]) == (None, True)
    decide(world, world.ask(IS_TESTED))
    assert world.ask(REWORDED)["approved"]["declined"] is False


def test_withdrawing_an_old_approval_leaves_the_one_that_replaced_it(world):
    old = decide(world, world.ask(IS_TESTED))
    decide(world, world.ask(IS_TESTED), text="Each May.")
    decide(world, old, "declined")
    assert world.ask(IS_TESTED)["approved"]["text"] == "Each May."


def test_nobody_approves_words_that_came_after_their_draft_without_naming_them(world):
    mine = world.ask(IS_TESTED)
    decide(world, world.ask(IS_TESTED), text="Each May.")
    assert "approved other words" in refusal(world, mine)[1]
    assert decide(world, mine, text="Each May.")["decision"]["status"] == "approved"


def test_an_import_does_not_revive_a_stale_entry(world):
    decide(world, world.ask(IS_TESTED))
    data = exported(world, world.post("library/export", {"format": "csv"}))
    world.ingest("policy.md", POLICY.replace("annually", "never"))
    assert "is stale" in import_file(world, data)["skipped"][0]["reason"]
    assert library(world)[IS_TESTED]["status"] == "stale"


def test_an_import_leaves_out_the_citations_of_an_export(world):
    import_file(world, as_csv([["Question", "Answer"], [PARKING, "We do.\nSource: staff rules.md, §2; b.pdf, p. 1"]]))
    assert library(world)[PARKING]["text"] == "We do."
