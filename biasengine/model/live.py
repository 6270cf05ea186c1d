"""A model that stays the same as its file, while this program and others change it."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.core.errors import InputError, ModelError
from biasengine.model.changes import record_of
from biasengine.model.locking import locked
from biasengine.model.model import Model
from biasengine.plugin.registry import Registry

MOST_CHANGES = 500
"""So many changes may follow the model in its file. Then it is written again, so that it opens quickly."""

_Result = TypeVar("_Result")


class LiveModel:
    """A change is on disk when its method returns, at a cost that does not grow with the model."""

    def __init__(self, path: str | os.PathLike[str], *, jobs: int | None, registry: Registry | None) -> None:
        self._path, self._jobs, self._registry = Path(path), jobs, registry
        self._lock = threading.RLock()
        self._open()

    def _open(self) -> None:
        self._version = None
        before = self._version_on_disk()
        self._model = Model.load(self._path, jobs=self._jobs, registry=self._registry, mapped=False)
        (self._size, self._changes), self._version = self._model._read, before

    def _version_on_disk(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None  # opening it will say why
        return status.st_ino, status.st_size, status.st_mtime_ns

    @property
    def model(self) -> Model:
        """The model as its file now has it."""
        with self._lock:
            if self._version is None or self._version != self._version_on_disk():
                self._open()
            return self._model

    def add(self, cases: CaseBase) -> list[str]:
        """Store `cases`, and return their ids."""
        cases = replace(cases, provenance=Provenance())
        return self._change(record_of(cases), lambda model: model.insert(cases))

    def remove(self, ids: Sequence[str]) -> None:
        """Remove the cases with these `ids`. An unknown one raises `InputError`."""
        self._change(record_of(ids), lambda model: model.remove(ids))

    def _change(self, record: bytes, make: Callable[[Model], _Result]) -> _Result:
        with self._lock, locked(self._path):
            if self._changes >= MOST_CHANGES:
                self.fold_in()
            model = self.model
            # Should this fail half-way, the file is opened again, and so the change is undone.
            version, self._version, size = self._version, None, len(model)
            try:
                result = make(model)
            except InputError:
                self._version = version if len(model) == size else None
                raise
            self._append(record)
            return result

    def _append(self, record: bytes) -> None:
        try:
            with self._path.open("r+b") as file:
                file.truncate(self._size)  # which drops a change that another writer left unfinished
                file.seek(self._size)
                file.write(record)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            hint = "Nothing was changed. Check that it may be written to, and that the disk has room."
            raise ModelError(f"cannot be written: {error.strerror}", hint, file=str(self._path)) from error
        self._size, self._changes = self._size + len(record), self._changes + 1
        self._version = self._version_on_disk()

    def fold_in(self) -> None:
        """Write the model again with its changes in it, if any follow it."""
        with self._lock, locked(self._path):
            model = self.model
            if self._changes:
                model.save(self._path)
                self._open()
