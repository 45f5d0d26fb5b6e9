// The picture of the paths behind an answer.

import { call } from "./api.js";
import { byId, counted, percent, reporting } from "./dom.js";
import { picture } from "./drawing.js";

const NEIGHBOURS = 15;
const COLUMN = 190;
const ROW = 62;
let graph;

const idOf = (node) => (node.key ? `key ${node.key}` : `name ${node.name}`);
const say = (text) => (byId("inspector").textContent = text);
export const stated = (fact) => `${fact.start.name} ${fact.type} ${fact.end.name}`;

function addNode(node, classes = "", id = idOf(node)) {
  if (!graph.hasElementWithId(id))
    graph.add({ data: { id, label: node.name, size: 20, node }, classes });
  return id;
}

function addFact(fact, classes = "") {
  const id = `fact ${fact.id}`;
  if (graph.hasElementWithId(id)) return;
  const [source, target] = [fact.start, fact.end].map((node) => addNode(node, classes));
  const data = { id, source, target, label: fact.type, size: 0.5 + 1.5 * fact.confidence, fact };
  graph.add({ data, classes: `directed ${classes} ${fact.start.key ? "" : "told"}` });
}

function byDistance(roots) {
  const depths = new Map();
  const visit = (node, edge, previous, index, depth) => void depths.set(node.id(), depth);
  graph.elements().bfs({ roots, visit });
  return Map.groupBy(graph.nodes(), (node) => depths.get(node.id()) ?? 1);
}

/** In columns, from what the question named towards the answers. */
function arrange() {
  const answers = graph.nodes(".answer");
  for (const [depth, nodes] of byDistance(answers.length ? answers : graph.nodes().first())) {
    nodes.forEach((node, at) =>
      node.position({ x: -depth * COLUMN, y: (at - nodes.length / 2) * ROW }),
    );
  }
  graph.resize().fit(undefined, 20);
}

/** On rings around a node, one for each hop, stretched to the shape of the panel. */
function surround(centre) {
  for (const [depth, nodes] of byDistance(centre)) {
    const radius = depth * Math.max(130, 9 * nodes.length);
    nodes.forEach((node, at) => {
      const angle = (2 * Math.PI * at) / nodes.length + 0.2 * depth;
      node.position({ x: 2.1 * radius * Math.cos(angle), y: radius * Math.sin(angle) });
    });
  }
  graph.fit(undefined, 12);
}

export async function expand(node) {
  if (!node.key) return say(`${node.name} is not a node of the graph.`);
  const facts = await call(`neighbours?key=${encodeURIComponent(node.key)}&limit=${NEIGHBOURS}`);
  for (const fact of facts) addFact(fact, "faint");
  surround(graph.getElementById(idOf(node)));
  const some = facts.length === NEIGHBOURS ? "the first " : "";
  say(`${node.name} (${node.labels.join(", ")}): ${some}${counted(facts.length, "relationship")}.`);
}

function inspect(edge) {
  const fact = edge.data("fact");
  if (!fact) return;
  const properties = Object.entries(fact.properties).map(([name, value]) => ` · ${name}: ${value}`);
  say(
    `${stated(fact)} · confidence ${percent(fact.confidence)} · ${fact.source}${properties.join("")}`,
  );
}

export function drawEvidence(result) {
  if (!graph) {
    graph = picture(byId("evidence"));
    graph.on(
      "tap",
      "node",
      reporting((event) => expand(event.target.data("node"))),
    );
    graph.on("tap mouseover", "edge", (event) => inspect(event.target));
  }
  graph.elements().remove();
  for (const { facts, values } of result?.evidence ?? []) {
    facts.forEach((fact) => addFact(fact));
    for (const { node, property, value } of values) {
      const source = addNode(node);
      const target = addNode({ name: String(value) }, "value", `value ${source} ${property}`);
      graph.add({ data: { source, target, label: property, size: 1 } });
    }
  }
  let previous;
  for (const passage of result?.passages.filter((each) => each.cited) ?? []) {
    const id = addNode({ name: passage.title || passage.source }, "value", `passage ${passage.id}`);
    if (previous && previous !== id)
      graph.add({
        data: { source: previous, target: id, label: "", size: 1.5 },
        classes: "directed",
      });
    previous = id;
  }
  if (previous && result.answers.length === 1) {
    graph.add({
      data: { source: previous, target: addNode(result.answers[0]), label: "says", size: 1.5 },
      classes: "directed",
    });
  }
  const names = new Set(result?.answers.map((answer) => answer.name));
  graph
    .nodes()
    .filter((node) => names.has(node.data("label")))
    .addClass("answer");
  if (graph.nodes().empty()) return say("The paths behind an answer appear here.");
  arrange();
  say("Click a node to see its neighbours, or a line for its confidence and source.");
}
