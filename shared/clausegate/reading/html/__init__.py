"""Web pages, and the HTML that Markdown, mail, RTF and OpenDocument are read through."""

import re
from collections.abc import Iterator

from lxml import etree

from clausegate.core.errors import UnreadableError
from clausegate.reading import limits
from clausegate.reading.cleaning import clean
from clausegate.reading.composer import Composer
from clausegate.reading.crosscheck import Fragment, markup_fragments
from clausegate.reading.formats import split_front_matter
from clausegate.reading.html.appearance import keep_what_shows
from clausegate.reading.html.page import Page
from clausegate.reading.metadata import write_front_matter
from clausegate.reading.package import Element

_TEMPLATE_TAG = re.compile(r"\{%[^{}\n]{0,300}%\}")
_CLOSERS = {"<!--": "-->", "<script": "</script", "<style": "</style", "<title": "</title", "<xml": "</xml"}
_OPENER = re.compile(r"<!--|<(?:script|style|title|xml)\b", re.I)
# Characters that lxml parses, but will not have put back into a tree.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?"
    r"|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?",
    re.I,
)
_STUB = 100  # Characters. A page with a script and less text than this is filled in by the script.


def write(composer: Composer, text: str) -> Iterator[Fragment]:
    front, body = split_front_matter(text)
    write_front_matter(composer, front)
    return write_html(composer, _TEMPLATE_TAG.sub("", body) if front else body)


def write_html(composer: Composer, markup: str) -> Iterator[Fragment]:
    limits.enforce(markup.count("<") - markup.count("</"), limits.MAX_ELEMENTS, "elements")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser drops whatever follows these tags, where a browser shows it.
    markup = re.sub(r"</(?:html|body)\s*>", "", markup, flags=re.I)
    markup = _CONTROL.sub(lambda found: " " * found[0].isspace(), markup)
    root = etree.fromstring(markup.encode("utf-8", "replace") + b" ", parser)
    if any("depth" in entry.message.lower() for entry in parser.error_log):
        raise UnreadableError(f"The {composer.format} file is nested too deeply to read.")
    if root is not None:
        composer.stored_title = clean(root.findtext("head/title") or "")
        scripts = [script.text or "" for script in root.iter("script")]
        write_tree(composer, root)
        shown = len(clean("".join(map(str, root.itertext()))))
        if (scripts and shown < _STUB and "." not in composer.finish().text.replace("...", "")) or any(
            re.search(r"document\.write(?:ln)?\(\s*.<(?:p|h\d|table|div)\b", script) for script in scripts
        ):
            composer.remarks.doubt("unread_part", "what the page's script adds")
    return markup_fragments(_without_code(markup), r"""<[a-zA-Z/!?](?:[^<>"']|"[^<"]*"|'[^<']*')*+>""")


def write_tree(composer: Composer, root: Element) -> None:
    keep_what_shows(root, composer.remarks)
    Page(composer, root).write()


def _without_code(markup: str) -> str:
    """Drop comments, scripts and styles that are closed. One that is not has swallowed the rest of the page."""
    parts, done = [], 0
    while (found := _OPENER.search(markup, done)) and (
        closer := re.compile(_CLOSERS[found[0].lower()], re.I).search(markup, found.end())
    ):
        parts.append(markup[done : found.start()] + ("<br>" if found[0] == "<!--" else "<br"))
        done = closer.end()
    return "".join(parts) + markup[done:]
