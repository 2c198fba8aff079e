// The Checklists section: choose or type a checklist, hold it against documents, and find earlier tables.
import { base64, list, may, post, remove } from "./api.js";
import { ROLES } from "./documents.js";
import { badge, button, choice, dropZone, el, failure, field, form, listing, live, put, quiet, table, when } from "./dom.js";
import { grid, scopeOf } from "./grid.js";
import { drawSkipped } from "./sheets.js";

const EXAMPLE = "Which law governs the agreement?\nThe provider must notify us of a security incident within 24 hours.";

export function checklists(id) {
  if (id) return grid(id);
  const earlier = listing(
    async () => (await list("tables")).sort((a, b) => b.started_at.localeCompare(a.started_at)),
    (found) =>
      found.length
        ? table(["Table", "Status", "Last run", "Actions"], found.map((each) => row(each, earlier.refresh)))
        : quiet("No checklist has been run in this collection."),
    (found) => found.some((each) => each.status === "running"),
  );
  return [
    el("h1", {}, "Checklists"),
    quiet("Ask the same questions of many documents, or check which of them meet your requirements."),
    may("asker") && composer(),
    el("h2", {}, "Tables"),
    earlier,
  ];
}

function row(found, refresh) {
  const drop = async () =>
    confirm(`Delete the table “${found.name}”, with its confirmed cells?`) && (await remove(`tables/${found.id}`), refresh());
  return [
    [el("a", { href: `#checklists/${found.id}` }, found.name), quiet(scopeOf(found))],
    badge(found.status),
    when(found.started_at),
    may("reviewer") && el("div.actions", {}, button("Delete", drop, { ariaLabel: `Delete the table ${found.name}` })),
  ];
}

// Whether a run would take the place of a table, and leave out some of its items or documents.
function wouldNarrow({ name, role, whole, items, documents }, earlier) {
  const same = earlier.name.toLowerCase() === name.trim().toLowerCase() && earlier.whole === whole && earlier.role === (role || null);
  const losesItems = earlier.items.some((item) => !items.includes(item.text));
  return same && (losesItems || (documents.length > 0 && earlier.documents.some((each) => !documents.includes(each))));
}

function composer() {
  const name = el("input.wide", { name: "name", required: true, maxLength: 100, autocomplete: "off" });
  const items = el("textarea", { name: "items", required: true, rows: 7, placeholder: EXAMPLE });
  const column = el("input", { placeholder: "Found by itself", size: 14 });
  const [notes, chosen] = [el("div", { ariaLive: "polite" }), new Set()];
  const scope = el(
    "select",
    { name: "scope" },
    el("option", { value: "each" }, "Each document"),
    el("option", { value: "chosen" }, "Documents that I choose"),
    el("option", { value: "whole" }, "All as one, to find gaps"),
  );
  // It is read as a text file is, so that sub-items and wrapped lines are made whole.
  const typed = async () => {
    const found = await post("checklists/read", { name: "typed.txt", content: await base64(new Blob([items.value])) });
    return { name: name.value, items: found.items };
  };
  const use = (checklist) => ([name.value, items.value] = [checklist.name, checklist.items.join("\n")]);

  const saved = listing(
    () => list("checklists"),
    (found) => {
      const drop = async (each) => confirm(`Remove the checklist “${each.name}”?`) && (await remove(`checklists/${each.id}`), saved.refresh());
      const offer = (each) =>
        el(
          "span.actions",
          {},
          button(each.name, () => use(each)),
          !each.shipped && may("reviewer") && button("×", () => drop(each), { ariaLabel: `Remove the checklist ${each.name}` }),
        );
      return el("div.row", { role: "group", ariaLabel: "Saved checklists" }, el("span.quiet", {}, "Start from"), found.map(offer));
    },
  );

  const picker = el("div");
  const box = (document) =>
    el("label", {}, el("input", { type: "checkbox", onchange: (event) => chosen[event.target.checked ? "add" : "delete"](document) }), ` ${document}`);
  scope.onchange = () => {
    chosen.clear();
    const names = async () => (await list("documents")).map((each) => each.document).sort();
    put(picker, scope.value === "chosen" && live(names, (found) => el("div.scrolled.picker", { role: "group", ariaLabel: "Documents" }, found.map(box))));
  };

  async function read([file]) {
    try {
      const columns = column.value.trim() ? { "": column.value.trim() } : {};
      const found = await post("checklists/read", { name: file.name, content: await base64(file), columns });
      use({ name: file.name.replace(/\.[^.]*$/, "").slice(0, 100), items: found.items.map((item) => item.replace(/\s+/g, " ")) });
      put(notes, quiet(`Items read from ${file.name}: ${found.items.length}.`), drawSkipped(found.skipped));
    } catch (error) {
      put(notes, failure(`${file.name}: ${error.message}`));
    }
  }

  async function keep() {
    if (!name.form.reportValidity()) return;
    put(notes, quiet(`Saved ${(await post("checklists", await typed())).name}.`));
    saved.refresh();
  }

  async function run({ role }) {
    if (scope.value === "chosen" && !chosen.size) throw new Error("Tick at least one document.");
    const asked = { ...(await typed()), role, whole: scope.value === "whole", documents: [...chosen] };
    const narrowed = (await list("tables")).find((each) => wouldNarrow(asked, each));
    if (narrowed && !confirm(`There is a table “${narrowed.name}” (${scopeOf(narrowed)}). Replace it? To keep it, cancel and give another name.`)) return;
    location.hash = `checklists/${(await post("tables", asked)).id}`;
  }

  return el(
    "div.card",
    {},
    saved,
    form(
      run,
      field("Questions and requirements, one on each line", items),
      el("div.row", {}, field("Name", name), field("Hold it against", scope), field("Role", choice("role", ROLES, "Any"))),
      picker,
      el("div.row", {}, el("button.primary", {}, "Run"), button("Save the checklist", keep)),
    ),
    el(
      "details",
      {},
      el("summary", {}, "Read it from a file"),
      el("div.row", {}, field("Column (header or letter)", column)),
      dropZone("Drop a txt, csv or xlsx checklist here, or choose it", read),
    ),
    notes,
  );
}
