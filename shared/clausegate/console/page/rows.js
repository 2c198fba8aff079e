// Quotes. One that is a table's row shows as a table, by the cells that the stored reading records.

import { context, get } from "./api.js";
import { el, table } from "./dom.js";

const MOST_COLUMNS = 4; // Several rows of a wider table are each shown on their own.
const known = new Map(); // The parts of each quote that has been looked up.
let queue = Promise.resolve(); // One request at a time: a new account runs only ten functions at once.

// Gives `prose`, which a table takes the place of once the reading has said that the quote holds rows.
export function quotation(source, prose = el("blockquote", {}, source.quote)) {
  const { document: name, version, reader, start, end } = source;
  const key = JSON.stringify([context.collection, name, version, reader, start, end]);
  if (!mayHoldRows(source)) return prose;
  if (known.has(key)) return drawRows(known.get(key)) ?? prose;

  async function lookUp() {
    if (!prose.isConnected) return;
    if (!known.has(key)) {
      const excerpt = await get("excerpt", { document: name, version, reader, start, end });
      known.set(key, excerpt.quote === source.quote ? excerpt.parts : []);
    }
    const rows = drawRows(known.get(key));
    if (rows) prose.replaceWith(rows);
  }

  // What is folded away is never looked up. If the request fails, the quote stands as it is, which is still right.
  const watcher = new ResizeObserver(() => {
    if (!prose.offsetWidth) return;
    watcher.disconnect();
    queue = queue.then(lookUp).catch(() => {});
  });
  watcher.observe(prose);
  return prose;
}

// This only spares requests. A quote that begins in a row says so in its locator, and a later row begins a line.
const mayHoldRows = ({ locator, quote }) => quote && (/\brows? \d/.test(locator) || /\n.*(:| \| )/.test(quote));

// Draw an excerpt's `parts`, if it has any.
export function drawRows(parts) {
  const draw = ({ text, rows }) => (rows.length ? drawTable(rows) : el("p.wording", {}, text));
  return parts?.length ? el("div.quoted", { role: "group", ariaLabel: "Quoted from a table" }, parts.map(draw)) : null;
}

function drawTable(rows) {
  const labels = (cells) => cells.map((cell) => cell.label);
  const header = labels(rows[0]);
  const alike = rows.every((cells) => JSON.stringify(labels(cells)) === JSON.stringify(header));
  const values = rows.map((cells) => cells.map((cell) => cell.value));
  if (rows.every((cells) => !labels(cells).some(Boolean))) {
    return el("table", {}, el("tbody", {}, values.map((row) => el("tr", {}, row.map((value) => el("td", {}, value))))));
  }
  if (rows.every((cells) => cells.length === 1)) return record(rows.flat());
  if (rows.length > 1 && alike && header.length <= MOST_COLUMNS) return table(header, values);
  return rows.map((cells) => record(cells.filter((cell) => cell.value)));
}

// Each header beside its value, which fits a narrow panel however many columns there are.
function record(cells) {
  const line = ({ label, value }) => el("tr", {}, el("th", { scope: "row" }, label), el("td", {}, value));
  return el("table.record", {}, el("tbody", {}, cells.map(line)));
}
