// The Reviews section: one queue, for documents and proposals.

import { context, get, list, post } from "./api.js";
import { badge, button, caution, disclosure, el, field, live, put, quiet, table, when } from "./dom.js";
import { drawAssessment } from "./proposals.js";

export function reviews() {
  const oldestFirst = (a, b) => a.created_at.localeCompare(b.created_at);
  const queue = live(
    async () => (await list("reviews")).sort(oldestFirst),
    (open) => (open.length ? open.map(card) : quiet("Nothing waits for review.")),
  );
  const decided = async () => (await list("reviews", { status: "all" })).filter((each) => each.status !== "open");
  const row = (each) => [each.subject, badge(each.status), each.decided_by, when(each.decided_at), each.note];
  const drawDecided = (found) =>
    found.length
      ? table(["Subject", "Decision", "By", "When", "Note"], found.sort(oldestFirst).reverse().map(row))
      : quiet("Nothing has been decided yet.");
  return [el("h1", {}, "Reviews"), queue, disclosure("Past decisions", () => live(decided, drawDecided))];
}

function card(review) {
  const note = el("input.wide", { maxLength: 2000 });
  const controls = el("div.row", { tabIndex: -1 });
  // Only this card changes, so that a note typed on another is kept.
  async function decide(decision) {
    const request = { decision, note: note.value || null, reviewer: context.user };
    const { status, decided_by: who } = await post(`reviews/${review.id}/decision`, request);
    put(controls, el("p", { role: "status" }, badge(status), ` by ${who}`)).focus();
  }
  const verdict = (verb, className) =>
    button(verb, () => decide(verb.toLowerCase()), { className, ariaLabel: `${verb} ${review.subject}` });
  const isProposal = review.kind === "proposal";
  return el(
    "article.card",
    {},
    el("div.row", {}, el("h2", {}, review.subject), quiet(when(review.created_at))),
    caution(review.explanation),
    review.reason !== review.explanation && quiet(review.reason),
    review.anomalies.map((anomaly) => quiet(anomaly)),
    el("div.excerpt.short", { tabIndex: 0, role: "group", ariaLabel: "Preview" }, review.preview),
    isProposal && live(() => get(`proposals/${review.subject_id}`), drawAssessment),
    put(controls, field("Note", note), verdict("Approve", "primary"), verdict("Decline", "")),
  );
}
