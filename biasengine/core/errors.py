"""The one exception tree, and notices: everything that the engine tells a user about their input."""

import contextlib
import difflib
import importlib
import logging
import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType

log = logging.getLogger("biasengine")

_CONTROLS = {
    code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
    for code in [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
}
_MOST_CHOICES_SHOWN, _NEAREST_SHOWN = 12, 5
_CARET_MARGIN = 70
_FILTERS_LOCK = threading.Lock()


def visible(text: str) -> str:
    """`text` with its control characters spelt out, so that a terminal shows them and obeys none."""
    return text.translate(_CONTROLS)


def visible_lines(text: str) -> str:
    """The same for a file's text, which keeps its tabs and line ends."""
    return re.sub(r"[^\t\n]+", lambda found: visible(found[0]), text.replace("\r\n", "\n"))


@dataclass(frozen=True)
class Span:
    """A stretch of an expression or a script. `line` numbers the first line of `text` in `file`."""

    text: str
    start: int
    end: int
    file: str | None = None
    line: int = 1
    definition: str = ""
    """The name of the definition whose body it is in, if any."""

    def line_number(self) -> int:
        return self.line + self.text.count("\n", 0, self.start)

    def underlined(self) -> str:
        """The line that holds the span, and carets beneath it."""
        from rich.cells import cell_len

        before = self.text[: self.start].rpartition("\n")[2]
        rest = self.text[self.start :].partition("\n")[0].rstrip("\r")
        if len(before) > _CARET_MARGIN:
            before = "…" + before[-_CARET_MARGIN:]
        if len(rest) > _CARET_MARGIN:
            rest = rest[:_CARET_MARGIN] + "…"
        before, marked, rest = (
            visible(part.replace("\t", "    ")) for part in (before, rest[: self.end - self.start], rest)
        )
        return f"  {before}{rest}\n  {' ' * cell_len(before)}{'^' * max(1, cell_len(marked))}"


class BiasEngineError(Exception):
    """Something that the user can put right: the cause, where it is, and what to do."""

    def __init__(
        self,
        message: str,
        hint: str = "",
        *,
        file: str | None = None,
        line: int | None = None,
        span: Span | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.hint, self.file, self.line, self.span = message, hint, file, line, span

    def __str__(self) -> str:
        file, line = self.file, self.line
        if file is None and self.span and self.span.file:
            file, line = self.span.file, self.span.line_number()
        place = ", ".join(part for part in (file, f"line {line}" if line else None) if part)
        lines = [visible(f"{place}: {self.message}" if place else self.message)]
        if self.span:
            lines.append(self.span.underlined())
        lines += map(visible, self.hint.splitlines())
        return "\n".join(lines)


class ExpressionError(BiasEngineError):
    """An expression or a statement is wrong, or does not suit the cases."""


class InputError(BiasEngineError):
    """A file, a case or an option is wrong."""


class ModelError(BiasEngineError):
    """A model cannot be opened or used."""


class PluginError(BiasEngineError):
    """A plugin failed, or broke the rules of its hook."""


class FalseAssertion(BiasEngineError):
    """A script's `assert` does not hold."""


def notice(message: str) -> None:
    """Tell the user a `message` that stops nothing. It goes to the logger `biasengine`."""
    log.warning("%s", visible(message))


@contextlib.contextmanager
def without_notices() -> Iterator[list[str]]:
    """Within this, the notices of this thread are not given, but gathered in the list that it yields."""
    thread, withheld = threading.get_ident(), list[str]()

    def refuse(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.getMessage() not in withheld:
            withheld.append(record.getMessage())
        return record.thread != thread

    with _FILTERS_LOCK:  # a new list each time, since another thread may be going through the old one
        log.filters = [refuse, *log.filters]
    try:
        yield withheld
    finally:
        with _FILTERS_LOCK:
            log.filters = [other for other in log.filters if other is not refuse]


def choices(wrong: str, valid: Iterable[str], what: str = "choices") -> str:
    """A hint that names the one of `valid` nearest to `wrong`, if any is near, and lists them as `what`.

    Of many, only the few nearest are listed.
    """
    names = sorted(set(valid))
    if not names:
        return f"There are no {what}."
    near = difflib.get_close_matches(wrong[:100], names, n=1)
    guess = f"Did you mean `{near[0]}`? " if near else ""
    if len(names) <= _MOST_CHOICES_SHOWN:
        return f"{guess}The {what} are: {', '.join(names)}."
    if not (nearest := difflib.get_close_matches(wrong[:100], names, _NEAREST_SHOWN, cutoff=0.3)):
        return f"The {what} are: {', '.join(names[:_MOST_CHOICES_SHOWN])}, …."
    if len(nearest) == 1:
        return guess.strip() or f"The nearest of the {len(names):,} {what} is {nearest[0]}."
    return f"{guess}The nearest of the {len(names):,} {what} are: {', '.join(nearest)}."


def import_extra(module: str, extra: str) -> ModuleType:
    """Import and return an optional `module`, or say that this `extra` of biasengine brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise BiasEngineError(
            f"this needs `{error.name}`, which is not installed",
            f'Install it with: pip install "biasengine[{extra}]" (in a clone: pip install ".[{extra}]")',
        ) from error
