"""A decision tree and a random forest. scikit-learn grows them, and they are kept as plain arrays."""

import abc
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from biasengine.plugin import (
    Between,
    Ints,
    Learner,
    Problems,
    State,
    Symbols,
    Training,
    Votes,
    hookimpl,
    import_extra,
)
from biasengine_plugins.learners._indicators import Inputs, examples, feature_of_columns, inputs_of
from biasengine_plugins.maths.numbers import class_numbers

Limit = Annotated[int, Between(1, 1_000_000_000)]
"""A count that scikit-learn can hold in a C integer."""


class TreeLearner(Learner):
    """What `dtree` and `forest` share. The votes are the mean, over the trees, of those in a row's leaf."""

    numbers: bool

    @abc.abstractmethod
    def estimator(self, training: Training) -> Any:
        """scikit-learn's estimator for these cases, not yet fitted."""

    def fit(self, training: Training) -> State:
        estimator = self.estimator(training)
        data = examples(training, str(self), scaled=False, numbers=self.numbers)
        classes, trees = data.classes, []
        labels, importances = np.unique(classes.codes), np.zeros(len(data.encoding["names"]))
        if len(labels):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The number of unique classes")
                estimator.set_params(random_state=training.rows.seed % 2**32)
                estimator.fit(data.matrix, class_numbers(classes) if classes.numeric else classes.codes)
            grown = getattr(estimator, "estimators_", [estimator])
            trees = [_arrays(tree.tree_, classes.numeric) for tree in grown]
            np.add.at(importances, feature_of_columns(data.encoding), estimator.feature_importances_)
        return {
            "encoding": data.encoding,
            "labels": None if classes.numeric else labels,
            "trees": trees,
            "importances": importances,
        }

    def apply(self, state: State, problems: Problems) -> Votes:
        inputs = inputs_of(state["encoding"], problems.rows, problems.weights)
        trees = max(1, len(state["trees"]))
        weighty, size = inputs.strength.sum(axis=1) > 0, len(inputs.column)
        if state["labels"] is None:
            means = sum((tree["mean"][leaf] for tree, leaf in _leaves(state, inputs)), np.zeros(size)) / trees
            rows = np.flatnonzero(weighty)
            return Votes(rows, rows, np.ones(len(rows)), answers=Symbols.of(means))
        table = np.zeros((size, len(state["labels"])))
        for tree, leaf in _leaves(state, inputs):
            first, count = tree["starts"][leaf], tree["starts"][leaf + 1] - tree["starts"][leaf]
            entries = np.repeat(first - count.cumsum() + count, count) + np.arange(count.sum())
            table[np.repeat(np.arange(size), count), tree["label"][entries]] += tree["share"][entries]
        votes = Votes.from_table(table * weighty[:, None])
        return Votes(votes.row, state["labels"][votes.label], votes.amount / trees)

    def learned(self, state: State, classes: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        """Each feature's share in the decrease of impurity. A model from an earlier release has none."""
        if "importances" not in state:
            return {}
        pairs = zip(state["encoding"]["names"], state["importances"].tolist(), strict=True)
        ranked = sorted(pairs, key=lambda pair: -pair[1])
        return {"importances": [{"feature": name, "importance": share} for name, share in ranked]}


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

    def estimator(self, training: Training) -> Any:
        trees = import_extra("sklearn.tree", "sklearn")
        tree = trees.DecisionTreeRegressor if training.classes.numeric else trees.DecisionTreeClassifier
        return tree(min_samples_leaf=self.least, max_depth=self.depth)


@dataclass(frozen=True)
class Forest(TreeLearner):
    """A random forest (Breiman 2001) of `trees` trees like `dtree`'s. The votes are the mean of theirs.

    It asks of a column of `numbers` whether the value lies above a threshold. Weights count as they do for
    `dtree`: only whether they are zero. The seed chooses each tree's cases and questions.
    Fitting needs the extra `sklearn`.
    """

    trees: Annotated[int, Between(1, 10_000)] = 100
    least: Limit = 1
    depth: Limit | None = None
    numbers: bool = True

    def estimator(self, training: Training) -> Any:
        forests = import_extra("sklearn.ensemble", "sklearn")
        forest = forests.RandomForestRegressor if training.classes.numeric else forests.RandomForestClassifier
        return forest(self.trees, min_samples_leaf=self.least, max_depth=self.depth, n_jobs=training.jobs)


def _arrays(tree: Any, numeric: bool) -> State:
    """A tree's questions, and its leaves' means or class shares."""
    questions = {
        "test": np.where(tree.children_left < 0, -1, tree.feature).astype(np.int32),
        "threshold": tree.threshold.copy(),
        "children": np.stack([tree.children_left, tree.children_right], axis=1).astype(np.int32),
    }
    if numeric:
        return questions | {"mean": tree.value[:, 0, 0].copy()}
    leaves = np.flatnonzero(tree.children_left < 0)
    shares = tree.value[leaves, 0]
    leaf, label = np.nonzero(shares)  # few of many classes reach a leaf
    return questions | {
        "starts": np.searchsorted(leaves[leaf], np.arange(tree.node_count + 1)).astype(np.int32),
        "label": label.astype(np.int32),
        "share": shares[leaf, label],
    }


def _leaves(state: State, inputs: Inputs) -> Iterator[tuple[State, Ints]]:
    """Each tree, and the leaf that each row reaches in it."""
    feature_of = feature_of_columns(state["encoding"])
    with np.errstate(over="ignore"):
        values = inputs.value.astype(np.float32)  # as scikit-learn compares them
    for tree in state["trees"]:
        node, rows = np.zeros(len(values), np.int32), np.arange(len(values))
        while len(rows := rows[tree["test"][node[rows]] >= 0]):
            test = tree["test"][node[rows]]
            cell = rows, feature_of[test]
            # The trees of an earlier release ask only about indicators, and have no thresholds.
            threshold = tree["threshold"][node[rows]] if "threshold" in tree else 0.5
            above = np.where(inputs.column[cell] == test, values[cell], 0) > threshold
            node[rows] = tree["children"][node[rows], above.astype(np.intp)]
        yield tree, node


@hookimpl
def biasengine_learners() -> list[object]:
    return [Dtree, Forest]
