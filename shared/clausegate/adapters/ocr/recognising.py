"""From a picture of a page to its words and ruling lines: turn it upright, find its lines, and spell each."""

import io
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import mean

import numpy as np
from PIL import Image, ImageFilter

from clausegate.adapters.ocr.networks import Letter, detect, spell
from clausegate.adapters.ocr.regions import Bitmap, Region, regions, runs, skew
from clausegate.core.scans import SCAN_DPI, RecognisedWord, Recognition

_LEAST_CONFIDENCE = 0.5  # Under this, a line is a signature, a stamp or dirt.
_LEAST_SKEW = 0.15  # Degrees.
_CAPITAL = 0.72  # A capital's height, as a share of its font size.
_MOST_LINES = 3_000  # A page with more is a halftone or a map.
_RULE_POINTS = (30, 11, 3.5)  # The shortest line across and down, and the thickest.


def recognise_page(png: bytes) -> Recognition:
    with Image.open(io.BytesIO(png)) as opened:
        page, point = opened.convert("L"), max(1.0, opened.info.get("dpi", (SCAN_DPI,))[0]) / 72
    scanned = page.width / point, page.height / point
    page, lines, turned, straightened = _upright(page)
    ink = _ink(page, point)
    across, down = _ruling_lines(ink, point)
    is_blank = bool(ink.mean() < 0.0005)
    for rule in (*across, *down):
        ink[max(0, rule.top - 1) : rule.bottom + 1, max(0, rule.left - 1) : rule.right + 1] = False
    found = [
        words
        for line in lines[:_MOST_LINES]
        for part in _phrases(line, ink)
        if (words := _words(page, part, ink, point))
    ]
    return Recognition(
        width=page.width / point,
        height=page.height / point,
        turned=turned,
        skew=straightened,
        scanned=scanned,
        is_blank=is_blank,
        words=_in_rows(found),
        horizontal=[((r.top + r.bottom) / 2 / point, r.left / point, r.right / point) for r in across],
        vertical=[((r.left + r.right) / 2 / point, r.top / point, r.bottom / point) for r in down],
    )


