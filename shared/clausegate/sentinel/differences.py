"""Differences that embeddings miss: two similar proposals may set different numbers, or bind different parties."""

import re
from difflib import SequenceMatcher
from typing import Literal

from clausegate.language.quantities import Quantity, find_quantities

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
SAME_WORDING = 0.6  # Above this share of common words, a replaced name means another party, not a rewording.


def differs_in(one: str, other: str) -> Literal["number", "party"] | None:
    """Say whether the texts differ in a number or a party. A detail that only one of them adds is not a difference."""
    ours, theirs = find_quantities(one), find_quantities(other)
    if _has_other_amount(ours, theirs) and _has_other_amount(theirs, ours):
        return "number"
    if _swapped(_parties(one), _parties(other)) or _swaps_a_name(one, other):
        return "party"
    return None


def _swapped(ours: set[int], theirs: set[int]) -> bool:
    return bool(ours - theirs and theirs - ours)


def _has_other_amount(ours: list[Quantity], theirs: list[Quantity]) -> bool:
    return any(not any(map(quantity.about_equals, theirs)) for quantity in ours)


def _parties(text: str) -> set[int]:
    return {position for position, party in enumerate(_PARTIES) if party.search(text.lower())}


def _swaps_a_name(one: str, other: str) -> bool:
    ours, theirs = (re.findall(r"\w+|[.!?]", text) for text in (one, other))
    matcher = SequenceMatcher(None, [word.lower() for word in ours], [word.lower() for word in theirs])
    return matcher.ratio() >= SAME_WORDING and any(
        change == "replace" and _is_name(ours, start, end) and _is_name(theirs, their_start, their_end)
        for change, start, end, their_start, their_end in matcher.get_opcodes()
    )


def _is_name(words: list[str], start: int, end: int) -> bool:
    """Whether words are a name: capitalised inside a sentence, or followed by a word such as "must" or "team"."""
    if end < len(words) and words[end].lower() in ("must", "shall", "should", "will", "may", "team", "department"):
        return True
    return any(words[n][0].isupper() and n > 0 and words[n - 1] not in ".!?" for n in range(start, end))
