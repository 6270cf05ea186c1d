"""The training cases that weights are learned from."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Floats, Ints
from biasengine_plugins.linear import ridge
from biasengine_plugins.maths.folds import case_hashes, case_starts, folds
from biasengine_plugins.maths.holdout import balanced, case_keys, groups_to_hold_out

_MOST_CASES = 4000


@dataclass(frozen=True, eq=False)
class Sample:
    """Cases in a seeded order of their content, so that any stretch of them is a random sample."""

    rows: Batch
    classes: Classes
    """With weights, which hold the correction for the size of groups."""
    units: Ints
    """A number that the cases share which are left out together."""
    fold: Ints
    grouped: bool

    @classmethod
    def of(cls, rows: Batch, classes: Classes) -> "Sample":
        """At most 4,000 of the `rows`. Copies among measurements become one with their summed weight."""
        groups, weights = groups_to_hold_out(classes), classes.weights_or_ones()
        if groups is not None:
            weights = balanced(weights, groups)
        elif rows.source is not None:  # the rows of one case are left out together
            groups = np.unique(case_hashes(rows), return_inverse=True)[1].repeat(np.diff(case_starts(rows)))
            classes = replace(classes, groups=groups)
        keys, rows = case_keys(rows, classes), rows.replace(source=None, answers=None)
        places = np.unique(keys, return_inverse=True)[1]
        units = places if groups is None else groups
        for further in classes.tidied().codes, units:
            identities = places * (int(further.max(initial=0)) + 1) + further
            _, firsts, places = np.unique(identities, return_index=True, return_inverse=True)
        kept = firsts[:_MOST_CASES]
        weights = np.bincount(places.ravel(), weights)[:_MOST_CASES].astype(float)
        rows, classes = rows.take(kept), replace(classes.take(kept), weights=weights).tidied()
        fold = folds(rows, keys[kept], groups=None if groups is None else groups[kept])
        return cls(rows, classes, np.unique(units[kept], return_inverse=True)[1], fold, groups is not None)

    def __len__(self) -> int:
        return len(self.rows)

    @functools.cached_property
    def _numbers(self) -> Floats:
        return ridge.targets(self.classes)[:, 0].astype(np.float32)

    def outcomes(self, left_out: Ints, stored: Ints) -> Bools | Floats:
        """Left-out × stored cases: whether the two share a class; for numbers, their standardised gap."""
        if self.classes.numeric:
            return self._numbers[stored] - self._numbers[left_out, None]
        return np.asarray(self.classes.codes[stored] == self.classes.codes[left_out, None])
