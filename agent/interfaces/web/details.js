// The panels beside the chat: readings, facts and passages, Cypher, and the trace.

import { bar, button, byId, counted, fill, h, percent, table } from "./dom.js";
import { drawEvidence, expand } from "./evidence.js";
import { openInConsole } from "./console.js";

const LEADING = ["chosen", "agrees", "offered"];
const EXCERPT = 420;

/** A bar that was already there slides to its new length. `judge` is given once the turn is over. */
export function showReadings(readings, judge) {
  const panel = byId("readings");
  const before = new Map(
    [...panel.querySelectorAll(".reading")].map((row) => [
      row.reading.text,
      row.reading.probability,
    ]),
  );
  const rows = readings
    .toSorted((a, b) => b.probability - a.probability)
    .map((reading) => {
      const isLost = judge ? !LEADING.includes(reading.fate) : reading.fate === "empty";
      const meter = bar(before.get(reading.text) ?? reading.probability);
      requestAnimationFrame(() => (meter.firstChild.style.width = percent(reading.probability)));
      const note = [judge && reading.fate, reading.answers.slice(0, 3).join(", ")]
        .filter(Boolean)
        .join(": ");
      const pick =
        isLost &&
        judge &&
        button("I meant this", () => judge({ reading: reading.number }), "plain");
      return h(
        `div.reading.${isLost ? "lost" : ""}`,
        { reading },
        h("div.row.apart", h("span", reading.text), h("strong", percent(reading.probability))),
        meter,
        h("div.row.quiet", note, pick),
      );
    });
  fill(panel, rows.length > 0 && [h("h2", "Interpretations"), rows]);
}

function factsOf(result, judge) {
  const facts = [
    ...new Map(
      result.evidence.flatMap((each) => each.facts).map((fact) => [fact.id, fact]),
    ).values(),
  ];
  const end = (node) => (node.key ? button(node.name, () => expand(node), "plain") : node.name);
  const rows = facts.map((fact) => [
    end(fact.start),
    fact.type,
    end(fact.end),
    percent(fact.confidence),
    fact.source,
    button("Wrong fact", () => judge({ fact: fact.id }), "plain"),
  ]);
  const columns = ["From", "Relationship", "To", "Confidence", "Source", ""];
  return (
    rows.length > 0 &&
    h("details", h("summary", counted(rows.length, "fact")), table(columns, rows))
  );
}

function passageOf(passage, answer) {
  const where = [
    passage.source,
    passage.page && `page ${passage.page}`,
    passage.lines && `line ${[...new Set(passage.lines)].join("–")}`,
    passage.title,
    passage.speaker,
    passage.at?.slice(0, 10),
  ];
  const at = passage.cited && answer ? passage.text.indexOf(answer) : -1;
  const start = Math.max(at - EXCERPT / 2, 0);
  const cut = (from) =>
    passage.text.slice(from, start + EXCERPT) + (passage.text.length > start + EXCERPT ? "…" : "");
  const text =
    at < 0
      ? cut(0)
      : [
          start > 0 && "…",
          passage.text.slice(start, at),
          h("mark", answer),
          cut(at + answer.length),
        ];
  return h(
    `div.passage.${passage.cited ? "cited" : ""}`,
    h("div.quiet", [...new Set(where.filter(Boolean))].join(" · ")),
    h("p", text),
  );
}

function passagesOf(result) {
  const [cited, others] = [true, false].map((wanted) =>
    result.passages
      .filter((each) => each.cited === wanted)
      .map((each) => passageOf(each, result.answers[0]?.name)),
  );
  return [
    cited.length > 0 && [h("h2", "Sources"), cited],
    others.length > 0 &&
      h("details", h("summary", counted(others.length, "related passage")), others),
  ];
}

function queryOf(cypher, mayRun) {
  const copy = button(
    "Copy",
    async () => {
      await navigator.clipboard.writeText(cypher);
      copy.textContent = "Copied";
    },
    "plain",
  );
  const run = mayRun && button("Open in the console", () => openInConsole(cypher), "plain");
  return [h("div.row.apart", h("h2", "Cypher"), h("span", copy, run)), h("pre", cypher)];
}

function traceOf({ steps, usage }) {
  const lines = steps.map((step) =>
    h("li", h("strong", step.stage), ` ${step.thought} `, h("span.quiet", step.observation)),
  );
  const spent = [
    counted(steps.length, "step"),
    `${Math.round(usage.ms)} ms`,
    counted(usage.db_queries, "query", "queries"),
    counted(usage.llm_calls, "model call"),
  ];
  return h("details", h("summary", spent.join(" · ")), h("ol", lines));
}

export function showDetails(result, judge, space) {
  showReadings(result?.interpretations ?? [], judge);
  fill(byId("grounds"), result && [factsOf(result, judge), passagesOf(result)]);
  fill(byId("query"), result?.cypher && queryOf(result.cypher, space.is_operator));
  fill(byId("trace"), result && traceOf(result));
  drawEvidence(result);
}
