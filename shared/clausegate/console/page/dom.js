// Building the page. A string is only ever a text node, so nothing in a document or a name can become markup.

export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key in node) node[key] = value;
    else node.setAttribute(key, value);
  }
  return put(node, ...children);
}

// Replace what a node holds. A falsy child is left out, so that `condition && child` reads well.
export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

const TONES = {
  good: ["accepted", "answered", "approved", "supports", "covers", "filled", "reused", "met", "done"],
  doubt: [
    "held", "partial", "not_sure", "needs_a_table", "open", "superseded", "changed", "edited", "expired", "gap",
    "possible", "unsure", "stricter",
  ],
  bad: ["rejected", "failed", "declined", "conflicts", "stale", "deleted", "not_met"],
};
const WORDS = { held: "waits for review", partial: "partly answered", changed: "source changed", unsearched: "not searched", stricter: "the proposal is stricter" };

export function badge(status) {
  const tone = Object.keys(TONES).find((each) => TONES[each].includes(status)) ?? "plain";
  return el(`span.badge.${tone}`, {}, WORDS[status] ?? spaced(status));
}

export const spaced = (name) => name.replaceAll("_", " ");
export const when = (time) => time && new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const quiet = (...text) => el("p.quiet", {}, text);
export const caution = (...text) => el("p.caution", {}, text);
export const failure = (text) => el("p.failure", { role: "alert" }, text);
export const busy = (text = "Loading") => el("p.busy", { role: "status" }, `${text}…`);
export const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

export function choice(name, values, blank) {
  const options = values.map((value) => el("option", { value }, value));
  return el("select", { name }, blank && el("option", { value: "" }, blank), options);
}

export function table(header, rows) {
  const head = el(
    "tr",
    {},
    header.map((name) => el("th", { scope: "col" }, name)),
  );
  const body = rows.map((row) =>
    el(
      "tr",
      {},
      row.map((cell) => el("td", {}, cell)),
    ),
  );
  return el("table", {}, el("thead", {}, head), el("tbody", {}, body));
}

// Run some work for a control: not twice at once, and with its failure shown beside it.
async function attempt(control, work) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  if (control.nextElementSibling?.matches(".failure")) control.nextElementSibling.remove();
  try {
    await work();
  } catch (error) {
    control.after(failure(error.message));
  } finally {
    control.ariaBusy = "false";
  }
}

export function button(label, work, properties = {}) {
  const node = el("button", { type: "button", ...properties }, label);
  node.onclick = () => attempt(node, work);
  return node;
}

// The work is given the fields that are filled in.
export function form(work, ...children) {
  const node = el("form", {}, children);
  node.onsubmit = (event) => {
    event.preventDefault();
    const filled = [...new FormData(node)].filter(([, value]) => value && typeof value === "string");
    attempt(node, () => work(Object.fromEntries(filled)));
  };
  return node;
}

// The work is given the files that were chosen or dropped.
export function dropZone(label, work, properties = {}) {
  const input = el("input", { type: "file", ...properties });
  const node = el("label.drop", {}, el("span", {}, label), input);
  const take = (files) => files.length && work(files);
  input.onchange = () => {
    take([...input.files]);
    input.value = "";
  };
  node.ondragover = () => node.classList.add("over");
  node.ondragleave = () => node.classList.remove("over");
  node.ondrop = (event) => {
    node.classList.remove("over");
    take([...event.dataTransfer.files]);
  };
  return node;
}

// A region that loads a value and draws it, and loads it again for as long as `pending` holds and it is on the page.
export function live(load, draw, pending = () => false) {
  const node = el("div", {}, busy());
  let latest = 0;
  let shown;
  node.refresh = async () => {
    const turn = ++latest;
    try {
      for (let pause = 150; ; pause = Math.min(pause * 1.3, 2000)) {
        const value = await load();
        if (turn !== latest) return;
        // Drawing what has not changed would only take the focus from a keyboard user.
        if (shown !== (shown = JSON.stringify(value))) redraw(node, draw(value));
        if (!pending(value)) return;
        await new Promise((done) => setTimeout(done, pause));
        if (!node.isConnected) return;
      }
    } catch (error) {
      shown = undefined;
      if (turn === latest) put(node, failure(error.message), button("Try again", node.refresh));
    }
  };
  node.refresh();
  return node;
}

function redraw(node, content) {
  const name = (control) => control.ariaLabel ?? control.textContent;
  const focused = node.contains(document.activeElement) && name(document.activeElement);
  put(node, content);
  if (focused === false) return;
  const same = [...node.querySelectorAll("a, button, summary, input")].find((each) => name(each) === focused);
  (same ?? document.querySelector("main")).focus({ preventScroll: true });
}

// A disclosure whose content is made when it is first opened.
export function disclosure(label, make) {
  const node = el("details", {}, el("summary", {}, label));
  node.addEventListener("toggle", () => node.append(make()), { once: true });
  return node;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
