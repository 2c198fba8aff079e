// The Questionnaires section: drop some, follow them, and go on to review one.

import { download, list } from "./api.js";
import { drawUnsearched } from "./clauses.js";
import { badge, button, dropZone, el, live, quiet, save, table, when } from "./dom.js";
import { formReview } from "./form_review.js";
import { columnChoice, drawSheets } from "./sheets.js";
import { sendFiles } from "./uploads.js";

export function questionnaires(id) {
  if (id) return formReview(id);
  const notes = el("div", { ariaLive: "polite" });
  const kept = new Map(); // Each file's choice of columns, which must outlive a redrawing while another is answered.
  const choice = (form, name) => {
    if (!kept.has(form.upload_id)) kept.set(form.upload_id, columnChoice(form, name, () => listing.refresh()));
    return kept.get(form.upload_id);
  };
  const listing = live(
    async () => (await list("questionnaires")).sort((a, b) => b.uploaded_at.localeCompare(a.uploaded_at)),
    (found) =>
      found.length
        ? table(["Questionnaire", "Status", "Drafts", "Next"], found.map((form) => row(form, choice)))
        : quiet("No questionnaire has been filled in this collection."),
    (found) => found.some((each) => each.status === "processing"),
  );
  // Two people may be filling files of one name.
  const named = (file) => ({ name: `${crypto.randomUUID().slice(0, 8)}/${file.name}` });
  const send = (files) => sendFiles("questionnaires", files, named, { notes, noticed: listing.refresh });
  return [
    el("h1", {}, "Questionnaires"),
    quiet("Each question gets a draft with its quote. Review the drafts, and export the form with the approved answers."),
    dropZone("Drop xlsx, csv or docx questionnaires here, or choose them", send, { multiple: true }),
    notes,
    listing,
  ];
}

function row(form, choice) {
  const { id, status, reason, questions, done, rows, sheets, reviewable } = form;
  const name = form.document.split("/").at(-1);
  const saveFilled = async () => save(await download("filled", id), name.replace(/(\.[^.]*)?$/, "-filled$1"));
  const progress = el("progress", questions ? { max: questions, value: done } : {});
  progress.ariaLabel = "Questions answered";
  const unclear = status === "rejected" && sheets.length;
  const counts = Object.entries(rows).map(([outcome, count]) => el("div", {}, `${count} ${outcome}`));
  const otherwise = sheets.some((sheet) => Object.keys(sheet.choices).some((letter) => letter !== sheet.column));
  let outcome = [reason ?? counts, drawUnsearched(form.unsearched)];
  if (status === "processing") outcome = [progress, questions && ` ${done} of ${questions}`];
  if (unclear) outcome = ["Which column holds the questions?", choice(form, name)];
  return [
    [
      name,
      quiet(when(form.uploaded_at)),
      !unclear && drawSheets(sheets),
      reviewable && otherwise && el("details", {}, el("summary", {}, "Fill it from other columns"), choice(form, name)),
    ],
    badge(unclear ? "open" : status === "accepted" ? "filled" : status),
    outcome,
    el(
      "div.actions",
      {},
      reviewable && el("a", { href: `#questionnaires/${id}`, ariaLabel: `Review ${name}` }, "Review"),
      status === "accepted" && button("Save drafts", saveFilled, { ariaLabel: `Save the filled ${name}` }),
    ),
  ];
}
