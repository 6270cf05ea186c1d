"""Notices and errors on standard error."""

import contextlib
import logging
import sys
import traceback
from collections.abc import Iterator

from biasengine.core.errors import BiasEngineError, log, visible

USERS_FAULTS = (BiasEngineError, OSError, MemoryError)


def described(error: BaseException) -> str:
    """An error as the user is told of it."""
    if isinstance(error, BiasEngineError):
        return str(error)
    if isinstance(error, OSError):
        return visible(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    if isinstance(error, MemoryError):
        return "out of memory\nUse fewer cases or features."
    failure = visible(f"biasengine failed: {type(error).__name__}: {error}")
    return f"{failure}\nThis is a bug. Run again with --debug, and report the traceback."


class Messenger(logging.Handler):
    """Says each notice once, however many folds give it."""

    def __init__(self, debug: bool) -> None:
        super().__init__()
        self.debug = debug
        self.said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message not in self.said:
            self.said.add(message)
            if record.exc_info and record.exc_info[1]:
                self._say(f"warning: {message}", record.exc_info[1])
            else:
                self._say(f"note: {message}", None)

    def report(self, error: BaseException) -> None:
        self._say(f"error: {described(error)}", error)

    def _say(self, text: str, error: BaseException | None) -> None:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        if self.debug and error:
            traceback.print_exception(error)
        print(text, file=sys.stderr, flush=True)


@contextlib.contextmanager
def to_standard_error(*, debug: bool) -> Iterator[Messenger]:
    messenger = Messenger(debug)
    log.addHandler(messenger)
    try:
        yield messenger
    finally:
        log.removeHandler(messenger)


def forget_notices() -> None:
    """Let notices that were given before be given again."""
    for handler in log.handlers:
        if isinstance(handler, Messenger):
            handler.said.clear()


def current() -> Messenger:
    """The messenger of the running command."""
    return next(handler for handler in reversed(log.handlers) if isinstance(handler, Messenger))
