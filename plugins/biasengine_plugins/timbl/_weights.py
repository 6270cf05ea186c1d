"""The features' weights and their order in the tree, and TiMBL's files of weights."""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from biasengine.plugin import InputError, Source, Symbols
from biasengine_plugins.maths.association import Counts, first_seen, ranks
from biasengine_plugins.timbl._instances import Instances, in_first_seen_order
from biasengine_plugins.timbl._options import WEIGHTINGS
from biasengine_plugins.timbl.biases.standard_deviation import timbl_deviation

BIASES = {"gr": "gain_ratio", "ig": "info_gain", "sv": "shared_variance", "x2": "chi_square"}
NUMERIC = ("N", "E", "C", "D")
"""The metrics that take values for numbers."""
_ORDERED_BY = {"G": "gr", "GR": "gr", "I": "ig", "IG": "ig", "X": "x2", "X2": "x2", "S": "sv", "SV": "sv"}
_ORDERED_BY |= {"SD": "sd", "1": "nw", "D": "nw", "UD": "nw"}


class Statistics:
    """What each feature says of the class of `cases` with these `values`. `letters` has each one's metric."""

    def __init__(self, cases: Instances, values: Symbols, letters: Sequence[str], bins: int) -> None:
        self._letters, self._values = letters, values
        self._occurs = slice(None) if cases.counts is None else cases.counts > 0
        labels = first_seen(cases.labels)[cases.labels][self._occurs]
        counts = None if cases.counts is None else cases.counts[self._occurs]
        self._tables, self.sizes = [], []
        """The number of each feature's different values."""
        for column, letter in enumerate(letters):
            places = ranks(values[:, column], letter in NUMERIC, as_seen=True)[self._occurs]
            table = Counts.of(places, labels, counts)
            self.sizes.append(int(np.count_nonzero(table.by_value)))
            self._tables.append(table.binned(bins) if letter in NUMERIC else table)
        self.weights = functools.cache(self._weights)

    @property
    def lines(self) -> int:
        return round(self._tables[0].total)

    def _weights(self, kind: str) -> list[float]:
        """Each feature's weight under one of `WEIGHTINGS`; 0 for one that is ignored."""
        return [0.0 if letter == "I" else self._weight(kind, c) for c, letter in enumerate(self._letters)]

    def _weight(self, kind: str, column: int) -> float:
        if kind != "sd":
            return 1.0 if kind == "nw" else float(getattr(self._tables[column], BIASES[kind])())
        values = self._values[:, column][self._occurs]
        numbers = Symbols(in_first_seen_order(values.codes), values.vocabulary).numbers()
        if np.isnan(numbers).any():
            raise InputError(f"`-w5` needs numbers, and feature {column + 1} has other values", "Ignore it.")
        return timbl_deviation(numbers)

    def order(self, tree_order: str, weighting: str = "gr", given: Sequence[float] = ()) -> list[int]:
        """The columns that count, as --Treeorder sorts them. Weights `given` stand in for any statistic."""
        name, operator, by = tree_order.removesuffix("O").replace("x", "/").partition("/")
        kind, merits = _ORDERED_BY[name], {}
        # TiMBL computes the standard deviations or the other statistics, never both.
        computed = kind == "nw" or (kind == "sd") == (weighting == "sd")
        weights = given if kind != "nw" else ()
        weights = weights or (self.weights(kind) if computed else [0] * len(self.sizes))
        for column, (weight, table, size) in enumerate(zip(weights, self._tables, self.sizes, strict=True)):
            split = Counts(table.label, table.value, table.count).entropy() if by in ("E", "S") else size
            share = weight / (split or 1e-300) if operator else weight
            merits[column] = weight * split if by == "E" else share
        return sorted((c for c in merits if self._letters[c] != "I"), key=lambda column: -merits[column])

    def file_lines(self, sections: Mapping[str, Sequence[float]]) -> Iterator[bytes]:
        """A file of weights, with one list of them under each heading in `sections`."""
        first = self._tables[0]
        lines = [f"# DB Entropy: {first.entropy() + 0.0:g}", f"# Classes: {np.count_nonzero(first.by_label)}"]
        lines += f"# Lines of data: {self.lines}", *(["#"] if "sd" in sections else [])
        for kind, weights in sections.items():
            lines += f"# {kind}", "# Fea.\tWeight"
            for number, (letter, weight) in enumerate(zip(self._letters, weights, strict=True), 1):
                lines.append(f"{number}\t{'Ignore' if letter == 'I' else format(weight, '.15g')}")
            lines.append("#")
        return (f"{line}\n".encode() for line in (lines[:-1] if kind == "ig" else lines))


def load(path: str, kind: str, features: int) -> list[float]:
    """The weights under the heading `# kind`; or all of a file that has no such headings."""
    sections: dict[str, dict[int, float]] = {"": {}}
    section = sections[""]
    for number, line in enumerate(Source(path).lines(), 1):
        words = line.split()
        if len(words) == 2 and words[0] == "#" and words[1] in WEIGHTINGS:
            section = sections.setdefault(words[1], {})
        elif words and not words[0].startswith("#"):
            try:
                first, second = words
                feature, weight = int(first), 0.0 if second == "Ignore" else float(second)
            except ValueError:
                feature, weight = 0, 0.0
            if not (1 <= feature <= features and 0 <= weight < math.inf) or feature in section:
                hint = f"A line holds a feature's number, from 1 to {features}, once, and a weight from 0 up."
                raise InputError("this is no weight", hint, file=path, line=number)
            section[feature] = weight
    section = sections.get(kind, sections[""])
    if missing := [feature for feature in range(1, features + 1) if feature not in section]:
        hint = f"Give one for each of the {features} features; -W writes such a file."
        raise InputError(f"has no `{kind}` weight for feature {missing[0]}", hint, file=path)
    return [section[feature] for feature in range(1, features + 1)]
