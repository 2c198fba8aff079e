"""Clause numbers, list markers and headings as people type them."""

import re
from dataclasses import dataclass

from clausegate.language.dates import MONTH
from clausegate.language.ticks import BOX
from clausegate.reading.cleaning import LINE_BREAK, clean

BULLETS = "•●○◦▪▫‣⁃∙·◆◇➢➤►▶✓✔❖§"
_BULLET = re.compile(rf"(?:[{BULLETS[:-1]}] ?|[-–*+] |■ ?)(?=\S)")
_DIVISION = re.compile(
    r"(?P<word>(?i:article|section|clause|part|chapter|schedule|exhibit|appendix|annex|attachment|addendum)|§) ?"
    r"[\"“]?(?P<name>\d{1,4}(?:\.\d{1,4}){0,4}|(?<= )[IVXL]{1,7}|(?<=[ \"“])[A-Z](?:-\d{1,2})?)[\"”]?"
    r"(?:[.:]| ?[-–—]{1,2}(?!\d)|(?= |$)) ?+(?![a-z,;(\d])"
)
_DECIMAL = re.compile(r"(?P<name>\d{1,3}(?:\.\d{1,3}){1,6})(?:\.? |\.?$|\.(?=[A-Z]))")
_ORDINAL = re.compile(
    r"(?P<open>\()?(?P<name>\d{1,3}|[a-zA-Z]|(?P<twice>[a-z])(?P=twice)|[ivxl]{2,7}|[IVXL]{2,7})"
    r"(?(open)(?P<paren>\)) ?|(?P<close>[.)])(?: |$|(?<=\d\.)(?=[A-Z][A-Za-z])))"
)
_BARE = re.compile(r"(?P<name>\d{1,2}) (?=[A-Z])(?!C\.?F\.?R|U\.?S\.?C|(?:Business )?(?:Hour|Day|Week|Month|Year)s?\b)")
_SCHEDULES = frozenset({"schedule", "exhibit", "appendix", "annex", "attachment", "addendum"})
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_MINOR = frozenset(
    "a after against among an and as at before between by during etc for from in into its not of on or other over"
    " per than the this through to under upon via vs with within without".split()
)
_VERBS = frozenset({"shall", "must", "will", "may", "is", "are", "means", "has", "have", "should", "can", "agrees"})
_OPENERS = frozenset(
    "The This These That Each Either Neither If In Upon Unless Except Subject Notwithstanding During Any All No"
    " Nothing For As At On A An Both Within Without It You We There When Where".split()
)
_ABBREVIATION = re.compile(r"(?:\b(?:Inc|Ltd|Co|Corp|No|Dr|Mr|Mrs|Ms|St|Jr|vs|Sec|Art)|\b[A-Z])$")
_RUN_IN = re.compile(r"([^.:]{2,110}?)(?: ?[.:]| [-–—]|—) ?(?<![.:](?=[\w/]))(?=[A-Z(\[\"“‘\d])")
_LABELLED = re.compile(r"[A-Z][\w /&-]{1,40}: ")
_CAPTION = re.compile(r"(?:Table|Figure) [\dA-Z]")
_FIGURE_WORD = re.compile(r"\b(?:figure \d|fig\. \d|diagram|flow ?chart|screenshot)", re.I)
_LEADERS = re.compile(r"(?:\. ?|…|_){4}[ .…_]{0,3}(?:\d{1,4}|[ivxIVX]{1,6}|[A-Z]-\d{1,3})$")
_DANGLING = re.compile(
    r"(?:^| )(?:the|of|an?|to|by|in|and|or|for|with|under|from|on|at|as|that|any"
    r"|(?i:(?:sub)?(?:section|paragraph|clause)s?))$"
)
_DATELINE = re.compile(
    r"(?:version|revision|rev\.?|v) ?\d[\d.]*"
    rf"|(?:\d\d? )?{MONTH} (?:\d\d?, )?\d{{4}}",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Marker:
    """The number that a line begins with."""

    name: str  # As it is cited: "5.2", "b", "Exhibit A".
    end: int  # Where the line's own words begin.
    places: tuple[tuple[str, int], ...]  # Each series that it could belong to, and its place there: (i) has two.
    path: tuple[int, ...] = ()  # (5, 2) for "5.2", and (5,) for both "5." and "Article V".

    @property
    def series(self) -> str:
        return self.places[0][0]


def strip_bullet(text: str) -> str | None:
    """Give a bulleted line's words, or None for any other line."""
    found = _BULLET.match(text)
    return text[found.end() :] if found else None


def parse_marker(text: str, *, heading: bool = False) -> Marker | None:
    """Read the number at the start of a line. Only a heading may have a bare one, as in "5 Scope"."""
    if found := _DIVISION.match(text):
        word, name = found["word"].lower(), found["name"]
        if word in _SCHEDULES:
            return Marker(f"{word.title()} {name}", found.end(), (("schedule", 0),))
        path = tuple(map(int, name.split("."))) if name[0].isdigit() else (_roman(name) or ord(name[0]) - 64,)
        series = "decimal" if len(path) > 1 else word if word in ("part", "chapter", "article") else "section"
        return Marker(name, found.end(), ((series, path[-1]),), path)
    if found := _DECIMAL.match(text):
        following = text[found.end() : found.end() + 1]
        if following.islower() and not (heading or found[0].endswith(". ") or found["name"].count(".") > 1):
            return None  # "2.5 million"
        if following.isdigit() and not heading:
            return None
        path = tuple(map(int, found["name"].removesuffix(".0").split(".")))
        return Marker(found["name"], found.end(), (("decimal" if len(path) > 1 else "1.", path[-1]),), path)
    if found := _ORDINAL.match(text):
        return _ordinal(found)
    if heading and (found := _BARE.match(text)):
        return Marker(found["name"], found.end(), (("1.", int(found["name"])),), (int(found["name"]),))
    return None


def _ordinal(found: re.Match[str]) -> Marker | None:
    name, shape = found["name"], "({})" if found["open"] else "{}" + found["close"]
    if name.isdigit():
        return Marker(name, found.end(), ((shape.format(1), int(name)),), (int(name),) if shape == "{}." else ())
    places = []
    if len(set(name)) == 1 and len(name) <= 2:
        places.append((shape.format("a" if name.islower() else "A"), ord(name[0].lower()) - 122 + 26 * len(name)))
    if value := _roman(name):
        places.insert(0 if name not in "lL" else 1, (shape.format("i" if name.islower() else "I"), value))
    return Marker(name, found.end(), tuple(places)) if places else None


def _roman(name: str) -> int:
    values = [_ROMAN.get(letter, 0) for letter in name.lower()]
    if not all(values):
        return 0
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def is_title(text: str, *, sentence_case: bool = False) -> bool:
    """Whether text is like a heading: short, with no verb like "shall", and in title case unless `sentence_case`."""
    if len(text) > 120 or not text[:1].isupper() or text.endswith((",", ";")):
        return False
    words = [word.strip("\"“”'‘’().,;:") for word in text.split()]
    if len(words) > 14 or words[-1].lower() in ("and", "or", "the", "of") or _VERBS.intersection(map(str.lower, words)):
        return False
    return (sentence_case and len(words) <= 7) or not any(word[:1].islower() and word not in _MINOR for word in words)


def run_in_heading(text: str, *, sentence_case: bool = False) -> int:
    """Give the length of a heading that runs into its clause, as in "Audits. We may…", or 0."""
    found = _RUN_IN.match(text)
    if found and len(found[1]) <= 3 and found[1].isupper():
        return 0  # "YES – go to step 4" and "CEO: Signs it" are statements, which need their first word.
    if found and is_title(found[1]) and not _ABBREVIATION.search(found[1]) and found[1].count(" ") < 11:
        return found.end()
    if found and sentence_case and found[1].count(" ") < 4 and is_title(found[1], sentence_case=True):
        return 0 if found[1].split()[0] in _OPENERS or _ABBREVIATION.search(found[1]) else found.end()
    # File conversion often loses the full stop. The heading then ends at a word that typically starts a sentence.
    words = text[:160].split(" ")
    capitals = words[0].isupper() and len(words[0]) > 3
    for count in range(1, min(9, len(words) - 2)):
        title, word = " ".join(words[:count]), words[count]
        opens = word in _OPENERS and (words[count + 1][:1].islower() or word in ("The", "This", "Each", "Either"))
        opens = opens and not (word == "A" and words[count - 1] in ("Party", "Exhibit", "Schedule", "Class", "Annex"))
        all_caps = (
            capitals and title.isupper() and (count > 1 or len(title) > 7) and word[:1].isupper() and not word.isupper()
        )
        if (opens or all_caps) and is_title(title) and words[0] not in _OPENERS and title[-1].isalpha():
            return len(title) + 1
    return 0


def is_labelled(line: str) -> bool:
    """Whether a line opens with a field's name, as in "Owner: Legal"."""
    return bool(_LABELLED.match(line))


def is_contents_line(text: str) -> bool:
    """Whether a line ends in dot leaders and a page number."""
    return bool(_LEADERS.search(text[-24:]))


def split_at_breaks(text: str) -> list[str]:
    """Cut at two line breaks, and at one that comes before a marker."""
    found: list[list[str]] = [[]]
    for line in map(clean, text.split(LINE_BREAK)):
        if not line or (found[-1] and (parse_marker(line) or strip_bullet(line) or BOX.match(line))):
            found.append([])
        found[-1] += [line] if line else []
    return [" ".join(lines) for lines in found if lines]


def is_marker(text: str) -> bool:
    """Whether text is only a bullet or a clause number."""
    if len(text) == 1:
        return text in BULLETS or text in "-–*■" or bool(BOX.match(text))
    return len(text) < 16 and (marker := parse_marker(text)) is not None and marker.end >= len(text)


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def mentions_figure(text: str) -> bool:
    return bool(_FIGURE_WORD.search(text))


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)]⁰¹²³⁴⁵⁶⁷⁸⁹").endswith((".", ":", ";", "?", "!", "。"))


def dangles(text: str) -> bool:
    """Whether a line ends in a word that no sentence ends with, so that it must have been wrapped."""
    return bool(_DANGLING.search(text[-20:])) and not text.endswith(("; and", "; or", ", and", ", or"))


def is_dateline(text: str) -> bool:
    """Whether text is only a date or a version, which cover pages often print as large as a heading."""
    return bool(_DATELINE.fullmatch(text))
