// The History section: stored answers, and at `#history/stale` those that have gone stale.

import { outcome } from "./answer.js";
import { list } from "./api.js";
import { describeChange } from "./changes.js";
import { badge, button, el, link, listing, quiet, recall, remember, table, when } from "./dom.js";

export function pastAnswers(filter) {
  const stale = el("input", { type: "checkbox", checked: filter === "stale" });
  let most = recall("most") ?? 100;
  const more = () => (remember("most", (most *= 2)), answers.refresh());
  const answers = listing(
    async () => ({ stale: stale.checked, most, found: await list("answers", { stale: stale.checked || null }, most) }),
    ({ found }) => [
      found.length
        ? table(["Question", "Status", "Asked"], found.map(row))
        : quiet(stale.checked ? "No answer is stale." : "Nothing has been asked in this collection."),
      found.length === most && button("Show older answers", more),
    ],
    ({ found }) => found.some((each) => each.status === "running"),
  );
  stale.onchange = () => {
    history.replaceState(history.state, "", stale.checked ? "#history/stale" : "#history");
    answers.refresh();
  };
  return [el("h1", {}, "History"), el("p", {}, el("label", {}, stale, " Only stale answers: a quote is gone")), answers];
}

function row(answer) {
  return [
    [link(`#ask/${answer.id}`, answer.question), answer.changes.map((each) => quiet(describeChange(each)))],
    badge(answer.stale ? "stale" : answer.changes.length ? "changed" : outcome(answer)),
    when(answer.created_at),
  ];
}
