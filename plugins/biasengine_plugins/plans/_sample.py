"""The training cases that `auto` chooses on."""

from dataclasses import dataclass, replace

import numpy as np

from biasengine.plugin import Batch, CaseBase, Classes, Ints
from biasengine_plugins.maths.folds import folds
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
    def of(cls, cases: CaseBase) -> "Sample":
        """At most 4,000 of `cases`. Copies among measurements become one case with their summed weight."""
        rows, classes = cases.batch, cases.classes
        keys, groups, weights = (
            case_keys(rows, classes),
            groups_to_hold_out(classes),
            classes.weights_or_ones(),
        )
        units = np.unique(keys, return_inverse=True)[1] if groups is None else groups
        if groups is not None:
            weights = balanced(weights, groups)
        identities = np.stack(
            [np.unique(keys, return_inverse=True)[1], classes.tidied().codes, units], axis=1
        )
        _, firsts, places = np.unique(identities, axis=0, return_index=True, return_inverse=True)
        kept = firsts[:_MOST_CASES]
        weights = np.bincount(places.ravel(), weights)[:_MOST_CASES].astype(float)
        rows, classes = rows.take(kept), replace(classes.take(kept), weights=weights).tidied()
        fold = folds(rows, keys[kept], groups=None if groups is None else groups[kept])
        return cls(rows, classes, np.unique(units[kept], return_inverse=True)[1], fold, groups is not None)

    def __len__(self) -> int:
        return len(self.rows)
