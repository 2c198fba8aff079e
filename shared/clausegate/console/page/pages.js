// The pages of a PDF or a scan, as pictures, with a quote marked on them.

import { get } from "./api.js";
import { button, caution, el, failure, put } from "./dom.js";

// Pages through a stored version. It stays empty for a file that has no pages. With `start` and `end` it opens where
// that quote stands. `onShown` is told of each page that it shows.
export function pageViewer({ document: name, version, reader, start, end }, onShown = () => {}) {
  const node = el("div.pages");
  const place = el("span", { role: "status" });
  const frame = el("div.paper", { tabIndex: 0, role: "group", ariaLabel: `The pages of ${name}` });
  const note = el("div");
  const previous = button("Previous", () => turn(-1), { ariaLabel: "Previous page" });
  const next = button("Next", () => turn(1), { ariaLabel: "Next page" });
  const enlarge = button("Enlarge", () => resize(!node.classList.contains("large")));
  const seen = new Map();
  let shown;
  let wanted;

  async function show(number) {
    wanted = number;
    frame.ariaBusy = "true";
    try {
      const page = seen.get(number) ?? (await get("page", { document: name, version, reader, start, end, number }));
      if (wanted !== number) return;
      if (page.count) await draw(page);
      else put(node);
      onShown(page);
    } catch (error) {
      if (wanted === number) put(shown ? note : node, failure(`The page cannot be shown. ${error.message}`), button("Try again", () => show(number)));
    } finally {
      frame.ariaBusy = String(wanted !== number);
    }
  }

  async function draw(page) {
    seen.set(page.number, (shown = page));
    const label = page.label === String(page.number) ? "" : ` (numbered ${page.label})`;
    const alt = `Page ${page.number} of ${name}${page.marks.length ? ", with the quote marked" : ""}`;
    const picture = el("img", { src: `data:${page.media_type};base64,${page.image}`, alt, width: page.width, height: page.height });
    put(place, `Page ${page.number} of ${page.count}${label}`);
    previous.ariaDisabled = String(page.number === 1); // A disabled button would drop the focus.
    next.ariaDisabled = String(page.number === page.count);
    previous.hidden = next.hidden = page.count === 1;
    put(note, start != null && whereIsQuote(page));
    put(frame, el("div.leaf", {}, picture, page.marks.map(mark)));
    if (!frame.parentNode) put(node, el("div.row", {}, previous, next, place, enlarge), note, frame);
    requestAnimationFrame(scrollToMarks);
  }

  function whereIsQuote({ number, marked }) {
    if (!marked.length) return caution("The quote's exact place on the page could not be found, so nothing is marked.");
    const go = (other) => button(`page ${other}`, () => show(other), { className: "link" });
    const others = marked.filter((other) => other !== number).map((other, index) => [index && ", ", go(other)]);
    return others.length && el("p.quiet", {}, marked.includes(number) ? "The quote is also on " : "The quote is on ", others, ".");
  }

  function turn(by) {
    const number = (wanted ?? shown.number) + by;
    if (number >= 1 && number <= shown.count) show(number);
  }

  function resize(large) {
    node.classList.toggle("large", large);
    put(enlarge, large ? "Shrink" : "Enlarge");
    scrollToMarks();
  }

  // Only the frame is scrolled: `scrollIntoView` would move the whole console.
  function scrollToMarks() {
    const first = frame.querySelector(".marked");
    frame.scrollTo(first ? first.offsetLeft - 16 : 0, first ? first.offsetTop - frame.clientHeight / 3 : 0);
  }

  node.onkeydown = (event) => {
    if (event.key !== "Escape" || !node.classList.contains("large")) return;
    event.stopPropagation();
    resize(false);
  };
  show();
  return node;
}

function mark({ left, top, right, bottom }) {
  const node = el("span.marked");
  const share = (value) => `${value * 100}%`;
  Object.assign(node.style, { left: share(left), top: share(top), width: share(right - left), height: share(bottom - top) });
  return node;
}
