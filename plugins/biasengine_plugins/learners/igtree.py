"""TiMBL's decision tree."""

from typing import Literal

import numpy as np

from biasengine.plugin import Bools, Feature, Ints, Learner, Problems, State, Training, Votes, hookimpl
from biasengine_plugins.maths.association import Counts, first_seen


class Igtree(Learner):
    """Match the features one by one, the heaviest first, and stop at a mismatch (Daelemans et al. 1997).

    The stored cases that matched so far vote. That is not exact search, and `knn` is rarely slower. The
    order is that of the features' mean weight over the stored cases, with ties by name; a feature with no
    weight, or in `ignore`, is left out. With `ties=timbl`, equal weights go by column, features with no
    weight stay, and a tied vote goes to the commoner class and then to the one seen first.
    """

    def __init__(
        self,
        adapt: bool = True,
        ties: Literal["hashed", "timbl"] = "hashed",
        ignore: tuple[Feature, ...] = (),
    ) -> None:
        self.adapt, self.timbl, self.ignore = adapt, ties == "timbl", ignore

    def _order(self, training: Training) -> list[int]:
        rows = training.rows
        weights, counted = training.weigh(rows), np.flatnonzero(~rows.select(*self.ignore)).tolist()
        if self.timbl:
            mean = weights.mean(axis=0) if weights.strides[0] else weights[0]
            return sorted(counted, key=lambda column: -mean[column])
        mean = np.sort(weights, axis=0).mean(axis=0) if weights.strides[0] else weights[0]
        level = np.round(mean / (mean.max(initial=0) or 1), 9)
        return sorted(
            (c for c in counted if mean[c]), key=lambda column: (-level[column], rows.names[column])
        )

    def fit(self, training: Training) -> State:
        """Nodes are numbered level by level, so that their `edges` (parent, value) are in rising order."""
        codes, labels, order = training.rows.codes, training.classes.codes, self._order(training)
        rank = np.lexsort((first_seen(labels), -np.bincount(labels))).argsort()
        rows, node = np.arange(len(codes)), np.zeros(len(codes), np.int64)
        edges, counts, first = [np.array([-1])], [], 0
        for column in [*order, None]:
            level = Counts.of(node, labels[rows])
            counts.append((level.value + first, level.label, level.count))
            mixed = (np.bincount(level.value) > 1)[node]  # all below a pure node would be pruned
            if column is None or not mixed.any():
                break
            rows = rows[mixed]
            below, node = np.unique((node[mixed] + first) << 32 | codes[rows, column], return_inverse=True)
            first += len(edges[-1])
            edges.append(below)
        owner, label, count = map(np.concatenate, zip(*counts, strict=True))
        starts = owner.searchsorted(np.arange(owner[-1] + 2))
        best = np.lexsort((rank[label], -count, owner))[starts[:-1]]
        winner = label[best]
        if not self.timbl:
            winner[np.bincount(owner, count == count[best][owner]) > 1] = -1
        tree = {
            "edges": np.concatenate(edges),
            "starts": starts,
            "label": label,
            "count": count,
            "winner": winner,
        }
        tree["kept"] = _unpruned(tree["edges"] >> 32, winner, [len(level) for level in edges])
        return {**tree, "order": order, "vocabulary": training.rows.vocabulary}

    def apply(self, state: State, problems: Problems) -> Votes:
        edges, order = state["edges"], state["order"]
        codes = problems.rows.values.codes_in(state["vocabulary"])
        node, depth = np.zeros((2, len(codes)), np.int64)
        rows = np.arange(len(codes))
        for column in order:
            wanted = node[rows] << 32 | codes[rows, column].astype(np.uint32)
            child = np.minimum(edges.searchsorted(wanted), len(edges) - 1)
            onward = (edges[child] == wanted) & state["kept"][child]
            rows = rows[onward]
            node[rows] = child[onward]
            depth[rows] += 1
            if not len(rows):
                break
        distance = np.zeros(len(codes))
        for level, column in enumerate(order):
            distance += problems.weights[:, column] * (depth <= level)
        ends = state["starts"][node + 1]
        sizes = ends - state["starts"][node]
        cells = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        row, amount = np.repeat(np.arange(len(codes)), sizes), state["count"][cells].astype(float)
        return Votes(
            row, state["label"][cells], amount, state["winner"][node] if self.timbl else None, distance
        )


def _unpruned(parent: Ints, winner: Ints, sizes: list[int]) -> Bools:
    """For each node, whether it or one below it answers otherwise than its parent."""
    kept: Bools = (winner != winner[np.maximum(parent, 0)]) | (winner < 0)
    end = len(parent)
    for size in reversed(sizes[1:]):
        level = slice(end - size, end)
        kept[parent[level][kept[level]]] = True
        end -= size
    return kept


@hookimpl
def biasengine_learners() -> list[object]:
    return [Igtree]
