"""Words are alike if few segments must change."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, Ints, Metric, State, hookimpl
from biasengine_plugins.words.cutting import sounds
from biasengine_plugins.words.metrics.phonological import Phonological
from biasengine_plugins.words.word import LONGEST, spaces_part_segments

_UNIT = 1 / 1024
"""Costs are multiples of this, so that their sums are exact."""


class EditDistance(Metric):
    """The number of segments to insert, delete or replace (Levenshtein 1966).

    Put `whole_word` before it, or name a table's column of words. Segments are letters with their marks, or
    what spaces part if the stored values are written so. Only the first 200 of a value count.

    With `phonological=true` or a `table`, like sounds cost less to replace: their distance under
    `phonological`, over the mean distance between stored segments, and at most 1. An unknown sound costs 1.
    """

    uses_case_weights = True

    def __init__(self, phonological: bool = False, table: Path | None = None) -> None:
        self.sounds = Phonological(table) if phonological or table else None

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        words = rows.with_columns(features)
        if (is_word := np.asarray(words.slots.any(axis=0))).any():
            words = words.with_columns(list(itertools.compress(features, is_word)))
            spaced = bool(words.attribute("parted").present.any())
        else:
            spaced = spaces_part_segments(words.values.distinct()[0])
        if self.sounds is None:
            return {"spaced": spaced}
        segments = sorted({segment for word in _cut(words.values.distinct()[0], spaced) for segment in word})
        known = self.sounds.fit(Batch.from_columns({"segment": segments}), classes, ["segment"])
        gaps = self._gaps(known, segments)
        return {
            "spaced": spaced,
            "sounds": known,
            "mean": float(gaps[gaps > 0].mean()) if (gaps > 0).any() else 1,
        }

    def _gaps(self, known: State, segments: Sequence[str]) -> Floats:
        """Segments × segments: their distance under `phonological`, or NaN where one is unknown."""
        assert self.sounds
        points = self.sounds.coordinates(known, "", segments).points
        return np.array([np.abs(points - point).sum(axis=1) for point in points]).reshape(
            len(points), len(points)
        )

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        codes: dict[str, int] = {}
        ours, theirs = (
            [
                [codes.setdefault(segment, len(codes)) for segment in word]
                for word in _cut(words, state["spaced"])
            ]
            for words in (problem, stored)
        )
        if self.sounds is None:
            return np.asarray(cdist(ours, theirs, scorer=Levenshtein.distance), float)
        replacing = np.fmin(self._gaps(state["sounds"], list(codes)) / state["mean"], 1)
        replacing = np.maximum(np.round(replacing / _UNIT), 1) * _UNIT * (1 - np.eye(len(codes)))
        costs, lengths = np.empty((len(ours), len(theirs))), np.array([len(word) for word in theirs])
        for length in np.unique(lengths).tolist():
            alike = np.flatnonzero(lengths == length)
            others = np.array([theirs[place] for place in alike.tolist()], np.intp).T
            for row, word in enumerate(ours):
                costs[row, alike] = _cheapest_edits(word, others, replacing)
        return costs


def _cut(values: Sequence[str], spaced: bool) -> list[Sequence[str]]:
    return [(value.split() if spaced else sounds(value))[:LONGEST] for value in values]


def _cheapest_edits(word: Sequence[int], others: Ints, replacing: Floats) -> Floats:
    """The cost from `word` to each of some `others` of one length, which are given as places × words."""
    insertions = np.arange(len(others) + 1.0)[:, None]
    row = insertions.repeat(others.shape[1], axis=1)
    for segment in word:
        replaced, row = row[:-1] + replacing[segment][others], row + 1
        np.minimum(row[1:], replaced, out=row[1:])
        row = np.minimum.accumulate(row - insertions) + insertions
    return np.asarray(row[-1])


@hookimpl
def biasengine_metrics() -> list[object]:
    return [EditDistance]
