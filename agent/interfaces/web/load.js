// Loading files, chosen or dropped anywhere on the page.

import { events } from "./api.js";
import { button, byId, counted, fill, h } from "./dom.js";

const panel = byId("loading");

function summary(report) {
  const added = ["node", "relationship", "passage"]
    .filter((noun) => report[`${noun}s`]?.added)
    .map((noun) => counted(report[`${noun}s`].added, noun));
  return [
    h(
      "p",
      h("strong", report.changed ? "Loaded." : "Nothing changed."),
      added.length > 0 && ` Added ${added.join(", ")}.`,
    ),
    report.skipped.map((reason) => h("p.bad", `Skipped. ${reason}`)),
    report.warnings.map((warning) => h("p.quiet.doubt", warning)),
    button("Ask about it", () => (location.hash = "ask"), "primary"),
  ];
}

async function load(files, allowShared = false) {
  if (!files.length) return;
  location.hash = "load";
  const form = new FormData();
  form.append("allow_shared", allowShared);
  for (const file of files) form.append("files", file);
  fill(panel, h("p", `Sending ${counted(files.length, "file")}…`), h("progress"));
  try {
    for await (const event of events("load", form)) {
      if (event.kind === "report") fill(panel, summary(event));
      else
        fill(
          panel,
          h("p", `${event.stage}…`),
          h("progress", event.total ? { max: event.total, value: event.done } : {}),
        );
    }
    dispatchEvent(new Event("loaded"));
  } catch (error) {
    const anyway = button("Load beside them", () => load(files, true));
    fill(panel, h("p.bad", error.message), error.message.includes("--allow-shared") && anyway);
  }
  byId("files").value = "";
}

byId("files").onchange = (event) => load([...event.target.files]);
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") load([...event.dataTransfer.files]);
  });
}
