"""Progress bars for long work: on a terminal, under the commands, and only once the work has lasted."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from biasengine.core.errors import visible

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


@contextlib.contextmanager
def working(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show progress under `description`, and give a function that counts steps done, of `total`.

    Work within other work shows no bar of its own.
    """
    if not _wanted.get():
        yield lambda steps: None
        return
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(visible(description), total=total)
    token = _wanted.set(False)
    timer = threading.Timer(_PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda steps: bar.advance(task, steps)
    finally:
        _wanted.reset(token)
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
