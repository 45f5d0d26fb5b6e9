// A Cytoscape picture in the page's colours.

const pictures = [];

function style() {
  const colour = (name) =>
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const text = {
    "font-family": "system-ui, sans-serif",
    "text-background-color": colour("card"),
    "text-background-opacity": 0.85,
    "text-background-padding": 2,
  };
  const node = {
    label: "data(label)",
    width: "data(size)",
    height: "data(size)",
    "background-color": colour("node"),
    color: colour("ink"),
    "font-size": 13,
    "text-valign": "bottom",
    "text-margin-y": 5,
    "text-wrap": "ellipsis",
    "text-max-width": 150,
  };
  const edge = {
    label: "data(label)",
    width: "data(size)",
    "curve-style": "bezier",
    "line-color": colour("quiet"),
    "target-arrow-color": colour("quiet"),
    color: colour("quiet"),
    "font-size": 10,
    "text-rotation": "autorotate",
  };
  return [
    { selector: "node", style: { ...text, ...node } },
    { selector: "edge", style: { ...text, ...edge } },
    { selector: ".directed", style: { "target-arrow-shape": "triangle" } },
    { selector: ".answer", style: { "background-color": colour("accent"), "font-weight": "bold" } },
    { selector: ".value", style: { shape: "round-rectangle" } },
    { selector: ".faint", style: { "background-opacity": 0.6, "line-opacity": 0.6 } },
    { selector: ".told", style: { "line-style": "dashed" } },
    {
      selector: "edge:selected",
      style: { "line-color": colour("accent"), "target-arrow-color": colour("accent") },
    },
  ];
}

export function picture(container) {
  const made = cytoscape({
    container,
    style: style(),
    minZoom: 0.2,
    maxZoom: 1.35,
    boxSelectionEnabled: false,
  });
  made.on("mouseover mouseout", "node, edge", (event) => {
    container.style.cursor = event.type === "mouseover" ? "pointer" : "";
  });
  new ResizeObserver(() => made.resize().fit(undefined, 20)).observe(container);
  pictures.push(made);
  return made;
}

export function recolour() {
  for (const each of pictures) each.style(style());
}
