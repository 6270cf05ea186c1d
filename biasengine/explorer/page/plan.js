// The editor, a slider for each number, and the biases to add. A draft becomes the plan once it is checked.

import * as cm from "./codemirror.min.js";
import { $, ask, button, change, element, fill, follower, state, watch } from "./shared.js";

const KINDS = {
  relabel: "Describe the case differently",
  weight: "Let some features count more",
  discard: "Leave features out",
  case: "Let some stored cases count more",
  learner: "Choose the learner",
  vote: "Choose how neighbours vote",
  answer: "Adjust the answers",
};
let editor, sliders = [], slid = null;

/** Python counts characters, and the editor UTF-16 units. */
const offset = (text, characters) => [...text].slice(0, characters).join("").length;

export function replacePlan(text) {
  editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
}

/** Show a mistake under the editor, and underline its place if it has one. */
export function showMistake(error, text) {
  if (text !== state.draft) return;
  fill($("#mistake"), error?.message);
  const marked = error?.from === undefined ? [] : [error];
  const marks = marked.map(({ from, to, message }) => ({ from: offset(text, from), to: offset(text, to), message, severity: "error" }));
  editor?.dispatch(cm.setDiagnostics(editor.state, marks));
}

async function highlighting() {
  const { patterns } = await (await fetch("grammar.json")).json();
  const decorator = new cm.MatchDecorator({
    regexp: new RegExp(patterns.map(({ match }) => `(${match})`).join("|"), "g"),
    decoration: ([, ...groups]) => cm.Decoration.mark({ class: patterns[groups.findIndex(Boolean)].name.replaceAll(".", "-") }),
  });
  const plugin = (view) => ({ marks: decorator.createDeco(view), update() { this.marks = decorator.createDeco(view); } });
  return cm.ViewPlugin.define(plugin, { decorations: ({ marks }) => marks });
}

async function complete(context) {
  if (!context.explicit && !context.matchBefore(/[^\s\d.)]|[a-z]\w*/i)) return null;
  const before = context.state.sliceDoc(0, context.pos), { options = [] } = await ask("complete", { before });
  return options.length ? { from: offset(before, [...before].length - options[0].replaces), options, filter: false } : null;
}

function drawSliders(listed, text) {
  sliders = listed.map((slider) => ({ ...slider, from: offset(text, slider.from), to: offset(text, slider.to) }));
  fill($("#sliders"), sliders.map((slider, n) => {
    const { min, max, step, value } = slider, shown = element("span", { class: "number" }, value);
    const oninput = ({ target: { value: insert } }) => {
      if (state.draft !== (slid ?? text)) return;
      const { from, to } = slider, longer = insert.length - (to - from);
      for (const later of sliders.slice(n + 1)) Object.assign(later, { from: later.from + longer, to: later.to + longer });
      slider.to += longer;
      fill(shown, insert);
      slid = state.draft.slice(0, from) + insert + state.draft.slice(to);
      editor.dispatch({ changes: { from, to, insert } });
    };
    return element("label", {}, element("code", {}, slider.name), element("input", { type: "range", name: n + 1, min, max, step, value, oninput }), shown);
  }));
}

function offer({ name, call, kind, about }) {
  const made = button(name, async () => {
    const { plan, error } = await ask("add", { plan: state.draft, call, kind });
    if (error) return showMistake(error, state.draft);
    replacePlan(plan);
    const blank = call.match(/\b[A-Z_]+\b/)?.[0], anchor = plan.lastIndexOf(blank); // what only the user can give
    if (blank) editor.dispatch({ selection: { anchor, head: anchor + blank.length } }), editor.focus();
  }, name);
  made.title = about;
  made.onfocus = made.onmouseenter = () => fill($("#about"), element("code", {}, name), `: ${about}`);
  return made;
}

export async function startPlan(about) {
  editor = new cm.EditorView({
    parent: $("#editor"),
    doc: state.draft,
    extensions: [
      await highlighting(),
      cm.history(),
      cm.autocompletion({ override: [complete], icons: false }),
      cm.keymap.of([{ key: "Tab", run: cm.acceptCompletion }, ...cm.standardKeymap, ...cm.historyKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "The plan" }),
      cm.EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const draft = update.state.doc.toString();
        if (draft !== slid) slid = null;
        change(slid ? { draft, plan: draft } : { draft }); // a slider's plan need not wait to be checked
      }),
    ],
  });
  const check = follower("check", $("#plan"), () => ({ plan: state.draft }), (reply, { plan }) => {
    if (plan !== state.draft || slid) return;
    showMistake(reply.error, plan);
    drawSliders(reply.sliders ?? [], plan);
    if (!reply.error) change({ plan, planNotices: reply.notices });
  });
  watch(["draft"], () => slid || check());

  $("#pin").onclick = () => change({ pinned: [...new Set([...state.pinned, state.plan])] });
  $("#offers").open = matchMedia("(min-width: 60rem)").matches;
  fill($("#biases"), Object.entries(KINDS).map(([kind, title]) => {
    const offers = about.biases.filter((bias) => bias.kind === kind).map(offer);
    return offers.length > 0 && element("details", { open: ["relabel", "weight", "discard"].includes(kind) }, element("summary", {}, title), offers);
  }));
}
