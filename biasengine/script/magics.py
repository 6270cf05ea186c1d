"""`%bias` and `%%bias`: the prompt's statements in IPython and Jupyter."""

import contextlib
import io
from collections.abc import Mapping
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand
from IPython.display import display

from biasengine.core import messages
from biasengine.data import frames
from biasengine.operations.declaring import Output
from biasengine.operations.session import Session
from biasengine.plugin.registry import Registry
from biasengine.report import terminal
from biasengine.report.blocks import Block
from biasengine.report.notebook import view_html
from biasengine.script.definitions import options_of
from biasengine.script.interpreter import Interpreter
from biasengine.script.syntax import Statement


class Record(dict[str, Any]):
    """What a statement gives as JSON. It displays as the statement's tables."""

    def __init__(self, record: Mapping[str, Any], view: list[Block]) -> None:
        super().__init__(record)
        self._view = view

    def _repr_html_(self) -> str:
        return view_html(self._view)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as text:
            terminal.show(self._view)
        printer.text(text.getvalue().rstrip())


class _Notebook(Interpreter):
    """Displays each result but the last, which is given back."""

    _held: Any = None

    def run_cell(self, text: str) -> Any:
        self._held, self.finished = None, False
        try:
            self.run_lines(text.split("\n"), None)
        except BaseException:
            self._hold(None)
            raise
        return self._held

    def _hold(self, result: Any) -> None:
        if self._held is not None:
            display(self._held)  # type: ignore[no-untyped-call]
        self._held = result

    def execute(self, statement: Statement) -> None:
        words, before = [word.text for word in statement.words], self.result
        if statement.word == "predict" and (frame := frames.called(words[-1])) is not None:
            options_of(statement, self)
            request = self.request(statement)
            request.words = words
            self._hold(self.model(request).predict(frame).to_frame())
            return
        super().execute(statement)
        if self.result is not before and self.result is not None and not self.loop_values:
            self._held = self.result  # which displays as the same tables, and has `plot` and `to_frame`

    def show(self, output: Output, keys: Mapping[str, Any], caption: str = "") -> None:
        if self.as_json or output.text is not None:
            self._hold(None)
            super().show(output, keys, caption)
        else:
            self._hold(Record({**keys, **(output.made_record() or {})}, [*output.blocks(caption)]))


def register(shell: Any) -> None:
    """Give an IPython shell the magic. Its cases, named plans and settings last from cell to cell."""
    notebook = _Notebook(Session(Registry.installed(), {}))

    def bias(line: str, cell: str | None = None) -> Any:
        """Run statements of the prompt, in which a data frame's name may stand for a file's.

        `result = %bias compare base, r2l` gives the result, and `%%bias result` names that of a cell's last
        statement. `%bias help` lists the statements.
        """
        name = "" if cell is None else line.strip()
        if name and not name.isidentifier():
            raise UsageError("only a name for the result may follow %%bias; put statements on the next lines")
        with messages.to_standard_error(debug=False) as messenger, frames.by_name(shell.user_ns):
            try:
                result = notebook.run_cell(line if cell is None else cell)
            except messages.USERS_FAULTS as error:
                if messenger.debug:
                    raise
                raise UsageError(messages.described(error)) from None
        if name:
            shell.user_ns[name] = result
        return result

    shell.register_magic_function(no_var_expand(bias), "line_cell")
