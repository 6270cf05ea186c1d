"""Value difference from class probabilities, or any other vectors, that a file gives."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from biasengine.plugin import (
    Batch,
    Classes,
    Coordinates,
    Count,
    Floats,
    InputError,
    Metric,
    State,
    Symbols,
    hookimpl,
)
from biasengine_plugins.metrics.jeffrey import Jeffrey, JensenShannon
from biasengine_plugins.timbl.metrics.matrix import checked_column, frequencies, numbered_lines, value_of

_DIVERGENCES = {"jeffrey": Jeffrey, "jensen_shannon": JensenShannon}


class Probabilities(Metric):
    """Compare two values as the metric `compare` does, but by their vectors in `file` (TiMBL's -u).

    `timbl -U` writes such a file: under `feature # N`, where N counts the columns from 1, each line has a
    value and its numbers. A stored value that the file lacks has zeros. One that was stored fewer than
    `least` times, or never, costs 1 against any other.
    """

    uses_case_weights = True

    def __init__(
        self, file: Path, compare: Literal["mvdm", "jeffrey", "jensen_shannon"] = "mvdm", least: Count = 1
    ) -> None:
        self.file, self.compare, self.least = file, compare, least

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        given, state = _read(self.file, len(rows.names)), {}
        for feature in features:
            vectors = given.get(rows.names.index(feature) + 1, {})
            values, counts = frequencies(rows.column(feature), classes)
            zeros = [0.0] * len(next(iter(vectors.values()), [0, 0]))
            points = np.array([*(vectors.get(value, zeros) for value in values), zeros]) / 2
            points[np.append(counts < self.least, True)] = np.nan
            state[feature] = {"values": Symbols.of(values), "points": points}
        return state

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        places = Symbols.of(values).places_in(state[feature]["values"])
        return Coordinates(state[feature]["points"][places])

    def between(self, problem: Floats, stored: Floats) -> Floats | None:
        return None if self.compare == "mvdm" else _DIVERGENCES[self.compare]().between(problem, stored)


def _read(path: Path, columns: int) -> dict[int, dict[str, list[float]]]:
    features: dict[int, dict[str, list[float]]] = {}
    vectors = None
    for number, line in numbered_lines(path):
        if heading := re.match(rb"feature # ([0-9]{1,9})\b", line):
            vectors = features.setdefault(checked_column(heading[1], columns, path, number), {})
        elif features or not line.lower().startswith(b"targets"):
            value, *words = line.split()
            try:
                vector = list(map(float, words))
            except ValueError:
                vector = []
            fits = vectors is not None and len(vector) == len(next(iter(vectors.values()), vector))
            if vectors is None or not (vector and fits and all(0 <= share < math.inf for share in vector)):
                hint = "Under `feature # N`, give each value equally many numbers from 0 up; -U writes that."
                raise InputError("this is no value with its probabilities", hint, file=str(path), line=number)
            vectors[value_of(value)] = vector
    if not features:
        raise InputError("holds no probabilities", "`timbl -U` writes such a file.", file=str(path))
    return features


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Probabilities]
