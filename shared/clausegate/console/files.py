"""The page's files as they are served, and the headers that go with them."""

import json
import re
from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from clausegate.adapters.bundle import bundle_root

FOLDER = Path(__file__).parent / "page"
_KINDS = {"": "text/html", "style.css": "text/css", "icon.svg": "image/svg+xml", "main.js": "text/javascript"}
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|const) (\w+))", re.MULTILINE)


def page_file(name: str) -> tuple[str, str] | None:
    """Give a file's text and its media type. The page itself has the empty name."""
    if name == "demo.json":
        return _demo(), "application/json"
    if name not in _KINDS:
        return None
    text = _script() if name == "main.js" else (FOLDER / (name or "index.html")).read_text("utf-8")
    return text, f"{_KINDS[name]}; charset=utf-8"


def security_headers(reachable: Iterable[str] = ()) -> dict[str, str]:
    """With trusted types on and no policy allowed, the browser itself refuses to turn any string into markup."""
    return {
        "Content-Security-Policy": f"default-src 'self'; connect-src 'self' {' '.join(reachable)}; "
        "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }


def _demo() -> str:
    """The page uploads these as it would a person's own files, so loading them takes the same access."""
    folder = bundle_root() / "events"
    documents = {path.name: path.read_text("utf-8") for path in sorted((folder / "documents").glob("[!.]*"))}
    lines = (folder / "questions.jsonl").read_text("utf-8").splitlines()
    return json.dumps({"documents": documents, "questions": [json.loads(line)["question"] for line in lines]})


@cache
def _script() -> str:
    """Join the modules, each in a scope of its own.

    A browser would fetch them all at once. Each fetch is a Lambda invocation, and a new account runs ten at a time.
    """
    sources = {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.js"))}
    order = TopologicalSorter({name: [each[2] for each in _IMPORT.finditer(text)] for name, text in sources.items()})
    modules = []
    for name in order.static_order():
        body = _EXPORT.sub("", _IMPORT.sub(r"const \1 = $\2;", sources[name]))
        exported = ", ".join(_EXPORT.findall(sources[name]))
        modules.append(f"const ${name} = await (async () => {{\n{body}return {{ {exported} }};\n}})();\n")
    return "\n".join(modules)
