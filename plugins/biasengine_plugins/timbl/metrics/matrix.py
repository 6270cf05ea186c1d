"""Costs that a file lists pair by pair."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from biasengine.plugin import (
    Batch,
    Between,
    Classes,
    Floats,
    InputError,
    Metric,
    MetricChoice,
    State,
    Symbols,
    Vocabulary,
    hookimpl,
)
from biasengine.store import pair_costs
from biasengine_plugins.timbl.spelling import lines_of, unescaped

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
        given, vocabulary, tables = _read(self.file, len(rows.names)), Vocabulary(normalise=False), {}
        for feature in features:
            if pairs := given.get(rows.names.index(feature) + 1):
                values, counts = frequencies(rows.column(feature), classes)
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


def least_frequency(clip: int, values: int) -> int:
    """How often a value of a feature with so many `values` must be stored to be in a matrix."""
    return round(clip * math.log(values))


def frequencies(column: Symbols, classes: Classes) -> tuple[list[str], Floats]:
    """The different values of a stored feature, and how often each occurs."""
    values, places = column.distinct()
    return values, np.bincount(places, classes.weights_or_ones()).astype(float)


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines of one of TiMBL's files that are not blank, as bytes without outer spaces."""
    return ((number, line) for number, line in enumerate(map(bytes.strip, lines_of(str(path))), 1) if line)


def value_of(spelt: bytes) -> str:
    """The value that one of TiMBL's files spells so."""
    return unescaped(spelt).decode(errors="surrogateescape")


def checked_column(written: bytes, columns: int, path: Path, line: int) -> int:
    """The column that a section's heading names, which must be among so many `columns`."""
    if not 1 <= (column := int(written)) <= columns:
        message = f"this section is for feature {column}, and the cases have features 1 to {columns}"
        raise InputError(message, "Correct its number, or delete the section.", file=str(path), line=line)
    return column


def _read(path: Path, columns: int) -> dict[int, dict[tuple[str, str], float]]:
    features: dict[int, dict[tuple[str, str], float]] = {}
    pairs = None
    for number, line in numbered_lines(path):
        if heading := re.match(rb"Feature ([0-9]{1,9})\b", line):
            pairs = features.setdefault(checked_column(heading[1], columns, path, number), {})
        elif pairs is not None and (pair := _PAIR.fullmatch(line)):
            pairs[value_of(pair[1]), value_of(pair[2])] = float(pair[3])
        else:
            hint = "Under `Feature N`, write each pair as `[a, b] 0.5`; --matrixout writes that."
            raise InputError("this is no pair of values with a cost", hint, file=str(path), line=number)
    if not features:
        raise InputError("holds no matrix", "`timbl --matrixout` writes such a file.", file=str(path))
    return features


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Matrix]
