"""The numbers that Word shows before paragraphs. The file holds only the rules for counting them."""

import re
from dataclasses import dataclass, replace

from clausegate.reading.cleaning import in_font
from clausegate.reading.counters import format_counter
from clausegate.reading.docx.styles import Style, Styles, W, indent_of, is_on, value
from clausegate.reading.package import Element, to_int

_SLOT = re.compile(r"%([1-9])")


@dataclass(frozen=True, slots=True)
class Label:
    text: str  # Empty for a bullet.
    level: int
    indent: int | None
    box: str = ""  # A bullet that is a check box.


@dataclass(frozen=True, slots=True)
class _Level:
    start: int = 1
    kind: str = "decimal"
    pattern: str = ""
    style: str = ""
    legal: bool = False  # Outer levels are shown in digits.
    restart: int = 9  # It starts again after any of this many outermost levels.
    indent: int | None = None
    box: str = ""


@dataclass(slots=True)
class _List:
    levels: dict[int, _Level]
    counts: dict[int, int]  # Shared by all lists of one definition, which continue each other's numbering.
    restarts: dict[int, int]  # Each applies once, where the list first uses that level.


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        parts = [] if root is None else list(root)
        self._definitions = {p.get(f"{W}abstractNumId"): p for p in parts if p.tag == f"{W}abstractNum"}
        self._instances = {p.get(f"{W}numId"): p for p in parts if p.tag == f"{W}num"}
        self._lists: dict[str, _List] = {}
        self._counts: dict[str | None, dict[int, int]] = {}

    def advance(self, style: Style) -> Label | None:
        """Count one paragraph, and give what Word shows before it."""
        if style.list_id not in self._instances:
            return None
        if style.list_id not in self._lists:
            self._lists[style.list_id] = self._open(style.list_id)
        numbered = self._lists[style.list_id]
        levels, counts, depth = numbered.levels, numbered.counts, style.list_level
        if depth is None:
            depth = next((n for key in style.ids for n, level in levels.items() if level.style == key), 0)
        if (level := levels.get(depth)) is None:
            return None
        for outer in range(depth):
            counts.setdefault(outer, levels.get(outer, _Level()).start)
        counts[depth] = numbered.restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for inner in [n for n in counts if n > depth and depth < levels.get(n, _Level()).restart]:
            del counts[inner]

        def fill(slot: re.Match[str]) -> str:
            shown = levels.get(int(slot[1]) - 1, _Level())
            kind = "decimal" if level.legal and shown.kind != "decimalZero" else shown.kind
            return "" if kind == "bullet" else format_counter(counts.get(int(slot[1]) - 1, shown.start), kind)

        text = "" if level.kind == "bullet" else _SLOT.sub(fill, level.pattern).strip()
        return Label(text, depth, level.indent, level.box) if text or level.kind == "bullet" else None

    def _open(self, list_id: str) -> _List:
        key = value(self._instances[list_id], "abstractNumId")
        if link := value(self._definitions.get(key), "numStyleLink"):
            key = value(self._instances.get(self._styles.named(link).list_id), "abstractNumId") or key
        defined = self._definitions[key].findall(f"{W}lvl") if key in self._definitions else []
        levels = {min(8, to_int(level.get(f"{W}ilvl"))): _level(level) for level in defined}
        restarts = {}
        for override in self._instances[list_id].findall(f"{W}lvlOverride"):
            depth = min(8, to_int(override.get(f"{W}ilvl")))
            if (level := override.find(f"{W}lvl")) is not None:
                levels[depth] = _level(level)
            if (start := value(override, "startOverride")) is not None and depth in levels:
                restarts[depth] = to_int(start)
                levels[depth] = replace(levels[depth], start=to_int(start))
        return _List(levels, self._counts.setdefault(key, {}), restarts)


def _level(level: Element) -> _Level:
    formats = [found.get(f"{W}val", "") for found in level.iter(f"{W}numFmt")]  # The last is the fallback.
    pattern, font = (value(level, "lvlText") or "")[:100], level.find(f"{W}rPr/{W}rFonts")
    sign = pattern if font is None else in_font(pattern, font.get(f"{W}ascii", ""))
    return _Level(
        box=sign if sign in ("☐", "☒", "☑") else "",
        start=to_int(value(level, "start")),
        kind=formats[-1] if formats else "decimal",
        pattern=pattern,
        style=value(level, "pStyle") or "",
        legal=is_on(value(level, "isLgl")),
        restart=to_int(value(level, "lvlRestart"), 9),
        indent=indent_of(level.find(f"{W}pPr")),
    )
