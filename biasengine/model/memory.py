"""Counting classes."""

from collections import Counter

from biasengine.cases.hashing import hash_names
from biasengine.model.default import class_counts

__all__ = ["class_counts", "commonest"]


def commonest(counts: Counter[str], seed: int) -> str:
    """The most frequent class, with a tie broken at random; empty if there is none."""
    most = max(counts.values(), default=0)
    tied = tuple(sorted(name for name, count in counts.items() if count == most > 0))
    return tied[int(hash_names(tied, seed).argmin())] if tied else ""
