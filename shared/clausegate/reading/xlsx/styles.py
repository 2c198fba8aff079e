"""How a workbook's cells look."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from clausegate.reading.cleaning import is_symbol_font
from clausegate.reading.colours import BLACK, WHITE, as_colour, blends_in
from clausegate.reading.package import Element, to_int
from clausegate.reading.xlsx.display import BUILT_IN

_THEME, _INDEXED = {"0": WHITE, "1": BLACK}, {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE}


@dataclass(frozen=True)
class CellStyle:
    code: str = "General"
    bold: bool = False  # Or shaded.
    struck: bool = False
    raised: bool = False
    font: str = ""
    ink: str | None = BLACK
    ground: str | None = WHITE

    @cached_property
    def is_invisible(self) -> bool:
        return blends_in(self.ink, self.ground) or re.fullmatch(r'(?:"")?(?:;(?:"")?){3}', self.code) is not None

    @cached_property
    def alters(self) -> bool:
        """Whether text in this style shows as anything but itself."""
        return self.is_invisible or self.struck or self.raised or is_symbol_font(self.font)

    def in_font(self, font: Element) -> "CellStyle":
        name, colour = font.find("{*}name"), font.find("{*}color")
        name = font.find("{*}rFont") if name is None else name
        return replace(
            self,
            struck=_has(font, "strike"),
            raised=font.find("{*}vertAlign[@val='superscript']") is not None,
            font="" if name is None else name.get("val", ""),
            ink=BLACK if colour is None else _colour(colour),
        )


PLAIN = CellStyle()


def cell_styles(styles: Element | None) -> dict[str, CellStyle]:
    if styles is None:
        return {}
    codes = BUILT_IN | {to_int(f.get("numFmtId")): f.get("formatCode", "") for f in styles.findall("{*}numFmts/*")}
    fonts, grounds = (
        dict(enumerate(styles.findall("{*}fonts/*"))),
        dict(enumerate(map(_ground, styles.findall("{*}fills/*")))),
    )
    # A table's style or a conditional format can darken a cell that has no fill of its own.
    restyled = styles.find("{*}dxfs/*/{*}fill") is not None
    looks = {}
    for n, style in enumerate(styles.findall("{*}cellXfs/*")):
        font, ground = fonts.get(to_int(style.get("fontId"))), grounds.get(to_int(style.get("fillId")), "")
        bold = _has(font, "b") or ground not in ("", WHITE)
        ground = ground if ground != "" else None if restyled or bold else WHITE
        look = CellStyle(codes.get(to_int(style.get("numFmtId"))) or "General", bold, ground=ground)
        looks[str(n)] = look if font is None else look.in_font(font)
    return looks


def _has(font: Element | None, tag: str) -> bool:
    found = None if font is None else font.find(f"{{*}}{tag}")
    return found is not None and found.get("val") not in ("0", "false")


def _ground(fill: Element) -> str | None:
    """Give a fill's colour, which is empty if it paints nothing."""
    if (solid := fill.find("{*}patternFill[@patternType='solid']")) is None:
        return "" if fill.find("{*}gradientFill") is None else None
    return BLACK if (colour := solid.find("{*}fgColor")) is None else _colour(colour)


def _colour(colour: Element) -> str | None:
    if colour.get("tint", "0") not in ("0", "0.0"):
        return None
    return (
        as_colour(colour.get("rgb")) or _THEME.get(colour.get("theme", "")) or _INDEXED.get(colour.get("indexed", ""))
    )
