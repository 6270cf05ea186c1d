// The score of the plan, beside those of the pinned plans and of the baseline rules.

import { replacePlan, showMistake } from "./plan.js";
import { $, blocks, button, change, element, fill, follower, option, state, table, watch } from "./shared.js";

/** Buttons that list the cases that the current plan fixed and broke. */
const changes = (counts, name) => counts && ["fixed", "broke"].map((kind) =>
  button(kind + name, () => {
    change({ show: { kind, from: counts.from }, page: 0 });
    $("#show").focus();
  }, `${kind} ${counts[kind]}`));

function ladder(view, pinned) {
  const ends = view.rows.flatMap((row) => row.interval ?? [row.value]), low = Math.min(...ends), width = Math.max(...ends) - low || 1;
  const place = (value) => `${(100 * (value - low)) / width}%`;
  const rows = view.rows.map((row, n) => {
    const isCurrent = n === view.plans - 1, [from, to] = row.interval ?? [row.value, row.value], [value, span, gain, , p] = row.cells;
    const unpin = () => change({ pinned: state.pinned.filter((text) => text !== pinned[n]) });
    const edit = () => replacePlan(pinned[n].replace(/^"[^"]*"=/, ""));
    return element("tr", { class: isCurrent && "current" },
      element("th", { scope: "row" }, element("span", { class: "tag" }, isCurrent ? "now" : n < view.plans ? "pinned" : "baseline"), element("code", { title: row.name }, row.name)),
      element("td", { class: "number value" }, value),
      element("td", {}, element("div", { class: "interval", style: `--from: ${place(from)}; --to: ${place(to)}; --at: ${place(row.value)}` }), element("small", {}, span)),
      element("td", { class: "number" }, gain, p && element("small", {}, `p ${p.startsWith("<") ? p : `= ${p}`}`)),
      element("td", {}, changes(row.changes, n)),
      element("td", {}, n < view.plans - 1 && [button(`edit${n}`, edit, "Edit"), button(`unpin${n}`, unpin, "Unpin")]));
  });
  const headings = ["plan", view.headings[0], view.headings[1], "vs first row", view.rows.some((row) => row.changes) && "against it, the plan now…", ""];
  return table("Scores", element("tr", {}, headings.map((text) => element("th", {}, text))), rows, "ladder");
}

export function startScore(about) {
  const part = $("#score"), noticesOf = new Map(); // the server tells of a plan only when it first runs it
  const question = () => ({ plan: state.plan, pinned: state.pinned, by: state.by });
  const show = ({ view, error, notices = [] }, { plan, pinned }) => {
    showMistake(error?.from === undefined ? null : error, plan);
    if (notices.length) noticesOf.set(plan, notices);
    const told = new Set([...about.notices, ...(state.planNotices ?? []), ...(noticesOf.get(plan) ?? [])]);
    fill($("#notices"), [...told].map((text) => element("li", {}, text)));
    fill($("#split"), blocks(view?.by ?? []));
    if (error) {
      const unpin = pinned.length > 0 && error.from === undefined && button("clear", () => change({ pinned: [] }), "Unpin all plans");
      return fill(part.querySelector(".view"), element("p", { class: "mistake" }, `No score: ${error.message}`), unpin);
    }
    fill(part.querySelector(".view"), view.rows && [
      element("p", { class: view.sample ? "sample" : "hint" }, view.setting),
      ladder(view, pinned),
      view.changes && element("p", { id: "last-change" }, "The last change ", changes(view.changes, "last")),
    ], blocks(view.details));
    dispatchEvent(new Event("scored"));
  };
  watch(["plan", "pinned", "by"], follower("score", part, question, show));

  fill($("#by"), option("", "nothing"), [...new Set([...about.columns, state.by])].map((name) => name && option(name, name))).value = state.by ?? "";
  $("#by").onchange = ({ target }) => change({ by: target.value || null });
}
