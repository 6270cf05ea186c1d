"""Costs from TiMBL's files: listed pair by pair, or by class probabilities or any other vectors."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from biasengine.plugin import (
    Batch,
    Between,
    Classes,
    Coordinates,
    Count,
    Floats,
    InputError,
    Ints,
    Metric,
    MetricChoice,
    State,
    Symbols,
    Vocabulary,
    hookimpl,
)
from biasengine.store import pair_costs
from biasengine_plugins.metrics.mvdm import Jeffrey, JensenShannon
from biasengine_plugins.timbl.spelling import lines_of, unescaped

_DIVERGENCES = {"jeffrey": Jeffrey, "jensen_shannon": JensenShannon}
_PAIR = re.compile(rb"\[(\S+),\s+(\S+)\]\s+((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)")


class Matrix(Metric):
    """Take the cost of two frequent values from `file`, and of others from `otherwise` (TiMBL's --matrixin).

    `timbl --matrixout` writes such a file: under `Feature N`, where N counts the columns from 1, each line
    is `[a, b] COST`. A pair that it lacks costs 0. A value is frequent if it was stored `clip` × ln V times,
    where V is the number of the feature's values. By default `otherwise` is overlap.
    """

    def __init__(
        self, file: Path, clip: Annotated[int, Between(0)] = 10, otherwise: MetricChoice | None = None
    ) -> None:
        self.file, self.clip, self.otherwise = file, clip, otherwise and otherwise.metric
        self.uses_case_weights = not self.otherwise or self.otherwise.uses_case_weights

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        given = _read_matrices(self.file, len(rows.names))
        vocabulary, tables = Vocabulary(normalise=False), {}
        for feature in features:
            if pairs := given.get(rows.names.index(feature) + 1):
                values, counts = _frequencies(rows.column(feature), classes)
                least = least_frequency(self.clip, len(values))
                tables[feature] = {
                    "frequent": vocabulary.encode(values)[counts >= least] if least else None,
                    "pairs": vocabulary.encode(value for pair in pairs for value in pair).reshape(-1, 2),
                    "costs": np.array(list(pairs.values())),
                }
        otherwise = self.otherwise and self.otherwise.fit(rows, classes, features)
        return {"vocabulary": vocabulary, "tables": tables, "otherwise": otherwise}

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        costs = np.ones((len(problem), len(stored)))
        if self.otherwise:
            costs = pair_costs(self.otherwise, state["otherwise"], feature, problem, stored)
        if not (table := state["tables"].get(feature)):
            return costs
        vocabulary, frequent = state["vocabulary"], table["frequent"]
        places = np.full((2, len(vocabulary) + 1), -1)
        listed = []
        for own, values in zip(places, (problem, stored), strict=True):
            codes = np.fromiter(map(vocabulary.find, values), np.int64, len(values))
            listed.append(
                np.arange(len(codes)) if frequent is None else np.flatnonzero(np.isin(codes, frequent))
            )
            own[codes[listed[-1]]] = listed[-1]
        costs[np.ix_(*listed)] = 0
        for a, b in table["pairs"].T, table["pairs"].T[::-1]:
            asked = (places[0, a] >= 0) & (places[1, b] >= 0)
            costs[places[0, a[asked]], places[1, b[asked]]] = table["costs"][asked]
        return costs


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
        given, state = _read_vectors(self.file, len(rows.names)), {}
        for feature in features:
            vectors = given.get(rows.names.index(feature) + 1, {})
            values, counts = _frequencies(rows.column(feature), classes)
            zeros = [0.0] * len(next(iter(vectors.values()), [0, 0]))
            points = np.array([*(vectors.get(value, zeros) for value in values), zeros]) / 2
            points[np.append(counts < self.least, True)] = np.nan
            state[feature] = {"values": Symbols.of(values), "points": points, "counts": np.append(counts, 0)}
        return state

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates:
        places = Symbols.of(values).places_in(state[feature]["values"])
        return Coordinates(state[feature]["points"][places])

    def left_out(self, state: State, feature: str, values: Sequence[str], labels: Ints) -> Coordinates:
        places = Symbols.of(values).places_in(state[feature]["values"])
        rare = state[feature]["counts"][places] - 1 < self.least
        return Coordinates(np.where(rare[:, None], np.nan, state[feature]["points"][places]))

    def between(self, problem: Floats, stored: Floats) -> Floats | None:
        return None if self.compare == "mvdm" else _DIVERGENCES[self.compare]().between(problem, stored)


def least_frequency(clip: int, values: int) -> int:
    """How often a value of a feature with so many `values` must be stored to be in a matrix."""
    return round(clip * math.log(values))


def _frequencies(column: Symbols, classes: Classes) -> tuple[list[str], Floats]:
    """The different values of a stored feature, and how often each occurs."""
    values, places = column.distinct()
    return values, np.bincount(places, classes.weights_or_ones()).astype(float)


def _value_of(spelt: bytes) -> str:
    """The value that one of TiMBL's files spells so."""
    return unescaped(spelt).decode(errors="surrogateescape")


def _entries(
    path: Path, title: bytes, columns: int, sections: dict[int, Any]
) -> Iterator[tuple[Any, int, bytes]]:
    """The lines that are neither blank nor a heading, each with its section and its number.

    A heading is the `title` and one of so many `columns`. It puts a dictionary for that column in `sections`.
    Before the first, the section is None.
    """
    section = None
    for number, line in enumerate(map(bytes.strip, lines_of(str(path))), 1):
        if heading := re.match(title + rb" ([0-9]{1,9})\b", line):
            if not 1 <= (column := int(heading[1])) <= columns:
                message = f"this section is for feature {column}, and the cases have features 1 to {columns}"
                hint = "Correct its number, or delete the section."
                raise InputError(message, hint, file=str(path), line=number)
            section = sections.setdefault(column, {})
        elif line:
            yield section, number, line


def _read_matrices(path: Path, columns: int) -> dict[int, dict[tuple[str, str], float]]:
    features: dict[int, dict[tuple[str, str], float]] = {}
    for pairs, number, line in _entries(path, b"Feature", columns, features):
        if pairs is None or not (pair := _PAIR.fullmatch(line)):
            hint = "Under `Feature N`, write each pair as `[a, b] 0.5`; --matrixout writes that."
            raise InputError("this is no pair of values with a cost", hint, file=str(path), line=number)
        pairs[_value_of(pair[1]), _value_of(pair[2])] = float(pair[3])
    if not features:
        raise InputError("holds no matrix", "`timbl --matrixout` writes such a file.", file=str(path))
    return features


def _read_vectors(path: Path, columns: int) -> dict[int, dict[str, list[float]]]:
    features: dict[int, dict[str, list[float]]] = {}
    for vectors, number, line in _entries(path, b"feature #", columns, features):
        if vectors is None and line.lower().startswith(b"targets"):
            continue
        value, *words = line.split()
        try:
            vector = list(map(float, words))
        except ValueError:
            vector = []
        fits = vectors is not None and len(vector) == len(next(iter(vectors.values()), vector))
        if not (vector and fits and all(0 <= share < math.inf for share in vector)):
            hint = "Under `feature # N`, give each value equally many numbers from 0 up; -U writes that."
            raise InputError("this is no value with its probabilities", hint, file=str(path), line=number)
        vectors[_value_of(value)] = vector
    if not features:
        raise InputError("holds no probabilities", "`timbl -U` writes such a file.", file=str(path))
    return features


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Matrix, Probabilities]
