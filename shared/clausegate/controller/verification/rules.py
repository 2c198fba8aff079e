"""Cutting evidence into rules, and finding the part of it that a claim restates.

A rule is a sentence with all that must not be parted from it: the items of its list, and exceptions that follow it.
"""

import re
from dataclasses import dataclass, field
from itertools import accumulate

from clausegate.controller.verification.force import MODAL
from clausegate.controller.verification.wording import CONDITION, EXCEPTION, RESTRICTION, Wording, plain
from clausegate.evidence.sentences import split_sentences
from clausegate.evidence.terms import terms

_LABEL = re.compile(r"^(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)] |\d{1,3}(?:\.\d{1,3})+\.? (?=[A-Z])|[-*•▪◦\uf0b7] )+")
_INLINE_LABEL = re.compile(r"(?<= )\((?:[a-z]|[ivx]{1,5})\) ")
_UNFINISHED = re.compile(r"(?:[:;,]|\b(?:and|or))$")
_TURNS = re.compile(
    r"(?:however|but|except|unless|notwithstanding|provided|nevertheless|this (?:only )?applies)\b"
    r"|(?:this|that|these|those|such|it|the (?:foregoing|above|preceding))\b.{0,80}\b(?:not apply|waived|excludes?)\b"
    r"|.{0,120}\b(?:exempt(?:ed)?|exceptions?)\b",
    re.IGNORECASE,
)
_REACHES_BACK = re.compile(r"\b(?:foregoing|above|these|this (?:section|clause|article|policy))\b", re.IGNORECASE)
_JOINT = re.compile(r"(?:; (?:and )?|,? and |,? (?:while|whereas) |, )")
_CELL = re.compile(r"(?:^|; | \| )[^:;|]{1,60}: ")
_EXAMPLES = re.compile(
    r"\((?:the |an? |e\.g\.|including|such as|for example|\")[^()]*\)|, (?:such as|including) [^,.;]*"
)
_PRONOUN = re.compile(r"^(?:it|they|he|she) ", re.IGNORECASE)
_LONGEST_SPLIT = 1500  # Characters. A longer sentence is taken whole, which keeps the search for joints short.


@dataclass
class Rule:
    lead: str
    items: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)

    @property
    def body(self) -> str:
        return " ".join((self.lead, *self.items))

    @property
    def text(self) -> str:
        return " ".join((self.body, *self.exceptions))


def split_rules(evidence: str) -> list[Rule]:
    rules: list[Rule] = []
    for start, end in split_sentences(evidence):
        sentence = plain(evidence[start:end])
        if rules and _continues(rules[-1], sentence):
            (rules[-1].exceptions or rules[-1].items).append(sentence)
        elif rules and _TURNS.match(_unlabelled(sentence)):
            for rule in rules if _REACHES_BACK.search(sentence) else rules[-1:]:
                rule.exceptions.append(sentence)
        else:
            rules.append(Rule(sentence))
    return rules


def is_quoted(claim: str, evidence: str, rules: list[Rule]) -> bool:
    """Whether a claim is whole sentences of the evidence, in order. An item without its lead-in is not one."""
    wanted = _unlabelled(plain(claim))
    if wanted == _unlabelled(plain(evidence)) or any(wanted == _unlabelled(rule.body) for rule in rules):
        return True
    for first, rule in enumerate(rules):
        if wanted.startswith(_unlabelled(rule.text)):
            for run in accumulate((each.text for each in rules[first:]), lambda a, b: f"{a} {b}"):
                if (text := _unlabelled(run)) == wanted:
                    return True
                if not wanted.startswith(text):
                    break
    return False


def closest_rules(claim: Wording, rules: list[Rule], *, characters: int) -> str:
    """Give the rules that share most with a claim, whole and in order: the best, and others while they fit."""
    shared = [len(_shared(claim, Wording(rule.text))) for rule in rules]
    chosen: list[int] = []
    for position in sorted(range(len(rules)), key=lambda n: -shared[n]):
        if not chosen or (shared[position] and len(rules[position].text) < characters):
            chosen.append(position)
            characters -= len(rules[position].text) + 1
    return " ".join(rules[position].text for position in sorted(chosen))


