"""One writer at a time for a model file, and telling whether another has changed it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from biasengine.core.errors import ModelError, notice

_SECONDS_BEFORE_A_NOTICE = 10
_CHECKSUM = 32

Version: TypeAlias = tuple[int, int, int, bytes] | None


def version_of(path: str | os.PathLike[str]) -> Version:
    """What differs after any change to the model at `path`; None if it cannot be read.

    Its last checksum is part of it, since two changes may fall within one tick of the file system's clock.
    """
    try:
        with Path(path).open("rb") as file:
            status = os.fstat(file.fileno())
            file.seek(max(0, status.st_size - _CHECKSUM))
            return status.st_ino, status.st_size, status.st_mtime_ns, file.read(_CHECKSUM)
    except OSError:
        return None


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
    # The lock holds nothing, so every user may open it. The model's own permissions say who may write.
    lock = filelock.FileLock(real.with_name(f".{real.name[:200]}.lock"), mode=0o666, is_singleton=True)
    try:
        try:
            lock.acquire(timeout=_SECONDS_BEFORE_A_NOTICE)
        except filelock.Timeout:
            notice(f"waiting for another program to finish its change to {path}")
            lock.acquire()
    except OSError as error:
        hint = f"Nothing was changed. Check that its folder, and {lock.lock_file}, may be written to."
        raise ModelError(
            f"cannot be locked: {error.strerror or error}", hint, file=os.fspath(path)
        ) from error
    try:
        yield
    finally:
        lock.release()
