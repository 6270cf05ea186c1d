// What every part of the page uses: its state, its requests, and elements made from text.

export const $ = (selector) => document.querySelector(selector);

/** An element. Children that are strings stay text, so nothing in the data can become markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== false && value != null) made.setAttribute(name, value);
  }
  return fill(made, children);
}

/** Replace an element's children. If one had the focus, it goes to the new one with the same `name`. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.getAttribute("name");
  parent.replaceChildren(...children.flat(9).filter((child) => child || child === 0));
  if (focused) parent.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  return parent;
}

export const button = (name, onclick, ...children) => element("button", { type: "button", name, onclick }, children);
export const option = (value, text) => element("option", { value }, text);
export const short = (number) => String(Number(number.toPrecision(3)));
export const bar = (share) => element("span", { class: "bar", style: `--share: ${share}` });

/** A table that scrolls sideways if it must, by keyboard too. */
export const table = (label, head, rows, kind = "") =>
  element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label },
    element("table", { class: kind }, element("thead", {}, head), element("tbody", {}, rows)));

/** The lines, headings and tables that the commands print. */
export const blocks = (listed) => listed.map((block) => {
  if (typeof block === "string") return element("p", { class: "hint" }, block);
  if (block.text) return element("h3", {}, block.text);
  const row = (tag, cells) =>
    element("tr", {}, cells.map((text, n) => element(tag, { class: block.numeric.includes(n) && "number" }, text)));
  return table(block.headings[0], row("th", block.headings), block.rows.map((cells) => row("td", cells)), "printed");
});

/** All that the user has chosen for this data. It is stored at each change, so a reload loses nothing. */
export const state = {};
const storageKey = (data) => location.pathname + data;
export const stored = (data) => JSON.parse(localStorage.getItem(storageKey(data)));

/** Change the state, and tell the parts of the page. */
export function change(changes) {
  Object.assign(state, changes);
  localStorage.setItem(storageKey(state.data), JSON.stringify(state));
  dispatchEvent(new CustomEvent("changed", { detail: changes }));
}

/** Call `react` now, and whenever one of these keys of the state changes. */
export function watch(keys, react) {
  addEventListener("changed", ({ detail }) => keys.some((key) => key in detail) && react());
  react();
}

const tab = (sessionStorage.tab ??= crypto.randomUUID());

/** The server's reply: JSON, or a file. */
export async function ask(route, question) {
  const body = JSON.stringify({ tab, data: state.data, ...question });
  const reply = await fetch(route, { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => null);
  $("#offline").hidden = Boolean(reply?.ok);
  if (!reply?.ok) return { done: true, error: { message: "There is no connection to the explorer." } };
  return reply.headers.get("Content-Type").includes("json") ? reply.json() : { done: true, file: await reply.blob() };
}

/** A function that asks until the latest question has its whole answer, and shows the progress in `part`. */
export function follower(route, part, question, show) {
  const status = part.querySelector(".status");
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    part.setAttribute("aria-busy", true);
    for (let last, settled = false; !settled; ) {
      const asked = question(), reply = await ask(route, asked), seen = JSON.stringify([asked, reply.view, reply.done]);
      settled = reply.done !== false && JSON.stringify(asked) === JSON.stringify(question());
      if (status) fill(status, reply.done === false && [`${reply.doing}… `, element("progress", { value: reply.share })]);
      if (seen !== last && (reply.done !== false || reply.view)) show(reply, asked);
      last = seen;
    }
    running = false;
    part.setAttribute("aria-busy", false);
  };
}
