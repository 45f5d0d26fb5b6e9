// The conversation.

import { call, events } from "./api.js";
import { showDetails, showReadings } from "./details.js";
import { button, byId, fill, h, percent, reporting, table } from "./dom.js";

const ROWS_SHOWN = 50;
const log = byId("turns");
let space;
let isBusy = false;

function conversation() {
  if (!sessionStorage.getItem("conversation")) {
    sessionStorage.setItem("conversation", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  }
  return sessionStorage.getItem("conversation");
}

async function welcome() {
  const isEmpty = !space.stats.nodes && !space.stats.passages;
  const offers = h(
    "div.row",
    isEmpty && button("Load a file", () => (location.hash = "load"), "primary"),
  );
  const about = isEmpty
    ? "Load a graph or some documents, and then ask about them. You can also just tell me things to remember."
    : "Every answer comes with the path behind it. Follow up as you would with a person, and correct me when I am wrong.";
  log.replaceChildren(
    h(
      "div.welcome",
      h("h1", isEmpty ? "This space is empty" : "What would you like to know?"),
      h("p.quiet", about),
      offers,
    ),
  );
  showDetails(null);
  const questions = isEmpty ? [] : await call("suggestions");
  offers.append(...questions.map((question) => button(question, () => send(question), "choice")));
}

function verdicts(result, judge, outcome) {
  const correct = () => {
    const answer = h("input", {
      placeholder: "The right answer; or several",
      ariaLabel: "The right answer",
      required: true,
    });
    const names = () =>
      answer.value
        .split(";")
        .map((name) => name.trim())
        .filter(Boolean);
    fill(
      outcome,
      h(
        "form",
        { onsubmit: reporting(() => judge({ answers: names() })) },
        answer,
        h("button", "Teach"),
      ),
    );
    answer.focus();
  };
  return [
    result.status === "answered" && [
      button("Right", () => judge({ right: true }), "plain"),
      button("Wrong", () => judge({ right: false }), "plain"),
    ],
    button("Correct it", correct, "plain"),
  ];
}

/** Fills the card, and returns what shows the turn's details. */
function present(card, result) {
  const outcome = h("div", { hidden: true });
  const judge = async (verdict) => {
    const { text, event } = await call("feedback", { turn: result.turn, ...verdict });
    const undo = async () => {
      await call("undo", { event });
      fill(outcome, h("p.quiet", "Undone."));
    };
    fill(
      outcome,
      h(
        "p.good",
        `Noted. ${text} `,
        event && button("Undo", undo, "plain"),
        button("Ask again", () => send(result.question), "plain"),
      ),
    );
  };
  const show = () => {
    log.querySelector(".shown")?.classList.remove("shown");
    card.classList.add("shown");
    showDetails(result, judge, space);
  };
  const { status, confidence, options, rows } = result;
  const tone = confidence >= 0.8 ? "good" : confidence >= 0.5 ? "doubt" : "bad";
  const warnings = [...result.warnings, result.truncated && "A cap cut the answer short."].filter(
    Boolean,
  );
  const text = options.length ? "Which do you mean?" : result.text;
  card.classList.add(status);
  fill(
    card,
    (!rows.length || rows.length > ROWS_SHOWN) &&
      h(`p.text.${text.length > 140 ? "long" : ""}`, text),
    rows.length > 0 && table(result.columns, rows.slice(0, ROWS_SHOWN)),
    options.length > 0 &&
      h(
        "div.row",
        options.map((option) => button(option, () => send(option), "choice")),
      ),
    warnings.map((warning) => h("p.quiet.doubt", warning)),
    ["answered", "unknown"].includes(status) &&
      h(
        "div.row",
        h(
          `span.confidence.${tone}`,
          status === "answered" &&
            `${percent(confidence)} sure${result.inferred ? " · inferred" : ""}`,
        ),
        verdicts(result, judge, outcome),
        button(
          "Why?",
          () => (show(), byId("evidence").scrollIntoView({ block: "nearest" })),
          "plain",
        ),
      ),
    outcome,
  );
  return show;
}

function addTurn(text) {
  log.querySelector(".welcome")?.remove();
  for (const option of log.querySelectorAll(".choice")) option.disabled = true;
  const card = h("div.card.reply", h("p.quiet", "Reading…"));
  log.append(h("p.said", text), card);
  log.scrollTop = log.scrollHeight;
  return card;
}

async function send(text) {
  if (isBusy) return;
  isBusy = true;
  const card = addTurn(text);
  let written = "";
  try {
    for await (const event of events("ask/stream", { text, conversation: conversation() })) {
      if (event.kind === "step" && !written) fill(card, h("p.quiet", event.step.thought));
      if (event.kind === "text") fill(card, h("p.text", (written += event.text)));
      if (event.kind === "interpretations") showReadings(event.interpretations);
      if (event.kind === "result") present(card, event.result)();
    }
  } catch (error) {
    fill(card, h("p.bad", error.message));
  } finally {
    isBusy = false;
    log.scrollTop = log.scrollHeight;
    byId("message").focus();
  }
}

byId("composer").onsubmit = reporting(async () => {
  const text = byId("message").value.trim();
  if (!text || isBusy) return;
  byId("message").value = "";
  await send(text);
});

byId("new-conversation").onclick = reporting(() => {
  sessionStorage.removeItem("conversation");
  return welcome();
});

export async function openChat(current) {
  space = current;
  byId("message").focus();
  if (log.querySelector(".reply")) return;
  const turns = await call(`history?conversation=${conversation()}`);
  if (log.querySelector(".reply")) return;
  if (!turns.length) return welcome();
  turns.map((turn) => present(addTurn(turn.question), turn)).at(-1)();
  log.scrollTop = log.scrollHeight;
}
