"""One view of a case's possible answers, whether they are still constituents or already rows."""

from collections.abc import Mapping

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Floats, Ints, Symbols

_SHARPEST = 6


class Sites:
    """The constituents of all cases, flat: case by case, and left to right within each.

    So a bias that describes attachment sites is written once, and works before or after `candidates`.
    """

    def __init__(self, cases: Batch) -> None:
        self.cases = cases
        row, column = cases.slots.nonzero()
        by_order = np.lexsort((cases.order[row, column], row))
        self.cells = row[by_order], column[by_order]
        self.row = self.cells[0]
        self.case: Ints = self.row if cases.source is None else cases.source[self.row]
        self.distance: Ints = cases.distance[self.cells]

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, name: str) -> Symbols:
        """Each site's attribute of that name, or else its case's feature."""
        cases = self.cases
        if name == "value":
            return cases.values[self.cells]
        codes = cases.column(name).codes[self.row]
        if name in cases.constituents.attributes:
            own = cases.constituents.attributes[name][cases.slots[self.cells]]
            codes = np.where(own, own, codes)
        return Symbols(codes, cases.vocabulary)

    def nearer(self, counted: Bools) -> Ints:
        """For each site, how many of the `counted` ones lie between it and the focus."""
        sums = np.cumsum(counted)
        between: Ints = sums[np.searchsorted(self.case, self.case, "right") - 1] - sums
        return between

    def rank(self, score: Floats | Ints, within: Ints | None = None) -> Ints:
        """Each site's place in its case, or in a part of it, from 0: by falling `score`, then the nearest."""
        part = np.zeros(len(self), int) if within is None else within
        order = np.lexsort((self.distance, -score, part, self.case))
        starts = np.ones(len(self), bool)
        starts[1:] = (np.diff(self.case[order]) != 0) | (np.diff(part[order]) != 0)
        places = np.arange(len(self))
        rank = np.empty(len(self), int)
        rank[order] = places - np.maximum.accumulate(places * starts)
        return rank

    def right(self, classes: Classes) -> Bools:
        """Whether each site is, or is part of, a right answer."""
        labels = classes.codes[self.row]
        if self.cases.answers is not None:
            return np.array(["yes" in label for label in classes.labels], bool)[labels]
        named = [{part for option in label for part in option.split("+")} for label in classes.labels]
        names = self.cases.names
        return np.array([names[c] in named[k] for c, k in zip(self.cells[1], labels, strict=True)], bool)

    def describe(self, attributes: Mapping[str, Symbols], favoured: str, score: Floats | Ints) -> Batch:
        """The batch with more attributes for each site; on candidate rows they are features.

        Whole cases also get the context feature `favoured`: the position of the site that scores highest.
        """
        cases = self.cases
        spread = {}
        for name, values in attributes.items():
            codes = np.zeros(cases.shape if cases.answers is None else len(cases), np.int32)
            codes[self.cells if cases.answers is None else self.row] = values.codes
            spread[name] = Symbols(codes, values.vocabulary)
        if cases.answers is not None:
            return cases.with_features(spread)
        best, position = self.rank(score) == 0, np.zeros(len(cases), int)
        position[self.row[best]] = self.distance[best]
        return cases.with_attributes(spread).with_features({favoured: Symbols.of(position)}, distance=0)


def log_odds(right: Floats | Ints, tried: Floats | Ints, prior: Floats | float, strength: float) -> Floats:
    """How far a rate, smoothed towards `prior`, lies from it, in log-odds."""
    prior = np.clip(prior, 1e-6, 1 - 1e-6)
    odds = (right + strength * prior) / (tried - right + strength * (1 - prior))
    result: Floats = np.clip(np.log(odds * (1 - prior) / prior), -_SHARPEST, _SHARPEST)
    return result


def steps(odds: Floats) -> Symbols:
    """Log-odds to the nearest half, as values."""
    return Symbols.of(np.rint(2 * odds) / 2 + 0.0)
