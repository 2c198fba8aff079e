"""Classify a questionnaire's cell by its words: a question, a column header or a remark."""

import re
from typing import Literal, TypeAlias

Label: TypeAlias = Literal["question", "statement", "answer", "aside"]

_NUMBERING = r"(?:\W{0,3}(?:[a-z]{0,5}[-. ]?\d[\d.]{0,10}[a-z]?|[a-z])[.):]?\s+(?:[-–]\s)?|\W{1,3})?"
_REQUEST = re.compile(
    rf"{_NUMBERING}(?:if [^,]{{1,40}}, )?(?:please |briefly )*"
    r"(?:describe|explain|provide|list|specify|confirm|indicate|identify|outline|summari[sz]e|attach|tell us"
    r"|(?:state|detail|name|give) (?:the|your|any|all|how|whether)"
    r"|what|which|who|how|do(?! not)|does|did|is|are|has|have|can|will) ",
    re.I,
)
_QUESTION_MARK = re.compile(r"[?？؟](?![\w=])")  # Not the one in a web address.
_QUALIFIER = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_MODIFIERS = r"(?:(?!(?:for|any|to|of|about|with|all|no|the|total)\b)\w+ ){0,3}"
_QUESTION = "questions?|query|queries|fragen?|preguntas?|domand[ae]|vraag|vragen|perguntas?|pytanie|вопросы?|質問|问题"
_LABELS: dict[Label, str] = {
    "question": rf"{_MODIFIERS}(?:{_QUESTION})(?: text| description| wording| details?| (?:or )?re\w+| en| english)?",
    "answer": rf"{_MODIFIERS}(?:answers?|responses?|reply|compliant|yes no(?: n ?a)?|y n|antwort|réponse|respuesta)",
    "aside": rf"{_MODIFIERS}(?:id|no|nr|number|ref|reference|comments?|notes?|remarks?|guidance|instructions?|help"
    r"|evidence(?: \w+)?|information|explanation|examples?|category|domain|section|owner|status|weight|score)",
    "statement": rf"{_MODIFIERS}(?:requirements?|controls?|criteri(?:a|on)|statements?|requests?|specification)"
    r"(?: text| description| details?)?",
}
_LABEL_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _LABELS.items()}
_PLAIN_QUESTION = re.compile(rf"\W*(?:{_QUESTION})\W*", re.I)
_LONGEST_LABEL = 80
_SENTENCE_WORDS = 4
_WORD = re.compile(r"[\u3040-\u9fff]{2}|\S*[^\W\d_]\S*")  # Chinese and Japanese put no spaces between words.
_NOTES_SHEET = re.compile(
    r"[\W\d_]*(?:instructions?|intro(?:duction)?|read ?me|cover(?: page| sheet)?|glossary|definitions|help|faqs?"
    r"|guidance|how to .*|(?:change|revision|version) ?(?:log|history)|copyright|acknowledge?ments)\W*",
    re.I,
)
_REMARK = re.compile(
    r"©|copyright\b|(?:notes?|instructions?|guidance):|thank you|end of (?:the )?(?:questionnaire|section|standard)"
    r"|(?:please )?(?:answer|complete|fill in|fill out|skip|return) (?:all|each|every|the|this)\b",
    re.I,
)
_SECTION = re.compile(r"(?:section|part|chapter|domain|appendix) (?:\d+|[a-z]|[ivx]+)\b", re.I)


def has_question_mark(text: str) -> bool:
    return bool(_QUESTION_MARK.search(text))


def asks(text: str) -> bool:
    """Whether text is a question or a request, such as "Describe your backups"."""
    return has_question_mark(text) or bool(_REQUEST.match(text))


def words(text: str) -> int:
    return len(_WORD.findall(text[:200]))


def is_sentence(text: str) -> bool:
    return words(text) >= _SENTENCE_WORDS or (words(text) > 1 and asks(text))


def label(text: str | None) -> Label | None:
    """Give the kind of column that a header names. "Question ID" and "Comments" are asides."""
    if not text or len(text) > _LONGEST_LABEL:
        return None
    plain = " ".join(re.findall(r"\w+", _QUALIFIER.sub(" ", text).casefold().replace("_", " ").replace("#", " id ")))
    if not plain or (asks(text) and is_sentence(plain) and not _QUALIFIER.search(text)) or text.endswith("."):
        return "aside" if plain in ("no", "nr", "ref") else None
    kind = next((kind for kind, pattern in _LABEL_PATTERNS.items() if pattern.fullmatch(plain)), None)
    return None if kind != "answer" and asks(text) else kind


def is_plain_question_label(text: str) -> bool:
    """Whether a header is only the word "Question". "Security questions" could also be a title."""
    return bool(_PLAIN_QUESTION.fullmatch(text))


def is_notes_sheet(name: str) -> bool:
    return bool(_NOTES_SHEET.fullmatch(name))


def is_remark(text: str) -> bool:
    """Whether text speaks to the person who fills in the form, or announces a section."""
    return bool(_REMARK.match(text) or (_SECTION.match(text) and not text.endswith(".")))
