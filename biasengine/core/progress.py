"""Progress bars for long work: on a terminal, under the commands, and only once the work has lasted."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING

from biasengine.core.errors import visible

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.6
_wanted = ContextVar("progress", default=False)


@contextlib.contextmanager
def shown() -> Iterator[None]:
    """Within this, work shows its progress if standard error is a terminal."""
    token = _wanted.set(sys.stderr.isatty())
    try:
        yield
    finally:
        _wanted.reset(token)


class _Bar:
    def __init__(self, description: str, total: int | None) -> None:
        self.description, self.total, self.done = description, total, 0
        self.display: Progress | None = None

    def start(self) -> None:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        display.add_task(visible(self.description), total=self.total, completed=self.done)
        display.start()
        self.display = display

    def advance(self, steps: int) -> None:
        self.done += steps
        if self.display:
            self.display.update(self.display.task_ids[0], completed=self.done)


@contextlib.contextmanager
def working(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show progress under `description`, and give a function that counts steps done, of `total`.

    Work within other work shows no bar of its own.
    """
    bar = _Bar(description, total)
    if not _wanted.get():
        yield bar.advance
        return
    token = _wanted.set(False)
    timer = threading.Timer(_PATIENCE, bar.start)
    timer.start()
    try:
        yield bar.advance
    finally:
        _wanted.reset(token)
        timer.cancel()
        timer.join()
        if bar.display:
            bar.display.stop()
