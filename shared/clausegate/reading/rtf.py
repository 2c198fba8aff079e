"""Rich Text. It is turned into HTML, as libraries that strip it to plain text keep hidden and deleted words."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape
from itertools import chain, repeat

from striprtf.striprtf import rtf_to_text

from clausegate.core.errors import UnreadableError
from clausegate.reading import limits
from clausegate.reading.cleaning import is_symbol_font, unreserved
from clausegate.reading.colours import BLACK, WHITE, blends_in
from clausegate.reading.composer import Composer
from clausegate.reading.crosscheck import Fragment
from clausegate.reading.html import write_html

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[\da-fA-F]{2})+)|\\(.)|([{}])|([^\\{}\r\n]+)", re.S)
_HEX = re.compile(r"[\da-fA-F]{32}[\da-fA-F\r\n]*+")  # Pictures, which striprtf would take letter by letter.
_SIGNS = {
    **dict(
        zip(
            "emdash endash lquote rquote ldblquote rdblquote bullet tab emspace enspace".split(),
            "—–‘’“”•\t  ",
            strict=True,
        )
    ),
    **{"\\": "\\", "{": "{", "}": "}", "~": " ", "_": "-", "line": "\u2028", "nestcell": ", ", "nestrow": "; "},
}
_TOGGLES = {"b": "b", "strike": "s", "striked": "s", "deleted": "del", "v": "hidden", "super": "sup", "up": "sup"}
# Groups whose text is not in the body. Any other that begins with \* is skipped.
_KEPT_APART = {"fonttbl", "colortbl", "pict", "footnote"} | {
    margin + pages for margin in ("header", "footer") for pages in ("", "l", "r", "f")
}
_SKIPPED = frozenset("stylesheet info listtable nonshppict shprslt sn sv xe tc nonesttables".split())
_ENTERED = frozenset("shppict shpinst formfield fldinst footnote".split())
_NUMBERS = frozenset(
    "f deff fcharset uc fs cf cb highlight chcbpat cbpat intbl outlinelevel"
    " red green blue fftype ffres ffdefres".split()
)
_SLACK = 60  # Twentieths of a point, by which the edges of two cells in one column may differ.
_CHARSETS = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "big5", 161: "cp1253", 162: "cp1254"}
_CHARSETS |= {177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 238: "cp1250"}


@dataclass(slots=True)
class _Group:
    """The state inside one pair of braces."""

    target: str = "body"
    out: list[str] = field(default_factory=list)
    tags: frozenset[str] = frozenset()
    numbers: dict[str, int] = field(default_factory=dict)  # The last value of each control word that has one.


def write(composer: Composer, data: bytes) -> Iterator[Fragment]:
    limits.enforce(data.count(b"\\") + data.count(b"{"), 2 * limits.MAX_ELEMENTS, "control words")
    source, document = data.decode("latin-1"), _Document()
    document.parse(source)
    write_html(composer, "".join([*document.blocks, *document.apart]))
    if document.pictures:
        from clausegate.reading.pictures import write_picture

        is_page = composer.is_empty
        for picture in document.pictures:
            write_picture(composer, picture, is_page=is_page)
    if "\\objdata" in source:
        composer.remarks.note("The document embeds another file, which was not read.")
    composer.remarks.leave_out("".join(document.skipped))
    return (("", part) for part in re.split(r"[\n\t|]", _stripped(source, document.encoding)) if part.isascii())


def _stripped(source: str, encoding: str) -> str:
    try:
        return re.sub(r'\("[^"\n]*"\)', "", rtf_to_text(_HEX.sub("", source), encoding, errors="ignore"))
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise UnreadableError("The rtf file is damaged: its control words cannot be read.") from error


class _Document:
    def __init__(self) -> None:
        self.encoding = "cp1252"
        self.blocks: list[str] = []
        self.apart: list[str] = []  # Footnotes, headers and footers.
        self.pictures: list[bytes] = []
        self.skipped: list[str] = []
        self._stack = [_Group()]
        self._fonts: dict[int, tuple[str, str]] = {}  # Each one's name and encoding.
        self._colours: list[str | None] = []
        self._shapes: list[dict[str, int]] = [{}]  # What the row says of each of its cells.
        self._cells: list[str] = []
        self._rows: list[list[tuple[str, int]]] = []  # Each cell's markup and right edge.
        self._on_artwork = False  # A picture lies behind the text of this page, so light type may show.
        self._skip = 0  # Characters that only stand in for the last Unicode one.
        self._starred = False

    def parse(self, source: str) -> None:
        at = source.index("{")
        while found := _TOKEN.search(source, at):
            at, (word, number, coded, sign, brace, text) = found.end(), found.groups()
            if brace == "{":
                limits.enforce(len(self._stack), 500, "nested groups")
                self._stack.append(replace(self._stack[-1]))
            elif brace:
                if len(self._stack) == 2:
                    self._paragraph()
                    return self._end_table()
                self._close(self._stack.pop())
            elif word == "bin":
                at += max(0, int(number or 0))
            elif word or sign:
                self._control(word or sign, int(number) if number else None)
            else:
                raw = bytes.fromhex(coded.replace("\\'", "")) if coded else text.encode("latin-1")
                raw, self._skip = raw[self._skip :], max(0, self._skip - len(raw))
                self._text(raw.decode(self._font()[1], "replace"))
        raise UnreadableError("The rtf file is truncated: its end is missing. Upload it again.")

    def _font(self) -> tuple[str, str]:
        numbers = self._stack[-1].numbers
        return self._fonts.get(numbers.get("f", numbers.get("deff", 0)), ("", self.encoding))

    def _control(self, word: str, number: int | None) -> None:
        group, starred, self._starred = self._stack[-1], self._starred, word == "*"
        if group.target == "skipped" or word == "*":
            return
        if word in _KEPT_APART and group.target != "fldinst":
            group.target, group.out, group.numbers = word, [], {"uc": group.numbers.get("uc", 1)}
        elif word in ("fldinst", "formfield"):
            group.target = word
        elif word in _SKIPPED or (starred and word not in _ENTERED):
            group.target = "skipped"
        elif word in _SIGNS:
            self._text(_SIGNS[word])
        elif word == "u" and number is not None:
            self._text(chr(number % 65_536))
            self._skip = group.numbers.get("uc", 1)
        elif word in _TOGGLES:
            group.tags = group.tags - {_TOGGLES[word]} if number == 0 else group.tags | {_TOGGLES[word]}
        elif word in ("nosupersub", "plain"):
            group.tags = group.tags - {"sup"} if word == "nosupersub" else frozenset()
            self._forget(*("f", "cf", "highlight", "chcbpat", "cb", "fs") if word == "plain" else ())
        elif word == "ansicpg":
            self.encoding = _code_page(number)
        elif not self._structure(word, number):
            group.numbers = (
                group.numbers | {word: 1 if number is None else number} if word in _NUMBERS else group.numbers
            )

    def _forget(self, *words: str) -> None:
        self._stack[-1].numbers = {word: value for word, value in self._stack[-1].numbers.items() if word not in words}

    def _structure(self, word: str, number: int | None) -> bool:
        group = self._stack[-1]
        if word in ("par", "sect", "\n", "\r", "cell") and group.target != "body":
            group.out.append("<br>" if group.target[:6] in ("header", "footer", "footno") else "")
        elif word in ("par", "sect", "\n", "\r"):
            self._paragraph()
            self._on_artwork = self._on_artwork and word != "sect"
        elif word == "page":
            self._on_artwork = False
        elif word == "pard":
            self._forget("intbl", "outlinelevel", "cbpat")
        elif word == "cell":
            self._cells.append("".join(group.out))
            group.out.clear()
        elif word == "row":
            self._end_row()
        elif word == "trowd":
            self._shapes = [{}]
        elif word == "cellx":
            self._shapes[-1][word] = number or 0
            self._shapes[limits.MAX_COLUMNS :] = [{}]
        elif word in ("clvmrg", "clmrg", "clcbpat"):
            self._shapes[-1][word] = number or 0
        else:
            return False
        return True

    def _text(self, text: str) -> None:
        group = self._stack[-1]
        if group.target == "fonttbl":
            font, charset = group.numbers.get("f", 0), group.numbers.get("fcharset", 0)
            name = self._fonts.get(font, ("", ""))[0] or text.rstrip(";").strip()
            self._fonts[font] = name, "latin-1" if is_symbol_font(name) else _CHARSETS.get(charset, self.encoding)
        elif group.target == "colortbl":
            for _ in range(text.count(";")):
                parts = [group.numbers.get(part, -1) for part in ("red", "green", "blue")]
                self._colours.append(bytes(part % 256 for part in parts).hex() if min(parts) >= 0 else None)
        elif group.target in ("skipped", "fldinst", "formfield"):
            self.skipped.append(text)
            self._on_artwork = self._on_artwork or self.skipped[-2:] == ["fBehindDocument", "1"]
        else:
            group.out.append(text if group.target == "pict" else self._marked_up(text, group))

    def _marked_up(self, text: str, group: _Group) -> str:
        markup = escape(unreserved(text)).replace("\u2028", " " if "outlinelevel" in group.numbers else "<br>")
        if text == "\uf0b7":  # Symbol's bullet, whose font a list's label need not name.
            markup = "•"
        elif is_symbol_font(font := self._font()[0]):
            markup = f'<font face="{escape(font)}">{markup}</font>'
        shades = [group.numbers.get(word) for word in ("highlight", "chcbpat", "cb", "cbpat")]
        if "intbl" in group.numbers and len(self._cells) < len(self._shapes):
            shades.append(self._shapes[len(self._cells)].get("clcbpat"))
        ground = next(filter(None, map(self._colour, shades)), None if self._on_artwork else WHITE)
        ink = self._colour(group.numbers.get("cf")) or (BLACK if shades[0] else None)
        if "hidden" in group.tags or blends_in(ink, ground) or 0 < group.numbers.get("fs", 20) <= 4:
            return f"<span hidden>{markup}</span>"
        for tag in sorted(group.tags):
            markup = f"<{tag}>{markup}</{tag}>"
        return markup

    def _colour(self, index: int | None) -> str | None:
        return self._colours[index] if index is not None and 0 <= index < len(self._colours) else None

    def _close(self, group: _Group) -> None:
        outer, content = self._stack[-1], "".join(group.out) if group.out is not self._stack[-1].out else ""
        if group.target == "formfield":
            outer.numbers = group.numbers  # Its settings may stand in a group of their own.
            if outer.target != "formfield" and group.numbers.get("fftype") == 1:
                state = group.numbers.get("ffres", 25)  # 25 stands for the default.
                group.out.append("☒ " if (group.numbers.get("ffdefres") if state == 25 else state) else "☐ ")
        elif not content:
            return
        elif group.target == "pict":
            self.pictures.append(bytes.fromhex("".join(re.findall(r"(?:[\da-fA-F]{2})+", content.replace(" ", "")))))
        elif group.target == "footnote":
            number = 1 + sum(each.startswith("<div id") for each in self.apart)
            outer.out.append(f'<sup><a href="#note{number}">{number}</a></sup>')
            self.apart.append(f'<div id="note{number}">{content}</div>')
        else:
            self.apart.append(f'<div role="{"banner" if "header" in group.target else "contentinfo"}">{content}</div>')

    def _paragraph(self) -> None:
        group = self._stack[-1]
        if "intbl" in group.numbers and len(self._stack) > 1 and (self._cells or len(self._shapes) > 1):
            group.out.append("<br>")
            return
        self._end_table()
        level = group.numbers.get("outlinelevel", 9)
        tag = f"h{level + 1}" if 0 <= level < 6 else "p"
        self.blocks.append(f"<{tag}>{_joined(group.out)}</{tag}>")
        group.out.clear()

    def _end_row(self) -> None:
        above = {edge: cell for cell, edge in self._rows[-1]} if self._rows else {}
        row: list[tuple[str, int]] = []
        for cell, shape in zip(self._cells, chain(self._shapes, repeat({})), strict=False):
            edge = shape.get("cellx", 0)
            if "clmrg" in shape and row:
                cell = row.pop()[0]
            row.append((above.get(edge, cell) if "clvmrg" in shape else cell, edge))
        self._rows.append(row)
        self._cells = []

    def _end_table(self) -> None:
        if self._cells:
            self._end_row()
        if self._rows:
            edges = [edge for _, edge in max(self._rows, key=len)]
            self.blocks.append(f"<table>{''.join(_row(row, edges) for row in self._rows)}</table>")
            self._rows = []


def _row(cells: list[tuple[str, int]], edges: list[int]) -> str:
    """A row with fewer cells than the table's fullest has merged ones, which only their edges show."""
    markup, start = [], 0
    for cell, edge in cells:
        end = max(start + 1, bisect_right(edges, edge + _SLACK) if edge and len(cells) < len(edges) else 0)
        markup.append(f'<td colspan="{end - start}">{_joined([cell])}</td>')
        start = end
    return f"<tr>{''.join(markup)}</tr>"


def _joined(parts: list[str]) -> str:
    """Join the halves of a surrogate pair, and runs that were marked up one by one."""
    text = re.sub(r"</(b|sup)><\1>", "", "".join(parts))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _code_page(number: int | None) -> str:
    try:
        return codecs.lookup(f"cp{number}").name
    except LookupError:
        return "cp1252"
