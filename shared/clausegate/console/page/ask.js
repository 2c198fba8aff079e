// The Ask section. An answer has an address of its own, so the history and the back button lead to it.

import { answerView } from "./answer.js";
import { list, post } from "./api.js";
import { choice, el, field, form, live, put, quiet } from "./dom.js";
import { ROLES } from "./documents.js";
import { closeSource } from "./source.js";

export function ask(id) {
  const documents = choice("document", [], "All");
  const result = el("div", {}, id ? answerView(id) : null);
  const hint = live(
    async () =>
      (await list("documents"))
        .filter((each) => each.live)
        .map((each) => each.document)
        .sort(),
    (names) => {
      documents.append(...names.map((value) => el("option", { value }, value)));
      return (
        !names.length && quiet("No document is searchable yet. ", el("a", { href: "#documents" }, "Add some"), ".")
      );
    },
  );
  async function submit(request) {
    const answer = await post("answers", request);
    history.pushState(null, "", `#ask/${answer.id}`);
    closeSource();
    put(result, answerView(answer.id));
  }
  const question = { name: "question", required: true, autocomplete: "off", ariaLabel: "Question" };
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
