// One case: its weights stage by stage, its neighbours aligned beneath it, and the vote.

import { $, bar, blocks, change, element, fill, follower, option, short, state, table, watch } from "./shared.js";

// A neighbour's vote stands before its features, so that it stays in view however many they are.
const VOTE_TITLES = ["votes for", "distance", "vote"];
const heading = (...children) => element("th", { scope: "row", colspan: 1 + VOTE_TITLES.length }, children);

function weights(features) {
  const most = Math.max(...features.flatMap((feature) => [feature.weight, ...Object.values(feature.shares)])) || 1;
  const cell = (weight) => element("td", { class: "weight" }, weight !== undefined && [bar(weight / most), short(weight)]);
  const biases = [...new Set(features.flatMap((feature) => Object.keys(feature.shares)))];
  const discards = [...new Set(features.map((feature) => feature.discarded_by))].filter(Boolean);
  const named = (name) => (name === "baseline" ? "where no bias speaks" : element("code", {}, name));
  const lowered = (feature) => (feature.weight ? "lowered" : "dropped");
  return [
    biases.map((name, n) => element("tr", {}, heading(n ? "plus " : "weight ", named(name)), features.map((f) => cell(f.shares[name])))),
    discards.map((name) => element("tr", {}, heading("then ", named(name)), features.map((f) => element("td", {}, element("small", {}, f.discarded_by === name && lowered(f)))))),
    biases.length + discards.length > 1 && element("tr", { class: "final" }, heading("final weight"), features.map((f) => cell(f.weight))),
  ];
}

function aligned({ features, neighbours, more }) {
  const line = (title, kind, text) => element("tr", { class: kind }, heading(title), features.map((f) => element("td", {}, text(f))));
  const head = [
    line("this case", "values", (f) => f.value ?? "–"),
    features.some((f) => f.words && f.words !== f.name) && line("read from", "names", (f) => f.words),
    line("feature", "names", (f) => f.name),
  ];
  const compared = (value, n) => {
    const { weight, value: own } = features[n], matches = value === own;
    return element("td", { class: !weight ? "unused" : matches ? "match" : "differs" }, value ?? "–", weight > 0 && matches && " ✓");
  };
  const rows = neighbours.map((found) => element("tr", { class: "neighbour" },
    element("th", { scope: "row" }, element("span", { title: found.text }, found.text)),
    element("td", { class: "for" }, found.for ?? "nothing"),
    [found.distance, found.vote].map((figure) => element("td", { class: "number" }, short(figure))),
    found.values.map(compared)));
  const title = element("tr", { class: "title" }, ["nearest cases", ...VOTE_TITLES].map((text) => element("th", {}, text)),
    element("th", { colspan: features.length }, "✓ marks a match that counts"));
  return [
    table("Weights and neighbours", head, [weights(features), rows.length > 0 && title, rows], "aligned"),
    more > 0 && element("p", { class: "hint" }, `and ${more.toLocaleString("en")} more neighbours`),
    neighbours.some((found) => !found.for) && element("p", { class: "hint" }, "A neighbour votes for nothing if its own answer cannot be carried over to this case."),
  ];
}

function explained(view) {
  const verdict = view.class && (view.right ? " ✓ right" : `${view.numeric ? "" : " ✗ wrong"}; it should be ${view.class}`);
  const vote = ([answer, share]) => element("li", {}, element("span", {}, answer), element("span", {}, bar(share), `${Math.round(100 * share)}%`));
  return element("article", {},
    element("p", { class: "text" }, view.text),
    element("p", { class: "answer" }, "Answer: ", element("strong", {}, view.answer), verdict, view.by_default && " (nothing voted, so the default rule answered)"),
    view.votes.length > 0 && element("p", { class: "hint" }, view.by_candidates ? "How many of each candidate's neighbours say yes:" : "Shares of the vote:"),
    element("ul", { class: "votes" }, view.votes.map(vote)),
    view.rows.map((row, n) => (row.title ? element("details", { open: !n }, element("summary", {}, row.title), aligned(row)) : aligned(row))),
    view.details.length > 0 && element("details", { class: "why" }, element("summary", {}, "What decided"), blocks(view.details)));
}

export function startCase(about) {
  const part = $("#case"), view = part.querySelector(".view");
  const field = (name, value, list) => element("label", {}, name, element("input", { name, value, list, dir: "auto" }));

  function drawValues(values) {
    fill($("#values"), Object.entries(about.values).map(([name, known], n) =>
      [field(name, values[name] ?? "", `known${n}`), element("datalist", { id: `known${n}` }, known.map((value) => option(value)))]));
  }
  const show = ({ view: cases, error }, { number, values }) => {
    const wasOpen = view.querySelector(".why")?.open;
    fill(view, error ? element("p", { class: "mistake" }, error.message) : [
      number && Object.keys(values).length > 0 && element("p", { class: "sample" }, `Changed: ${Object.keys(values).join(", ")}`),
      cases.map(explained),
    ]);
    if (wasOpen) view.querySelector(".why")?.setAttribute("open", "");
    if (cases?.length && !$("#values").contains(document.activeElement)) drawValues(cases[0].values);
  };
  const question = () => ({ plan: state.plan, number: state.number, values: state.values });
  watch(["plan", "number", "values"], follower("case", part, question, show));
  watch(["number"], () => ($("#number").value = state.number ?? ""));

  $("#number").max = about.cases;
  $("#number").oninput = ({ target }) => target.value && target.validity.valid && change({ number: target.valueAsNumber, values: {} });

  const typed = (name) => field(name, state.number ? "" : state.values[name]);
  fill($("#typed"), about.typed.length > 0 && ["or a new one:", about.typed.map(typed), element("button", {}, "Answer")]);
  $("#typed").onsubmit = (event) => {
    event.preventDefault();
    change({ number: null, values: Object.fromEntries(new FormData(event.target)) });
  };

  $("#changing").hidden = !Object.keys(about.values).length;
  $("#blank").hidden = about.typed.length > 0;
  $("#values").onsubmit = (event) => event.preventDefault();
  $("#values").onchange = ({ target }) => change({ values: { ...state.values, [target.name]: target.value } });
  $("#restore").onclick = () => change({ number: state.number ?? 1, values: {} });
  $("#blank").onclick = () => change({ number: null, values: { [Object.keys(about.values)[0]]: "" } });
}