def _upright(page: Image.Image) -> tuple[Image.Image, list[Region], int, float]:
    """Give the page turned and straightened, the boxes of its lines, and the angles of the turn and the skew."""
    marked, turned, straightened = detect(page), 0, 0.0
    if sum(region.height - region.width for region in regions(marked)) > 0:
        page, turned = page.rotate(90, expand=True), 90
        marked = detect(page)
    if marked.any() and abs(degrees := skew(marked)) > _LEAST_SKEW:
        mask = Image.fromarray(marked).convert("L").resize((page.width // 2 + 1, page.height // 2 + 1))
        marked = np.asarray(mask.rotate(degrees, Image.Resampling.BILINEAR, expand=abs(degrees) > 3)) > 127
        page = page.rotate(degrees, Image.Resampling.BICUBIC, expand=abs(degrees) > 3, fillcolor=255)
        straightened = float(degrees)
    lines = [_grown(region, marked, page) for region in regions(marked) if min(region.width, region.height) > 2]
    samples = [page.crop(line) for line in sorted(lines, key=lambda line: -line.width)[:3]]
    samples = [each.crop((0, 0, min(each.width, 12 * each.height), each.height)) for each in samples]
    as_it_is = sum(_confidence(spell(each)) for each in samples)
    if as_it_is < 0.97 * len(samples) and sum(_confidence(spell(each.rotate(180))) for each in samples) > as_it_is:
        width, height = page.size
        lines = [Region(width - r.right, height - r.bottom, width - r.left, height - r.top) for r in lines]
        return page.rotate(180), lines, turned + 180, straightened
    return page, lines, turned, straightened


def _grown(core: Region, marked: Bitmap, page: Image.Image) -> Region:
    """The detector marks a line shrunk by a margin that depends on its area and perimeter."""
    margin = 0.8 * core.width * core.height / (core.width + core.height)
    across, down = page.width / marked.shape[1], page.height / marked.shape[0]
    return Region(
        max(0, round((core.left - margin) * across)),
        max(0, round((core.top - margin) * down)),
        min(page.width, round((core.right + margin) * across) + 1),
        min(page.height, round((core.bottom + margin) * down) + 1),
    )


def _confidence(letters: list[Letter]) -> float:
    return mean(letter.confidence for letter in letters) if letters else 0.0


def _ink(page: Image.Image, point: float) -> Bitmap:
    """Mark what is clearly darker than the paper around it."""
    paper = page.reduce(max(1, round(4 * point))).filter(ImageFilter.MaxFilter(5)).resize(page.size)
    return np.asarray(page.filter(ImageFilter.BoxBlur(0.5)), np.int16) < np.asarray(paper, np.int16) * 0.72


def _ruling_lines(ink: Bitmap, point: float) -> tuple[list[Region], list[Region]]:
    def lines(bitmap: Bitmap, shortest: float) -> list[Region]:
        found = regions(bitmap | np.roll(bitmap, 1, axis=0), shortest=round(shortest * point))
        return [each for each in found if each.height <= _RULE_POINTS[2] * point + each.width / 300]

    across, reach = lines(ink, _RULE_POINTS[0])[:_MOST_LINES], 3 * point
    down = [
        Region(each.top, each.left, each.bottom, each.right) for each in lines(ink.T, _RULE_POINTS[1])[:_MOST_LINES]
    ]
    # The stem of a large letter is a line too, but does not join two others.
    return across, [
        rule
        for rule in down
        if sum(
            r.left - reach < rule.left < r.right + reach and rule.top - reach < r.top < rule.bottom + reach
            for r in across
        )
        > 1
    ]


def _phrases(line: Region, ink: Bitmap) -> Iterator[Region]:
    """Cut a line at its wide gaps, as the detector joins the cells of a narrow table."""
    middle = ink[line.top + line.height // 4 : line.bottom - line.height // 4, line.left : line.right].any(axis=0)
    _, starts, ends = runs(np.atleast_2d(middle))
    left, margin = line.left, line.height // 4
    for end, start in zip(ends[:-1].tolist(), starts[1:].tolist(), strict=True):
        if start - end > 0.9 * line.height:
            yield line._replace(left=left, right=line.left + end + margin)
            left = line.left + start - margin
    yield line._replace(left=left)


def _words(page: Image.Image, line: Region, ink: Bitmap, point: float) -> list[RecognisedWord]:
    if _confidence(letters := spell(page.crop(line))) < _LEAST_CONFIDENCE:
        return []
    left, right, base, size = _measure(line, ink[line.top : line.bottom, line.left : line.right])
    groups = [
        list(group) for is_space, group in groupby(letters, key=lambda letter: letter.text.isspace()) if not is_space
    ]
    middles = [line.left + line.width * (a[-1].at + b[0].at) / 2 for a, b in pairwise(groups)]
    starts, ends = [left, *(at + 0.13 * size for at in middles)], [*(at - 0.13 * size for at in middles), right]
    return [
        RecognisedWord(
            text="".join(letter.text for letter in group),
            left=start / point,
            right=max(start + 1, end) / point,
            base=base / point,
            size=size / point,
            confidence=min(letter.confidence for letter in group),
        )
        for group, start, end in zip(groups, starts, ends, strict=False)
    ]


def _measure(line: Region, ink: Bitmap) -> tuple[float, float, float, float]:
    """Give a line's left and right edges, baseline and font size. Its box may hold a part of the lines beside it."""
    rows = ink.sum(axis=1)
    if not rows.any():  # It is light on dark.
        return line.left, line.right, line.bottom - 0.25 * line.height, 0.7 * line.height
    _, tops, bottoms = runs((rows > 0.02 * rows.max())[None])
    top, bottom = max(zip(tops.tolist(), bottoms.tolist(), strict=True), key=lambda run: rows[run[0] : run[1]].sum())
    own = rows[top:bottom]
    base = top + int(np.nonzero(own > 0.4 * np.median(own[own > 0.3 * own.max()]))[0][-1]) + 1
    columns = np.nonzero(ink[top:bottom].any(axis=0))[0]
    size = max((base - top) / _CAPITAL, 0.5 * line.height)
    return line.left + int(columns[0]), line.left + int(columns[-1]) + 1, line.top + base, size


def _in_rows(phrases: list[list[RecognisedWord]]) -> list[RecognisedWord]:
    """Order phrases row by row, and give those of one row one baseline."""
    rows: list[list[list[RecognisedWord]]] = []
    for phrase in sorted(phrases, key=lambda words: words[0].base):
        if rows and phrase[0].base - rows[-1][0][0].base < 0.35 * phrase[0].size:
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [
        word.model_copy(update={"base": max(row, key=len)[0].base})
        for row in rows
        for phrase in sorted(row, key=lambda words: words[0].left)
        for word in phrase
    ]
