// What was made of a file's sheets, and choosing their question columns.

import { post } from "./api.js";
import { button, el, field, quiet, table } from "./dom.js";

const title = (sheet) => (sheet.name ? `${sheet.kind} ${sheet.name}` : "the file");
const column = (sheet, letter) => `column ${letter}${sheet.choices[letter] ? ` (${sheet.choices[letter]})` : ""}`;

export const drawSkipped = (sheets) =>
  sheets.filter((sheet) => sheet.skipped).map((sheet) => quiet(`Skipped ${title(sheet)}: ${sheet.skipped}.`));

export function drawSheets(sheets) {
  const used = (sheet) => quiet(`Used ${column(sheet, sheet.column)} of ${title(sheet)}.`);
  return [sheets.filter((sheet) => sheet.column).map(used), drawSkipped(sheets)];
}

export function columnChoice({ id, sheets }, name, done) {
  const open = sheets.filter((sheet) => Object.keys(sheet.choices).length);
  const menus = open.map((sheet) => {
    const options = Object.keys(sheet.choices).map((value) =>
      el("option", { value, selected: value === sheet.column }, column(sheet, value)),
    );
    return el("select", {}, el("option", { value: "" }, "None: skip it"), options);
  });
  if (!open.length) {
    open.push({ name: "" }); // No column looked like questions, so the person names one.
    menus.push(el("input", { placeholder: "A header or a letter", size: 16 }));
  }
  async function fill() {
    if (!menus.some((menu) => menu.value)) throw new Error("Choose a column first.");
    // A csv file's one sheet has no name, and a column under no name is for every sheet.
    const columns = Object.fromEntries(open.map((sheet, position) => [sheet.name, menus[position].value]));
    await post(`questionnaires/${id}/columns`, { columns });
    done();
  }
  return el(
    "div.row",
    {},
    open.map((sheet, position) => field(`Questions of ${title(sheet)}`, menus[position])),
    button("Fill", fill, { ariaLabel: `Fill ${name} from these columns` }),
  );
}

export function drawLeftovers(rows, heading) {
  const cells = rows.map(({ sheet, row, reason, question }) => [`${sheet} ${row}`, reason, question]);
  const listed = el("div.scrolled", { tabIndex: 0, role: "group", ariaLabel: heading }, table(["Row", "Reason", "Question"], cells));
  return rows.length && [el("p", {}, `${heading}: ${rows.length}`), listed];
}
