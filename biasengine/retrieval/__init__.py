"""Exact nearest neighbours over arrays of codes. Numba is imported only when a search needs it."""

from collections.abc import Callable
from typing import Any, TypeVar

from biasengine.retrieval.build import Spread, build
from biasengine.retrieval.effort import gaps, worth_indexing
from biasengine.retrieval.index import Index
from biasengine.retrieval.reference import scan
from biasengine.retrieval.search import TIE, Found, Line, Search, Table

__all__ = [
    "TIE",
    "Found",
    "Index",
    "Line",
    "Search",
    "Spread",
    "Table",
    "build",
    "compiled",
    "gaps",
    "scan",
    "worth_indexing",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """`numba.njit` for a plugin's own loops: cached where there is room, and announced as it compiles."""
    from biasengine.retrieval import compiler

    return compiler.compiled(function, allocates=True)
