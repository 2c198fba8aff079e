"""Check boxes, tasks and icons, which web pages draw in many ways, as ☒, ☐, ✓ or ✗."""

import re

from clausegate.reading.package import Element

_BOX = re.compile(r"check-?box|task|to-?do|check-?list|radio")
_ON = re.compile(r"(?:^|[\s_-])(?:on|checked|done|completed?|selected)(?:$|\s)")
_OFF = re.compile(r"(?:^|[\s_-])(?:off|unchecked|not-checked|incomplete)(?:$|\s)")
_TYPED = re.compile(r"\s*\[([ xX])\](?=\s)")
_ICON_CLASS = re.compile(r"(?:^|[\s-])(?:fa[a-z]?|bi|(?:glyph|oct)?icons?|mdi|pi|ti|lucide|feather|material)\b")
# The names of icons, most particular first.
_SIGNS = {
    sign: re.compile(rf"(?<![a-z])(?:{names})(?![a-z])")
    for sign, names in {
        "☐": "un(?:checked|ticked)|not.checked|(?<!check.)square(?!.check)|check.?box.outline(?:.blank)?",
        "✗": "cross|error|x|xmark|times|close|cancel|remove|ban|fail(?:ed)?",
        "☒": "checked|ticked|check.?box",
        "✓": "tick|check(?:mark)?|ok|done|success|pass(?:ed)?",
    }.items()
}
_SHORT_ALT = 30  # Characters. Longer alt text describes a picture, and is no value.


def task_state(element: Element, before: str) -> str | None:
    """Give the box of a to-do item, or of an element that is drawn as a box. `before` is from its style sheet."""
    if before in ("☒", "☑", "✓", "✔", "✅", "☐", "✗", "✘", "❌"):
        return "☐" if before == "☐" else "✗" if before in "✗✘❌" else "☒"
    if element.tag == "input":
        return None
    stated = element.get("aria-checked") or element.get("data-checked") or element.get("data-task-state")
    if stated:
        return "☒" if stated.lower() in ("true", "done") else "☐"
    own, parent = element.get("class", "").lower(), element.getparent()
    if element.tag == "li":
        first = element if (element.text or "").strip() or not len(element) else element[0]
        if typed := _TYPED.match(first.text or ""):
            first.text = (first.text or "")[typed.end() :]
            return "☐" if typed[1] == " " else "☒"
        is_task, around = "data-inline-task-id" in element.attrib, "" if parent is None else parent.get("class", "")
        if _ON.search(own) and (is_task or _BOX.search(f"{own} {around}")):
            return "☒"
        return "☐" if is_task or (_BOX.search(own) and _OFF.search(own)) else None
    if _BOX.search(own) and not len(element) and not (element.text or "").strip():
        return "☐" if _OFF.search(own) else "☒" if _ON.search(own) else None
    return None


def icon_text(element: Element) -> str | None:
    """Give what an icon or a form's control shows, or None for any other element."""
    if element.tag == "input":
        if (kind := element.get("type", "text").lower()) in ("checkbox", "radio"):
            return " ☒ " if element.get("checked") is not None else " ☐ "
        return element.get("value", "") if kind in ("text", "number", "date", "email", "url", "tel") else ""
    if element.tag == "select":
        options = element.findall(".//option")
        return (
            next((each.text for each in options if "selected" in each.attrib), options[0].text if options else "") or ""
        )
    if element.tag in ("img", "svg"):
        alt = element.get("alt") or element.get("aria-label") or element.get("title") or element.findtext("title") or ""
        return _icon(
            element, alt.strip(), f"{element.get('class', '')} {element.get('src', '')[-40:].rpartition('/')[2]}"
        )
    if element.tag in ("i", "span") and _ICON_CLASS.search(classes := element.get("class", "")) and not len(element):
        name = (element.text or "").strip()
        if not name or "material" in classes:
            return _icon(element, element.get("aria-label") or element.get("title") or "", f"{classes} {name}") or ""
    return None


def _icon(element: Element, alt: str, names: str) -> str | None:
    """An icon counts only as a cell's value or an item's mark: elsewhere it is decoration, or a button."""
    holder = next(element.iterancestors("td", "th", "li", "dd", "p", "a", "button", "nav"), None)
    if holder is None or holder.tag in ("a", "button", "nav") or len(alt) > _SHORT_ALT:
        return None
    if alt and not alt.isascii() and len(alt) < 4:
        return f" {alt} "
    worded = alt.lower() in ("yes", "no", "n/a", "partial")
    named = alt if len(alt.split()) in (1, 2, 3) else "" if alt else names
    if not worded and (sign := next((sign for sign, each in _SIGNS.items() if each.search(named.lower())), None)):
        return f" {sign} "
    in_cell = next(element.iterancestors("td", "dd"), None) is not None
    return f" {alt} " if alt and (worded or in_cell) and not element.get("src", "").startswith("data:") else None
