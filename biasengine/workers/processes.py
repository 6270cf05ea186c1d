"""Workers in processes on this machine."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from typing import Any

import loky

from biasengine.core.errors import BiasEngineError
from biasengine.workers.calls import Reply, WorkerState

_state: WorkerState


def _start(state: WorkerState, parent: Connection) -> None:
    global _state
    _state = state
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends its workers
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def _exit_with(parent: Connection) -> None:
    """End this process when its parent is gone, as after `kill -9`: the parent's end of the pipe closes.

    The parent's id would not tell, since on Windows `os.getppid` gives the same id after its death.
    """
    with contextlib.suppress(EOFError, OSError):
        parent.recv_bytes()
    os._exit(1)


def _serve(call: bytes, threads: int) -> Reply:
    return _state.reply(call, threads)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts within this inherits it, and so prints no traceback at an early Ctrl-C."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # or its start would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Processes:
    """A pool of `size` processes, each with so many `threads`."""

    def __init__(self, state: WorkerState, size: int, threads: int) -> None:
        self.size, self._threads = size, threads
        self._pipe = Pipe(duplex=False)
        # Unlike multiprocessing, loky neither forks a threaded process nor runs the user's script again.
        self._executor = loky.ProcessPoolExecutor(
            size, initializer=_start, initargs=(state, self._pipe[0]), env={"OPENBLAS_NUM_THREADS": "1"}
        )

    def submit(self, call: bytes) -> Any:
        """Start a packed call on some worker, and give its future."""
        with self._plain_errors(), _interrupts_held():
            return self._executor.submit(_serve, call, self._threads)

    def wait(self, future: Future[Reply]) -> Reply:
        """The reply to a call, once it has come."""
        with self._plain_errors():
            return future.result()

    @contextlib.contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor as error:
            hint = "It may have run out of memory: try fewer --jobs."
            raise BiasEngineError("a worker process was killed", hint) from error

    def close(self) -> None:
        """Give up the workers, and any calls that are still running."""
        self._executor.shutdown(kill_workers=True)
        for end in self._pipe:
            end.close()
