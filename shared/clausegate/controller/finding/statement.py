"""Restate a yes/no question as a statement, for the entailment model."""

import re

from clausegate.controller.finding.need import AUXILIARY, read_need

_ASKING = re.compile(rf"(?:^|(?<=[,:;] ))(?:(?:so|and|then) )?({AUXILIARY}) (.+)", re.IGNORECASE)
# Where a subject ends is only certain for a pronoun. This guesses that it is a run of names, one other word, or both.
_SUBJECT = re.compile(
    r"(?:we|I|you|they|it|there|(?:any|some|every)\w+)\b"
    r"|(?:the|an?|our|my|their|any|either|each|one|this) (?:[A-Z][\w'’-]* )*(?:other |third )?[\w'’-]+"
    r"|(?:[A-Z][\w&.-]* (?=[A-Z]))*[\w&-]+(?:['’]s [\w-]+)?"
)


def as_statement(question: str) -> str:
    """Move the verb that opens a question behind its subject. The model forgives the grammar."""
    asking = " ".join(read_need(question).asking.split()).rstrip("?.")
    if match := _ASKING.search(asking):
        verb, rest = match[1].lower(), match[2]
        if verb not in ("do", "does"):
            end = subject.end() if (subject := _SUBJECT.match(rest)) else 0
            rest = f"{rest[:end]} {verb}{rest[end:]}"
        asking = asking[: match.start()] + rest
    return f"{asking[:1].upper()}{asking[1:]}."
