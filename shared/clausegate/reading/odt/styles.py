"""OpenDocument's styles, as CSS, and the numbers that it shows before headings and list items."""

import re
from collections.abc import Iterable

from clausegate.reading.colours import BLACK, WHITE, as_colour, blends_in
from clausegate.reading.counters import format_counter
from clausegate.reading.package import Element, local_name, to_int

_SAME = {"color": "color", "background-color": "background-color", "font-weight": "font-weight", "display": "display"}
_SAME |= {"font-name": "font-family", "font-size": "font-size"}
_FORMATS = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
_LEVELS = 10


def attribute(element: Element | None, name: str) -> str:
    """Give an attribute by its local name, in any namespace."""
    return next(
        (str(value) for key, value in ([] if element is None else element.items()) if str(key).endswith(f"}}{name}")),
        "",
    )


class Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        self._defined = {attribute(style, "name"): style for root in roots for style in root.iter("{*}style")}
        self._resolved: dict[str, dict[str, str]] = {}

    def css(self, element: Element) -> str:
        own = self._properties(attribute(element, "style-name"))
        css = {_SAME[name]: value for name, value in own.items() if name in _SAME}
        if own.get("text-line-through-style", "none") != "none":
            css["text-decoration"] = "line-through"
        if re.match(r"super|[1-9]", own.get("text-position", "")):
            css["vertical-align"] = "super"
        if own.get("use-window-font-color") == "true":
            css["color"] = "currentcolor"
        return ";".join(f"{name}:{value}" for name, value in css.items())

    def is_unnumbered(self, heading: Element) -> bool:
        """Whether a heading's style takes it out of the outline's numbering."""
        return self._properties(attribute(heading, "style-name")).get("list-style-name") == ""

    def on_artwork(self, body: Element) -> set[Element]:
        """Give the paragraphs that share a page with a picture behind the text, on which light type shows."""
        pages: list[list[Element]] = [[]]
        for child in body:
            own = self._properties(attribute(child, "style-name"))
            breaks = own.get("break-before") == "page" or own.get("master-page-name")
            if breaks or child.find(".//{*}soft-page-break") is not None:
                pages.append([])
            pages[-1].append(child)
        return {child for page in pages if any(map(self._has_artwork, page)) for child in page[:60]}

    def _has_artwork(self, element: Element) -> bool:
        frames = (
            self._properties(attribute(each, "style-name")) for each in element.iter("{*}frame", "{*}custom-shape")
        )
        return any(frame.get("run-through") == "background" for frame in frames)

    def covers_up(self, shape: Element) -> bool:
        """Whether a shape is an empty black or white box in front of the text."""
        own = self._properties(attribute(shape, "style-name"))
        fill = as_colour(own.get("fill-color")) if own.get("fill", "solid") == "solid" else None
        in_front = own.get("wrap") == "run-through" and own.get("run-through") != "background"
        return (
            in_front
            and not "".join(map(str, shape.itertext())).strip()
            and any(blends_in(fill, each) for each in (BLACK, WHITE))
        )

    def _properties(self, name: str) -> dict[str, str]:
        if name not in self._resolved:
            self._resolved[name] = {}  # Parents can form a cycle.
            if (style := self._defined.get(name)) is not None:
                own = {
                    str(key).rpartition("}")[2]: str(value) for part in (style, *style) for key, value in part.items()
                }
                self._resolved[name] = self._properties(attribute(style, "parent-style-name")) | own
        return self._resolved[name]


class Numbering:
    def __init__(self, roots: Iterable[Element]) -> None:
        styles = (style for root in roots for style in root.iter("{*}list-style", "{*}outline-style"))
        self._levels = {
            (
                "" if local_name(style) == "outline-style" else attribute(style, "name"),
                to_int(attribute(level, "level")),
            ): level
            for style in styles
            for level in style
        }
        self._counts: dict[Element | str | None, list[int]] = {}  # By a list's element, its id and its style's name.

    def is_bulleted(self, listing: Element) -> bool:
        lists = [listing, *listing.iterancestors("{*}list")]
        level = self._levels.get((attribute(lists[-1], "style-name") or "?", len(lists)))
        return level is None or local_name(level) != "list-level-style-number"

    def advance(self, paragraph: Element, *, unnumbered: bool) -> str:
        """Count a paragraph, and give its number if it has one."""
        item, lists = next(paragraph.iterancestors()), list(paragraph.iterancestors("{*}list"))
        if local_name(item) == "list-item" and lists and paragraph.getprevious() is None:
            style, depth, counts = attribute(lists[-1], "style-name"), len(lists), self._counts_of(lists[-1])
        elif (
            local_name(paragraph) == "h"
            and not (lists or unnumbered)
            and attribute(paragraph, "is-list-header") != "true"
        ):
            style, depth, counts = (
                "",
                to_int(attribute(paragraph, "outline-level"), 1),
                self._counts.setdefault(None, []),
            )
        else:
            return ""
        levels = [self._levels.get((style, n)) for n in range(1, min(depth, _LEVELS) + 1)]
        if not levels or not attribute(levels[-1], "num-format"):
            return ""
        starts = [to_int(attribute(level, "start-value"), 1) for level in levels]
        counted = counts[len(levels) - 1] + 1 if len(counts) >= len(levels) else starts[-1]
        counts[:] = [
            *[*counts, *starts[len(counts) :]][: len(levels) - 1],
            to_int(attribute(item, "start-value"), counted),
        ]
        shown = [
            format_counter(n, _FORMATS.get(attribute(level, "num-format"), "decimal"))
            for n, level in zip(counts, levels, strict=True)
        ]
        number = ".".join(filter(None, shown[-to_int(attribute(levels[-1], "display-levels"), 1) :]))
        return f"{attribute(levels[-1], 'num-prefix')}{number}{attribute(levels[-1], 'num-suffix')} "

    def _counts_of(self, listing: Element) -> list[int]:
        if listing not in self._counts:
            style = attribute(listing, "style-name")
            earlier = attribute(listing, "continue-list") or (
                style if attribute(listing, "continue-numbering") == "true" else ""
            )
            counts = self._counts.get(earlier, []) if earlier else []
            self._counts |= dict.fromkeys((listing, attribute(listing, "id"), style), counts)
        return self._counts[listing]
