import pytest

from clausegate import ClausegateError, SentinelMechanism
from tests.fakes import FakeModels
from tests.llm_server import LlmServer, fail
from tests.opinions import opinions

IDEA, OBJECTIVE = "Delete closed tickets after 120 days.", "Hold less data"


@pytest.fixture(autouse=True)
def fake_models(monkeypatch):
    monkeypatch.setattr("clausegate.app.proposals.mechanism.open_models", lambda **_: FakeModels())


def test_without_an_llm_a_new_proposal_is_held_and_its_twin_is_rejected():
    sentinel = SentinelMechanism()
    first, twin = (sentinel.process(IDEA, objective=OBJECTIVE) for _ in range(2))
    assert sentinel.react(first) == ("human_review", ["alignment and feasibility were not assessed"])
    assert (sentinel.react(twin)[0], twin.metadata.nearest.idea_id) == ("reject", first.idea_id)
    assert sentinel.process(IDEA, parent=first.idea_id).metadata.nearest.is_parent
    assert sentinel.analyze().statuses == {"held": 2, "rejected": 1}


def test_the_llm_of_the_environment_scores_and_a_raised_threshold_holds_for_later_proposals(monkeypatch):
    opinion = {"explanation": "It fits.", "score": 7}
    with LlmServer({"alignment": opinion, "feasibility": opinion}) as server:
        monkeypatch.setenv("CLAUSEGATE_LLM_MODEL", "any")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        sentinel = SentinelMechanism()
        first = sentinel.process(IDEA, objective=OBJECTIVE)
        sentinel.adapt(trust_threshold=9)
        second = sentinel.process("Shred paper forms on receipt.", objective=OBJECTIVE)
    assert (sentinel.react(first), first.metadata.frame.spent) == (("accept", []), 1)
    assert sentinel.react(second) == ("reject", ["its overall score is too low"])


def test_it_tells_repeats_from_opposites_under_one_objective_however_spelled():
    sentinel = SentinelMechanism()
    first = sentinel.process(IDEA, objective=OBJECTIVE)
    opposite = sentinel.process(f"Do not {IDEA.lower()}", objective="To hold less data!")
    again = sentinel.process("After 120 days, delete the closed tickets.", objective="hold-less-data")
    assert [(sentinel.react(each)[0], each.repeats) for each in (opposite, again)] == [
        ("human_review", None),
        ("reject", first.idea_id),
    ]
    assert sentinel.objectives() == [OBJECTIVE]


def test_it_assesses_again_what_the_llm_failed_on(monkeypatch):
    with LlmServer(fail(401), opinions(8, 7)) as server:
        monkeypatch.setenv("CLAUSEGATE_LLM_MODEL", "any")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        sentinel = SentinelMechanism()
        decisions = [sentinel.react(sentinel.process(IDEA, objective=OBJECTIVE))[0] for _ in range(3)]
    assert decisions == ["human_review", "accept", "reject"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda sentinel: sentinel.process(IDEA), "no objective"),
        (lambda sentinel: sentinel.process(" ", objective=OBJECTIVE), "is empty"),
        (lambda sentinel: sentinel.process(IDEA, parent="unknown"), "no proposal unknown"),
        (lambda sentinel: sentinel.adapt(weights={"novelty": 0.9}), "sum to 1"),
    ],
)
def test_wrong_use_is_named(call, cause):
    with pytest.raises(ClausegateError, match=cause):
        call(SentinelMechanism())
