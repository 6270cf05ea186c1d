"""Completion at the prompt. The parser says whether a name may come next, and the registry which."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from biasengine.core.errors import visible
from biasengine.data.options import option_name
from biasengine.language.parse import STRING_OR_COMMENT, own_name, parser
from biasengine.language.print import show_value
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, HOOK_OF, STAGE_KINDS
from biasengine.plugin.metrics import MetricChoice
from biasengine.plugin.parameters import Parameter
from biasengine.script.catalogue import STATEMENTS
from biasengine.script.definitions import parameters_of
from biasengine.script.information import TOPICS
from biasengine.script.interpreter import Interpreter

Suggestions = Mapping[str, str]
"""Each text that may be typed, with a few words on it."""

_WORD_BEING_TYPED = re.compile(r"[^\W\d][\w.\-\u0300-\u1fff]*$")


class ScriptCompleter(Completer):
    """Offers the statements, biases, parameters, features and paths that may stand at the cursor."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self.registry = interpreter, interpreter.registry

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        last = [None, *re.finditer(STRING_OR_COMMENT, text)][-1]
        if (
            last
            and last.end() == len(text)
            and (len(last[0]) == 1 or last[0][-1] != last[0][0] or last[0][0] == "#")
        ):
            if last[0][0] != "#":
                yield from self._in_string(text[: last.start()], last[0][1:], complete_event)
            return
        typed = found[0] if (found := _WORD_BEING_TYPED.search(text[-200:])) else ""
        tokens, accepted = _tokens_and_next(text[: len(text) - len(typed)])
        if "NAME" in accepted:
            yield from _matching(typed, self._names(tokens, accepted))

    def _in_string(self, before: str, typed: str, event: CompleteEvent) -> Iterator[Completion]:
        tokens, _ = _tokens_and_next(before)
        if _open_call(tokens):
            yield from _matching(typed, dict.fromkeys(self._feature_names(), "feature"))
        elif tokens and tokens[0] in STATEMENTS and (STATEMENTS[tokens[0]].takes_paths or tokens[-1] == "="):
            yield from PathCompleter(expanduser=True).get_completions(Document(typed), event)

    def _names(self, tokens: Sequence[str], accepted: set[str]) -> Suggestions:
        plans = {**dict.fromkeys(self.interpreter.named, "named plan"), **self._offers(*STAGE_KINDS)}
        statements = {word: entry.summary for word, entry in sorted(STATEMENTS.items())}
        if not tokens:
            return {**statements, **plans}
        if call := _open_call(tokens):
            return self._arguments(*call)
        word = tokens[0] if tokens[0] in STATEMENTS else "compare"
        options = parameters_of(word, self.interpreter)
        if tokens[-1] == "=" and word != "let" and (word != "compare" or option_name(tokens[-2]) in options):
            name = option_name(tokens[-2])
            kind = "score" if name == "objective" else name
            return (
                self._offers(kind) if kind in ("task", "format", "score") else self._values(options.get(name))
            )
        if word in ("help", "show"):
            others = {**statements, **self._offers(*HOOK_OF)} if word == "help" else dict.fromkeys(TOPICS, "")
            return {
                **others,
                **dict.fromkeys(self.interpreter.named if word == "show" else (), "named plan"),
                **(self._features() if word == "show" else {}),
            }
        if "LPAR" in accepted and "NUMBER" in accepted:  # a plan may start here
            return self._offers(*AFTER_ARROW_KINDS) if tokens[-1] == "->" else plans
        return {f"{name}=": parameter.help for name, parameter in options.items()}

    def _arguments(self, name: str, keyword: str | None) -> Suggestions:
        offers = self.registry.lookup(name, *STAGE_KINDS, "metric", *AFTER_ARROW_KINDS)
        parameters = {parameter.written: parameter for offer in offers for parameter in offer.parameters}
        if keyword:
            return self._values(parameters.get(keyword))
        found = {f"{name}=": p.describe() for name, p in parameters.items() if not p.variadic}
        takes_features = any(p.variadic and p.names_features for p in parameters.values())
        if takes_features or any(offer.kind == "metric" for offer in offers):
            found |= self._features()
        return found

    def _values(self, parameter: Parameter | None) -> Suggestions:
        if parameter is None:
            return {}
        if parameter.names_features:
            return self._features()
        if MetricChoice in parameter.types:
            return self._offers("metric")
        return dict.fromkeys(
            map(show_value, [*parameter.literals, *([True, False] * (bool in parameter.types))]), ""
        )

    def _offers(self, *kinds: str) -> dict[str, str]:
        return {self.registry.short_name(offer): offer.summary for offer in self.registry.offers(*kinds)}

    def _feature_names(self) -> Iterable[str]:
        return self.interpreter.loaded.features if self.interpreter.loaded else ()

    def _features(self) -> dict[str, str]:
        return dict.fromkeys(map(show_value, self._feature_names()), "feature")


def _matching(typed: str, suggestions: Suggestions) -> Iterator[Completion]:
    for text, about in suggestions.items():
        if text.removeprefix('"').startswith(typed):
            yield Completion(text, -len(typed), visible(text), visible(about))


def _tokens_and_next(text: str) -> tuple[list[str], set[str]]:
    """The tokens so far, and the kinds of token that may follow; none after a mistake."""
    from lark import UnexpectedInput

    interactive: Any = parser("script", "statement").parse_interactive(text)
    try:
        tokens = [str(token) for token in interactive.exhaust_lexer()]
    except UnexpectedInput:
        return [], set()
    return tokens, {own_name(terminal) for terminal in interactive.accepts()}


def _open_call(tokens: Sequence[str]) -> tuple[str, str | None] | None:
    """The innermost call whose bracket is open, and the keyword whose value is being written."""
    stack: list[tuple[str, str, str | None]] = []
    for place, token in enumerate(tokens):
        before = tokens[place - 1] if place else ""
        if token in ("(", "[", "{"):
            is_call = (
                token == "("
                and bool(_WORD_BEING_TYPED.fullmatch(before))
                and not (place == 1 and before in STATEMENTS)
            )
            stack.append(
                (token, before, None) if is_call else ("", *stack[-1][1:]) if stack else ("", "", None)
            )
        elif token in (")", "]", "}") and stack:
            stack.pop()
        elif token in ("=", ",") and stack and stack[-1][0]:
            stack[-1] = (*stack[-1][:2], before if token == "=" else None)
    return stack[-1][1:] if stack and stack[-1][1] else None
