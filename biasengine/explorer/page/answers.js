// The errors as a table to sort and filter, and the confusion matrix, whose cells lead to their cases.

import { $, button, change, element, fill, follower, option, state, table, watch } from "./shared.js";

const HEADINGS = { case: "case", text: "text", class: "right answer", answer: "the plan's answer" };

function sorter([sort, title]) {
  const isUsed = state.sort === sort, [order, arrow] = state.descending ? ["descending", " ▼"] : ["ascending", " ▲"];
  const click = () => change({ sort, descending: isUsed && !state.descending, page: 0 });
  return element("th", { "aria-sort": isUsed && order }, button(`sort-${sort}`, click, title, isUsed && arrow));
}

function listing({ rows, count, start, size }) {
  const open = (number) => () => {
    change({ number, values: {} });
    $("#number").focus({ preventScroll: true });
    $("#case").scrollIntoView();
  };
  const line = (row) => element("tr", {},
    element("td", {}, button(`case${row.case}`, open(row.case), row.case)),
    [row.text, row.class, `${row.answer}${row.right ? " ✓" : ""}`].map((text) => element("td", {}, text)));
  const turn = (name, page) => page >= 0 && page * size < count && button(name, () => change({ page }), name);
  return count === 0 ? element("p", {}, "There are none.") : [
    table("Cases", element("tr", {}, Object.entries(HEADINGS).map(sorter)), rows.map(line), "listing"),
    element("p", { id: "count" }, `${start + 1} to ${start + rows.length} of ${count.toLocaleString("en")} `, turn("Previous", start / size - 1), turn("Next", start / size + 1),
      element("span", { class: "hint" }, " A case's number shows its neighbours.")),
  ];
}

function matrix([names, counts]) {
  const cell = (row) => (count, column) => {
    const title = `${names[row]} answered as ${names[column]}`;
    const list = () => {
      change({ show: { kind: "cell", title, class: names[row], answer: names[column] }, page: 0 });
      $("#show").focus();
    };
    const made = count > 0 && button(`cell${row}-${column}`, list, count, row === column && " ✓");
    if (made) made.ariaLabel = made.title = `${count}: ${title}`;
    return element("td", { class: row === column && "match" }, made);
  };
  const head = element("tr", {}, element("th", {}, "right ↓ answered →"), names.map((name) => element("th", {}, name)));
  const rows = counts.map((line, row) => element("tr", {}, element("th", { scope: "row" }, names[row]), line.map(cell(row))));
  return [element("h3", {}, "What is confused with what"), table("Confusion matrix", head, rows, names.length > 6 ? "matrix wide" : "matrix")];
}

export function startAnswers() {
  const part = $("#errors");
  let scores = 0;
  const question = () => ({ scores, show: state.show, filter: state.filter, sort: state.sort, descending: state.descending, page: state.page });
  const refresh = follower("answers", part, question, (page) => {
    fill(part.querySelector(".view"), page.error ? element("p", { class: "mistake" }, page.error.message) : page.rows && listing(page));
    fill($("#matrix"), page.matrix && matrix(page.matrix));
  });
  addEventListener("scored", () => refresh(scores++));
  watch(["show", "filter", "sort", "page"], refresh);
  watch(["show"], () => {
    const { kind, title, from } = state.show, usual = { wrong: "wrong answers", all: "all cases" };
    const listed = { ...usual, [kind]: usual[kind] ?? title ?? `${kind === "fixed" ? "fixed" : "broken"} since ${from}` };
    fill($("#show"), Object.entries(listed).map(([value, text]) => option(value, text))).value = kind;
  });
  $("#show").onchange = ({ target }) => change({ show: { kind: target.value }, page: 0 });
  $("#filter").value = state.filter;
  $("#filter").oninput = ({ target }) => change({ filter: target.value, page: 0 });
}
