"""Refuse decompression bombs, as PDFium expands a PDF's streams with no limit on memory."""

import re
import zlib

from clausegate.reading import limits

_STREAM = re.compile(rb">>\s{0,8}stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_STEP = 2**14  # Deflate expands at most a thousandfold, so one step gives at most 16 MB.


def refuse_bombs(data: bytes) -> None:
    total = done = 0
    for found in _STREAM.finditer(data):
        head = data[max(0, found.start() - 600) : found.start()].rpartition(b" obj")[2]
        if found.end() < done or _PICTURE.search(head):
            continue  # Pictures are never expanded.
        layers = [zlib.decompressobj() for _ in range(min(4, max(1, head.count(b"/Fl"))))]
        done = found.end()
        try:
            while done < len(data) and not layers[0].eof:
                total = _expand(layers, data[done : done + _STEP], total)
                done += _STEP - len(layers[0].unused_data)
        except zlib.error:
            continue  # Not compressed, or encrypted.


def _expand(layers: "list[zlib._Decompress]", chunk: bytes, total: int) -> int:
    expanded = layers[0].decompress(chunk)
    total += len(expanded)
    limits.enforce_size(total, limits.MAX_UNZIPPED_BYTES, "unzipped")
    for start in range(0, len(expanded), _STEP) if layers[1:] else ():
        total = _expand(layers[1:], expanded[start : start + _STEP], total)
    return total
