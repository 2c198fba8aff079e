// The Ask section. An answer has an address of its own, so the history and the back button lead to it.

import { answerView } from "./answer.js";
import { list, may, post } from "./api.js";
import { ROLES } from "./documents.js";
import { busy, choice, counted, el, field, form, link, listing, put, quiet } from "./dom.js";
import { demoQuestions, drawSuggestions, welcome } from "./first_visit.js";
import { closeSource } from "./source.js";

const EMPTY = "No document is searchable yet";

export function ask(id) {
  const result = el("div", {}, id ? answerView(id) : null);
  if (!may("asker")) return [el("h1", {}, "Answer"), id ? result : quiet("You may read answers, under ", link("#history", "History"), ".")];
  const documents = choice("document", [], "All");
  const hint = listing(
    async () => {
      const found = await list("documents");
      const names = found.filter((each) => each.live).map((each) => each.document);
      const reading = found.filter((each) => each.status === "processing").length;
      return { names: names.sort(), reading, all: found.length, questions: id ? [] : await demoQuestions(found) };
    },
    ({ names, reading, all, questions }) => {
      const [chosen, offeredBefore] = [documents.value, documents.length > 1];
      // One that has gone stays while it is chosen, or the next question would silently search them all.
      const offered = chosen && !names.includes(chosen) ? [chosen, ...names] : names;
      put(documents, documents.options[0], offered.map((value) => el("option", { value }, value))).value = chosen;
      if (names.length && !offeredBefore) hint.parentNode?.querySelector("form + .failure")?.remove(); // It said that there were none.
      if (reading) return busy(`Still reading ${counted(reading, "document")}`);
      if (!all) return !id && welcome(EMPTY, [link("#documents", "Add your documents"), ": policies, contracts or regulations."]);
      if (!names.length) return quiet(`${EMPTY}. `, link("#documents", "See why under Documents"), ".");
      return !id && drawSuggestions(questions);
    },
    ({ reading }) => reading,
  );
  async function submit(request) {
    ({ id } = await post("answers", request));
    if (!result.isConnected) return;
    history.pushState(null, "", `#ask/${id}`);
    closeSource();
    hint.querySelector(".suggestions")?.remove();
    put(result, answerView(id));
  }
  const question = { name: "question", required: true, autocomplete: "off", ariaLabel: "Question", placeholder: "Your question" };
  return [
    el("h1", {}, "Ask the documents"),
    form(
      submit,
      el("div.row", {}, el("input.wide", question), el("button.primary", {}, "Ask")),
      el("div.row", {}, field("Document", documents), field("Role", choice("role", ROLES, "Any"))),
    ),
    hint,
    result,
  ];
}
