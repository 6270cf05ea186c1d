"""The search among rows of many numbers, where no block of rows can be skipped.

Float32 estimates give a shortlist, which is then measured exactly, as `scan` would measure it.
"""

import functools
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.retrieval import reference, start_up
from biasengine.retrieval.estimates import (
    PADDING,
    Estimates,
    ManhattanEstimator,
    ProductEstimator,
    alike_rows,
    padded,
)
from biasengine.retrieval.search import Found, Search

_Estimator: TypeAlias = ManhattanEstimator | ProductEstimator

_PAIRS_AT_ONCE = 1 << 21
_CELLS_AT_ONCE = 1 << 16
_WIDE = 100
_SPARE_FOR_RINGS = 4
"""Equal distances make one ring, so k rings take more than k rows."""


class DenseIndex:
    """Finds what `scan` finds, for searches that have `vectors`.

    Parameters
    ----------
    codes, labels : the stored rows, as for `scan`. Every search must bring the same stored vectors.
    """

    def __init__(self, codes: Ints, labels: Ints) -> None:
        self._codes, self._labels = codes, labels
        self._estimators: dict[int, _Estimator] = {}

    def search(self, search: Search, jobs: int = 1) -> Found:
        """The neighbours that `search` asks for. It uses up to `jobs` threads, or else those of BLAS."""
        stored = len(self._codes)
        if 4 * _first_guesses(search) > stored or not len(search) or not _worth_estimating(search):
            return reference.scan(self._codes, self._labels, search)
        # BLAS copies the stored rows for each call, so wide ones are met by more problem rows at once.
        wide = search.vectors[0].stored.shape[1] > _WIDE
        uses_blas = any(term.norm != "manhattan" for term in search.vectors)
        if uses_blas and os.environ.get("OPENBLAS_NUM_THREADS") != "1":  # as it is in a command
            jobs = 1
        parts: list[Found] = []
        step = max(1, _PAIRS_AT_ONCE * (2 if wide else 1) // stored)
        for alike in alike_rows(search.vectors, len(search)):
            estimators = self._estimators_for(search.take(alike[:1]))
            pieces = np.array_split(alike, -(-len(alike) // step))
            work = functools.partial(self._search_rows, search, estimators)
            if jobs == 1 or len(pieces) == 1:
                parts += map(work, pieces)
            else:
                with ThreadPoolExecutor(jobs) as pool:
                    parts += pool.map(work, pieces)
        return Found.merge(parts)

    def _estimators_for(self, search: Search) -> list[_Estimator]:
        for place, term in enumerate(search.vectors):
            if place not in self._estimators or not self._estimators[place].suits(term):
                kind = ManhattanEstimator if term.norm == "manhattan" else ProductEstimator
                self._estimators[place] = kind(term)
        return [self._estimators[place] for place in range(len(search.vectors))]

    def _search_rows(self, whole: Search, estimators: list[_Estimator], rows: Ints) -> Found:
        search = whole.take(rows)
        estimates, rest = self._estimates(search, estimators)
        search.pass_over(estimates.values)
        # The stored rows are dealt into piles, and each pile's least estimate stands for it.
        guesses, each = _first_guesses(search), np.arange(len(search))
        piles = PADDING if 2 * guesses < min(PADDING, len(self._codes)) else estimates.values.shape[1]
        dealt = estimates.values.reshape(len(search), -1, piles)
        least = dealt.min(axis=1)

        # Any rows, measured exactly, show how far the neighbours can be at most.
        pile = np.argpartition(least, guesses - 1, axis=1)[:, :guesses]
        guessed = dealt[each[:, None], :, pile].argmin(axis=2) * piles + pile
        measured = _measure(search, rest, each.repeat(guesses), guessed.ravel()).reshape(guessed.shape)
        limits = estimates.limits(reference.kth_distance(measured, search) + search.tolerance)

        estimates.values[each[:, None], guessed] = np.inf
        row, pile = np.nonzero(least <= limits[:, None])
        entry, depth = np.nonzero(dealt[row, :, pile] <= limits[row, None])
        row, stored = row[entry], depth * piles + pile[entry]
        found = reference.entries(
            self._codes.T,
            self._labels,
            search,
            np.concatenate([each.repeat(guesses), row]),
            np.concatenate([guessed.ravel(), stored]),
            np.concatenate([measured.ravel(), _measure(search, rest, row, stored)]),
        ).nearest(search)
        return replace(found, row=rows[found.row])

    def _estimates(self, search: Search, estimators: list[_Estimator]) -> tuple[Estimates, Floats | None]:
        """Estimates of whole distances, and the exact part that the columns outside the vectors add."""
        terms = [each.estimate(term) for each, term in zip(estimators, search.vectors, strict=True)]
        if len(terms) == 1 and not search.weights[:, search.order].any():
            return terms[0], None
        rest, stored = reference.column_distances(self._codes.T, search), len(self._codes)
        total = np.full((len(search), padded(stored)), np.inf)
        total[:, :stored] = sum((term.distances()[:, :stored] for term in terms), rest)
        return Estimates(total, np.ones(len(search)), np.zeros(len(search))), rest


def _first_guesses(search: Search) -> int:
    return search.k * (_SPARE_FOR_RINGS if search.rings else 1)


def _worth_estimating(search: Search) -> bool:
    """Only Manhattan distances need compiled code, which a small job should not wait for."""
    cells = sum(term.stored.size for term in search.vectors if term.norm == "manhattan")
    return not cells or start_up.compiling_pays(4 * cells * len(search))


def _measure(search: Search, rest: Floats | None, rows: Ints, stored: Ints) -> Floats:
    """The exact distance of each pair of a problem row and a stored row."""
    distances = np.zeros(len(rows)) if rest is None else rest[rows, stored]
    for term in search.vectors:
        step = max(1, _CELLS_AT_ONCE // term.stored.shape[1])
        for start in range(0, len(rows), step):
            some = slice(start, start + step)
            distances[some] += term.between(rows[some], stored[some])
    return distances
