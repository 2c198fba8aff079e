"""How much one document may hold. Larger input is refused with the limit named."""

from clausegate.core.errors import LimitError

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_UNZIPPED_BYTES = 300 * 1024 * 1024  # All parts of a package together.
MAX_PAGES = 2_000
MAX_SCANS = 500  # Pages and pictures for OCR. Each takes seconds.
MAX_PIXELS = 80_000_000  # Of one picture. A page at 600 dpi has 35,000,000.
MAX_ATTACHMENTS = 100  # Files inside a file, at any depth.
MAX_NESTING = 4  # Of files inside files.
MAX_STYLE_RULES = 20_000
MAX_PAGE_CHARS = 200_000
MAX_ROWS = 100_000  # Rows that hold something, in all tables together.
HEADER_SEARCH = 40  # Rows of titles and form fields that may stand above a header.
MAX_COLUMNS = 1_000
MAX_CELLS = 2_500_000
MAX_BLOCKS = 300_000
MAX_TEXT_CHARS = 30_000_000  # Of the reading, in which every row repeats its headers.
MAX_MARKDOWN_LINE = 200_000  # Characters. Parsing time is quadratic in a line's length.
MAX_MARKDOWN_SIGNS = 1_000_000  # Brackets, asterisks and the like, on each of which the parser backtracks.
MAX_ELEMENTS = 3_000_000  # Tags in a web page or one part of a docx. Their tree takes far more memory than the file.


def enforce(count: int, limit: int, what: str) -> None:
    """Refuse a document that has more of something than its limit allows."""
    if count > limit:
        raise LimitError(f"The document is over the limit of {limit:,} {what}. Split it into smaller files.")


def enforce_size(size: int, limit: int = MAX_FILE_BYTES, what: str = "") -> None:
    """Refuse a file by its size in bytes, which is known before it is fetched."""
    if size > limit:
        enforce(-(-size // 2**20), limit // 2**20, f"MB {what}".strip())
