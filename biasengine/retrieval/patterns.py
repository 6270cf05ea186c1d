"""A search for every stored row, where all that matters of one is its label and the columns that match."""

import functools

import numpy as np

from biasengine.cases.arrays import Bools, Ints
from biasengine.retrieval.reference import scan
from biasengine.retrieval.search import Found, Search

_PAIRS_AT_ONCE = 1 << 22


class Patterns:
    """The stored rows, counted by the pattern of their matches with the problem rows that were asked last.

    A fit asks about the same problem rows again and again, with other weights.
    """

    def __init__(self, codes: Ints, labels: Ints) -> None:
        self._codes, self._labels, self._asked = codes, labels, list[np.ndarray]()

    @functools.cached_property
    def _kinds(self) -> int:
        return int(self._labels.max(initial=0)) + 1

    def search(self, search: Search) -> Found:
        """What `scan` finds where `k` is past all the stored rows."""
        weighed = search.weights != 0
        columns = search.order[weighed.any(axis=0)[search.order]]
        width, kinds = len(columns) + 1, self._kinds
        plain = not (search.measures or search.vectors or search.by_row) and search.leave_out is None
        fits = 0 < len(search) * len(self._codes) <= _PAIRS_AT_ONCE and len(search) * kinds << width < 2**63
        if not (plain and fits and search.radius == np.inf):
            return scan(self._codes, self._labels, search)
        asked: list[np.ndarray] = [search.codes.copy(), weighed, columns, search.prefer]
        if not self._asked or not all(map(np.array_equal, asked, self._asked)):
            self._asked, self._counted = asked, self._count(*asked)
        patterns, pattern, label, count = self._counted
        row, distance = patterns >> width, np.zeros(len(patterns))
        for bit, column in zip(range(width - 1, 0, -1), columns.tolist(), strict=True):
            distance += (patterns >> bit & 1) * search.weights[row, column]
        # Entries go by their row, distance, label and preference; those that are alike in all are one.
        ring = np.unique(row * len(row) + np.unique(distance, return_inverse=True)[1], return_inverse=True)[1]
        keys = (ring[pattern] * kinds + label) * 2 + (patterns & 1)[pattern]
        order = keys.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        own, label = pattern[order[starts]], label[order[starts]].astype(self._labels.dtype)
        return Found(
            row[own], distance[own], label, np.add.reduceat(count[order], starts), patterns[own] & 1 > 0
        )

    def _count(self, problems: Ints, weighed: Bools, columns: Ints, prefer: Ints) -> tuple[Ints, ...]:
        """The different patterns; and for each label with one, the pattern's place, the label and a count.

        A pattern holds its problem row, a bit for each column that differs, and one for being preferred.
        """
        codes = self._codes
        keys = np.arange(len(problems))[:, None].repeat(len(codes), axis=1)
        for column in columns.tolist():
            keys = 2 * keys + ((problems[:, column, None] != codes[:, column]) & weighed[:, column, None])
        keys = 2 * keys + (len(prefer) and (problems[:, None, prefer] == codes[:, prefer]).all(axis=2))
        found, count = np.unique(keys * self._kinds + self._labels, return_counts=True)
        return *np.unique(found // self._kinds, return_inverse=True), found % self._kinds, count
