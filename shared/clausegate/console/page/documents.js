// The Documents section: drop files, follow them through the gate, and delete them.

import { get, list, post, remove } from "./api.js";
import { badge, button, caution, choice, disclosure, dropZone, el, field, live, quiet, table, when } from "./dom.js";
import { sendFiles } from "./uploads.js";

export const ROLES = ["ours", "regulator", "vendor", "template"];

export function documents() {
  const role = choice("role", ROLES, "None, or as before");
  const notes = el("div", { ariaLive: "polite" });
  const listing = documentList({}, "There are no documents in this collection.");
  const send = (files) => sendFiles("documents", files, { role: role.value }, { notes, noticed: listing.refresh });
  return [
    el("h1", {}, "Documents"),
    el("div.row", {}, field("Role of the next files", role)),
    dropZone("Drop documents, sheets, slides, e-mails or scans here, or choose them", send, { multiple: true }),
    notes,
    listing,
    disclosure("Deleted, but not purged", () => documentList({ deleted: true }, "No deleted document is still stored.")),
  ];
}

function documentList(query, empty) {
  const listing = live(
    async () => (await list("documents", query)).sort((a, b) => a.document.localeCompare(b.document)),
    (found) =>
      found.length
        ? table(
            ["Document", "Status", "Decision", "Actions"],
            found.map((each) => row(each, listing.refresh)),
          )
        : quiet(empty),
    (found) => found.some((each) => each.status === "processing"),
  );
  return listing;
}

function row(found, refresh) {
  const { document: name, document_id: id, status } = found;
  const act = (verb, question, work) =>
    button(verb, () => (!question || confirm(question)) && work().then(refresh), { ariaLabel: `${verb} ${name}` });
  const purging = `Purge ${name}? Its file, its text and its quotes in stored answers are erased for good.`;
  return [
    [name, quiet([found.role, when(found.uploaded_at), found.version?.slice(0, 12)].filter(Boolean).join(" · "))],
    badge(status),
    [
      status === "processing" && found.scans ? scanProgress(found) : found.explanation,
      found.needs_reindex && caution("An earlier release read this file, and may quote text that it hides. Read it again."),
      found.replaced && status === "accepted" && quiet(replacement(found)),
      found.live && status !== "accepted" && quiet(`The version of ${when(found.live.uploaded_at)} still answers.`),
    ],
    el(
      "div.actions",
      {},
      status === "held" && el("a", { href: "#reviews" }, "Review"),
      found.needs_reindex && status === "accepted" && act("Read again", null, () => post(`documents/${id}/reindex`)),
      status === "failed" && act("Retry", null, () => post(`jobs/${found.upload_id}/retry`)),
      found.live && ["rejected", "failed"].includes(status) && act("Dismiss", null, () => post(`documents/${id}/dismiss`)),
      status !== "deleted" &&
        act("Delete", `Delete every version of ${name}? Stored answers keep their quotes.`, () => remove(`documents/${id}`)),
      act("Purge", purging, () => purge(id)),
    ),
  ];
}

function replacement({ document: name, replaced }) {
  const what = replaced.document.normalize() === name.normalize() ? "the version" : replaced.document;
  return `It replaced ${what} of ${when(replaced.uploaded_at)}.`;
}

function scanProgress({ scans, scans_done: done }) {
  return [el("progress", { max: scans, value: done, ariaLabel: "Scanned pages read" }), ` ${done} of ${scans} scans`];
}

// Wait for the job, as a purge that failed must not look like one that is done.
async function purge(id) {
  let job = await post(`documents/${id}/purge`);
  const isOurs = (each) => each.id === job.id;
  while (job?.status === "running") {
    await new Promise((done) => setTimeout(done, 500));
    job = (await list("jobs")).find(isOurs);
  }
  if (job) throw new Error(`The purge did not finish: ${job.error}`);
  const { reason, still_stored_as: copies } = await get(`documents/${id}`);
  if (copies.length) alert(reason);
}
