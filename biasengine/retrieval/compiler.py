"""How this package calls Numba: cached on disk, without the GIL, and with a word to the user."""

import contextlib
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from biasengine.core.errors import notice

_Function = TypeVar("_Function", bound=Callable[..., Any])
_ours: set[object] = set()


@functools.cache
def _announce() -> None:
    notice("compiling for this machine; this takes a few seconds, and is kept for later runs")


class _Announcer(event.Listener):  # type: ignore[misc]
    """Numba raises its event only if the cache does not hold the function."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] in _ours:
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())

# Our own functions allocate nothing, so they can do without reference counts in their inner loops.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@functools.cache
def _digest() -> str:
    sources = (Path(__file__).with_name(f"{name}.py") for name in ("bounds", "hits", "lanes", "layout"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


class _OwnCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first load all that it can compile, SciPy too: half its start-up time and memory."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba watches only a function's own file, and not those of the functions that it calls."""
        return super()._index_key(signature, codegen), _digest()


def compiled(function: _Function, allocates: bool = False) -> _Function:
    """Compile a function that Python calls."""
    dispatcher = numba.njit(**{**_OPTIONS, "_nrt": allocates})(function)
    # Numba tries the package's folder, then the user's cache folder. With neither, every run compiles.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = (FunctionCache if allocates else _OwnCache)(function)
    _ours.add(dispatcher)
    return cast(_Function, dispatcher)


def inner(function: _Function) -> _Function:
    """Compile a function into those that call it."""
    return cast(_Function, numba.njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True)(function))
