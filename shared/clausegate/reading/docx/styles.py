"""What a paragraph or run takes from its styles."""

import re
from dataclasses import dataclass, replace

from clausegate.reading.colours import BLACK, HIGHLIGHTS, WHITE, as_colour
from clausegate.reading.package import Element, to_int

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = f"{W}val"

_TOGGLES = {f"{W}b": "bold", f"{W}vanish": "hidden", f"{W}strike": "struck", f"{W}dstrike": "struck"}
_HEADING = re.compile(r"heading ?([1-9])")


@dataclass(frozen=True, slots=True)
class RunStyle:
    """A run's character formatting."""

    bold: bool = False
    hidden: bool = False
    struck: bool = False
    superscript: bool = False
    size: int = 20  # In half points.
    font: str = ""
    ink: str | None = None  # None is automatic, which always shows.
    ground: str | None = None  # Its highlight or shading.


@dataclass(frozen=True, slots=True)
class Style:
    """A paragraph's formatting."""

    ids: tuple[str, ...] = ()  # Its own, then those that it is based on.
    name: str = ""
    heading: int = 0
    list_id: str = ""
    list_level: int | None = None
    indent: int | None = None
    look: RunStyle = RunStyle()
    ground: str | None = None


def value(parent: Element | None, tag: str) -> str | None:
    child = None if parent is None else parent.find(W + tag)
    return None if child is None else child.get(VAL, "")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class Styles:
    def __init__(self, root: Element | None) -> None:
        defined = [] if root is None else root.findall(f"{W}style")
        self._defined = {style.get(f"{W}styleId", ""): style for style in defined}
        defaults = (s for s in defined if s.get(f"{W}type") == "paragraph" and is_on(s.get(f"{W}default")))
        self._default = next((style.get(f"{W}styleId", "") for style in defaults), "")
        properties = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._plain = _merge_run(RunStyle(), properties)
        self._resolved: dict[str, Style] = {}

    def paragraph(self, properties: Element | None) -> Style:
        return _merge_paragraph(self.named(value(properties, "pStyle") or self._default), properties)

    def named(self, key: str) -> Style:
        if key not in self._resolved:
            style = Style(look=self._plain)
            for definition in self._chain(key):
                name = (value(definition, "name") or "").lower()
                style = replace(
                    _merge_paragraph(style, definition.find(f"{W}pPr")),
                    ids=(definition.get(f"{W}styleId", ""), *style.ids),
                    name=name,
                    look=_merge_run(style.look, definition.find(f"{W}rPr")),
                )
                if (found := _HEADING.fullmatch(name)) and not style.heading:
                    style = replace(style, heading=int(found[1]))
            if not style.ids and (found := _HEADING.fullmatch(key.lower())):
                style = replace(style, heading=int(found[1]))
            self._resolved[key] = style
        return self._resolved[key]

    def run(self, look: RunStyle, properties: Element | None) -> RunStyle:
        if properties is None:
            return look
        if len(properties) and properties[0].tag == f"{W}rStyle":
            for definition in self._chain(properties[0].get(VAL, "")):
                look = _merge_run(look, definition.find(f"{W}rPr"))
        return _merge_run(look, properties)

    def may_shade(self, table_style: str) -> bool:
        """Whether a table's style shades any of its cells."""
        shades = (shading(each) for definition in self._chain(table_style) for each in definition.iter(f"{W}shd"))
        return any(shade not in (None, WHITE) for shade in shades)

    def _chain(self, key: str) -> list[Element]:
        """Give a style's inheritance chain, base first. Its length is capped, as `basedOn` can form a cycle."""
        chain: list[Element] = []
        while key and key in self._defined and len(chain) < 16:
            chain.insert(0, self._defined[key])
            key = value(chain[0], "basedOn") or ""
        return chain


def shading(element: Element | None) -> str | None:
    if element is None:
        return None
    solid = element.get(VAL) in ("solid", "pct100")
    return as_colour(element.get(f"{W}color")) or BLACK if solid else as_colour(element.get(f"{W}fill"))


def indent_of(properties: Element | None) -> int | None:
    found = None if properties is None else properties.find(f"{W}ind")
    left = None if found is None else found.get(f"{W}left") or found.get(f"{W}start")
    return None if left is None else to_int(left.partition(".")[0])


def _merge_paragraph(style: Style, properties: Element | None) -> Style:
    for child in () if properties is None else properties:
        if child.tag == f"{W}outlineLvl":
            style = replace(style, heading=(to_int(child.get(VAL)) + 1) % 10)  # Level 9 is body text.
        elif child.tag == f"{W}numPr":
            level, list_id = value(child, "ilvl"), value(child, "numId")
            inherited = style.list_level if list_id in (None, style.list_id) else None
            style = replace(
                style, list_id=list_id or style.list_id, list_level=inherited if level is None else to_int(level)
            )
        elif child.tag == f"{W}ind":
            style = replace(style, indent=indent_of(properties))
        elif child.tag == f"{W}shd":
            style = replace(style, ground=shading(child))
    return style


def _merge_run(look: RunStyle, properties: Element | None) -> RunStyle:
    toggles = {"bold": look.bold, "hidden": look.hidden, "struck": look.struck}
    superscript, size, struck = look.superscript, look.size, False
    font, ink, shade, highlight = look.font, look.ink, look.ground, None
    for child in () if properties is None else properties:
        tag = child.tag
        if name := _TOGGLES.get(tag):
            on = is_on(child.get(VAL, ""))
            struck = struck or (on and name == "struck")  # Either `strike` or `dstrike` is enough.
            toggles[name] = on
        elif tag == f"{W}sz":
            size = to_int(child.get(VAL), size)
        elif tag == f"{W}vertAlign":
            superscript = child.get(VAL) == "superscript"
        elif tag == f"{W}position":
            superscript = superscript or to_int(child.get(VAL, "").removesuffix("pt")) >= 3
        elif tag == f"{W}rFonts":
            font = child.get(f"{W}ascii") or child.get(f"{W}hAnsi") or ("" if child.get(f"{W}asciiTheme") else font)
        elif tag == f"{W}color":
            ink = as_colour(child.get(VAL))
        elif tag == f"{W}shd":
            shade = shading(child)
        elif tag == f"{W}highlight":
            highlight = HIGHLIGHTS.get(child.get(VAL, ""))
    # Automatic text turns white on dark shading, but stays black under a highlight.
    ink = ink or (BLACK if highlight == BLACK else None)
    struck = toggles["struck"] or struck
    return RunStyle(toggles["bold"], toggles["hidden"], struck, superscript, size, font, ink, highlight or shade)
