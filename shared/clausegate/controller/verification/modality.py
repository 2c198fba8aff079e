"""The guards on who must, may or must not do a thing."""

import re
from collections.abc import Iterator

from clausegate.controller.verification.wording import PREREQUISITE, RESTRICTION, WITHOUT, ModalUse, Wording
from clausegate.language.exceptions import EXCEPTION
from clausegate.language.modals import Force

_STRENGTH: dict[Force, Force] = {"will": "must", "will_not": "must_not"}
_LIMITING = re.compile(r"\b(?:cap(?:s|ped)?|exceeds?|limit(?:s|ed)?|maximum|(?:needs?|requires?|required)(?! to))\b")


def force_guards(claim: Wording, source: Wording, context: Wording) -> Iterator[str]:
    stated = source if source.modals else context
    recast = is_limit(claim) and is_limit(stated) and _phrasing(claim) != _phrasing(stated)
    excepts = claim.has(EXCEPTION) or source.has(EXCEPTION)
    if claim.negative != source.negative and not (recast or excepts or source.lacks(claim.terms)):
        yield "negation"
    ours, theirs = forces(claim) or _implied_forces(claim), forces(stated) or _implied_forces(stated)
    if not recast and (forces(claim) - theirs or not ours & theirs):
        yield "modality"
    for modal in claim.modals:
        same_verb = [each for each in stated.modals if each.verb == modal.verb != ""]
        if same_verb and not recast and _strength(modal) not in map(_strength, same_verb):
            yield "modality"
        subjects = {each.subject for each in same_verb if each.passive == modal.passive}
        if subjects and all(_swapped(modal.subject, other, claim, stated) for other in subjects):
            yield "party"


def forces(wording: Wording) -> set[Force]:
    return set(map(_strength, wording.modals))


def _strength(modal: ModalUse) -> Force:
    return _STRENGTH.get(modal.force, modal.force)


def _swapped(ours: str, theirs: str, claim: Wording, source: Wording) -> bool:
    """Whether both texts name both parties, each with its own subject first."""
    if not all(party in wording.terms for party in (ours, theirs) for wording in (claim, source)):
        return False
    return claim.terms.index(ours) < claim.terms.index(theirs) and source.terms.index(theirs) < source.terms.index(ours)


def _implied_forces(wording: Wording) -> set[Force]:
    """Policies often state a duty with no modal ("Logs are kept for a year"), but never a permission or advice."""
    return {"must", "must_not"} if wording.negative else {"must"}


def is_limit(wording: Wording) -> bool:
    """Whether text sets a limit, which any modal can express: "may only with", "must not without", "must first"."""
    if forces(wording) & {"should", "should_not"}:
        return False
    return any(each.bound for each in wording.quantities) or wording.has(
        RESTRICTION, EXCEPTION, PREREQUISITE, _LIMITING
    )


def _phrasing(wording: Wording) -> tuple[object, ...]:
    """How a limit is phrased. If two texts phrase it alike, a change of modal is a change of meaning."""
    markers = (wording.has(RESTRICTION), wording.has(EXCEPTION, WITHOUT), "until" in wording.text)
    return (
        *markers,
        {each.bound for each in wording.quantities},
        "exceed" in wording.text,
        bool(wording.modals) or not markers[0],
    )
