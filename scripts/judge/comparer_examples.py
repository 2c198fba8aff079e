"""Write the comparer's training pairs: python -m scripts.judge.comparer_examples DATA FOLDER

Each statement gives its evidence, and the closest passages that are not: they are what the comparer will be shown.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from clausegate.controller.lookup.ranking import rank
from clausegate.controller.relations.amounts import pairings
from clausegate.controller.relations.embedded import model_texts
from clausegate.controller.relations.provisions import Provision, read_provision
from scripts.judge.examples import CONFIG, MODELS, write
from scripts.judge.sets import DEVELOPMENT
from scripts.judge.statements import COLLECTIONS, Case, quotes_any, read_cases

RANKED = 6
BORNE_OUT = {"agrees": ("equal", "stricter", "differs"), "conflicts": ("breaks", "differs")}


def evidence_pairs(case: Case, provision: Provision) -> Iterator[tuple[tuple[str, str], str]]:
    """The model reads equal amounts. So where arithmetic explains a conflict, what it reads agrees."""
    paired = pairings(case.statement, provision.text, case.kind)
    explained = [each for each in paired if each.outcome in BORNE_OUT[case.stance]]
    if explained:
        yield model_texts(provision, explained[0], case.kind), "entailment"
        for other in [each for each in paired if each not in explained][:1]:  # Another limit of the same provision.
            yield model_texts(provision, other, case.kind), "neutral"
    elif paired[0].outcome in (None, "equal"):
        yield model_texts(provision, paired[0], case.kind), "entailment" if case.stance == "agrees" else "contradiction"


def examples(case: Case) -> Iterator[dict]:
    ranked = [each.hit for each in rank(case.retrieved, case.retrieved.best(RANKED), MODELS)]
    numbers = {hit.number for hit in case.evidence}
    shown = [*case.evidence[:1], *(hit for hit in ranked if hit.number in numbers)]
    pairs = [
        pair
        for hit in list({hit.number: hit for hit in shown}.values())[:2]
        for pair in evidence_pairs(case, read_provision(hit, case.statement))
    ]
    provisions = (read_provision(hit, case.statement) for hit in ranked)
    others = [each for each in provisions if not quotes_any(each, [*case.evidence, *case.borderline])]
    for provision in others[: 1 if case.evidence else 2]:
        pairs.append(
            (model_texts(provision, pairings(case.statement, provision.text, case.kind)[0], case.kind), "neutral")
        )
    return ({"pair": pair, "label": label} for pair, label in dict(pairs).items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    names = [name for name in COLLECTIONS if name not in DEVELOPMENT]
    cases = (case for name in names for case in read_cases(name, options.data, options.folder, MODELS, CONFIG))
    write(options.folder / "stances.jsonl", (example for case in cases for example in examples(case)))


if __name__ == "__main__":
    main()
