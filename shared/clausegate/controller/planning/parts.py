"""Split a question into the look-ups that it needs: one for each thing asked, and one for each side compared."""

import re

from clausegate.controller.lookup.parsing import AUXILIARY, WH_WORD, parse_question
from clausegate.controller.planning.comparing import sides
from clausegate.core.answers import Part
from clausegate.language.sentences import split_sentences
from clausegate.language.terms import STOP_WORDS, terms, words

_NEXT_QUESTION = re.compile(
    rf"(?:,? and|;|, but|, or) (?:if so,? )?(?=(?:(?:in|on|at|to|for|by|within) )?{WH_WORD}\b)"
    rf"|(?:, and|;) (?:if so,? )?(?={AUXILIARY}\b)| and (?={AUXILIARY} (?:we|i|you|they|it|there|the|an?|our)\b)",
    re.IGNORECASE,
)
_ASKS = re.compile(rf"(?:\w+ )?{WH_WORD}\b|{AUXILIARY}\b", re.IGNORECASE)
_PRONOUNS = frozenset({"it", "its", "they", "them", "their", "that", "this", "those", "these", "one", "so"})
_FEWEST_TERMS = 3  # A later part with fewer leans on the first for its subject.


def split_question(question: str) -> list[Part]:
    """Statements are context, and go with every part. A part that leans on the first borrows its subject."""
    question = " ".join(question.split())
    sentences = [question[start:end] for start, end in split_sentences(question)]
    asking = [sentence for sentence in sentences if sentence.endswith("?")] or sentences[-1:]
    context = [sentence for sentence in sentences if sentence not in asking]
    pieces = [piece for sentence in asking for piece in _pieces(sentence)]
    if len(pieces) < 2:
        compared = sides(pieces[0]) if pieces else []
        parts = [Part(query=" ".join([*context, side]), asked=side, compared=True) for side in compared]
        return parts or [Part(query=question, asked=question)]
    parts = []
    for piece in pieces:
        borrowed = _borrowed(piece, pieces[0], leans=not context) if parts else ""
        query = " ".join(filter(None, (*context, borrowed, piece)))
        own = f"{_borrowed(piece, pieces[0], leans=False)} {piece}".strip()
        in_doubt = borrowed and not context and len(terms(piece)) > 1 and _PRONOUNS.isdisjoint(words(piece))
        parts.append(Part(query=query, asked=piece, unborrowed=own if in_doubt and own != query else ""))
    return parts


def own_words(sub_query: str, question: str) -> str:
    """Give the part of a question that a sub-query stands for, or nothing if none plainly does."""
    wanted = set(terms(sub_query))
    shares = {
        part.asked: len(wanted & set(terms(part.asked))) / max(1, len(set(terms(part.asked))))
        for part in split_question(question)
    }
    closest = max(shares, key=shares.__getitem__)
    return closest if len(shares) > 1 and shares[closest] >= 0.5 else ""


def _pieces(sentence: str) -> list[str]:
    first, *later = _NEXT_QUESTION.split(sentence)
    if not later or not _ASKS.search(first) or not terms(first):  # "When and how is it paid?" is one question.
        return [sentence]
    return [f"{piece[0].upper()}{piece[1:].rstrip(' ,?.')}?" for piece in (first, *later) if words(piece)]


def _borrowed(piece: str, first: str, *, leans: bool) -> str:
    """Give the first part's subject if this one has none, or else only its names."""
    if leans and (len(terms(piece)) < _FEWEST_TERMS or not _PRONOUNS.isdisjoint(words(piece))):
        kept = [
            word
            for word in re.findall(r"[\w'’&-]+", first)
            if word.lower() not in STOP_WORDS | {"long", "many", "much", "often"}
        ]
    else:
        kept = [] if parse_question(piece).names else list(parse_question(first).names)
    return f"About {' '.join(kept)}." if kept else ""
