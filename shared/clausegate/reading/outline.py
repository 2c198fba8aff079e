"""Track the headings, clause numbers and lists that enclose each block."""

from dataclasses import dataclass

from clausegate.reading.markers import Marker

_MAX_DEPTH = 24
_MAX_HEADING = 200
_RANKS = {"schedule": 0, "part": 1, "chapter": 2, "article": 3, "section": 4}


@dataclass(slots=True)
class Node:
    """An open heading, clause or list item."""

    series: str  # "heading" when styled, "guess" when it only looks like one, else the series of its marker.
    value: int = 0
    path: tuple[int, ...] = ()
    name: str = ""  # Its own part of a clause number.
    title: str = ""
    level: int | None = None  # Of a styled heading.
    depth: int | None = None  # Of a list item, where the file says it.
    block: int | None = None  # The index of its paragraph, which is the lead-in of anything nested in it.
    lead_in: int | None = None

    @property
    def is_item(self) -> bool:
        """Whether it ends with its own paragraph, unlike a section."""
        return not self.title and self.series != "decimal" and self.series not in _RANKS


@dataclass(frozen=True, slots=True)
class Position:
    headings: tuple[str, ...] = ()
    number: str = ""
    place: str = ""


class Outline:
    """A stack of open nodes. A marker continues the nearest series that it fits, or opens one inside the last."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._interrupted = False  # A paragraph or table has followed the last item.
        self._position: Position | None = None

    def open_heading(self, title: str, level: int, marker: Marker | None) -> Node:
        node = Node("heading", title=title[:_MAX_HEADING], level=level)
        if marker:
            node.series, node.value = marker.places[0]
            node.path, node.name = marker.path, marker.name
        keep = len(self.nodes)
        while keep and not self._encloses(self.nodes[keep - 1], node, level):
            keep -= 1
        return self._push(keep, node)

    @staticmethod
    def _encloses(outer: Node, node: Node, level: int) -> bool:
        if outer.path and node.path and (outer.level is not None or len(node.path) > 1):
            if _is_prefix(outer.path, node.path):
                return True
            if outer.series == "decimal" or (node.series in ("decimal", outer.series) and node.path != (1,)):
                return False
        return outer.level is not None and outer.level < level

    def open_guess(self, title: str) -> Node:
        """Open a line that looks like a heading. It closes numbered clauses, but not a schedule or styled heading."""
        keep = len(self.nodes)
        while keep and self.nodes[keep - 1].level is None and self.nodes[keep - 1].series not in _RANKS:
            keep -= 1
        return self._push(keep, Node("guess", title=title))

    def open_bullet(self, depth: int | None, previous: int | None) -> Node:
        node = Node("bullet", depth=depth or 0, lead_in=previous)
        keep = self._open_depth()
        while keep and (top := self.nodes[keep - 1]).level is None:
            if top.depth is None or top.depth < (depth or 0):
                break
            if top.series != "bullet" and top.depth == (depth or 0):
                break  # Bullets beside a numbered item are its details.
            keep -= 1
            node.lead_in = top.lead_in
        return self._push(keep, node)

    def open_clause(self, marker: Marker, title: str, depth: int | None, previous: int | None) -> Node:
        node = Node(*marker.places[0], marker.path, marker.name, title[:_MAX_HEADING], depth=depth, lead_in=previous)
        if node.series in _RANKS:
            keep = self._division_depth(node)
        elif node.series == "decimal":
            keep = self._decimal_depth(node)
        else:
            keep = self._series_depth(node, marker)
        if keep < len(self.nodes) and self.nodes[keep].series == node.series and node.value > 1:
            node.lead_in = self.nodes[keep].lead_in
        if keep and self.nodes[keep - 1].series == "guess" and title and node.path:
            keep -= 1  # "RECITALS" is not the parent of "1. Definitions".
        return self._push(keep, node)

    def _division_depth(self, node: Node) -> int:
        keep = len(self.nodes)
        while keep:
            top = self.nodes[keep - 1]
            if _RANKS.get(top.series, 9) < _RANKS[node.series] or (
                top.series == "heading" and node.series != "schedule"
            ):
                break
            keep -= 1
        return keep

    def _decimal_depth(self, node: Node) -> int:
        keep = len(self.nodes)
        while keep:
            top = self.nodes[keep - 1]
            if (
                top.series == "schedule"
                or top.series in ("part", "chapter")
                or (top.level is not None and not top.path)
            ):
                break
            if top.path and _is_prefix(top.path, node.path):
                break
            if top.series == "I." and top.value == node.path[0]:
                break
            keep -= 1
        return keep

    def _series_depth(self, node: Node, marker: Marker) -> int:
        floor = max((n + 1 for n, outer in enumerate(self.nodes) if outer.level is not None), default=0)
        open_ = [
            (n, outer)
            for n, outer in reversed(list(enumerate(self.nodes)))
            if (n >= floor or (node.title and outer.name)) and (node.depth is None or outer.depth in (None, node.depth))
        ]
        # Of two open series that it continues, a titled clause belongs to the one with titles.
        for n, outer in sorted(open_, key=lambda entry: bool(entry[1].title) != bool(node.title)):
            for series, value in marker.places:
                if (outer.series, outer.value + 1) == (series, value):
                    node.series, node.value = series, value
                    return n
        if node.value != 1:
            for n, outer in open_:
                if node.path and outer.series == "decimal" and outer.path[0] + 1 == node.value:
                    return next(m for m, top in enumerate(self.nodes) if top.path[:1] == outer.path[:1])
                for series, value in marker.places:
                    if outer.series == series:
                        node.series, node.value = series, value
                        return n
            if len(marker.name) == 1:
                node.series, node.value = marker.places[-1]
        keep = self._open_depth()
        for n, outer in open_:
            restarts = outer.level is None and (not outer.title or node.title or not node.path)
            if n < keep and outer.series == node.series and restarts:
                return n
        while keep > floor and node.depth is not None and (self.nodes[keep - 1].depth or 0) > node.depth:
            keep -= 1
        return keep

    def _open_depth(self) -> int:
        """Count the nodes that stay open for a new list, as a paragraph closes the items before it."""
        keep = len(self.nodes)
        while self._interrupted and keep and self.nodes[keep - 1].is_item:
            keep -= 1
        return keep

    def _push(self, keep: int, node: Node) -> Node:
        self.nodes[min(keep, _MAX_DEPTH) :] = [node]
        self._interrupted, self._position = False, None
        return node

    def restore(self, nodes: list[Node]) -> None:
        self.nodes, self._position = nodes, None

    def interrupt(self) -> None:
        """Record a paragraph or table. It is outside the open items, but their numbering may resume after it."""
        if not self._interrupted:
            while self.nodes and self.nodes[-1].series == "bullet":
                self.nodes.pop()
            self._interrupted, self._position = True, None

    def position(self) -> Position:
        if self._position is None:
            self._position = _position(self.nodes[: self._open_depth()])
        return self._position


def _is_prefix(outer: tuple[int, ...], inner: tuple[int, ...]) -> bool:
    return len(outer) < len(inner) and inner[: len(outer)] == outer


def _position(nodes: list[Node]) -> Position:
    number = item = schedule = ""
    styled = False
    for node in nodes:
        if node.series == "schedule":
            schedule, number = node.name, ""
        elif not node.name:
            styled = styled or node.level is not None
        elif node.series == "decimal" or node.series in _RANKS:
            number, item = node.name, ""
        elif number:
            number += f"({node.name})"
        elif item or (node.is_item and (styled or not node.path)):
            item += f"({node.name})" if item else node.name  # A list under a heading has no clause number.
        else:
            number = node.name
    headings = tuple(node.title for node in nodes if node.title)
    return Position(headings, number, f"item {item}" if item else schedule if number else "")
