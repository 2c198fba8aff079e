import random

import pytest

from clausegate.app.answers.config import load_controller_config
from clausegate.controller.verification import verify_cited, verify_claim
from clausegate.core.ports import Inference
from tests.fakes import FakeModels

CONFIG = load_controller_config().verification
LOGS = "The archive keeps audit logs for seven years."
REWORDED = "For seven years the archive keeps audit logs."
FILLER = " ".join(f"Visitors sign register {n} at the desk." for n in range(80))


class Credulous(FakeModels):
    """Believes every claim, with these probabilities in turn."""

    def __init__(self, *shares):
        super().__init__()
        self.shares, self.premises = list(shares or [0.99]), []

    def infer(self, premise, hypothesis):
        self.premises.append(premise)
        share = self.shares.pop(0) if len(self.shares) > 1 else self.shares[0]
        return Inference(share, 0.9 * (1 - share), 0.1 * (1 - share))


def verify(claim, evidence, *, models=None, **changes):
    config = CONFIG.model_copy(update=changes)
    return verify_claim(claim, evidence, models=models or FakeModels(), config=config)


@pytest.mark.parametrize(
    "evidence", [LOGS, f"Intro.\n4.2 {LOGS} More follows.", LOGS.replace("keeps ", "keeps\n"), f"{FILLER} {LOGS}"]
)
def test_a_whole_sentence_quoted_unchanged_needs_no_model(evidence):
    models = FakeModels()
    verdict = verify(LOGS, evidence, models=models)
    assert (verdict.supported, verdict.quoted, verdict.confidence, models.calls) == (True, True, 1, {})


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Staff may leave early", "Staff may leave early if a manager agrees."),
        ("Share passwords.", "Staff must never:\n- Write passwords down.\n- Share passwords."),
        ("Banks may freeze accounts unless", "Banks may freeze accounts unless\nCustomer objects."),
        ("Staff may leave.", "Staff may leave. However, trainees need consent."),
        ("Staff may leave.", "Staff may leave. Desks are shared. The foregoing does not apply to trainees."),
        ("Vendors must delete the invoices.", "Vendors must delete the backups. Customers must keep the invoices."),
    ],
)
def test_a_piece_of_a_rule_does_not_pass_as_a_quote(claim, evidence):
    assert not verify(claim, evidence, models=Credulous()).supported


@pytest.mark.parametrize(
    ("stage", "threshold", "scored"), [("similarity", 1.1, 1), ("cross_encoder", 10, 2), ("entailment", 0.99, 3)]
)
def test_each_stage_has_its_own_threshold_and_ends_the_run(stage, threshold, scored):
    assert verify(REWORDED, LOGS).supported
    verdict = verify(REWORDED, LOGS, **{f"min_{stage}": threshold})
    assert (verdict.failed_stage, verdict.entailed, verdict.supported, verdict.confidence) == (stage, False, False, 0)
    assert 3 - [verdict.similarity, verdict.cross_encoder, verdict.entailment].count(None) == scored


def test_a_claim_whose_words_the_evidence_lacks_needs_a_surer_model():
    assert verify(REWORDED, LOGS, models=Credulous(0.8)).entailed
    assert not verify("Logs resist tampering, theft and fire.", LOGS, models=Credulous(0.8), min_similarity=0).entailed


def test_a_guard_leaves_a_claim_entailed_but_not_supported_and_its_reason_quotes_nothing():
    verdict = verify("Zebras must graze.", "Zebras must graze unless lions prowl.")
    assert (verdict.entailed, verdict.supported, verdict.guards) == (True, False, ("exception",))
    assert verdict.reason == "It drops or changes an exception."


def test_a_rewording_must_entail_its_source_in_turn():
    claim = "The archive retains records for seven years."
    assert verify(claim, LOGS, models=Credulous(0.999, 0.99)).supported
    assert verify(claim, LOGS, models=Credulous(0.999, 0.001)).guards == ("scope",)


def test_long_evidence_is_narrowed_without_cutting_off_an_exception():
    models, exception = Credulous(), "However, a court may order otherwise."
    verdict = verify(REWORDED, f"{FILLER} {LOGS} {exception} {FILLER}", models=models)
    assert models.premises == [f"{LOGS} {exception}"]
    assert not verdict.supported


def test_a_rule_longer_than_the_limit_is_still_given_whole():
    models, rule = Credulous(), f"Logs are kept for {'audit and ' * 200}review, unless a court objects."
    verify("Logs are kept for audit.", rule, models=models)
    assert models.premises == [rule]


@pytest.mark.parametrize(("claim", "evidence"), [("", LOGS), (LOGS, " "), ("...", "...")])
def test_text_without_words_supports_nothing(claim, evidence):
    assert not verify(claim, evidence).supported


@pytest.mark.parametrize(
    ("claim", "quotes", "needed"),
    [
        (REWORDED, ["Visitors wear a badge.", LOGS], (1,)),
        (REWORDED, [LOGS, LOGS], (0,)),
        ("Visitors wear badges and guards lock doors.", ["Visitors wear badges.", LOGS, "Guards lock doors."], (0, 2)),
    ],
)
def test_a_source_that_adds_nothing_is_dropped(claim, quotes, needed):
    verdict, kept = verify_cited(claim, quotes, models=FakeModels(), config=CONFIG)
    assert (verdict.supported, kept) == (True, needed)


@pytest.mark.parametrize("quotes", [[], ["Notice is 60 days."], ["Notice is 30 days.", "However, trainees give none."]])
def test_a_claim_is_not_supported_by_no_source_by_its_twin_or_by_dropping_an_exception(quotes):
    verdict, _ = verify_cited("Notice is 30 days.", quotes, models=Credulous(), config=CONFIG)
    assert not verdict.supported


def test_any_jumble_of_legal_words_gets_a_verdict():
    rng = random.Random(1)
    pieces = """must not may No unless if and or , ; : . (a) 1. - | Fee: $ 5 1,000 2.5 % k twenty one hundred days year
        per May 3 2025-13-39 (30) However only Vendor data within more than e.g. ( ) " ² ٣ İ ſ 日 \ud800""".split(" ")
    for _ in range(400):
        claim, evidence = (" ".join(rng.choices(pieces, k=rng.randint(1, 14))) for _ in range(2))
        verdict = verify(claim, evidence, models=Credulous(), min_similarity=-1)
        assert verdict.supported != bool(verdict.reason)
