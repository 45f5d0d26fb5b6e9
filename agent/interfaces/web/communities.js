// The map of communities, one level at a time.

import { call } from "./api.js";
import { button, byId, counted, fill, h, reporting } from "./dom.js";
import { picture } from "./drawing.js";

const MOST = 24;
const FORCES = {
  name: "cose",
  animate: false,
  padding: 20,
  nodeDimensionsIncludeLabels: true,
  idealEdgeLength: () => 110,
  nodeRepulsion: () => 40_000,
};
let map;
let trail = [];

const titleOf = (community) => community.key_entities[0] ?? `Community ${community.id}`;

function draw(communities) {
  const largest = Math.max(...communities.map((each) => each.size));
  const heaviest = Math.max(
    1,
    ...communities.flatMap((each) => each.links.map((link) => link.weight)),
  );
  map.add(
    communities.map((community) => ({
      data: {
        id: `c${community.id}`,
        label: titleOf(community),
        size: 16 + 54 * Math.sqrt(community.size / largest),
        community,
      },
    })),
  );
  for (const { id, links } of communities) {
    for (const link of links
      .filter((each) => map.hasElementWithId(`c${each.community}`))
      .slice(0, 3)) {
      const ends = [id, link.community].sort().map((each) => `c${each}`);
      const data = {
        id: ends.join(),
        source: ends[0],
        target: ends[1],
        label: "",
        size: 0.5 + (4 * link.weight) / heaviest,
      };
      if (!map.hasElementWithId(data.id)) map.add({ data, classes: "faint" });
    }
  }
}

function drawMembers(community) {
  const names = [...new Set([...community.key_entities, ...community.sample])];
  map.add(
    names.map((label, at) => ({
      data: { label, size: at < community.key_entities.length ? 34 : 18 },
    })),
  );
}

function entry(community) {
  const size = h("span.quiet", `${counted(community.size, "node")} · ${community.description}`);
  return button(
    [h("strong", titleOf(community)), size],
    () => show([...trail, community]),
    "community",
  );
}

async function show(path) {
  trail = path;
  const parent = trail.at(-1);
  const ids = parent
    ? parent.children
    : (await call(`communities?level=0&limit=${MOST + 1}`)).map((each) => each.id);
  const communities = await Promise.all(ids.slice(0, MOST).map((id) => call(`communities/${id}`)));
  const crumb = (title, depth) => button(title, () => show(trail.slice(0, depth)), "plain");
  fill(
    byId("crumbs"),
    crumb("The whole graph", 0),
    trail.map((each, at) => ["›", crumb(titleOf(each), at + 1)]),
  );
  fill(
    byId("community-list"),
    parent &&
      h(
        "div.card",
        h("h2", `${counted(parent.size, "node")}, ${counted(parent.edges, "relationship")}`),
        h("p", parent.description),
        h("p.quiet", `Some of its nodes: ${parent.sample.join(", ")}`),
      ),
    !parent &&
      !ids.length &&
      h(
        "div.card",
        "This space has no graph to map. For documents, ask what their main themes are.",
      ),
    communities.map(entry),
    ids.length > MOST &&
      h("p.quiet", `Only the ${MOST} largest are shown. \`clew communities\` lists them all.`),
  );
  map.elements().remove();
  if (communities.length) draw(communities);
  else if (parent) drawMembers(parent);
  map
    .resize()
    .layout(
      communities.length
        ? { ...FORCES, randomize: true }
        : { name: "circle", nodeDimensionsIncludeLabels: true },
    )
    .run();
}

export function openCommunities() {
  if (!map) {
    map = picture(byId("map"));
    map.on(
      "tap",
      "node[community]",
      reporting((event) => show([...trail, event.target.data("community")])),
    );
  }
  return show([]);
}
