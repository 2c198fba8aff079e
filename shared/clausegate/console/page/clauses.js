// The clauses of an answer or an assessment.

import { badge, caution, el, quiet } from "./dom.js";
import { citation } from "./source.js";

export function drawClauses(clauses) {
  const numbers = new Map(); // As in the answer's `response`: the nth distinct source is [n].
  const number = ({ document: name, start, end }) => {
    const place = JSON.stringify([name, start, end]);
    if (!numbers.has(place)) numbers.set(place, numbers.size + 1);
    return `[${numbers.get(place)}]`;
  };
  return clauses.map((clause) => {
    if (clause.status !== "supported") return el("article.clause.missing", {}, el("p", {}, clause.text));
    const rivals = clauses.filter((each) => clause.disagrees_with.includes(each.id)).flatMap((each) => each.sources);
    const verbatim = clause.kind === "quoted";
    const cited = (source) => [
      verbatim && source.quote ? el("blockquote", {}, source.quote) : null,
      citation(source, number(source)),
    ];
    return el(
      clause.relation === "conflicts" ? "article.clause.conflict" : "article.clause",
      {},
      clause.relation && badge(clause.stricter ? "stricter" : clause.relation),
      rivals.length && caution(`This source disagrees with ${rivals.map(number).join("")}.`),
      (!verbatim || clause.sources.some((source) => !source.quote)) && el("p.wording", {}, clause.text),
      clause.sources.map(cited),
      quiet(`${clause.kind}, confidence ${clause.confidence.toFixed(2)}`),
    );
  });
}

export function drawUnsearched(reasons, outdated = []) {
  const others = Object.keys(reasons).filter((name) => !outdated.includes(name));
  const earlier = (name) => `${name}: The newest upload ${reasons[name]}, and the earlier version answered.`;
  const items = others.map((name) => el("li", {}, `${name} ${reasons[name]}.`));
  return [
    outdated.map((name) => el("div.caution", {}, earlier(name))),
    items.length && el("div.caution", {}, "Not searched:", el("ul", {}, items)),
  ];
}
