"""A model that stays the same as its file, while this program and others change it."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.core.errors import InputError, ModelError
from biasengine.model.matching import refuse_new_features
from biasengine.model.model import Model
from biasengine.model.storage.changes import Change, kind_of, record_of
from biasengine.model.storage.locking import Version, locked, version_of
from biasengine.plugin.registry import Registry

MOST_CHANGES = 500
"""So many changes may follow the model in its file. Then it is written again, so that it opens quickly."""

_Result = TypeVar("_Result")


class LiveModel:
    """A change is on disk when its method returns. As a rule it is appended, which is quick at any size."""

    def __init__(self, path: str | os.PathLike[str], *, jobs: int | None, registry: Registry | None) -> None:
        self._path, self._jobs, self._registry = Path(path), jobs, registry
        self._lock, self._writers = threading.RLock(), threading.RLock()
        self._open()

    def _open(self) -> None:
        self._version: Version = None
        before = version_of(self._path)
        self._model = Model.load(self._path, jobs=self._jobs, registry=self._registry, mapped=False)
        (self._size, self._changes), self._version = self._model._read, before

    @property
    def model(self) -> Model:
        """The model as its file now has it."""
        with self._lock:
            if self._version is None or self._version != version_of(self._path):
                self._open()
            return self._model

    @contextlib.contextmanager
    def held(self) -> Iterator[Model]:
        """The model, which nobody else changes within this. Readers go on while it waits for its turn."""
        with self._writers, locked(self._path), self._lock:
            yield self.model

    def add(self, cases: CaseBase) -> list[str]:
        """Store `cases`, and return their ids."""
        with self.held() as model:
            if model._fitted:
                refuse_new_features(cases.batch, model._fitted, model._provenance, like_a_table=True)
            cases = replace(model._admitted(cases), provenance=Provenance())
            return self._change(cases, lambda: model._store(cases)) if len(cases) else []

    def remove(self, ids: Sequence[str]) -> list[str]:
        """Remove the cases that have one of these `ids`, and return the ids that were found."""
        with self.held() as model:
            if found := [name for name in ids if model._fitted and name in model._fitted.store.ids]:
                self._change(found, lambda: model.remove(found))
            return found

    def _change(self, change: Change, make: Callable[[], _Result]) -> _Result:
        # Should this fail half-way, the file is opened again, and so the change is undone.
        record, version, self._version = record_of(change), self._version, None
        with self._model._lock:
            result = make()
            # Opening the file would fit the learner after its last change, and so to other cases.
            fitted_again = self._model._fitted and self._model._fitted.update_learner()
        self._changes.append(kind_of(change))
        if fitted_again or len(self._changes) >= MOST_CHANGES or not self._append(record, version):
            self._write_whole()
        return result

    def _append(self, record: bytes, version: Version) -> bool:
        """Append `record` to this `version` of the file. False if another name, a backup's, has it too."""
        with self._writing(), self._path.open("r+b", buffering=0) as file:
            if version_of(self._path) != version:  # by a program that takes no lock, such as `mv`
                raise ModelError("was replaced during this change", "Try again.", file=str(self._path))
            if os.fstat(file.fileno()).st_nlink > 1:
                return False
            file.truncate(self._size)  # which drops a change that another writer left unfinished
            file.seek(self._size)
            try:
                rest = memoryview(record)
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(self._size)
                raise
            self._size += len(record)
            if os.path.samestat(os.fstat(file.fileno()), self._path.stat()):
                self._version = version_of(self._path)
        return True

    def fold_in(self) -> None:
        """Write the model again with its changes in it, if any follow it."""
        with self.held():
            if self._changes:
                self._write_whole()

    def _write_whole(self) -> None:
        self._version = None
        if "removal" in self._changes:  # what was learned from a removed case holds its text
            self._model.refit()
        with self._writing():
            self._model.save(self._path)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        """Within this, a failure is the model's, and never that of the cases."""
        try:
            yield
        except (OSError, InputError) as error:
            cause = error.message if isinstance(error, InputError) else f"cannot be written: {error.strerror}"
            hint = "Nothing was changed. Check that it may be written to, and that the disk has room."
            raise ModelError(cause, hint, file=str(self._path)) from error
