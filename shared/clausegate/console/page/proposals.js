// The Proposals section: submit one, and see its axes and the clauses that bear on it.

import { get, list, post } from "./api.js";
import { describeChange } from "./changes.js";
import { drawClauses, drawUnsearched } from "./clauses.js";
import {
  badge,
  busy,
  caution,
  choice,
  dropZone,
  el,
  failure,
  field,
  form,
  live,
  quiet,
  spaced,
  table,
  when,
} from "./dom.js";
import { sendFiles } from "./uploads.js";

const SHOWN = 200;

export function proposals(id) {
  if (id) {
    const one = live(
      () => get(`proposals/${id}`),
      drawProposal,
      (proposal) => proposal.status === "running",
    );
    return [el("h1", {}, "Proposal"), one, el("p", {}, el("a", { href: "#proposals" }, "All proposals"))];
  }
  const objective = el("input.wide", { name: "objective", autocomplete: "off" });
  const objectives = el("datalist", { id: "objectives" });
  objective.setAttribute("list", objectives.id); // The property is read-only.
  const stage = choice("stage", ["default", "exploration", "critique", "synthesis"]);
  const parent = choice("parent", [], "Nothing");
  const notes = el("div", { ariaLive: "polite" });
  const listing = live(
    async () => {
      const files = (await list("proposal-files")).filter((each) => each.status !== "accepted");
      const [found, earlier] = await Promise.all([list("proposals", {}, SHOWN), list("objectives", {}, SHOWN)]);
      return { files, found, earlier };
    },
    ({ files, found, earlier }) => {
      objectives.replaceChildren(...earlier.map((each) => el("option", { value: each.text })));
      const offered = new Set([...parent.options].map((option) => option.value));
      const more = found.filter((each) => each.decision && !offered.has(each.id));
      parent.append(...more.map((each) => el("option", { value: each.id }, each.text.slice(0, 60))));
      return drawList(files, found);
    },
    ({ files, found }) => [...files, ...found].some((each) => ["processing", "running"].includes(each.status)),
  );
  const submit = async (request) => (location.hash = `proposals/${(await post("proposals", request)).id}`);
  const send = (files) => {
    const terms = { objective: objective.value, stage: stage.value, parent: parent.value };
    sendFiles("proposal-files", files, terms, { notes, noticed: listing.refresh });
  };
  return [
    el("h1", {}, "Proposals"),
    form(
      submit,
      field("What do you propose?", el("textarea", { name: "text", required: true, rows: 4 })),
      el("div.row", {}, field("Objective", objective), field("Stage", stage), field("Revises", parent)),
      objectives,
      el("button.primary", {}, "Assess"),
    ),
    dropZone("Or drop a file with the proposal here, or choose it", send),
    notes,
    listing,
  ];
}

function drawList(files, found) {
  const link = (each) => el("a", { href: `#proposals/${each.id}` }, each.file ?? each.text);
  const rows = [
    ...files.map((each) => [[each.document, quiet(each.reason && each.explanation)], badge(each.status), when(each.uploaded_at)]),
    ...found.map((each) => [link(each), badge(each.status), when(each.created_at)]),
  ];
  return rows.length ? table(["Proposal", "Status", "Submitted"], rows) : quiet("There are no proposals.");
}

function drawProposal(proposal) {
  const { status, reasons } = proposal;
  const byPerson = proposal.decision === "human_review" && ["accepted", "rejected"].includes(status);
  return [
    el("p.wording", {}, proposal.text),
    quiet(`Objective: ${proposal.objective} · ${proposal.stage} stage · step ${proposal.step}`),
    proposal.counted_under && quiet(`Counted under the earlier objective “${proposal.counted_under}”.`),
    el(
      "p",
      {},
      badge(status),
      byPerson && " by a person, after it was held:",
      reasons.length && ` ${reasons.join("; ")}. `,
    ),
    status === "held" && el("p", {}, el("a", { href: "#reviews" }, "Decide it in the review queue")),
    drawAssessment(proposal),
    status === "running" && busy("Assessing"),
    proposal.error && failure(proposal.error),
  ];
}

function drawEarlier({ assessment, earlier, repeats }) {
  if (!earlier) return null;
  const sentBefore = earlier.id === assessment.metadata.sent_before;
  const label = repeats ? "Repeats" : sentBefore ? "Sent before, and not scored" : "Close to";
  const link = el("a", { href: `#proposals/${earlier.id}` }, earlier.text);
  return el("p", {}, el("strong", {}, `${label}: `), link, " ", badge(earlier.status));
}

export function drawAssessment(proposal) {
  const { assessment, changes, clauses, decision, outdated, unsearched_reasons: unsearched } = proposal;
  if (!assessment) return null;
  const { metadata, axis_scores: axes, trust_score: trust } = assessment;
  const score = (value, known) =>
    known
      ? el("span.score", {}, el("meter", { min: 0, max: 10, value, ariaHidden: "true" }), value.toFixed(1))
      : "not assessed";
  const adjustments = Object.entries(metadata.adjustments).filter(([, value]) => value);
  const basis = [
    `The threshold is ${metadata.trust_threshold}`,
    ...adjustments.map(([name, value]) => `${spaced(name)} ${value}`),
  ];
  const measured = !metadata.used_defaults;
  return [
    drawEarlier(proposal),
    table(
      ["Axis", "Score", "Explanation"],
      [
        ...Object.entries(axes).map(([name, axis]) => [name, score(axis.score, axis.measured), axis.explanation]),
        ["trust", score(trust, measured), measured ? `${basis.join(", ")}.` : "It would rest on default scores."],
      ],
    ),
    changes.map((change) => caution(describeChange(change))),
    drawClauses(clauses),
    decision &&
      decision !== "reject" &&
      !clauses.length &&
      quiet("No clause of the documents was found to bear on it."),
    proposal.fallback_reason && caution(`Compared with the documents without the LLM: ${proposal.fallback_reason}`),
    drawUnsearched(unsearched, outdated),
  ];
}
