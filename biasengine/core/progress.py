"""Progress bars for long work: on a terminal, under the commands, and only once the work has lasted."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeAlias

from biasengine.core.errors import visible

_PATIENCE = 0.6
Advance: TypeAlias = Callable[[int], None]
Display: TypeAlias = Callable[[str, int | None], contextlib.AbstractContextManager[Advance]]
"""Takes a description and the number of steps, if known; and gives a function that counts those done."""
_display = ContextVar[Display | None]("progress", default=None)


@contextlib.contextmanager
def _displayed_by(display: Display | None) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def shown(display: Display | None = None) -> contextlib.AbstractContextManager[None]:
    """Within this, work shows its progress by `display`; by default as a bar, if there is a terminal."""
    return _displayed_by(display or (_bar if sys.stderr.isatty() else None))


@contextlib.contextmanager
def working(description: str, total: int | None = None) -> Iterator[Advance]:
    """Show progress under `description`, and give a function that counts steps done, of `total`.

    Work within other work shows no bar of its own.
    """
    if display := _display.get():
        with _displayed_by(None), display(description, total) as advance:
            yield advance
    else:
        yield lambda steps: None


@contextlib.contextmanager
def _bar(description: str, total: int | None) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(visible(description), total=total)
    timer = threading.Timer(_PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda steps: bar.advance(task, steps)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
