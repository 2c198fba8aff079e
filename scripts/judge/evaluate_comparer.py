"""Score the comparer on the development statements: python -m scripts.judge.evaluate_comparer DATA FOLDER"""

import argparse
from collections import Counter
from pathlib import Path

from clausegate.adapters.bundle import load_config
from clausegate.controller.relations.comparer import Finding
from clausegate.controller.relations.config import RelationsConfig
from clausegate.controller.relations.embedded import EmbeddedComparer
from clausegate.controller.relations.findings import broken_rules
from clausegate.controller.relations.requirements import decide, doubtful
from scripts.judge.examples import CONFIG, MODELS
from scripts.judge.sets import DEVELOPMENT
from scripts.judge.statements import Case, quotes_any, read_cases

STANCES = {"yes": "agrees", "no": "conflicts"}


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / max(1, len(outcomes)):.2f} ({sum(outcomes)} of {len(outcomes)})"


def score_requirements(results: list[tuple[Case, list[Finding]]], config: RelationsConfig) -> dict[str, object]:
    cells = []
    for case, findings in results:
        verdict, _ = decide(findings, config.requirements)
        cells.append(
            (
                case.stance,
                STANCES.get(verdict) or ("unsure" if doubtful(findings, config.requirements) else "unrelated"),
            )
        )
    return {
        **{
            f"precision of {stance}": share([true == said for true, said in cells if said == stance])
            for stance in ("agrees", "conflicts", "unrelated")
        },
        "decided rightly": share([true == said for true, said in cells if said != "unsure"]),
        "decided": share([said != "unsure" for _, said in cells]),
        "said met, by label": dict(Counter(true for true, said in cells if said == "agrees")),
    }


def score_proposals(results: list[tuple[Case, list[Finding]]], config: RelationsConfig) -> dict[str, object]:
    found, alarms, agreed = [], [], []
    for case, findings in results:
        broken = broken_rules(findings, config.proposals)
        if case.stance == "conflicts":
            found.append(any(quotes_any(each.provision, case.evidence) for each in broken))
        else:
            alarms.append(bool(broken))
        if case.stance == "agrees":
            kept = (each for each in findings if each.agrees >= config.proposals.min_agrees)
            agreed.append(not broken and any(quotes_any(each.provision, case.evidence) for each in kept))
    return {"conflicts found": share(found), "false alarms": share(alarms), "agreement shown": share(agreed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    options, config = parser.parse_args(), load_config("relations.yaml", RelationsConfig)
    comparer = EmbeddedComparer(MODELS, config.comparer)
    cases = [case for name in DEVELOPMENT for case in read_cases(name, options.data, options.folder, MODELS, CONFIG)]
    for kind, score in (("requirement", score_requirements), ("proposal", score_proposals)):
        results = [(case, comparer.compare(case.retrieved, case.kind)) for case in cases if case.kind == kind]
        for name, figure in score(results, config).items():
            print(f"{kind}s: {name} {figure}")


if __name__ == "__main__":
    main()
