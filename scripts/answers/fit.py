"""Fit the weights at the end of config/controller.yaml: python -m scripts.answers.fit DATA --cache outputs.db

Relevance is fitted on every passage that the cross-encoder read, then confidence on whole answers, and last the
correction for the answers that the entailment model reads. Each is a ridge logistic regression. The figures that
are printed come from fits that saw neither the document nor the topic of the question that they score.
"""

import argparse
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clausegate.adapters.bundle import config_path, load_config
from clausegate.controller.config import ControllerConfig
from clausegate.controller.finding.lookup import Finder, Finding
from clausegate.controller.finding.weights import CONFIDENCE_SIGNALS, RELEVANCE_SIGNALS, SETTLED_SIGNALS
from scripts.answers import sets
from scripts.answers.evaluate import is_right
from scripts.answers.recorded import RecordedModels

Array = NDArray[np.float64]

SETS = {"cuad": 1.0, "cuad_short": 0.7, "everyday": 2.5}  # What a case counts for. Most real ones are everyday.
FOLDS = 4
RIDGE = 1.0


@dataclass(frozen=True)
class Lookup:
    source: str
    case: sets.Case
    finder: Finder
    finding: Finding


@dataclass(frozen=True)
class Example:
    lookup: Lookup
    signals: dict[str, float]
    label: bool


def regress(columns: Array, labels: Array, counts: Array) -> Array:
    weights, ridge = np.zeros(columns.shape[1]), RIDGE * np.eye(columns.shape[1])
    for _ in range(8):  # Newton's method.
        odds = 1 / (1 + np.exp(-columns @ weights))
        curvature = columns.T * (counts * odds * (1 - odds)) @ columns + ridge
        weights -= np.linalg.solve(curvature, columns.T @ (counts * (odds - labels)) + ridge @ weights)
    return weights


def fit(examples: Sequence[Example], names: Sequence[str]) -> tuple[dict[str, float], Array]:
    """Give the weights from all the examples, and each one's log-odds without its document and its topic."""
    columns = np.array([[example.signals[name] for name in names] for example in examples])
    labels = np.array([example.label for example in examples], float)
    counts = np.array([SETS[example.lookup.source] for example in examples])
    groups = [(example.lookup.case.subject, example.lookup.case.topic) for example in examples]
    folds = np.array([[zlib.crc32(key.encode()) % FOLDS for key in keys] for keys in groups])
    held_out = np.zeros(len(examples))
    for fold in np.unique(folds, axis=0):
        seen, scored = (folds != fold).all(axis=1), (folds == fold).all(axis=1)
        held_out[scored] = columns[scored] @ regress(columns[seen], labels[seen], counts[seen])
    return dict(zip(names, regress(columns, labels, counts).round(2).tolist(), strict=True)), held_out


def look_up_all(source: str, cases: Sequence[sets.Case], finder: Finder) -> list[Lookup]:
    room, lookups = finder.config.finding.quote_characters, []
    for case in cases:
        scope = finder.index.scope(document=case.document)
        finding = finder.look_up(case.question, scope, room=room, pinned=bool(case.document))
        lookups.append(Lookup(source, case, finder, finding))
    return lookups


def fit_relevance(lookups: Sequence[Lookup], names: Sequence[str]) -> dict[str, float]:
    """Also leave each candidate with its held-out relevance."""
    read = [(each, candidate) for each in lookups for candidate in each.finding.read]
    examples = [Example(each, c.signals, each.case.credit(c.sources) == 1) for each, c in read]
    weights, held_out = fit(examples, names)
    for (_, candidate), relevance in zip(read, held_out.tolist(), strict=True):
        candidate.relevance = relevance
    return weights


