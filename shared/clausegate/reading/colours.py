"""Whether text can be told from what is behind it. A colour is six hex digits, or None where it is not known."""

import re
from functools import lru_cache

WHITE, BLACK = "ffffff", "000000"
HIGHLIGHTS = {  # Word's names for them.
    **{"black": BLACK, "white": WHITE, "darkGray": "808080", "lightGray": "c0c0c0", "yellow": "ffff00"},
    **{"red": "ff0000", "green": "00ff00", "blue": "0000ff", "cyan": "00ffff", "magenta": "ff00ff"},
    **{"darkRed": "800000", "darkGreen": "008000", "darkBlue": "000080", "darkYellow": "808000"},
    **{"darkCyan": "008080", "darkMagenta": "800080"},
}
LEAST_CONTRAST = 24  # Of 255. Pale grey on white has about twice this.


def as_colour(value: str | None) -> str | None:
    """Take RRGGBB or AARRGGBB, as Office writes them."""
    return value[-6:].lower() if value and re.fullmatch(r"#?(?:[\da-fA-F]{2}){3,4}", value) else None


@lru_cache(maxsize=1024)
def blends_in(ink: str | None, ground: str | None) -> bool:
    if ink is None or ground is None:
        return False
    return all(abs(a - b) < LEAST_CONTRAST for a, b in zip(bytes.fromhex(ink), bytes.fromhex(ground), strict=True))
