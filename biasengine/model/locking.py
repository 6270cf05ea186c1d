"""One writer at a time for a model file."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from biasengine.core.errors import ModelError, notice

_SECONDS_BEFORE_A_NOTICE = 10


@contextlib.contextmanager
def locked(path: str | os.PathLike[str]) -> Iterator[None]:
    """Wait until no other process or thread is changing the model at `path`, and keep them waiting.

    The lock is a hidden file beside the model, and the system releases it if its holder dies. Readers need
    none, since a model is replaced whole. The thread that holds the lock may take it again.
    """
    import filelock

    real = Path(os.path.realpath(path))
    if not real.is_file():  # nothing can be lost, and whoever opens or writes it will say what is wrong
        yield
        return
    lock = filelock.FileLock(real.with_name(f".{real.name[:200]}.lock"), is_singleton=True)
    try:
        try:
            lock.acquire(timeout=_SECONDS_BEFORE_A_NOTICE)
        except filelock.Timeout:
            notice(f"waiting for another program to finish its change to {path}")
            lock.acquire()
    except OSError as error:
        hint = "Nothing was changed. Check that its folder may be written to."
        raise ModelError(
            f"cannot be locked: {error.strerror or error}", hint, file=os.fspath(path)
        ) from error
    try:
        yield
    finally:
        lock.release()
