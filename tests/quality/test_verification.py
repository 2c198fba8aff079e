"""The whole verifier with the real models, on model-labelled edits of invented policy text."""

from pathlib import Path

import pytest

from clausegate.app.verify import Verifier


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


@pytest.mark.parametrize(
    ("name", "least_kept", "most_let_through"), [("edits.txt", 0.85, 0.02), ("edits-held-out.txt", 0.8, 0.05)]
)
def test_faithful_rewording_is_kept_and_altered_rules_are_not(name, least_kept, most_let_through):
    verifier = Verifier()
    supported = {True: [], False: []}
    for claim, evidence, faithful in read_claims(name):
        verdict = verifier.verify(claim, evidence)
        supported[faithful].append(verdict.supported)
        if verdict.supported != faithful:
            print(f"{verdict.guards or verdict.failed_stage or 'let through'}: {claim}")  # noqa: T201
    kept, through = supported[True], supported[False]
    print(f"{name}: kept {sum(kept)} of {len(kept)}, let through {sum(through)} of {len(through)}")  # noqa: T201
    assert sum(kept) / len(kept) >= least_kept
    assert sum(through) / len(through) <= most_let_through
