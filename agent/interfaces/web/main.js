// Which view is open, the header, and the theme.

import { call } from "./api.js";
import { openChat } from "./chat.js";
import { openCommunities } from "./communities.js";
import { openConsole } from "./console.js";
import { byId, counted, reporting } from "./dom.js";
import { recolour } from "./drawing.js";
import { openLearned } from "./learned.js";
import "./load.js";

const VIEWS = {
  ask: openChat,
  communities: openCommunities,
  learned: openLearned,
  console: openConsole,
  load() {},
};

async function describeSpace() {
  const space = await call("space");
  const sizes = ["node", "relationship", "document"]
    .filter((noun) => space.stats[`${noun}s`])
    .map((noun) => counted(space.stats[`${noun}s`], noun));
  byId("holds").textContent = [space.name, ...(sizes.length ? sizes : ["empty"])].join(" · ");
  document.querySelector('nav [href="#console"]').hidden = !space.is_operator;
  return space;
}

async function openView() {
  const name = Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "ask";
  for (const view of Object.keys(VIEWS)) {
    byId(`view-${view}`).hidden = view !== name;
    document.querySelector(`nav [href="#${view}"]`).ariaCurrent = view === name ? "page" : null;
  }
  await VIEWS[name](await describeSpace());
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
  recolour();
}

byId("theme").onclick = () => {
  localStorage.setItem(
    "theme",
    document.documentElement.dataset.theme === "dark" ? "light" : "dark",
  );
  setTheme(localStorage.getItem("theme"));
};
setTheme(
  localStorage.getItem("theme") ??
    (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
);
addEventListener("hashchange", reporting(openView));
addEventListener("loaded", reporting(describeSpace));
reporting(openView)();
