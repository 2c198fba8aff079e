"""The whole verifier with the real models, on model-labelled edits of invented policy text."""

from pathlib import Path

import pytest

from clausegate.app.answers.verify import Verifier
from clausegate.controller.verification.alignment import align
from clausegate.controller.verification.guards import fired_guards
from clausegate.controller.verification.rules import quoted_rules, split_rules
from clausegate.controller.verification.wording import Wording


def read_claims(name):
    """Give each claim with its evidence, and whether it is faithful to that."""
    evidence = ""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        mark, text = line[:1], line[2:]
        if mark == "=":
            evidence = text.replace("\\n", "\n")
        elif mark == "+":
            yield text, evidence, True
        elif mark == "-":
            yield text.partition(": ")[2], evidence, False


def is_guarded(claim, evidence):
    """No score can save a reworded claim that trips a guard, so the slow models need not read it."""
    rules = split_rules(evidence)
    return not quoted_rules(claim, rules) and bool(fired_guards(align(Wording(claim), rules)))


@pytest.mark.parametrize(
    ("name", "least_kept", "most_let_through"), [("edits.txt", 0.85, 0.02), ("edits-held-out.txt", 0.8, 0.05)]
)
@pytest.mark.slow
def test_faithful_rewording_is_kept_and_altered_rules_are_not(name, least_kept, most_let_through):
    verifier = Verifier()
    supported = {True: [], False: []}
    for claim, evidence, faithful in read_claims(name):
        passes = not is_guarded(claim, evidence) and verifier.verify(claim, evidence).supported
        supported[faithful].append(passes)
        if passes != faithful:
            print(f"{'refused' if faithful else 'let through'}: {claim}")  # noqa: T201
    kept, through = supported[True], supported[False]
    print(f"{name}: kept {sum(kept)} of {len(kept)}, let through {sum(through)} of {len(through)}")  # noqa: T201
    assert sum(kept) / len(kept) >= least_kept
    assert sum(through) / len(through) <= most_let_through
