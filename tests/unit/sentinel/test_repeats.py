import pytest

from clausegate.core.ports import Inference
from clausegate.core.proposals import Proposal
from clausegate.sentinel.config import RepeatsConfig
from clausegate.sentinel.differences import differ_in_a_number
from clausegate.sentinel.novelty import compare, pack
from clausegate.sentinel.repeats import likeness
from tests.fakes import FakeModels

ENTAILS, SILENT, CONTRADICTS = Inference(1, 0, 0), Inference(0, 1, 0), Inference(0, 0, 1)
PLAN = " ".join(f"Check server {number} for faults." for number in range(300))


class Reader:
    """Gives the inferences in turn, and notes what it read."""

    def __init__(self, *inferences):
        self.inferences, self.read = list(inferences), []

    def infer(self, premise, hypothesis):
        self.read.append((premise, hypothesis))
        return self.inferences.pop(0)


def judged(one, other, models, similarity=0.9):
    return likeness(one, other, similarity=similarity, models=models, config=RepeatsConfig())


@pytest.mark.parametrize(
    ("inferences", "similarity", "expected"),
    [
        ((ENTAILS, ENTAILS), 0.5, "same"),
        ((SILENT, ENTAILS), 0.5, "likely"),
        ((SILENT, SILENT), 0.9, "likely"),
        ((SILENT, SILENT), 0.6, "different"),
        ((ENTAILS, CONTRADICTS), 0.9, "different"),
        ((), 0.2, "different"),
    ],
)
def test_only_entailment_both_ways_is_the_same(inferences, similarity, expected):
    assert judged("Keep logs.", "Retain logs.", Reader(*inferences), similarity) == expected


def test_of_long_texts_only_the_sentences_that_differ_are_read():
    reader = Reader(CONTRADICTS)
    assert judged(PLAN, PLAN.upper(), reader) == "same"
    assert judged(PLAN, f"{PLAN} Skip the old ones.", reader) == "likely"
    assert judged(f"{PLAN} Allow USB drives.", f"{PLAN} Ban USB drives.", reader) == "different"
    assert reader.read == [("Allow USB drives.", "Ban USB drives.")]


def test_another_number_is_never_a_repeat_whatever_the_model_says():
    assert judged("Drill twice a year.", "Drill every two years.", Reader(ENTAILS, ENTAILS)) == "different"


@pytest.mark.parametrize(("modal", "expected"), [("should", "likely"), ("shall", "same"), ("will", "same")])
def test_advice_is_not_the_same_as_a_duty(modal, expected):
    assert judged(f"Staff {modal} lock screens.", "Staff must lock screens.", Reader(ENTAILS, ENTAILS)) == expected


@pytest.mark.parametrize(
    ("one", "other", "differs"),
    [
        ("Keep logs for two years.", "Keep logs for two months.", True),
        ("Cap spending at $5k.", "Cap spending at $50,000.", True),
        ("Review access quarterly.", "Check access rights every 90 days.", False),
        ("Keep logs for twenty-four hours.", "Retain logs for a day.", False),
        ("Train all staff on phishing.", "Give employees phishing training within 30 days.", False),
    ],
)
def test_another_number_is_told_from_a_rewording(one, other, differs):
    assert differ_in_a_number(one, other) is differ_in_a_number(other, one) is differs


def compared(text, earlier, *, parent=None):
    models = FakeModels()
    stored = {each: Proposal(collection="", id=each, text=each, objective="", status="held") for each in earlier}
    found = compare(
        Proposal(collection="", id="new", text=text, objective="", parent=parent),
        pack(models.embed([text])[0]),
        {each: pack(models.embed([each])[0]) for each in earlier},
        load=stored.__getitem__,
        has_llm=False,
        models=models,
        config=RepeatsConfig(),
    )
    return found.repeat and (found.repeat.idea_id, found.repeat.sure), models.calls["infer"]


def test_only_the_nearest_few_are_read():
    assert compared("Keep audit logs.", [f"Do not keep audit logs{' of it' * n}." for n in range(20)]) == (None, 5)


def test_a_revision_repeats_its_parent_only_if_it_says_the_same_and_then_is_not_rejected():
    parent = "Keep the audit logs."
    assert compared("Keep audit logs offline.", [parent])[0] == (parent, False)
    assert compared("Keep audit logs offline.", [parent], parent=parent)[0] is None
    assert compared(parent, [parent], parent=parent)[0] == (parent, False)
    assert compared(parent, ["Keep audit logs.", parent], parent=parent)[0] == ("Keep audit logs.", True)