def answer_again(lookups: Sequence[Lookup]) -> list[Example]:
    """Choose the quotes anew, by the relevance that the candidates have now."""
    answers = []
    for each in lookups:
        read = sorted(each.finding.read, key=lambda candidate: -candidate.relevance)
        finding = replace(each.finding, read=read, signals={})
        each.finder.judge(finding, room=each.finder.config.finding.quote_characters)
        if finding.signals:
            answers.append(
                Example(replace(each, finding=finding), finding.signals, is_right(each.case, finding.sources))
            )
    return answers


def fit_settled(answers: Sequence[Example], log_odds: Array, settling: Finder) -> dict[str, float]:
    """Also correct the held-out log-odds of the answers that `settling` would have the entailment model read."""
    read, examples = [], []
    for position, (answer, odds) in enumerate(zip(answers, log_odds.tolist(), strict=True)):
        if signals := settling.settle(answer.lookup.finding, odds):
            read.append(position)
            examples.append(replace(answer, signals=signals))
    weights, log_odds[read] = fit(examples, SETTLED_SIGNALS)
    log_odds[
        [position for position, each in zip(read, examples, strict=True) if settling.is_unknown(each.signals)]
    ] = -9
    return weights


def report(answers: Sequence[Example], log_odds: Array, lookups: Sequence[Lookup]) -> None:
    confidences, labels = 1 / (1 + np.exp(-log_odds)), np.array([answer.label for answer in answers])
    for name in dict.fromkeys(each.source for each in lookups):
        ours = np.array([answer.lookup.source == name for answer in answers])
        needless = ours & [not answer.lookup.case.answerable for answer in answers]
        asked = [each.case.answerable for each in lookups if each.source == name]
        for threshold in (0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.8):
            released = ours & (confidences >= threshold)
            right, false = (released & labels).sum(), (released & needless).sum()
            print(
                f"{name} at {threshold:.2f}: right {right / sum(asked):.2f}; "
                f"abstained {1 - false / asked.count(False):.2f}; "
                f"precision {right / max(1, released.sum()):.2f}; answer rate {released.sum() / len(asked):.2f}"
            )
    for low, high in ((0.0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0)):
        if (inside := (low <= confidences) & (confidences < high)).any():
            stated, found = confidences[inside].mean(), labels[inside].mean()
            print(f"confidence {low} to {high}: {inside.sum()} answers, mean {stated:.2f}, right {found:.2f}")


def write(fitted: dict[str, dict[str, float]], *, sureness: float) -> None:
    path = config_path("controller.yaml")
    lines = [path.read_text(encoding="utf-8").partition("\nfitted:")[0], "fitted:", f"  sureness: {sureness}"]
    for name, weights in fitted.items():
        lines += [f"  {name}:", *(f"    {signal}: {weight}" for signal, weight in weights.items())]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the labelled sets")
    parser.add_argument("--cache", type=Path, required=True, help="a file for the models' outputs")
    parser.add_argument("--write", action="store_true", help="put the weights in config/controller.yaml")
    args = parser.parse_args()
    models, config = RecordedModels(args.cache), load_config("controller.yaml", ControllerConfig)
    unsettled = config.model_copy(update={"finding": config.finding.model_copy(update={"settle_words": 0})})
    lookups = []
    for name in SETS:
        labelled = getattr(sets, name)(args.data)
        finder = Finder(index=labelled.index(models), models=models, config=unsettled)
        lookups += look_up_all(name, labelled.cases, finder)
    relevance = fit_relevance(lookups, RELEVANCE_SIGNALS)
    answers = answer_again(lookups)
    confidence, held_out = fit(answers, CONFIDENCE_SIGNALS)
    settled = fit_settled(answers, held_out, replace(finder, config=config))
    sure = [replace(answer, signals={"odds": odds}) for answer, odds in zip(answers, held_out, strict=True) if odds > 0]
    scale, held_out[held_out > 0] = fit(sure, ["odds"])
    report(answers, held_out, lookups)
    if args.write:
        write({"relevance": relevance, "confidence": confidence, "settled": settled}, sureness=scale["odds"])


if __name__ == "__main__":
    main()
