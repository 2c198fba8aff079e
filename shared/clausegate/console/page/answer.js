// One answer: its clauses as they land, what was not searched, why, and its receipt.

import { get } from "./api.js";
import { drawChanges } from "./changes.js";
import { decisionEditor } from "./decision.js";
import { drawClauses, drawUnsearched } from "./clauses.js";
import {
  badge,
  busy,
  button,
  caution,
  disclosure,
  el,
  failure,
  live,
  put,
  quiet,
  save,
  spaced,
  table,
  when,
} from "./dom.js";
import { drawEntry } from "./entry.js";
import { citation } from "./source.js";

export function answerView(id) {
  const node = live(
    () => get(`answers/${id}`),
    draw,
    (answer) => answer.status === "running",
  );
  node.ariaLive = "polite";
  return node;
}

// The status in a person's terms. "No evidence" is kept for what was searched for and not found.
export function outcome({ status, unsure, referral }) {
  if (referral && ["partial", "no_evidence"].includes(status)) return "needs_a_table";
  return unsure && status === "no_evidence" ? "not_sure" : status;
}

function draw(answer) {
  const { id, status } = answer;
  const ending = status === "running" ? busy("Looking for evidence") : answer.error && failure(answer.error);
  if (!answer.verified) {
    const warning = caution("Unverified: the controller is off, and nothing has checked this.");
    return [warning, el("p.wording", {}, answer.response), ending];
  }
  const notice = answer.referral && answer.response.split("\n")[0];
  const shown = outcome({ ...answer, unsure: answer.possible.length > 0 });
  const fromLibrary = el("div", {}, drawLibrary(answer));
  const saved = (latest) => put(fromLibrary, drawLibrary(latest));
  const lead = [{ yes: "Yes", no: "No" }[answer.verdict], answer.value].filter(Boolean).join(" · ");
  return [
    el("div.row", {}, el("h2", {}, answer.question), badge(shown), answer.stale && badge("stale")),
    (answer.document || answer.role) && quiet(`Searched only ${answer.document ?? `documents of role ${answer.role}`}.`),
    fromLibrary,
    drawChanges(answer.changes),
    lead && el("p.lead", {}, lead),
    notice && caution(notice, " ", el("a", { href: "#checklists" }, "Open Checklists")),
    drawClauses(answer.clauses.filter((clause) => clause.text !== notice)),
    drawPossible(answer.possible),
    drawUnsearched(answer.unsearched_reasons, answer.outdated),
    answer.fallback_reason && caution(`Answered without the LLM: ${answer.fallback_reason}`),
    ending || [
      drawRelated(answer),
      status !== "failed" && disclosure("Approve or correct", () => decisionEditor(answer, { saved })),
      disclosure("Why", () => live(() => get(`answers/${id}/trail`), drawTrail)),
      el(
        "div.row",
        {},
        button("Save receipt", async () => save(new Blob([(await get(`answers/${id}/receipt/page`)).html]), `receipt-${id.slice(0, 8)}.html`)),
        quiet(`${when(answer.created_at)} · ${answer.path} path · ${answer.tier} tier · ${id.slice(0, 8)}`),
      ),
    ],
  ];
}

function drawLibrary({ approved, suggested }) {
  const entries = approved
    ? [drawEntry(approved, { heading: "Approved answer" })]
    : suggested.map((entry) => drawEntry(entry, { heading: "Not reused: a like question was approved" }));
  return entries.length && [entries, el("h3", {}, "From the documents")];
}

function drawPossible(possible) {
  const passages = possible.map((source) => el("div.passage", {}, citation(source), el("p", {}, source.quote)));
  return passages.length && [el("h3", {}, "Possible passages (read them before you rely on one)"), passages];
}

function drawRelated({ status, related, possible }) {
  if (!related.length) return null;
  const passages = related.map((source) => el("div.passage", {}, citation(source), quiet(source.quote)));
  const label = status === "answered" ? "Related passages" : "Closest passages (not an answer)";
  return el("details", { open: status !== "answered" && !possible.length }, el("summary", {}, label), passages);
}

function drawTrail(trail) {
  const scores = (checked) =>
    Object.entries(checked.scores)
      .filter(([, score]) => typeof score === "number")
      .map(([name, score]) => el("div", {}, `${spaced(name)} ${score.toFixed(2)}`));
  const drafts = trail.rejected.map((draft) => [draft.text, `${spaced(draft.stage)}: ${draft.reason}`, scores(draft)]);
  return [
    table(
      ["Looked for", "Scores"],
      trail.clauses.map((clause) => [clause.sub_query, scores(clause)]),
    ),
    drafts.length
      ? table(["Rejected draft (not an answer)", "Reason", "Scores"], drafts)
      : quiet("No draft was rejected."),
  ];
}
