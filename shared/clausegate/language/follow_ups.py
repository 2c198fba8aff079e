"""Follow-ups: questions such as "If yes, describe it", which say nothing without the one before."""

import re

from clausegate.language.sentences import without_label

_REPLY = r"""["'“‘]?(?:yes|no|so|not|applicable|n/a|true|false)["'”’]?"""
_ABOVE = r"(?:the )?(?:above|previous|preceding|prior|last)(?: question| row)?"
_CONDITION = re.compile(
    r"\(?(?:if|where|when) (?:(?:you (?:have )?(?:answered|selected|said|responded)|(?:the |your )?(?:answer|response)"
    r"(?: \w+[\w.-]*){0,4}? (?:is|was)|answered) )?"
    rf"(?P<reply>{_REPLY})(?= ?[,:;)–—-]| (?:to|for|above|please|then|why|what|which|who|how|when|where|do|does|is|are"
    r"|describe|explain|provide|list|specify|give|state)\b|$)",
    re.I,
)
_REFERENCE = re.compile(
    r"\b(?:to|for) (?:question |q\.? ?|item |#)?(?P<id>[a-z&]{0,5}-?\d[\w.-]*?)(?=[,:;]|\.? )", re.I
)
_POINTS_BACK = re.compile(rf"\b(?:to|for|in|of) {_ABOVE}\b(?! \w)|\b(?:answer|response) above\b", re.I)
# A question of these words alone has no subject.
_NO_SUBJECT = """please briefly describe explain elaborate specify provide give list state attach details detail further
    more a an the brief description explanation evidence copy why not how often frequently long many much when where who
    whom which what by and or is are was were it they them this these those that one ones do does you your answer in
    so last date of"""
_BARE = frozenset(_NO_SUBJECT.split())
_PRONOUN = re.compile(
    r"(?:(?:how(?: \w+)?|when|where|why) )?(?:is|are|was|were|do|does|did|has|have) (?:it|they)\b"
    r"(?!.*\b(?:to|that|whether)\b)",  # The "it" of "Is it possible to" stands for nothing.
    re.I,
)


def is_follow_up(text: str) -> bool:
    text = without_label(text)
    words = set(re.findall(r"\w+", text.casefold()))
    bare = words <= _BARE and words not in ({"date"}, {"description"})  # Those are fields to fill in.
    return bare or bool(_CONDITION.match(text) or _PRONOUN.match(text) or _POINTS_BACK.search(text))


def refers_to(text: str) -> str | None:
    """Give the id in "If yes to 3.1, describe it"."""
    return found["id"] if (found := _REFERENCE.search(text[:80])) else None


def conditions(text: str) -> list[bool]:
    """Give the reply that each "if yes" or "if not" in a text waits for."""
    replies = (found["reply"].casefold().strip("\"'“”‘’") for found in _CONDITION.finditer(text))
    return [reply not in ("no", "not", "n/a", "false") for reply in replies]
