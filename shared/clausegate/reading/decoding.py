"""Bytes to text, in the encodings that people save files in."""

import codecs
import re

from clausegate.core.errors import UnreadableError
from clausegate.reading.cleaning import uncoloured, unreserved

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 65_536
_DECLARED = re.compile(rb"<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)=[\"']?([\w-]{3,20})", re.I)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
# What Western text does not hold when it is decoded rightly: a sign inside a word, or a capital after a small letter.
_NOT_WESTERN = re.compile(r"[a-z][¡-¬¯-³µ¶¸-¿ƒˆ˜†‡‰‹›À-ÞŽŠŒŸ][a-z]|[\x81\x8d\x8f\x90\x9d]")
_CANDIDATES = ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8_r", "mac_roman", "cp850"]
_CANDIDATES += ["cp932", "euc_jp", "gb18030", "big5", "euc_kr"]
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0)}


def decode(data: bytes) -> str:
    """Give a file's text with "\\n" for every line end, or refuse a file that is not text."""
    text = uncoloured(unreserved(_decode(data)).rstrip("\x00\x1a"))
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, len(sample) // 100):
        raise UnreadableError("The format is unsupported: the file is binary, and is not a docx, xlsx or pdf.")
    text = text.replace("\x00", "")
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) <= len(head) // 50:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _decode_legacy(data)


def _decode_legacy(data: bytes) -> str:
    mixed = data.decode("utf-8", "surrogateescape")
    strays = _ESCAPED_BYTE.subn("", mixed)[1]
    if len(data) - len(mixed) > 2 * strays:  # UTF-8 into which a few Windows bytes were pasted.
        return _ESCAPED_BYTE.sub(lambda found: chr(ord(found[0]) - 0xDC00).translate(_WINDOWS), mixed)
    western = data.decode("latin-1").translate(_WINDOWS)
    if declared := _DECLARED.search(data[:4096]):
        try:
            encoding = codecs.lookup(declared[1].decode()).name
            if encoding not in ("iso8859-1", "ascii", "idna", "punycode") and not encoding.startswith("utf"):
                return data.decode(encoding)
        except (LookupError, UnicodeError):
            pass
    # Statistical detection misreads a short English file with one curly quote, so Windows-1252 has the first claim.
    start = max(0, data.rfind(b"\n", 0, found.start() if (found := _HIGH_RUN.search(data)) else 0))
    sample = data[start : start + _SAMPLE]
    runs = [len(run) for run in _HIGH_RUN.findall(sample)]
    in_words = sum(length for length in runs if length > 3)
    if in_words * 3 < sum(runs) and len(_NOT_WESTERN.findall(western[start : start + _SAMPLE])) * 10 <= len(runs):
        return western
    from charset_normalizer import from_bytes

    best = from_bytes(sample.rpartition(b"\n")[0].strip() or sample, cp_isolation=_CANDIDATES).best()
    return data.decode(best.encoding, "replace") if best else western
