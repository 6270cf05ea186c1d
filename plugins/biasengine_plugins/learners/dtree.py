"""A decision tree, through scikit-learn."""

from dataclasses import dataclass
from typing import Any

from biasengine.plugin import Training, hookimpl, import_extra
from biasengine_plugins.learners._indicators import Examples, examples
from biasengine_plugins.learners._trees import Limit, TreeLearner


@dataclass(frozen=True)
class Dtree(TreeLearner):
    """A CART tree (Breiman et al. 1984) that asks "has this feature this value?". Its leaf's cases vote.

    With `numbers=true`, it asks of a column of numbers whether the value lies above a threshold.
    A feature without weight in a case answers no to every question; the size of a weight is ignored.
    A leaf holds at least `least` cases, and no path is longer than `depth`.
    Fitting needs the extra `sklearn`.
    """

    least: Limit = 2
    depth: Limit | None = None
    numbers: bool = False

    def prepare(self, training: Training) -> tuple[Any, Examples]:
        trees = import_extra("sklearn.tree", "sklearn")
        tree = trees.DecisionTreeRegressor if training.classes.numeric else trees.DecisionTreeClassifier
        estimator = tree(min_samples_leaf=self.least, max_depth=self.depth)
        return estimator, examples(training, "dtree", scaled=False, numbers=self.numbers)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Dtree]
