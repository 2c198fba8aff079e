"""What OCR is given, and what it finds. Units are points from the top left, once the page is turned upright."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel

SCAN_DPI = 200
SCAN_PIXELS = 3_400  # The longest side. Larger pages are scaled down to it.


@dataclass(frozen=True, slots=True)
class Scan:
    """A page or picture whose text has to be recognised."""

    number: int  # Among the scans of one file. Reading the file again gives the same numbers.
    png: Callable[[], bytes]  # Rendering is slow, so it is left until the picture is needed.
    page: int  # From 1, in the PDF or picture file that it is of.


class RecognisedWord(BaseModel):
    text: str
    left: float
    right: float
    base: float  # The baseline.
    size: float
    confidence: float


class Recognition(BaseModel):
    """The words and ruling lines of one scan."""

    width: float
    height: float
    turned: int = 0  # Degrees anticlockwise, by which the scan was turned to make it upright.
    skew: float = 0.0  # Degrees anticlockwise, by which it was straightened as well.
    scanned: tuple[float, float] | None = None  # Its width and height before either.
    is_blank: bool = False  # It has next to no ink, like the back of a sheet.
    words: list[RecognisedWord] = []
    horizontal: list[tuple[float, float, float]] = []  # Each line's position, start and end.
    vertical: list[tuple[float, float, float]] = []


Ocr = Callable[[Scan], Recognition | None]  # None leaves the scan unread.