def restated(claim: Wording, rules: list[Rule]) -> tuple[Wording, Wording]:
    """Give the fewest statements that hold what a claim says, and the whole rules that they come from.

    The claim must keep all of those statements. It is free to leave out the others.
    """
    options = [
        (Wording(" ".join((statement, *rule.exceptions))), rule.text)
        for rule in rules
        for statement in _statements(rule, claim)
    ]
    shared = [_shared(claim, wording) for wording, _ in options]
    chosen: list[int] = []
    covered: set[object] = set()
    while True:
        best = max(range(len(options)), key=lambda n: (len(shared[n] - covered), -len(options[n][0].terms)))
        gain = shared[best] - covered
        if chosen and len(gain) < 2:  # One more word is chance, and one more amount alone was borrowed.
            break
        chosen.append(best)
        covered |= gain
    picked = [options[n] for n in sorted(chosen)]
    whole = dict.fromkeys(text for _, text in picked)
    return Wording(" ".join(wording.original for wording, _ in picked)), Wording(" ".join(whole))


def _shared(claim: Wording, other: Wording) -> set[object]:
    amounts = {each.amount for each in claim.quantities} & {each.amount for each in other.quantities}
    return {*filter(other.mentions, claim.terms), *amounts, *(set(claim.dates) & set(other.dates))}


def _continues(rule: Rule, sentence: str) -> bool:
    last = (rule.exceptions or rule.items or [rule.lead])[-1]
    return bool(_UNFINISHED.search(last) or (rule.items and not rule.exceptions and _is_item(sentence, rule)))


def _is_item(sentence: str, rule: Rule) -> bool:
    label, first = _LABEL.match(sentence), _LABEL.match(rule.items[0])
    if label is None or first is None:  # Bare lines after a colon are a list until one ends as a sentence does.
        return first is None and not rule.items[-1].endswith(".")
    return (
        re.sub(r"\w+", "", label[0]) == re.sub(r"\w+", "", first[0]) and label[0][0].isdigit() == first[0][0].isdigit()
    )


def _unlabelled(sentence: str) -> str:
    return _LABEL.sub("", sentence)


def _statements(rule: Rule, claim: Wording) -> list[str]:
    """Cut a rule into statements that are each true alone."""
    lead, *items = (_INLINE_LABEL.sub("", _unlabelled(part)) for part in (rule.lead, *rule.items))
    lead = _EXAMPLES.sub(lambda match: match[0] if _matters(match[0], claim) else "", lead)
    if items:
        wording, whole = Wording(lead), " ".join((lead, *items))
        choice = any(item.endswith(" or") for item in items) and not wording.negative
        if choice or wording.has(CONDITION, EXCEPTION, RESTRICTION) or wording.quantities:
            return [whole]
        return [f"{lead.rstrip(':')} {re.sub(r'[;,]? (?:and|or)$', '', item)}" for item in items]
    if len(_CELL.findall(lead)) > 1 and _CELL.match(lead):  # A table row, whose cells are "Header: value".
        cells = "; ".join(cell for cell in _CELL.split(lead)[1:] if _matters(cell, claim))
        return [cells if any(map(claim.mentions, terms(cells))) else lead]
    return _conjuncts(lead)


def _matters(aside: str, claim: Wording) -> bool:
    wording = Wording(aside)
    return bool(_shared(claim, wording)) or wording.has(CONDITION, EXCEPTION, RESTRICTION)


def _conjuncts(sentence: str) -> list[str]:
    """Split where both sides have a modal, or a like amount. A qualifier could govern both, so it prevents that."""
    if len(sentence) > _LONGEST_SPLIT or CONDITION.search(sentence) or EXCEPTION.search(sentence):
        return [sentence]
    for joint in _JOINT.finditer(sentence):
        left, right = sentence[: joint.start()], sentence[joint.end() :]
        first, second = Wording(left), Wording(_JOINT.split(right, maxsplit=1)[0])
        alike = {each.unit for each in first.quantities} & {each.unit for each in second.quantities}
        if (alike and second.terms) or (first.modals and second.modals and joint[0] != ", "):
            modal, right = MODAL.search(left), _PRONOUN.sub("", right.removeprefix("and "))
            subject = left[: modal.start()] if modal else ""
            elided = MODAL.match(right) or not (second.modals or set(terms(subject)) & set(second.terms))
            return [left, *_conjuncts(subject + right if elided else right)]
    return [sentence]
