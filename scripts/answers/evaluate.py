"""Score answers on a labelled set: python -m scripts.answers.evaluate DATA cuad --cache outputs.db"""

import argparse
import statistics
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from clausegate.adapters.bundle import load_config
from clausegate.adapters.onnx import open_models
from clausegate.controller.config import ControllerConfig
from clausegate.controller.loop import AgenticQueryController
from clausegate.controller.search import search
from clausegate.core.answers import Progress, Question, Source
from scripts.answers import sets
from scripts.answers.recorded import RecordedModels

MOST_QUOTED = 1500  # Characters. A longer answer counts as wrong, whatever it holds.
SETS = "analyst studied held_out compound cuad cuad_short contractnli everyday hotpotqa squad2".split()


def cited(answer: Progress) -> list[Source]:
    return list(dict.fromkeys(source for clause in answer.clauses for source in clause.sources))


def is_right(case: sets.Case, sources: Sequence[Source]) -> bool:
    return case.credit(sources) == 1 and sum(len(source.quote) for source in sources) <= MOST_QUOTED


def answer_all(controller: AgenticQueryController, cases: Sequence[sets.Case]) -> list[Progress]:
    return [controller.answer(Question(id=str(uuid.uuid4()), text=c.question, document=c.document)) for c in cases]


def figures(cases: Sequence[sets.Case], answers: Sequence[Progress]) -> dict[str, float]:
    answerable = [(case, answer) for case, answer in zip(cases, answers, strict=True) if case.answerable]
    refusals = [not cited(answer) for case, answer in zip(cases, answers, strict=True) if not case.answerable]
    right = sum(is_right(case, cited(answer)) for case, answer in answerable)
    released = sum(bool(cited(answer)) for answer in answers)
    return {
        "right": right / max(1, len(answerable)),
        "abstained": sum(refusals) / max(1, len(refusals)),
        "precision": right / max(1, released),
        "answer rate": released / len(answers),
        "cited or related": sum(c.credit([*cited(a), *a.related]) for c, a in answerable) / max(1, len(answerable)),
        "recall@5": sum(c.credit([*cited(a), *a.related][:5]) for c, a in answerable) / max(1, len(answerable)),
        "ReasonPath": sum(answer.path == "reason" for answer in answers) / len(answers),
    }


def timings(controller: AgenticQueryController, cases: Sequence[sets.Case]) -> dict[str, float]:
    """Give the median CPU time of a warm answer, by the path on which it ended."""
    controller.models.infer("Warm.", "Warm.")
    answer_all(controller, cases[:3])
    times: dict[str, list[float]] = {}
    for case in cases:
        started = time.process_time()
        [answer] = answer_all(controller, [case])
        times.setdefault(answer.path, []).append(1000 * (time.process_time() - started))
    return {f"{path} ({len(each)}) ms": statistics.median(each) for path, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the labelled sets")
    parser.add_argument("set", choices=SETS)
    parser.add_argument("--cache", type=Path, required=True, help="a file for the models' outputs")
    parser.add_argument("--limit", type=int, help="only the first N questions")
    parser.add_argument("--search", action="store_true", help="score the ten best results of a search instead")
    parser.add_argument("--time", action="store_true", help="time the answers instead, without the cache")
    args = parser.parse_args()
    models, config = RecordedModels(args.cache), load_config("controller.yaml", ControllerConfig)
    labelled = getattr(sets, args.set)(args.data)
    index, cases = labelled.index(models), labelled.cases[: args.limit]
    if args.search:
        found = [
            case.credit(search(case.question, index=index, models=models, config=config, document=case.document))
            for case in cases
            if case.answerable
        ]
        print(f"recall@10 {sum(found) / len(found):.3f}")
        return
    controller = AgenticQueryController(index=index, models=open_models() if args.time else models, config=config)
    measured = timings(controller, cases) if args.time else figures(cases, answer_all(controller, cases))
    print("; ".join(f"{name} {value:.3f}" for name, value in measured.items()))


if __name__ == "__main__":
    main()
