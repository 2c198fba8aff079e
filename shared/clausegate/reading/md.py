"""Markdown. It is rendered and read as a web page, as it may hold any HTML."""

import re
from functools import cache

from markdown_it import MarkdownIt

from clausegate.core.reading import Reading
from clausegate.reading import limits
from clausegate.reading.cleaning import footnote_mark
from clausegate.reading.composer import Composer
from clausegate.reading.formats import split_front_matter
from clausegate.reading.html import write_html

_FOOTNOTE = re.compile(r"^\[\^([\w-]{1,30})\]:[ \t]*([^\n]*(?:\n[ \t]+\S[^\n]*)*)", re.M)
_REFERENCE = re.compile(r"\[\^([\w-]{1,30})\]")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,30})([^<>\n]{0,200})>")
_HTML_TAGS = frozenset(
    "a abbr article aside b blockquote body br caption center cite code col colgroup dd del details div dl dt em"
    " figcaption figure font footer h1 h2 h3 h4 h5 h6 head header hr html i iframe img input ins kbd li link main"
    " mark meta nav ol p path picture pre q s script section small source span strike strong style sub summary sup"
    " svg table tbody td tfoot th thead tr tt u ul video".split()
)
_EMBEDDED = re.compile(r"image/[\w+.-]{1,20};base64,[\w+/=]*")
_HEADING_ID = re.compile(r" \{[#:][^{}\n]{1,80}\}$", re.M)


def read(text: str) -> Reading:
    composer = Composer("md")
    front, body = split_front_matter(text.replace("\xa0", " "))
    composer.front_matter(front)
    body = _EMBEDDED.sub("image/png;", body)
    limits.enforce(max(map(len, body.split("\n"))), limits.MAX_MARKDOWN_LINE, "characters on one line of Markdown")
    limits.enforce(sum(map(body.count, "[*<`")), limits.MAX_MARKDOWN_SIGNS, "Markdown signs")
    limits.enforce(body.count("\n"), 4 * limits.MAX_BLOCKS, "lines")
    for key, note in _FOOTNOTE.findall(body):
        composer.footnotes[key] = (f"footnote {key}", _TAG.sub("", _renderer().renderInline(note)))
    body = _REFERENCE.sub(
        lambda found: footnote_mark(found[1]) if found[1] in composer.footnotes else found[0], _FOOTNOTE.sub("", body)
    )
    write_html(composer, _TAG.sub(_keep_placeholder, _renderer().render(_HEADING_ID.sub("", body))))
    return composer.finish()


def _keep_placeholder(found: re.Match[str]) -> str:
    """Keep "<Company name>" as text. As a tag it would vanish, and the sentence would read as complete."""
    return found[0] if found[2].lower() in _HTML_TAGS else f"&lt;{found[0][1:-1]}&gt;"


@cache
def _renderer() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": 60}).enable(["table", "strikethrough"])
