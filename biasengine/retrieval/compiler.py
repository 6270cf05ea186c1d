"""How this package calls Numba: cached on disk, without the GIL, and with a notice when it compiles."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from biasengine.core.errors import log
from biasengine.retrieval.cache import Cache, QuickCache

_Function = TypeVar("_Function", bound=Callable[..., Any])
_dispatchers: set[object] = set()


@functools.cache
def _announce() -> None:
    """It has a logger of its own, so that it is also given within `without_notices`."""
    message = "compiling for this machine; this takes a few seconds, and is kept for later runs"
    log.getChild("compiler").warning(message)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Gives the notice. Numba raises its event only if the cache does not hold the function."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] in _dispatchers:
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())

# Our own functions allocate nothing, so they can do without reference counts in their inner loops.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compiled(function: _Function, allocates: bool = False) -> _Function:
    """Compile a function that Python calls. Unless it `allocates`, it may make no arrays."""
    dispatcher = numba.njit(**{**_OPTIONS, "_nrt": allocates})(function)
    with contextlib.suppress(RuntimeError):  # a function that was typed at a prompt cannot be cached
        dispatcher._cache = (Cache if allocates else QuickCache)(function)
    _dispatchers.add(dispatcher)
    return cast(_Function, dispatcher)


def inner(function: _Function) -> _Function:
    """Compile a function into those that call it."""
    return cast(_Function, numba.njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True)(function))
