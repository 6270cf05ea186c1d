"""Keeping compiled code on disk, in the first of several folders that has room.

This builds on private parts of Numba, which is why pyproject.toml caps its version.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, serialize

from biasengine.core.errors import BiasEngineError, notice
from biasengine.core.files import write_whole

_INLINED_MODULES = ("bounds", "hits", "lanes", "layout")
"""Their code is compiled into functions of other files, and Numba watches only a function's own file."""


@functools.cache
def _inlined_digest() -> str:
    sources = (Path(__file__).with_name(f"{name}.py") for name in _INLINED_MODULES)
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def _folders(source: Path) -> Iterator[Path]:
    """Where the compiled code of a source file may be, in the order of preference."""
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR)
    yield source.parent / "__pycache__"
    yield platformdirs.user_cache_path("biasengine") / "compiled"
    if os.name == "posix":
        with contextlib.suppress(OSError):
            folder = Path(tempfile.gettempdir(), f"biasengine-compiled-{os.getuid()}")
            folder.mkdir(0o700, exist_ok=True)
            # What is loaded from here is run, so no other user may have been able to write it.
            if (status := folder.lstat()).st_uid == os.getuid() and not status.st_mode & 0o077:
                yield folder


@functools.cache
def _report_no_room() -> None:
    notice("no cache folder has room for compiled code; name one that has in NUMBA_CACHE_DIR")


class _Files:
    """Stands in for Numba's index and data files, with one file for each compiled form of a function."""

    def __init__(self, function: Callable[..., Any], name: str, source_stamp: object) -> None:
        self._source, self._name = Path(function.__code__.co_filename), name
        self._versions = numba.__version__, source_stamp, _inlined_digest()

    def _paths(self, key: object) -> Iterator[Path]:
        digest = hashlib.sha256(repr((key, self._versions)).encode()).hexdigest()[:32]
        return (folder / f"{self._name}.{digest}.nbc" for folder in _folders(self._source))

    def load(self, key: object) -> Any:
        for path in self._paths(key):
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                return pickle.loads(path.read_bytes())
        return None

    def save(self, key: object, code: object) -> None:
        content = serialize.dumps(code)
        for path in self._paths(key):
            with contextlib.suppress(OSError, BiasEngineError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_whole(path) as file:
                    file.write(content)
                return
        _report_no_room()


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """Numba would refuse a folder that it cannot write to, although it may hold the code already."""


class _Serializer(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class Cache(caching.FunctionCache):  # type: ignore[misc]
    """The compiled code of one function. Raises RuntimeError if the function has no source file."""

    _impl_class = _Serializer

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(function, self._impl.filename_base, self._impl.locator.get_source_stamp())


class QuickCache(Cache):
    """The same for a function that allocates nothing, and so needs none of Numba's runtime."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first load all that it can compile, SciPy too: half its start-up time and memory."""
        return self._load_overload(signature, context)
