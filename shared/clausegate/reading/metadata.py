"""Headers, footers and front matter. A fact there is written once, to be cited. The rest is an aside."""

import re
from collections.abc import Iterable

from clausegate.reading.cleaning import LINE_BREAK, clean, unmarked
from clausegate.reading.composer import Composer

_PARTS = re.compile(rf"[\t\n{LINE_BREAK}]| [|•·] ")
_PAGE = re.compile(
    r"\b(?:page|p\.|slide) ?(?:\d+|[ivx]+)\b(?: ?(?:of|/) ?\d+)?|^\W*(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*$",
    re.I,
)
_FACT = re.compile(
    r"\w: +\S|\b(?:19|20)\d\d\b|\b\d\d?[/.]\d\d?[/.]\d\d\b|\b(?:version|rev(?:ision)?\.?|v\.?) ?\d"
    r"|\b(?:owner|owned by|approved|effective|classification|review(?:ed)?|author|expires)\b.* \w",
    re.I,
)
_SETTING = re.compile(r"^([\w-][\w -]{0,60}?) ?[:=](.*(?:\n[ \t-].*)*)", re.M)
# Keys that tell a site generator how to show a page.
_PRESENTATION = re.compile(
    r"title|slug|layout|template|(?:perma)?link.*|url|weight|order|aliases|tags|categories|keywords|draft|toc|id|hide"
    r"|(?:side|sub|sticky|parent|show|hide|redirect|menu|nav|hero|image|banner|icon|eleventy).*|.*(?:class|nav)",
    re.I,
)


def write_margins(composer: Composer, margins: Iterable[tuple[str, str]]) -> None:
    """Write running text, each given with its place, such as "page header"."""
    seen = set()
    for place, margin in margins:
        composer.remarks.leave_out(margin)
        for part in _PARTS.split(re.sub(rf":[\s{LINE_BREAK}]+", ": ", margin)):
            text = clean(_PAGE.sub("", unmarked(part))).strip(" -–—|")
            if re.search(r"[^\W_]{2}", text) and text not in seen:
                seen.add(text)
                if (_FACT.search(text) or text.count(" ") > 8) and not text.endswith(":"):
                    composer.metadata(text, place)
                else:
                    composer.aside(text)


def write_front_matter(composer: Composer, text: str) -> None:
    composer.remarks.leave_out(text)
    for key, written in _SETTING.findall(text):
        value = ", ".join(filter(None, (clean(item).strip("\"'[]|>") for item in re.split(r"\n\s*- ", written))))
        if key == "title":
            composer.title = value
        if _PRESENTATION.fullmatch(key) or value in ("", "true", "false"):
            composer.aside(f"{key}: {value}")
        else:
            composer.metadata(f"{key.replace('_', ' ')}: {value}", "front matter")
