"""Align a page's part of a reading with the words printed on it: the Viterbi algorithm, run from both ends.

A path spells the reading with the page's words. A step costs little if the eye would take it, such as to the next word
or the next line, and much if it jumps. The text around a sentence thus decides which of two printings it is. Running
from both ends gives the cheapest path through every match, so a match with an equally good rival is known to be unsure.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf

from clausegate.reading.viewing.pieces import Joint
from clausegate.reading.viewing.words import Word

JUMP: dict[Joint, float] = {"word": 4.0, "cell": 3.0, "block": 2.0}
_UNPRINTED = 2.5  # For a word that is passed over. With a jump to either side, that is cheaper than a stray match.
_MARGIN = 0.1  # By which the cheapest path must beat a rival.
_MOST_STEPS = 1_500_000  # That are weighed: a few seconds' work. Only a page of identical cells has more.


@dataclass(eq=False, slots=True)
class Match:
    """A printed word for the reading's letters `start:end`, or None where they are passed over."""

    start: int
    end: int
    word: Word | None
    before: float = inf  # The cost of the cheapest path up to it, and from it.
    after: float = inf
    previous: "Match | None" = None
    sure: bool = True


def align(text: list[tuple[str, Joint]], words: list[Word]) -> list[Match] | None:
    """Give the cheapest path, or None if that is too much work."""
    letters = "".join(word for word, _ in text)
    starts = list(accumulate((len(word) for word, _ in text), initial=0))
    joints: dict[int, Joint] = dict(zip(starts, (joint for _, joint in text), strict=False))
    leaving, arriving = _matches(letters, starts, words)
    if sum(len(arriving[at]) * len(found) for at, found in leaving.items()) > _MOST_STEPS:
        return None
    for at, found in leaving.items():
        joint = joints.get(at, "word")
        for match in found:
            match.before = inf if at else 0.0
            for earlier in arriving[at]:
                if (cost := earlier.before + step_cost(earlier.word, match.word, joint)) < match.before:
                    match.before, match.previous = cost, earlier
            match.before += 0 if match.word else _UNPRINTED
    for at in sorted(arriving, reverse=True):
        joint = joints.get(at, "word")
        for match in arriving[at]:
            onward = (
                step_cost(match.word, later.word, joint) + later.after + (0 if later.word else _UNPRINTED)
                for later in leaving.get(at, ())
            )
            match.after = min(onward, default=0.0 if at == len(letters) else inf)

    path = [min(arriving[len(letters)], key=lambda match: match.before)]
    while previous := path[-1].previous:
        path.append(previous)
    chosen, limit = set(path), path[0].before + _MARGIN
    rivals = (match for found in leaving.values() for match in found if match.word and match not in chosen)
    contested = {at for match in rivals if match.before + match.after < limit for at in range(match.start, match.end)}
    for match in path:
        match.sure = match.start not in contested
    return path[::-1]


def _matches(
    letters: str, starts: list[int], words: list[Word]
) -> tuple[dict[int, list[Match]], dict[int, list[Match]]]:
    """Give the matches by where they start, in order, and by where they end.

    They are made by letters, since the reading joins what a hyphen or a change of font parts on the page.
    """
    spelt: dict[str, list[Word]] = defaultdict(list)
    for word in words:
        spelt[word.letters].append(word)
    lengths = sorted({len(key) for key in spelt})
    leaving: dict[int, list[Match]] = {}
    arriving: dict[int, list[Match]] = defaultdict(list)
    for start, end in pairwise(starts):
        for at in range(start, end):
            if at == start or at in arriving:
                keys = (letters[at : at + length] for length in lengths if at + length <= len(letters))
                found = [Match(at, at + len(key), word) for key in keys for word in spelt.get(key, ())]
                leaving[at] = [*found, Match(at, end, None)]
                for match in leaving[at]:
                    arriving[match.end].append(match)
    return leaving, arriving


def step_cost(word: Word | None, following: Word | None, joint: Joint) -> float:
    jump = JUMP[joint]
    if word is None or following is None:
        return 0.0 if word is following else jump / 2
    if word.to_picture is not following.to_picture:
        return jump
    size = max(word.size, following.size)
    across, down = (following.left - word.right) / size, (following.base - word.base) / size
    if joint == "cell":  # However a row's cells are aligned, the next begins no lower than this one ends.
        if across < -0.5 or down > 0.7:
            return jump
        return min(2.0, 0.2 * abs(down)) + (0 if word.next is following else 0.3)
    if word.next is following and across < 1.5:
        return 0.0
    cost = 1.0 if following.order == word.order + 1 else jump
    if abs(down) < 0.5 and 0 < across < 12:  # Past a tab, or words that are struck out.
        return min(cost, 0.5 if word.next is following else 1.5 + across / 12)
    wraps = word.right >= word.run[1] and following.left <= following.run[0]
    if wraps and 0.5 <= down < 5 and following.left < word.right:
        return min(cost, 0.2 * down + (0 if joint == "block" or following.run[1] > word.run[0] else 1.5))
    return cost
