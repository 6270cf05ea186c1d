"""The interactive prompt."""

import contextlib
import sys
from collections.abc import Callable

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer
from pygments import token

from biasengine.core import messages
from biasengine.language.lexer import BiasLexer
from biasengine.language.lines import is_complete
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, STAGE_KINDS
from biasengine.script.completion import ScriptCompleter
from biasengine.script.interpreter import Interpreter

GREETING = "Type `help` for the statements, or `biases`. Tab completes; Ctrl-D quits."
_STYLES = {
    token.Keyword: "bold ansiblue",
    token.String: "ansigreen",
    token.Number: "ansiyellow",
    token.Operator: "ansimagenta",
    token.Comment.Single: "ansibrightblack",
}


class Highlighter(Lexer):
    """Colours what is typed. Only a name that exists gets a colour, so a typo shows before Enter."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.session = interpreter

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        def line(number: int) -> StyleAndTextTuples:
            found = BiasLexer().get_tokens_unprocessed(document.lines[number])
            return [(_STYLES.get(kind) or self._style_of_name(text), text) for _, kind, text in found]

        return line

    def _style_of_name(self, name: str) -> str:
        if name in self.session.named:
            return "bold"
        return "ansicyan" * bool(
            self.session.registry.lookup(name, *STAGE_KINDS, "metric", *AFTER_ARROW_KINDS)
        )


def _history() -> History:
    with contextlib.suppress(OSError):  # a read-only home costs only the history of earlier runs
        path = platformdirs.user_state_path("biasengine", ensure_exists=True) / "history"
        path.open("a").close()
        return FileHistory(path)
    return InMemoryHistory()


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if is_complete(buffer.text) or not buffer.document.current_line.strip():
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n")

    return keys


def run_prompt(interpreter: Interpreter) -> None:
    """Read and run statements until `quit` or Ctrl-D. No mistake ends it."""
    prompt: PromptSession[str] = PromptSession(
        [("bold", "bias> ")],
        prompt_continuation="  ... ",
        multiline=True,
        key_bindings=_keys(),
        history=_history(),
        auto_suggest=AutoSuggestFromHistory(),
        completer=ScriptCompleter(interpreter),
        complete_while_typing=False,
        lexer=Highlighter(interpreter),
    )
    print(GREETING, file=sys.stderr)
    while not interpreter.finished:
        try:
            text = prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        try:
            interpreter.run_lines(text.split("\n"), None)
        except KeyboardInterrupt:
            print("\nStopped. What was loaded is still here.", file=sys.stderr)
        except Exception as error:
            messages.current().report(error)
