export { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
export { history, historyKeymap, standardKeymap } from "@codemirror/commands";
export { setDiagnostics } from "@codemirror/lint";
export { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin } from "@codemirror/view";
