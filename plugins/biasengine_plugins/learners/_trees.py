"""scikit-learn's trees as plain arrays, and their votes."""

import warnings
from typing import Annotated, Any

import numpy as np

from biasengine.plugin import Between, Problems, State, Training, Votes
from biasengine_plugins.learners._indicators import examples, indicators

Limit = Annotated[int, Between(1, 1_000_000_000)]
"""A count that scikit-learn can hold in a C integer."""


def fit_trees(estimator: Any, training: Training) -> State:
    """Fit a tree or a forest, and keep of each tree its tests and its leaves' class shares."""
    data = examples(training, scaled=False)
    labels, trees = np.unique(data.classes), []
    if len(labels):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator.set_params(random_state=training.rows.seed % 2**32).fit(data.matrix, data.classes)
        trees = [_arrays(tree.tree_) for tree in getattr(estimator, "estimators_", [estimator])]
    return {"encoding": data.encoding, "labels": labels, "trees": trees}


def _arrays(tree: Any) -> State:
    leaves = np.flatnonzero(tree.children_left < 0)
    shares = tree.value[leaves, 0]
    leaf, label = np.nonzero(shares)  # few of many classes reach a leaf
    return {
        "test": np.where(tree.children_left < 0, -1, tree.feature).astype(np.int32),
        "children": np.stack([tree.children_left, tree.children_right], axis=1).astype(np.int32),
        "starts": np.searchsorted(leaves[leaf], np.arange(tree.node_count + 1)).astype(np.int32),
        "label": label.astype(np.int32),
        "share": shares[leaf, label],
    }


def tree_votes(state: State, problems: Problems) -> Votes:
    """The mean, over the trees, of the class shares in the leaf that each row reaches."""
    found, strength = indicators(state["encoding"], problems)
    sizes = np.diff(state["encoding"]["starts"])
    feature_of = np.repeat(np.arange(len(sizes)), sizes)
    table = np.zeros((len(found), len(state["labels"])))
    for tree in state["trees"]:
        node, rows = np.zeros(len(found), np.int32), np.arange(len(found))
        while len(rows := rows[tree["test"][node[rows]] >= 0]):
            test = tree["test"][node[rows]]
            node[rows] = tree["children"][node[rows], (found[rows, feature_of[test]] == test).astype(np.intp)]
        first, count = tree["starts"][node], tree["starts"][node + 1] - tree["starts"][node]
        entries = np.repeat(first - count.cumsum() + count, count) + np.arange(count.sum())
        table[np.repeat(np.arange(len(found)), count), tree["label"][entries]] += tree["share"][entries]
    votes = Votes.from_table(table * strength.any(axis=1, keepdims=True))
    return Votes(votes.row, state["labels"][votes.label], votes.amount / max(1, len(state["trees"])))
