// The History section: stored answers, and those that have gone stale.

import { outcome } from "./answer.js";
import { list } from "./api.js";
import { describeChange } from "./changes.js";
import { badge, button, el, live, quiet, table, when } from "./dom.js";

export function pastAnswers() {
  const stale = el("input", { type: "checkbox" });
  let most = 100;
  const more = () => ((most *= 2), listing.refresh());
  const listing = live(
    async () => ({ stale: stale.checked, most, found: await list("answers", { stale: stale.checked || null }, most) }),
    ({ found }) => [
      found.length
        ? table(["Question", "Status", "Asked"], found.map(row))
        : quiet(stale.checked ? "No answer is stale." : "Nothing has been asked in this collection."),
      found.length === most && button("Show older answers", more),
    ],
  );
  stale.onchange = listing.refresh;
  return [
    el("h1", {}, "History"),
    el("p", {}, el("label", {}, stale, " Only stale answers: a quote is gone")),
    listing,
  ];
}

function row(answer) {
  return [
    [
      el("a", { href: `#ask/${answer.id}` }, answer.question),
      answer.changes.map((each) => quiet(describeChange(each))),
    ],
    badge(answer.stale ? "stale" : answer.changes.length ? "changed" : outcome(answer)),
    when(answer.created_at),
  ];
}
