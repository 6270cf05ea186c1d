// Starts the parts of the page, and offers the data and the downloads.

import { startAnswers } from "./answers.js";
import { startCase } from "./case.js";
import { startPlan } from "./plan.js";
import { startScore } from "./score.js";
import { $, ask, change, element, fill, follower, option, state, stored } from "./shared.js";

const about = await ask("start", { data: new URLSearchParams(location.search).get("data") });
const listing = { show: { kind: "wrong" }, filter: "", sort: "case", descending: false, page: 0 };
const { data, plan, pinned, by } = about;
change({ data, plan, draft: plan, pinned, by, number: 1, values: {}, ...listing, ...stored(data) });

fill($("#data"), about.choices.map((name) => option(name, name))).value = data;
$("#data").onchange = ({ target }) => (location.search = new URLSearchParams({ data: target.value }));

const files = { script: "explored.bias", report: about.cases ? "explored.html" : "explored.md", model: "explored.model" };
for (const control of document.querySelectorAll("[data-file]")) {
  const kind = control.dataset.file;
  const question = () => ({ kind, plan: state.plan, pinned: state.pinned, by: state.by, number: about.cases && state.number });
  control.onclick = follower(kind, $("#take"), question, ({ file, error }) => {
    if (file) element("a", { href: URL.createObjectURL(file), download: files[kind] }).click();
    else if (error) fill($("#take .status"), element("span", { class: "mistake" }, error.message));
  });
}

startScore(about);
if (about.cases) [startCase, startAnswers].forEach((start) => start(about));
else for (const part of ["#case", "#errors", "nav"]) $(part).hidden = true;
await startPlan(about);
