// Citations, and the panel that shows one in its surrounding text.

import { get } from "./api.js";
import { badge, button, caution, el, live, put, quiet } from "./dom.js";

const panel = document.querySelector("#source");
let opener;

export function citation(source, label) {
  const role = source.role ? ` (${source.role})` : "";
  const text = `${label ? `${label} ` : ""}${source.document}${role}, ${source.locator}`;
  return el("button.citation", { type: "button", onclick: (event) => open(source, event.currentTarget) }, text);
}

export function closeSource() {
  if (panel.contains(document.activeElement)) opener?.focus();
  panel.hidden = true;
  put(panel);
}

function open(source, from) {
  opener = from;
  const { document: name, version, reader, start, end } = source;
  const load = () => get("excerpt", { document: name, version, reader, start, end });
  put(
    panel,
    el("div.row", {}, el("h2", {}, name), source.role && badge(source.role), button("Close", closeSource)),
    el("p", {}, source.locator),
    quiet(
      "Version ",
      el("code", { title: `SHA-256 ${version}` }, version.slice(0, 12)),
      `, characters ${start}–${end}`,
    ),
    source.quote ? live(load, (excerpt) => draw(excerpt, source)) : caution("This document was purged."),
  );
  panel.hidden = false;
  panel.focus();
}

function draw(excerpt, source) {
  const mark = el("mark", {}, excerpt.quote);
  const text = el("div.excerpt", { tabIndex: 0, role: "group", ariaLabel: "The quote in its surrounding text" });
  requestAnimationFrame(() => (text.scrollTop = mark.offsetTop - text.clientHeight / 3));
  return [
    !excerpt.live && caution("This version no longer answers: it has been replaced or deleted."),
    excerpt.quote !== source.quote && caution("The stored text differs from the quote. Do not rely on it."),
    put(text, excerpt.before, mark, excerpt.after),
  ];
}
