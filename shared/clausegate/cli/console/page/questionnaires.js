// The Questionnaires section: drop one, follow it, and save the filled file.

import { download, list } from "./api.js";
import { badge, button, dropZone, el, field, live, quiet, save, table, when } from "./dom.js";
import { sendFiles } from "./uploads.js";

export function questionnaires() {
  const column = el("input", { placeholder: "Found by itself" });
  const notes = el("div", { ariaLive: "polite" });
  const listing = live(
    async () => (await list("questionnaires")).sort((a, b) => b.uploaded_at.localeCompare(a.uploaded_at)),
    (found) =>
      found.length
        ? table(["Questionnaire", "Status", "Rows", "Result"], found.map(row))
        : quiet("No questionnaire has been filled in this collection."),
    (found) => found.some((each) => each.status === "processing"),
  );
  function send([file]) {
    const name = `${crypto.randomUUID().slice(0, 8)}/${file.name}`; // Two people may be filling files of one name.
    sendFiles("questionnaires", [file], { name, column: column.value }, { notes, noticed: listing.refresh });
  }
  return [
    el("h1", {}, "Questionnaires"),
    quiet("You get the same file back, with a draft answer, quote and source beside each question. Check each draft."),
    el("div.row", {}, field("Question column (header or letter)", column)),
    dropZone("Drop an xlsx or csv questionnaire here, or choose it", send),
    notes,
    listing,
  ];
}

function row({ document: path, document_id: id, status, reason, questions, done, rows, uploaded_at: time }) {
  const name = path.split("/").at(-1);
  const saveFilled = async () => save(await download("filled", id), name.replace(/(\.[^.]*)?$/, "-filled$1"));
  const progress = el("progress", questions ? { max: questions, value: done } : {});
  progress.ariaLabel = "Questions answered";
  return [
    [name, quiet(when(time))],
    badge(status === "accepted" ? "filled" : status),
    status === "processing"
      ? [progress, questions && ` ${done} of ${questions}`]
      : (reason ?? Object.entries(rows).map(([outcome, count]) => el("div", {}, `${count} ${outcome}`))),
    status === "accepted" && button("Save", saveFilled, { ariaLabel: `Save the filled ${name}` }),
  ];
}
