"""Measure reuse: python -m scripts.library.evaluate development|held-out [--show]

The library holds every approved question of the set, and each other line is asked of it.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from clausegate.adapters.bundle import load_config
from clausegate.adapters.onnx.models import OnnxModels
from clausegate.app.answers.config import load_controller_config
from clausegate.controller.reuse.config import LibraryConfig
from clausegate.controller.reuse.matching import Matcher
from clausegate.core.answers import Question
from clausegate.core.library import entry_id

KINDS = {"=": "rewording", "~": "near miss", "!": "opposite"}


def read_groups(name):
    """Give each approved question with its other lines, each as a mark and a text."""
    blocks = (Path(__file__).parent / f"{name}.txt").read_text().split("\n\n")
    groups = [[(line[0], line[2:]) for line in block.splitlines() if line and line[0] != "#"] for block in blocks]
    return [(group[0][1], group[1:]) for group in groups if group]


def outcomes(groups, asked, models):
    """Give, for each line of the groups that are `asked`, its kind, its outcome and its two questions."""
    matcher = Matcher(models, load_config("library.yaml", LibraryConfig).matching, load_controller_config().fusion)
    ids = {text: entry_id(Question(id="", text=text)) for text, _ in groups}
    entries = [Question(id=key, text=text) for text, key in ids.items()]
    for approved, lines in asked:
        for position, (mark, text) in enumerate(lines, 1):
            matches = matcher.match(Question(id="", text=text), entries)
            sure = {match.entry_id for match in matches if match.sure}
            if sure:
                outcome = "reused" if mark == "=" and sure == {ids[approved]} else "wrongly reused"
            else:
                outcome = "suggested" if ids[approved] in {match.entry_id for match in matches} else "not offered"
            yield KINDS[mark] + f" {position}" * (mark == "="), outcome, approved, text


if __name__ == "__main__":
    groups, counts, began = read_groups(sys.argv[1]), defaultdict(Counter), time.process_time()
    for kind, outcome, approved, text in outcomes(groups, groups, OnnxModels(install=True)):
        counts[kind][outcome] += 1
        if outcome == "wrongly reused" and "--show" in sys.argv:
            print(f"{kind}: {approved} | {text}")
    for kind, counted in counts.items():
        print(kind, counted.total(), dict(counted))
    print(f"{(time.process_time() - began) / sum(each.total() for each in counts.values()):.2f} s of CPU a question")
