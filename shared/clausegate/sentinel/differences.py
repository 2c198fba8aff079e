"""What an embedder overlooks: two proposals that read alike may set other numbers, or bind other parties."""

import re
from difflib import SequenceMatcher
from typing import Literal

_SMALL = """zero one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split())} | {w: 20 + 10 * n for n, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "m": 10**6, "billion": 10**9}
# In days. A month is 30 and a year 360, so that "quarterly", "every 3 months" and "every 90 days" are one number.
_PERIODS = {
    "second": 1 / 86400,
    "minute": 1 / 1440,
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 30,
    "quarter": 90,
    "year": 360,
}
_ADVERBS = {f"{name}ly": days for name, days in _PERIODS.items() if name != "second"}
_ADVERBS |= {"daily": 1, "nightly": 1, "annual": 360, "annually": 360}
_WORD, _PERIOD = "|".join(_NUMBERS), "|".join(_PERIODS)
_QUANTITY = re.compile(
    rf"\b(?:(?P<digits>\d[\d,]{{0,15}}(?:\.\d{{1,6}})?)|(?P<words>(?:{_WORD})(?:[ -](?:{_WORD}))?)"
    rf"|(?:an?|every|each|per)(?= (?:{_PERIOD})\b))(?: ?(?P<scale>{'|'.join(_SCALES)}))?"
    rf"(?:[ -](?:business |working |calendar )?(?P<period>{_PERIOD})s?)?\b|\b(?P<adverb>{'|'.join(_ADVERBS)})\b"
)
_PARTIES = [
    re.compile(rf"\b(?:{names})s?\b")
    for names in (
        "employee|staff|personnel|worker|workforce",
        "contractor|consultant|freelancer",
        "vendor|supplier|provider|third[ -]part(?:y|ie)",
        "sub-?contractor|sub-?processor",
        "customer|client",
        "partner|reseller|distributor",
        "administrator|admin",
        "manager|supervisor",
        "executive|director|board",
        "engineer|developer|engineering",
        "intern|trainee",
        "visitor|guest",
        "candidate|applicant",
        "patient",
        "student",
        "auditor",
        "regulator|agenc(?:y|ie)|authorit(?:y|ie)",
        "hr|human resource",
        "finance|accounting",
        "legal (?:team|department)|counsel",
        "sales",
        "marketing",
        "buyer|purchaser|licensee|tenant",
        "seller|licensor|landlord",
    )
]
SAME_WORDING = 0.6  # The share of words in common from which a swapped name is the point, and not a rewording.


def differs_in(one: str, other: str) -> Literal["number", "party"] | None:
    """Say what each text has where the other has something else. Only adding a detail is no difference."""
    if _swapped(_numbers(one), _numbers(other)):
        return "number"
    if _swapped(_parties(one), _parties(other)) or _swaps_a_name(one, other):
        return "party"
    return None


def _swapped(ours: set[float], theirs: set[float]) -> bool:
    return bool(ours - theirs and theirs - ours)


def _numbers(text: str) -> set[float]:
    found = set()
    for match in _QUANTITY.finditer(text.lower()):
        value = float(match["digits"].replace(",", "")) if match["digits"] else _ADVERBS.get(match["adverb"], 1)
        if match["words"]:
            value = sum(_NUMBERS[word] for word in re.split("[ -]", match["words"]))
        found.add(round(value * _SCALES.get(match["scale"], 1) * _PERIODS.get(match["period"], 1), 6))
    return found


def _parties(text: str) -> set[float]:
    return {position for position, party in enumerate(_PARTIES) if party.search(text.lower())}


def _swaps_a_name(one: str, other: str) -> bool:
    ours, theirs = (re.findall(r"\w+|[.!?]", text) for text in (one, other))
    matcher = SequenceMatcher(None, [word.lower() for word in ours], [word.lower() for word in theirs])
    return matcher.ratio() >= SAME_WORDING and any(
        change == "replace" and _is_name(ours, start, end) and _is_name(theirs, their_start, their_end)
        for change, start, end, their_start, their_end in matcher.get_opcodes()
    )


def _is_name(words: list[str], start: int, end: int) -> bool:
    """A word with a capital names someone, unless it opens a sentence. So does whoever "must" do something."""
    if end < len(words) and words[end].lower() in ("must", "shall", "should", "will", "may", "team", "department"):
        return True
    return any(words[n][0].isupper() and n > 0 and words[n - 1] not in ".!?" for n in range(start, end))
