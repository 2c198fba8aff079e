"""A page as it is seen when turned so that text at one angle is upright."""

from dataclasses import dataclass
from typing import NamedTuple

Rectangle = tuple[float, float, float, float]  # In the file's own coordinates: left, bottom, right, top.


class Box(NamedTuple):
    """A rectangle in a frame."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, across: float, down: float) -> bool:
        return self.left <= across <= self.right and self.top <= down <= self.bottom

    def meets(self, other: "Box") -> bool:
        return (
            self.top < other.bottom and other.top < self.bottom and self.left < other.right and other.left < self.right
        )

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def inner(self, share: float) -> "Box":
        """Give the middle of the box: this share of its width and height."""
        across, down = (self.right - self.left) * (1 - share) / 2, (self.bottom - self.top) * (1 - share) / 2
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)


@dataclass(frozen=True, slots=True)
class Frame:
    """Units are points from the top left."""

    angle: int  # Of its text, in degrees anticlockwise.
    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0

    @classmethod
    def of(cls, page: Rectangle, angle: int) -> "Frame":
        left, top, right, bottom = cls(angle).box(page)
        return cls(angle, left, top, right - left, bottom - top)

    def point(self, x: float, y: float) -> tuple[float, float]:
        angle = self.angle
        across, down = (x, -y) if angle == 0 else (y, x) if angle == 90 else (-x, y) if angle == 180 else (-y, -x)
        return across - self.left, down - self.top

    def box(self, rectangle: Rectangle) -> Box:
        (a, b), (c, d) = self.point(*rectangle[:2]), self.point(*rectangle[2:])
        return Box(min(a, c), min(b, d), max(a, c), max(b, d))

    def in_file(self, across: float, down: float) -> tuple[float, float]:
        """Give a point of the frame in the file's coordinates. Each of the four turns is its own inverse."""
        return Frame(self.angle).point(across + self.left, down + self.top)
