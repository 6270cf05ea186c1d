"""Let a decision tree choose the features."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from biasengine.plugin import Batch, Between, Bools, Classes, Count, Floats, State, hookimpl, notice


@dataclass(frozen=True)
class Tree:
    """Keep the features that a pruned C4.5 tree tests (Cardie 1996; Quinlan 1993).

    The tree is grown on the training cases by gain ratio, with one branch for each value, nil too. A test
    needs two branches of at least `least` cases. A subtree becomes a leaf where that lowers the pessimistic
    estimate of its errors; a lower `confidence` prunes more. Unlike C4.5, it raises no subtrees. If the
    tree is a single leaf, nothing is discarded. A word keeps all its tags.
    """

    confidence: Annotated[float, Between(0, 0.5)] = 0.25
    least: Count = 2

    def fit(self, cases: Batch, classes: Classes, weights: Floats | None = None) -> State:
        from biasengine_plugins.maths import c45

        left = (name for i, name in enumerate(cases.names) if weights is None or weights[:, i].any())
        names = sorted(left)
        solved = classes.answerable
        columns = [cases.column(name)[solved].distinct()[1] for name in names]
        levels = c45.prune(c45.grow(columns, classes.codes[solved], self.least), self.confidence)
        tested = sorted({names[test] for level in levels for test in np.unique(level.test) if test >= 0})
        if not tested:
            notice("`tree` was pruned to a single leaf, so it discards nothing")
        return {"features": tested}

    def apply(self, state: State, cases: Batch, weights: Floats) -> Bools:
        tested = set(state["features"] or cases.names)
        return np.broadcast_to(
            np.array([name in tested for name in cases.names], bool) | cases.is_tag, cases.shape
        )


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return [Tree]
