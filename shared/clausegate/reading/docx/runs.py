"""The text of one paragraph, as Word shows it with every change accepted."""

from dataclasses import dataclass, field

from clausegate.reading.cleaning import (
    CHANGES_NOTE,
    HIDDEN_NOTE,
    LINE_BREAK,
    STRUCK_NOTE,
    footnote_mark,
    in_font,
    superscript,
    symbol,
    unreserved,
)
from clausegate.reading.colours import blends_in
from clausegate.reading.docx.styles import VAL, RunStyle, Styles, W, is_on, value
from clausegate.reading.package import Element, local_name
from clausegate.reading.remarks import Remarks

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "-"}
_FRAMES = frozenset({"drawing", "pict", "object", "AlternateContent"})
_NOT_TEXT = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "rt"})
_TINY = 4  # Half points. Nobody can read type of this size.


@dataclass(slots=True)
class Inline:
    """What a paragraph holds."""

    parts: list[str] = field(default_factory=list)
    emphasis: int = 0  # How many of the parts, from the first, are bold.
    size: int = 0  # Of the smallest letters.
    frames: list[Element] = field(default_factory=list)  # Text boxes and pictures anchored in it.
    ground: str | None = None  # The colour behind the paragraph, if that is known.
    plain: bool = False  # A non-bold word has been seen.


class Runs:
    def __init__(self, styles: Styles, remarks: Remarks) -> None:
        self._styles, self._remarks = styles, remarks
        self._fields: list[bool] = []  # For each open field, whether its code is still being read.
        self.references: dict[str, int] = {}  # The number that each footnote and endnote shows.
        self._counts = {"footnote": 0, "endnote": 0}

    def gather(self, parent: Element, look: RunStyle, into: Inline) -> None:
        for child in parent:
            name = local_name(child)
            if child.tag == f"{W}r":
                self._run(child, self._styles.run(look, child.find(f"{W}rPr")), into)
            elif name in ("del", "moveFrom"):
                self._remarks.note(CHANGES_NOTE)
                self._remarks.leave_out(text_of(child))
            elif child.tag == f"{_MATH}t":
                into.parts.append(child.text or "")
            elif name in _FRAMES:
                into.frames.append(child)
            elif name not in _NOT_TEXT:
                if name in ("ins", "moveTo"):
                    self._remarks.note(CHANGES_NOTE)
                start = len(into.parts)
                self.gather(child, look, into)
                if name == "sdt" and child.find(f"{W}sdtPr/{W}showingPlcHdr") is not None:
                    _bracket(into.parts, start)
                elif child.tag in (f"{_MATH}den", f"{_MATH}sup") and len(into.parts) > start:
                    into.parts[start:] = [f"{'/' if name == 'den' else '^'}({''.join(into.parts[start:])})"]
        if parent.tag == f"{W}p":
            self._fields.clear()  # A field that is never closed must not swallow the document.

    def _run(self, run: Element, look: RunStyle, into: Inline) -> None:
        for child in run:
            name = local_name(child)
            if name == "rPr":
                continue
            if name in _FRAMES:
                into.frames.append(child)
            elif name == "ruby":
                self.gather(child, look, into)
            elif text := self._text(child, name):
                if any(self._fields):
                    self._remarks.leave_out(text)
                elif text.isspace():
                    into.parts.append(text)
                elif look.hidden or 0 < look.size <= _TINY or blends_in(look.ink, look.ground or into.ground):
                    self._remarks.leave_out(text, HIDDEN_NOTE)
                elif look.struck:
                    self._remarks.leave_out(text, STRUCK_NOTE)
                elif name != "t":
                    into.parts.append(text)
                else:
                    shown = superscript(text) if look.superscript else in_font(text, look.font)
                    self._remarks.leave_out(text if shown != text else "")
                    into.parts.append(shown)
                    into.size = min(into.size or look.size, look.size)
                    if look.bold and not into.plain:
                        into.emphasis = len(into.parts)
                    elif sum(map(str.isalpha, text[:20])) > 1:
                        into.plain = True

    def _text(self, child: Element, name: str) -> str:
        if name == "t":
            return unreserved(child.text or "")
        if name == "fldChar":
            return self._field(child)
        if name == "sym":
            code = child.get(f"{W}char", "")[-2:]
            valid = len(code) == 2 and all(digit in "0123456789abcdefABCDEF" for digit in code)
            return symbol(int(code, 16), child.get(f"{W}font", "")) if valid else ""
        if name in ("footnoteReference", "endnoteReference"):
            kind = name.removesuffix("Reference")
            key = f"{kind} {child.get(f'{W}id', '')[:12]}"
            if key not in self.references:
                self._counts[kind] += 1
                self.references[key] = self._counts[kind]
            return footnote_mark(key)
        return _CHARACTERS.get(name, "")

    def _field(self, mark: Element) -> str:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            # A check box or drop-down list of a form keeps its state here, and has no text.
            if (box := mark.find(f"{W}ffData/{W}checkBox")) is not None:
                self._fields.append(False)
                checked = value(box, "checked")
                return "☒ " if is_on(value(box, "default") if checked is None else checked) else "☐ "
            if (choices := mark.find(f"{W}ffData/{W}ddList")) is not None:
                self._fields.append(False)
                entries = {str(n): entry.get(VAL, "") for n, entry in enumerate(choices.findall(f"{W}listEntry"))}
                return entries.get(value(choices, "result") or "0", "")
            self._fields[20:] = [True]
        elif self._fields:
            self._fields[-1:] = [False] if kind == "separate" else []
        return ""


def text_of(element: Element) -> str:
    return " ".join(text.text or "" for text in element.iter(f"{W}t"))


def _bracket(parts: list[str], start: int) -> None:
    """Put brackets around a content control's prompt, so that it reads as a placeholder and not as a value."""
    prompt = "".join(parts[start:]).strip()
    if prompt and prompt[0] not in "[<☐☒":
        parts[start:] = [f"[{prompt}]"]
