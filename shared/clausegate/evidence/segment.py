"""A segment: all that search needs of one document version, as one immutable object."""

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clausegate.core.errors import ClausegateError
from clausegate.core.ports import Vectors
from clausegate.core.reading import Reading
from clausegate.evidence.passages import Passage
from clausegate.evidence.postings import pack_postings
from clausegate.evidence.terms import terms

FORMAT_VERSION = 1
_MAGIC = b"CGSG"
# Magic, format version, checksum of the rest, passages, dimensions, then the sizes of the four variable parts.
_HEADER = struct.Struct("<4s8I4x")  # Padded, so that the arrays after it are aligned.


class SegmentError(ClausegateError):
    """Stored bytes are not a segment that this release can read."""


@dataclass(frozen=True, eq=False)
class Segment:
    """A reading with its passages, vectors and postings. Text stays compressed until a passage is needed."""

    title: str
    postings: NDArray[np.uint64]
    layout: NDArray[np.int32]  # Per passage: start, end, group, number of terms.
    vectors: NDArray[np.float16]
    packed_texts: bytes
    packed_reading: bytes

    @classmethod
    def build(cls, reading: Reading, passages: Sequence[Passage], vectors: "Vectors | Sequence[Vectors]") -> "Segment":
        """Join a reading, its passages and one unit vector for each."""
        if len(vectors) != len(passages):
            raise ValueError(f"{len(passages)} passages need as many vectors, not {len(vectors)}")
        stems = [terms(f"{passage.context} {reading.text[passage.start : passage.end]}") for passage in passages]
        layout = [(p.start, p.end, p.group, len(found)) for p, found in zip(passages, stems, strict=True)]
        return cls(
            title=reading.title,
            postings=pack_postings(stems),
            layout=np.array(layout, np.int32).reshape(-1, 4),
            vectors=np.array(vectors, np.float16) if passages else np.empty((0, 0), np.float16),
            packed_texts=zlib.compress(json.dumps([(p.context, p.text) for p in passages]).encode(), 1),
            packed_reading=zlib.compress(reading.to_json(), 1),
        )

    def to_bytes(self) -> bytes:
        title = self.title.encode()
        arrays = (self.postings.astype("<u8"), self.layout.astype("<i4"), self.vectors.astype("<f2"))
        body = b"".join((*(array.tobytes() for array in arrays), title, self.packed_texts, self.packed_reading))
        sizes = (len(self.postings), len(title), len(self.packed_texts), len(self.packed_reading))
        return _HEADER.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(body), *self.vectors.shape, *sizes) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> "Segment":
        """Open stored bytes without copying the arrays, or raise `SegmentError`."""
        if len(data) < _HEADER.size or not data.startswith(_MAGIC):
            raise SegmentError("A stored segment is damaged: run `clausegate reindex`.")
        _, version, checksum, count, width, postings, title, texts, reading = _HEADER.unpack_from(data)
        if version > FORMAT_VERSION:
            raise SegmentError(
                f"A stored segment has format {version}, and this release reads up to {FORMAT_VERSION}: "
                "upgrade Clausegate."
            )
        rest = memoryview(data)[_HEADER.size :]
        sizes = (postings * 8, count * 16, count * width * 2, title, texts, reading)
        if sum(sizes) != len(rest) or zlib.crc32(rest) != checksum:
            raise SegmentError("A stored segment is damaged: run `clausegate reindex`.")
        parts = []
        for size in sizes:
            parts.append(rest[:size])
            rest = rest[size:]
        return cls(
            postings=np.frombuffer(parts[0], "<u8"),
            layout=np.frombuffer(parts[1], "<i4").reshape(count, 4),
            vectors=np.frombuffer(parts[2], "<f2").reshape(count, width),
            title=str(parts[3], "utf-8"),
            packed_texts=bytes(parts[4]),
            packed_reading=bytes(parts[5]),
        )

    def __len__(self) -> int:
        return len(self.layout)

    @cached_property
    def reading(self) -> Reading:
        return Reading.from_json(zlib.decompress(self.packed_reading))

    @cached_property
    def passages(self) -> list[Passage]:
        texts = json.loads(zlib.decompress(self.packed_texts))
        return [
            Passage(start, end, group, context, text)
            for (start, end, group, _), (context, text) in zip(self.layout.tolist(), texts, strict=True)
        ]

    def vectors_by_text(self) -> dict[str, Vectors]:
        """Give the vectors that a later version of the document can reuse."""
        return dict(zip((passage.text for passage in self.passages), self.vectors.astype(np.float32), strict=True))
