// Building elements. Strings only ever become text nodes, so names and passages stay text.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((each) => each || each === 0);

/** `h("p.quiet", {title: "…"}, "text", child)`; the properties may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (rest[0]?.constructor === Object) Object.assign(element, rest.shift());
  element.append(...present(rest));
  return element;
}

/** Replaces what an element holds, and hides it if that is nothing. */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  element.hidden = !element.firstChild;
}

export function showError(error) {
  fill(byId("notice"), error?.message);
}

/** For handlers: a failure is shown at the top of the page. */
export const reporting = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  showError(null);
  try {
    await action(event);
  } catch (error) {
    showError(error);
  }
};

export const button = (label, action, kind = "") =>
  h(`button.${kind}`, { type: "button", onclick: reporting(action) }, label);

export const percent = (share) => `${Math.round(100 * share)}%`;

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export function bar(share) {
  const filled = h("div");
  filled.style.width = percent(share);
  return h("div.bar", filled);
}

const cell = (value) =>
  value instanceof Node || typeof value === "string" ? value : JSON.stringify(value);

export function table(columns, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((name) => h("th", name)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((row) =>
      h(
        "tr",
        row.map((value) => h("td", cell(value))),
      ),
    ),
  );
  return h("div.table", h("table", head, body));
}
