// Choosing the section and the collection, both of which stand in the address.

import { context, loadContext } from "./api.js";
import { ask } from "./ask.js";
import { checklists } from "./checklists.js";
import { documents } from "./documents.js";
import { busy, failure, put } from "./dom.js";
import { pastAnswers } from "./history.js";
import { library } from "./library.js";
import { proposals } from "./proposals.js";
import { questionnaires } from "./questionnaires.js";
import { reviews } from "./reviews.js";
import { closeSource } from "./source.js";

const SECTIONS = new Map(Object.entries({ ask, documents, reviews, proposals, questionnaires, checklists, library, history: pastAnswers }));
const main = document.querySelector("main");
const collection = document.querySelector("#collection");

function show() {
  const [, named, id] = /^#(\w+)(?:\/([0-9a-f-]{36}))?$/.exec(location.hash) ?? [];
  const section = SECTIONS.has(named) ? named : "ask";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  closeSource();
  put(main, SECTIONS.get(section)(id));
  document.title = `${main.querySelector("h1").textContent} · Clausegate`;
  (main.querySelector("[name=question]") ?? main).focus();
}

document.querySelector("#place").onsubmit = (event) => {
  event.preventDefault();
  location.assign(`?collection=${collection.value}${location.hash.split("/")[0]}`);
};
// A name that was typed but not entered must not seem to be the collection in use.
collection.onblur = () => (collection.value = context.collection ?? "");
addEventListener("keydown", (event) => event.key === "Escape" && closeSource());
// Left alone, a file dropped beside the target would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

put(main, busy());
try {
  await loadContext();
  collection.value = context.collection = new URLSearchParams(location.search).get("collection") ?? context.collection;
  if (!collection.checkValidity()) throw new Error("A collection's name has only letters, digits, - and _.");
  document.querySelector("#stack").textContent = context.stack ? `on ${context.stack}` : "on this computer";
  addEventListener("hashchange", show);
  show();
} catch (error) {
  put(main, failure(error.message));
}
