"""Long work, done in the main thread, so that it can be stopped as Ctrl-C stops a statement at the prompt."""

import _thread
import contextlib
import signal
import threading
import traceback
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from biasengine.core import progress
from biasengine.core.errors import without_notices

_NOT_INTERRUPTED = ("importlib", "numba", "llvmlite", "loky")
"""Packages that an exception in the middle of their work would leave broken."""


class _Dropped(BaseException):
    """Ends a job that is no longer wanted."""


@dataclass(eq=False)
class Job:
    """The work on a `request`. Each of its `steps` gives a better `result`. A `short` one may go first."""

    request: object
    steps: Iterator[Any]
    short: bool
    result: Any = None
    error: Exception | None = None
    notices: list[str] = field(default_factory=list)
    doing: str = "Waiting"
    share_done: float | None = None
    dropped: bool = False
    finished: threading.Event = field(default_factory=threading.Event)


class Worker:
    """Keeps one job for each asker. Other threads `ask`, and the main thread does the work."""

    def __init__(self) -> None:
        self.latest: dict[Hashable, Job] = {}
        self._waiting, self._running = deque[Job](), list[Job]()
        self._asked = threading.Condition()
        self._signalled = False

    def ask(self, asker: Hashable, job: Job) -> Job:
        """The asker's job. If that was for another request, it is dropped, and `job` takes its place."""
        with self._asked:
            last = self.latest.get(asker)
            if last is None or last.request != job.request:
                if last:
                    last.dropped = True
                    last.finished.set()
                self.latest[asker] = job
                self._waiting.append(job)
                self._asked.notify()
            if not self._signalled and any(running.dropped for running in self._running):
                self._signalled = True
                if hasattr(signal, "pthread_kill"):  # which also ends a wait for other processes
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
                else:
                    _thread.interrupt_main()
            return self.latest[asker]

    def work(self) -> None:
        """Do the jobs as they come, until Ctrl-C."""
        signal.signal(signal.SIGINT, self._on_interrupt)
        while True:
            with self._asked:
                self._asked.wait_for(lambda: self._waiting, timeout=1)  # Windows hears Ctrl-C only between
            while self._waiting:
                self._do(self._waiting.popleft())

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self._signalled:
            raise KeyboardInterrupt
        self._signalled = False  # if the job is not ended now, the next `ask` tries again
        modules = (str(inner.f_globals.get("__name__")) for inner, _ in traceback.walk_stack(frame))
        unwanted = self._running and self._running[-1].dropped
        if unwanted and not any(name.startswith(_NOT_INTERRUPTED) for name in modules):
            raise _Dropped

    def _do(self, job: Job) -> None:
        outer = self._running
        with without_notices() as job.notices, progress.shown(self._progress), contextlib.suppress(_Dropped):
            try:
                self._running = [*outer, job]
                for result in () if job.dropped else job.steps:
                    job.result = result
            except Exception as error:
                job.error = error
            finally:
                self._running = outer
        self._running = outer
        job.finished.set()

    def _do_short_jobs(self) -> None:
        """Between two steps of a long job, do the short ones that wait."""
        for job in [*self._waiting]:
            if job.short and not self._running[-1].short:
                self._waiting.remove(job)
                self._do(job)

    @contextlib.contextmanager
    def _progress(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        job = self._running[-1]
        job.doing, job.share_done = description, 0.0 if total else None

        def advance(steps: int) -> None:
            job.share_done = (job.share_done or 0.0) + steps / total if total else None
            self._do_short_jobs()

        yield advance
