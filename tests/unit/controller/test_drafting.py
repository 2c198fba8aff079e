"""The loop with an LLM planner, which proposes and is never believed."""

from dataclasses import dataclass, field

import pytest

from clausegate.controller.planning.planner import Lookup, Statement
from clausegate.core.errors import LlmError
from tests.fakes import build_controller, question

INVOICES = "Invoices are kept for seven years in the archive."
CLAIMS = "The Finance Director approves travel expense claims."
POLICY = {"policy.md": f"{INVOICES}\n\n{CLAIMS}"}
HOW_LONG, WHO = "How long are invoices kept?", "Who approves travel expense claims?"
BOTH = "How long are invoices kept, and who approves travel expense claims?"
FAITHFUL = Statement("In the archive, invoices are kept for seven years.", (1,))


@dataclass
class Scripted:
    """Gives its replies in turn, and then repeats the last. A reply may be a function of the sources, or an error."""

    drafts: list
    plans: list = field(default_factory=lambda: [Lookup(HOW_LONG), Lookup(WHO, last=True)])
    assemblies: list = field(default_factory=lambda: [[]])
    reasons: list = field(default_factory=list)

    def plan(self, question, clauses):
        return self._next(self.plans)

    def draft(self, sub_query, sources, rejected):
        self.reasons.append([draft.reason for draft in rejected])
        reply = self._next(self.drafts)
        return reply(sources) if callable(reply) else reply

    def assemble(self, question, clauses):
        return self._next(self.assemblies)

    def _next(self, replies):
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if isinstance(reply, Exception):
            raise reply
        return reply


def repeat(sources):
    return Statement(sources[0].quote, (1,))


def answer(planner, text=HOW_LONG, texts=POLICY, **settings):
    return build_controller(texts, planner=planner, **settings).answer(question(text))


def test_a_faithful_draft_is_released_as_a_paraphrase():
    result = answer(Scripted([FAITHFUL]))
    [clause] = result.clauses
    assert (result.tier, result.iteration, result.response) == ("llm", 1, f"{FAITHFUL.text} [1]")
    assert (clause.kind, [source.quote for source in clause.sources]) == ("paraphrased", [INVOICES])


def test_a_rejected_draft_is_revised_with_the_reason():
    planner = Scripted([Statement("Invoices are kept for ten years in the archive.", (1,)), FAITHFUL])
    result = answer(planner)
    assert (result.clauses[0].text, result.clauses[0].attempts) == (FAITHFUL.text, 2)
    assert planner.reasons == [[], [result.drafts[0].reason]]


@pytest.mark.parametrize("citations", [(7,), (0,), (), (1, -1)])
def test_a_citation_of_nothing_that_was_shown_is_rejected_until_the_source_replaces_it(citations):
    result = answer(Scripted([Statement(FAITHFUL.text, citations)]), max_revisions=2)
    assert [draft.stage for draft in result.drafts] == ["citation"] * 3
    assert (result.clauses[0].kind, result.response) == ("quoted", f"{INVOICES} [1]")


@pytest.mark.parametrize(
    ("source", "asked", "draft"),
    [
        (
            "Staff erase customer files unless required by law.",
            "Do staff erase customer files?",
            "Staff erase customer files.",
        ),
        ("Staff may erase customer files.", "Do staff erase customer files?", "Staff must erase customer files."),
        ("Invoices are kept for seven years. Logs are kept for ten days.", HOW_LONG, "Invoices are kept for ten days."),
    ],
)
def test_a_draft_that_changes_the_rule_gives_way_to_the_source(source, asked, draft):
    result = answer(Scripted([Statement(draft, (1,))]), asked, {"a.md": source})
    assert result.response == f"{source} [1]"
    assert {rejected.text for rejected in result.drafts} == {draft}


def test_a_twins_figure_is_not_released_with_the_other_twin_as_its_source():
    twins = {"acme.md": "The notice period is 30 days.", "globex.md": "The notice period is 60 days."}
    result = answer(
        Scripted([Statement("The notice period is 30 days.", (1,))]), "What is the notice period for Globex?", twins
    )
    assert result.response == "The notice period is 60 days. [1]"


def test_a_draft_cannot_shed_an_exception_by_not_citing_it():
    rule, filler = "Staff may erase customer files after the end of the contract term.", "The canteen is open. " * 5
    text = f"{filler * 4}{rule} {filler}\n\nHowever, a legal hold suspends this."
    result = answer(Scripted([repeat]), "May staff erase customer files?", {"a.md": text})
    assert "legal hold" in result.response


def test_a_source_that_adds_nothing_is_dropped():
    texts = {"a.md": f"{INVOICES}\n\nDesks are cleared.\n\nInvoices are kept for seven years by the clerk."}

    def cite_all(sources):
        assert len(sources) == 2
        return Statement(FAITHFUL.text, (1, 2))

    assert [source.quote for source in answer(Scripted([cite_all]), texts=texts).clauses[0].sources] == [INVOICES]


def test_the_llm_is_not_asked_to_write_from_sources_that_do_not_answer():
    planner = Scripted([FAITHFUL])
    assert answer(planner, "How many weeks of parental leave are there?").status == "no_evidence"
    assert planner.reasons == []


def test_an_llm_that_sees_no_answer_is_heeded():
    assert answer(Scripted([None])).status == "no_evidence"


def test_a_plan_that_never_ends_stops_at_the_limit():
    result = answer(Scripted([repeat], plans=[Lookup(HOW_LONG)]), BOTH, max_iterations=3)
    assert (result.iteration, result.status, len(result.clauses)) == (3, "partial", 1)


def test_the_llms_sub_query_never_reaches_the_user():
    plans = [Lookup(HOW_LONG), Lookup("Parental leave is 52 weeks, so how many months?", last=True)]
    result = answer(Scripted([repeat], plans=plans), BOTH)
    assert result.status == "partial"
    assert "52" not in result.response + "".join(clause.text for clause in result.clauses)


def test_assembly_may_reorder_and_its_new_claims_are_dropped():
    assembly = [Statement(CLAIMS, (2,)), Statement("Invoices are kept for ten years.", (1,)), Statement("Done.", (9,))]
    result = answer(Scripted([repeat], assemblies=[assembly]), BOTH)
    assert result.response == f"{CLAIMS} [2]\n{INVOICES} [1]"
    assert len(result.drafts) == 2


@pytest.mark.parametrize(
    "script",
    [
        {"drafts": [repeat], "plans": [LlmError("It is down.")]},
        {"drafts": [repeat], "plans": [Lookup(HOW_LONG), LlmError("It is down.")]},
        {"drafts": [LlmError("It is down.")]},
        {"drafts": [repeat], "assemblies": [LlmError("It is down.")]},
    ],
)
def test_the_embedded_planner_finishes_what_a_failed_llm_began(script):
    result = answer(Scripted(**script), BOTH)
    assert (result.tier, result.fallback_reason) == ("embedded", "It is down.")
    assert (result.status, result.response) == ("answered", f"{INVOICES} [1]\n{CLAIMS} [2]")


def test_drafts_rejected_before_a_failure_stay_in_the_audit_trail():
    result = answer(Scripted([Statement("Anything.", (7,)), LlmError("It is down.")]))
    assert ([draft.text for draft in result.drafts], result.status) == (["Anything."], "answered")
