"""TiMBL's decision tree."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from biasengine.plugin import (
    Feature,
    Ints,
    Learner,
    Problems,
    State,
    Training,
    Votes,
    hookimpl,
    same_in_every_row,
)
from biasengine_plugins.timbl.trie import Trie, commonest_first, named_columns, unmatched_weight


class Igtree(Learner):
    """Match the features one by one, the heaviest first, and stop at a mismatch (Daelemans et al. 1997).

    The stored cases that matched so far vote. That is not exact search, and `knn` is rarely slower. The
    features in `order` come first. The rest go by their mean weight over the stored cases, with ties by
    name; a feature with no weight, or in `ignore`, is left out. With `ties=timbl`, equal weights go by
    column, features with no weight stay, and a tied vote goes to the commoner class and then to the one
    seen first.
    """

    uses_case_weights = True

    def __init__(
        self,
        adapt: bool = True,
        ties: Literal["hashed", "timbl"] = "hashed",
        ignore: tuple[Feature, ...] = (),
        order: tuple[Feature, ...] = (),
    ) -> None:
        self.adapt, self.timbl, self.ignore, self.order = adapt, ties == "timbl", ignore, order

    def fit(self, training: Training) -> State:
        rows, classes = training.rows, training.classes
        order = heaviest_first(training, self.order, self.ignore, self.timbl)
        rank = commonest_first(classes.codes, classes.weights) if self.timbl else None
        trie = Trie.grow(rows.codes, order, classes.codes, classes.weights, rank, whole=False).pruned()
        return {**trie.arrays(), "order": order, "vocabulary": rows.vocabulary}

    def apply(self, state: State, problems: Problems) -> Votes:
        trie, order = stored_trie(state), state["order"]
        node, depth = trie.descend(problems.rows.values.codes_in(state["vocabulary"]), order)
        return votes_at(trie, order, problems, node, depth, self.timbl)


def votes_at(trie: Trie, order: list[int], problems: Problems, node: Ints, depth: Ints, timbl: bool) -> Votes:
    """The votes of the `node` at which each problem row leaves the tree, at this `depth`."""
    voting = trie if problems.want_votes else trie.leading
    row, cells = voting.cells(node)
    label, amount = voting.label[cells], voting.count[cells].astype(float, copy=False)
    distance = unmatched_weight(problems.weights, order, depth)
    return Votes(row, label, amount, trie.winner[node] if timbl else None, distance)


def heaviest_first(training: Training, first: Sequence[str], ignore: Sequence[str], timbl: bool) -> list[int]:
    """The columns in the order that a tree tests them, by the rules and the parameters of `igtree`."""
    rows = training.rows
    weights, counted = training.weigh(rows), np.flatnonzero(~rows.select(*ignore)).tolist()
    if same_in_every_row(weights):
        mean = weights[0]
    else:
        mean = (weights if timbl else np.sort(weights, axis=0)).mean(axis=0)
    if timbl:
        rest = sorted(counted, key=lambda column: -mean[column])
    else:
        level = np.round(mean / (mean.max(initial=0) or 1), 9)
        rest = sorted((c for c in counted if mean[c]), key=lambda c: (-level[c], rows.names[c]))
    return list(dict.fromkeys([*named_columns(rows, first, counted), *rest]))


def stored_trie(state: State) -> Trie:
    """The tree whose `arrays` are in a learner's state."""
    cache = state.setdefault("_cache", {})
    if "trie" not in cache:
        trie = Trie(*(state[name] for name in ("edges", "starts", "label", "count", "winner")))
        # The first release stored the whole tree, and marked the nodes that pruning keeps.
        cache["trie"] = trie.only(state["kept"]) if "kept" in state else trie
    found: Trie = cache["trie"]
    return found


@hookimpl
def biasengine_learners() -> list[object]:
    return [Igtree]
