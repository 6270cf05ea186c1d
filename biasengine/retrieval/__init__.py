"""Exact nearest neighbours over arrays of codes. Numba is imported only when a search needs it."""

from collections.abc import Callable
from typing import Any, TypeVar

from biasengine.retrieval.build import build
from biasengine.retrieval.index import Index
from biasengine.retrieval.reference import kth_distance, scan
from biasengine.retrieval.search import Found, Search
from biasengine.retrieval.start_up import compiling_pays

__all__ = ["Found", "Index", "Search", "build", "compiled", "compiling_pays", "kth_distance", "scan"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function, *, allocates: bool = True) -> _Function:
    """A decorator that compiles a plugin's own loop, as `numba.njit` does.

    The code is cached on disk and runs without the GIL, and the user gets a notice when it is compiled.
    Since this loads Numba, use it in a module that is imported only when the loop is needed. With
    `allocates=False` the loop may make no arrays, and loads in half the time.
    """
    from biasengine.retrieval import compiler

    return compiler.compiled(function, allocates)
