"""Exact nearest neighbours over arrays of codes. Numba is imported only when a search needs it."""

from biasengine.retrieval.reference import scan
from biasengine.retrieval.search import TIE, Found, Line, Search, Table

__all__ = ["TIE", "Found", "Line", "Search", "Table", "scan"]
