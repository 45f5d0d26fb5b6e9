// What feedback has taught, and what the user has told.

import { call } from "./api.js";
import { bar, button, byId, fill, h, percent, table } from "./dom.js";

const KINDS = { wording: "Wordings", name: "Names", fact: "Facts of the graph" };

const acting = (label, path, body) =>
  button(label, async () => {
    await call(path, body);
    await openLearned();
  });

const card = (title, columns, rows, otherwise) =>
  h("div.card", h("h2", title), rows.length ? table(columns, rows) : h("p.quiet", otherwise));

export async function openLearned() {
  const [{ events, confidences }, memories] = await Promise.all([
    call("learned"),
    call("memories"),
  ]);
  const changes = events.map((event) => [
    event.text,
    event.cause,
    event.undone ? h("span.quiet", "undone") : acting("Undo", "undo", { event: event.id }),
  ]);
  const told = memories.map((fact) => [
    fact.quote,
    fact.current ? "now" : "no longer",
    acting("Forget", "forget", { fact: fact.id }),
  ]);
  const tables = Object.entries(KINDS).map(([kind, title]) => {
    const rows = confidences
      .filter((each) => each.kind === kind)
      .map((each) => [
        each.text,
        h("div", percent(each.confidence), bar(each.confidence)),
        String(each.wins),
      ]);
    return rows.length > 0 && card(title, ["Belief", "Confidence", "Turns won"], rows);
  });
  fill(
    byId("view-learned"),
    card(
      "Your feedback",
      ["Change", "Verdict", ""],
      changes,
      "Mark an answer right or wrong, and what it taught appears here.",
    ),
    card(
      "What you have told me",
      ["In your words", "Holds", ""],
      told,
      "Tell me something, such as “I live in Lyon”, and it appears here.",
    ),
    tables,
  );
}
