"""A slide's shapes: where each stands, what lies under and over it, and in which order they are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from clausegate.reading import limits
from clausegate.reading.colours import WHITE, as_colour
from clausegate.reading.drawings import is_cover_up, solid_colour
from clausegate.reading.package import Element, Package, local_name, to_int

_MOST_SHAPES = 2_000  # Each is compared with every other.
_LINE = 180_000  # Half a centimetre. Shapes whose tops are this close stand side by side.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def share_in(self, other: "Box") -> float:
        """Give the share of this box that lies in another."""
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(0, across) * max(0, down) / max(1, (self.right - self.left) * (self.bottom - self.top))


@dataclass(frozen=True, slots=True)
class Shape:
    element: Element
    role: str  # The kind of placeholder that it fills, such as "title", or else empty.
    box: Box | None
    layer: int


def text_of(element: Element) -> str:
    return " ".join(text.text or "" for text in element.iter("{*}t"))


class Slide:
    def __init__(self, package: Package, name: str, deck: Element) -> None:
        self.package, self.root, self.links = package, package.tree(name), package.links(name)
        self.is_hidden = self.root.get("show") in ("0", "false")
        layouts = package.related(name, "slideLayout")[:1]
        masters = [master for layout in layouts for master in package.related(layout, "slideMaster")[:1]]
        self._templates = [package.kept_tree(each) for each in (*layouts, *masters)]
        themes = [package.kept_tree(theme) for master in masters for theme in package.related(master, "theme")[:1]]
        colours = (each for theme in themes for each in theme.iterfind(".//{*}clrScheme/*") if len(each))
        named = {local_name(each): as_colour(each[0].get("lastClr") or each[0].get("val")) for each in colours}
        roles = [pair for each in self._templates for mapping in each.iterfind("{*}clrMap") for pair in mapping.items()]
        named |= {str(role): named.get(str(colour)) for role, colour in roles}
        self.scheme = {name: colour for name, colour in named.items() if colour}
        size = deck.find("{*}sldSz")
        self._area = None if size is None else Box(0, 0, to_int(size.get("cx")), to_int(size.get("cy")))
        found = [each for tree in self.root.iterfind("{*}cSld/{*}spTree") for each in self._flatten(tree)]
        limits.enforce(len(found), _MOST_SHAPES, "shapes on one slide")
        self.shapes = [Shape(element, _role(element), box, layer) for layer, (element, box) in enumerate(found)]

    def in_reading_order(self) -> list[Shape]:
        def position(shape: Shape) -> tuple[bool, float, float]:
            box = shape.box or Box(0, 0, 0, 0)
            return shape.role not in ("title", "ctrTitle"), round(box.top / _LINE), box.left

        return sorted(self.shapes, key=position)

    def shows(self, shape: Shape) -> bool:
        groups = [shape.element, *shape.element.iterancestors("{*}grpSp")]
        if any(each.find("*/{*}cNvPr[@hidden='1']") is not None for each in groups):
            return False
        if not (box := shape.box) or box.share_in(box) < 1:
            return True
        over = (each.box for each in self.shapes[shape.layer + 1 :] if each.box and self._fill(each.element))
        return (not self._area or box.share_in(self._area) > 0) and all(box.share_in(each) < 0.98 for each in over)

    def is_partly_covered(self, shape: Shape) -> bool:
        over = (each for each in self.shapes[shape.layer + 1 :] if is_cover_up(each.element))
        return any(each.box and shape.box and each.box.share_in(shape.box) > 0.3 for each in over)

    def ground(self, shape: Shape) -> str | None:
        """Give the colour behind a shape's text, if that is known."""
        if _is_painted(shape.element):
            return self._fill(shape.element)
        artwork = [each for template in self._templates for each in self._flatten(template.find("{*}cSld/{*}spTree"))]
        for element, box in reversed([*artwork, *((each.element, each.box) for each in self.shapes[: shape.layer])]):
            if _is_painted(element) and not (box and shape.box and shape.box.share_in(box) < 0.2):
                return self._fill(element) if box and shape.box and shape.box.share_in(box) > 0.9 else None
        for background in (each for root in (self.root, *self._templates) for each in root.iterfind("{*}cSld/{*}bg/*")):
            plain = background.get("idx") == "1001" and len(background) and not len(background[0])
            return self.scheme.get(background[0].get("val", "")) if plain else solid_colour(background, self.scheme)
        return WHITE

    def _fill(self, element: Element) -> str | None:
        return solid_colour(element.find("{*}spPr"), self.scheme)

    def _flatten(self, group: Element | None) -> Iterator[tuple[Element, Box | None]]:
        for child in () if group is None else group:
            name = local_name(child)
            if name == "AlternateContent":
                yield from self._flatten(child.find("{*}Fallback"))
            elif name == "grpSp":
                frame = child.find("{*}grpSpPr/{*}xfrm")
                outer, inner = _box(frame, "off", "ext"), _box(frame, "chOff", "chExt")
                for element, box in self._flatten(child):
                    yield element, _moved(box, inner, outer) if box and inner and outer else box
            elif name in ("sp", "pic", "graphicFrame"):
                yield child, self._place(child)

    def _place(self, element: Element) -> Box | None:
        """A placeholder that has no position takes that of its like in the layout, or else in the master."""
        own = element.find("*/{*}nvPr/{*}ph")
        likes = [
            each
            for template in (self._templates if own is not None else ())
            for each in template.iterfind("{*}cSld/{*}spTree/{*}sp")
            if own is not None
            and (like := each.find("*/{*}nvPr/{*}ph")) is not None
            and like.get("idx") == own.get("idx")
        ]
        return next(filter(None, (_box(each.find(".//{*}xfrm"), "off", "ext") for each in (element, *likes))), None)


def _role(element: Element) -> str:
    placeholder = element.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _is_painted(element: Element) -> bool:
    if local_name(element) == "pic" or any(local_name(each).endswith("Fill") for each in element.iterfind("{*}spPr/*")):
        return element.find("{*}spPr/{*}noFill") is None
    return any(each.get("idx") != "0" for each in element.iterfind("{*}style/{*}fillRef"))


def _box(frame: Element | None, offset: str, extent: str) -> Box | None:
    corner, size = (None if frame is None else frame.find(f"{{*}}{name}") for name in (offset, extent))
    if corner is None or size is None:
        return None
    left, top = (to_int(corner.get(axis), signed=True) for axis in "xy")
    return Box(left, top, left + to_int(size.get("cx")), top + to_int(size.get("cy")))


def _moved(box: Box, inner: Box, outer: Box) -> Box:
    """Move a box from a group's own coordinates to the slide's."""
    across, down = ((outer[n + 2] - outer[n]) / max(1, inner[n + 2] - inner[n]) for n in (0, 1))
    return Box(*(outer[n % 2] + (edge - inner[n % 2]) * (down if n % 2 else across) for n, edge in enumerate(box)))
