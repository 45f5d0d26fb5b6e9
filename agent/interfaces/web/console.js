// Read-only Cypher, with the recipes one click away.

import { call } from "./api.js";
import { button, byId, counted, fill, h, reporting, table } from "./dom.js";

const ROWS_SHOWN = 500;

async function run() {
  try {
    const rows = await call("cypher", {
      query: byId("cypher").value,
      records: byId("records").checked,
    });
    const columns = Object.keys(rows[0] ?? {});
    const shown = rows.slice(0, ROWS_SHOWN).map((row) => columns.map((name) => row[name]));
    const cut = rows.length > ROWS_SHOWN ? `; the first ${ROWS_SHOWN} are shown` : "";
    fill(byId("rows"), h("h2", counted(rows.length, "row") + cut), table(columns, shown));
  } catch (error) {
    fill(byId("rows"), h("p.bad", error.message));
  }
}

export function openInConsole(query, records = false) {
  byId("cypher").value = query;
  byId("records").checked = records;
  location.hash = "console";
  return run();
}

export async function openConsole() {
  const recipes = await call("recipes");
  fill(
    byId("recipes"),
    recipes.map(({ title, query }) => button(title, () => openInConsole(query, true))),
  );
}

byId("console").onsubmit = reporting(run);
byId("cypher").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("console").requestSubmit();
};
