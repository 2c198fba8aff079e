"""Fit the weights at the end of config/controller.yaml: python -m scripts.answers.fit DATA --cache outputs.db

Relevance is fitted on every passage that the cross-encoder read, and then confidence on whole answers. Each is a
ridge logistic regression. Open and yes/no questions share a weight, and may differ from it at a price. The figures
that are printed come from folds that saw neither the question nor the document that they score.
"""

import argparse
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clausegate.adapters.bundle import config_path, load_config
from clausegate.controller.config import ControllerConfig
from clausegate.controller.finding.lookup import Finder, Finding
from clausegate.controller.finding.weights import CONFIDENCE_SIGNALS, RELEVANCE_SIGNALS, Logistic
from clausegate.core.ports import Models
from clausegate.evidence.index import Index
from scripts.answers import sets
from scripts.answers.evaluate import is_right
from scripts.answers.recorded import RecordedModels

Array = NDArray[np.float64]

SETS = {"cuad": 1.0, "everyday": 2.0}  # What a case counts for. Most real questions are in everyday words.
FOLDS = 5
RIDGE = 1.0
DIFFERENCE = 0.5  # The scale of the columns by which yes/no questions differ. Smaller makes that dearer.


@dataclass(frozen=True)
class Example:
    source: str
    case: sets.Case
    closed: bool
    signals: dict[str, float]
    label: bool


def regress(examples: Sequence[Example], names: Sequence[str]) -> Logistic:
    signals = np.array([[example.signals[name] for name in names] for example in examples])
    sides = np.array([DIFFERENCE if example.closed else -DIFFERENCE for example in examples])
    columns = np.hstack([signals, signals * sides[:, None]])
    labels = np.array([example.label for example in examples], float)
    counts = np.array([SETS[example.source] for example in examples])
    weights, ridge = np.zeros(columns.shape[1]), RIDGE * np.eye(columns.shape[1])
    for _ in range(15):  # Newton's method.
        odds = 1 / (1 + np.exp(-columns @ weights))
        curvature = columns.T * (counts * odds * (1 - odds)) @ columns + ridge
        weights -= np.linalg.solve(curvature, columns.T @ (counts * (odds - labels)) + ridge @ weights)
    shared, differs = weights.reshape(2, -1) * [[1], [DIFFERENCE]]
    pairs = zip((shared - differs).round(2).tolist(), (shared + differs).round(2).tolist(), strict=True)
    return Logistic(weights=dict(zip(names, pairs, strict=True)))


def held_out(examples: Sequence[Example], names: Sequence[str]) -> Array:
    """Give each example's probability from a fit that saw neither its document nor its question."""
    folds = [tuple(zlib.crc32(key.encode()) % FOLDS for key in (e.case.subject, e.case.question)) for e in examples]
    fits = {
        fold: regress([e for e, f in zip(examples, folds, strict=True) if f[0] != fold[0] and f[1] != fold[1]], names)
        for fold in set(folds)
    }
    odds = [fits[fold].log_odds(e.signals, closed=e.closed) for e, fold in zip(examples, folds, strict=True)]
    return 1 / (1 + np.exp(-np.array(odds)))


def look_up_all(
    labelled: dict[str, tuple[Index, list[sets.Case]]], models: Models, config: ControllerConfig
) -> list[tuple[str, sets.Case, Finding]]:
    findings = []
    for name, (index, cases) in labelled.items():
        finder, room = Finder(index=index, models=models, config=config), config.finding.quote_characters
        for case in cases:
            scope = index.scope(document=case.document)
            findings.append((name, case, finder.look_up(case.question, scope, room=room, pinned=bool(case.document))))
    return findings


def report(examples: Sequence[Example], confidences: Array, cases: dict[str, list[sets.Case]]) -> None:
    labels = np.array([example.label for example in examples])
    for name, listed in cases.items():
        ours = np.array([example.source == name for example in examples])
        needless = ours & [not example.case.answerable for example in examples]
        answerable = sum(case.answerable for case in listed)
        for threshold in (0.0, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.8):
            released = ours & (confidences >= threshold)
            right, false = (released & labels).sum(), (released & needless).sum()
            print(
                f"{name} at {threshold:.2f}: right {right / answerable:.2f}; "
                f"abstained {1 - false / (len(listed) - answerable):.2f}; "
                f"precision {right / max(1, released.sum()):.2f}; answer rate {released.sum() / len(listed):.2f}"
            )
    for low, high in ((0.0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0)):
        if (inside := (low <= confidences) & (confidences < high)).any():
            stated, found = confidences[inside].mean(), labels[inside].mean()
            print(f"confidence {low} to {high}: {inside.sum()} answers, mean {stated:.2f}, right {found:.2f}")


def write(models: dict[str, Logistic]) -> None:
    path = config_path("controller.yaml")
    lines = [path.read_text(encoding="utf-8").partition("\nfitted:")[0], "fitted:"]
    for name, model in models.items():
        lines += [f"  {name}:", "    weights:", *(f"      {key}: {list(pair)}" for key, pair in model.weights.items())]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the labelled sets")
    parser.add_argument("--cache", type=Path, required=True, help="a file for the models' outputs")
    parser.add_argument("--write", action="store_true", help="put the weights in config/controller.yaml")
    args = parser.parse_args()
    models, config = RecordedModels(args.cache), load_config("controller.yaml", ControllerConfig)
    labelled = {name: ((each := getattr(sets, name)(args.data)).index(models), each.cases) for name in SETS}
    passages = [
        Example(name, case, finding.need.closed, candidate.signals, case.credit(candidate.sources) == 1)
        for name, case, finding in look_up_all(labelled, models, config)
        for candidate in finding.read
        if not candidate.objection
    ]
    relevance = regress(passages, RELEVANCE_SIGNALS)
    config = config.model_copy(update={"fitted": config.fitted.model_copy(update={"relevance": relevance})})
    answers = [
        Example(name, case, finding.need.closed, finding.signals, is_right(case, finding.sources))
        for name, case, finding in look_up_all(labelled, models, config)
        if finding.signals
    ]
    # The relevance of a held-out answer must come from a held-out fit too.
    scored = dict(zip((id(each.signals) for each in passages), held_out(passages, RELEVANCE_SIGNALS), strict=True))
    fair = []
    for answer in answers:
        best = max(scored[id(each.signals)] for each in passages if each.case is answer.case)
        signals = answer.signals | {"relevance": float(np.log(best / (1 - best)))}
        fair.append(Example(answer.source, answer.case, answer.closed, signals, answer.label))
    report(fair, held_out(fair, CONFIDENCE_SIGNALS), {name: cases for name, (_, cases) in labelled.items()})
    if args.write:
        write({"relevance": relevance, "confidence": regress(fair, CONFIDENCE_SIGNALS)})


if __name__ == "__main__":
    main()
