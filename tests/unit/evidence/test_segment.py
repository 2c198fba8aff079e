import struct

import numpy as np
import pytest

from clausegate.evidence.segment import FORMAT_VERSION, Segment, SegmentError
from tests.fakes import build_document

SEGMENT = build_document(
    "a.md", "# Rétention\n\nInvoices are kept for seven years.\n\nLogs are kept for a year."
).segment


def test_a_segment_comes_back_from_its_bytes():
    opened = Segment.from_bytes(SEGMENT.to_bytes())
    assert (opened.title, opened.passages, opened.reading) == ("Rétention", SEGMENT.passages, SEGMENT.reading)
    assert np.array_equal(opened.vectors, SEGMENT.vectors)
    assert np.array_equal(opened.postings, SEGMENT.postings)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-1], lambda data: data[:10], lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:]],
)
def test_damaged_bytes_are_refused(damage):
    with pytest.raises(SegmentError, match="damaged"):
        Segment.from_bytes(damage(SEGMENT.to_bytes()))


@pytest.mark.parametrize(("version", "advice"), [(FORMAT_VERSION + 1, "upgrade"), (FORMAT_VERSION - 1, "read again")])
def test_another_format_says_what_to_do(version, advice):
    data = SEGMENT.to_bytes()
    with pytest.raises(SegmentError, match=advice):
        Segment.from_bytes(data[:4] + struct.pack("<I", version) + data[8:])


def test_a_passage_without_a_vector_is_refused():
    with pytest.raises(ValueError, match="as many vectors"):
        Segment.build(SEGMENT.reading, SEGMENT.passages, SEGMENT.vectors[:1])
