"""The nearest-neighbour learner."""

from typing import Literal

import numpy as np

from biasengine.plugin import (
    Count,
    Feature,
    Learner,
    MetricChoice,
    Neighbours,
    Problems,
    State,
    Training,
    Votes,
    hookimpl,
)
from biasengine.retrieval import TIE, Search, scan


class Knn(Learner):
    """Let the k most similar stored cases vote, with all that tie with them (Cardie 1996)."""

    def __init__(
        self,
        k: Count = 1,
        metric: tuple[MetricChoice, ...] = (),
        prefer: Feature | None = None,
        adapt: bool = True,
        count: Literal["cases", "distances"] = "cases",
    ) -> None:
        self.k, self.metric, self.prefer, self.adapt, self.count = k, metric, prefer, adapt, count

    @property
    def leaves_out(self) -> bool:
        return True

    def fit(self, training: Training) -> State:
        return {"rows": training.rows, "labels": training.classes.codes}

    def apply(self, state: State, problems: Problems) -> Votes:
        rows, labels = state["rows"], state["labels"]
        width = len(rows.names)
        search = Search(
            problems.rows.values.codes_in(rows.vocabulary)[:, :width],
            problems.weights[:, :width],
            TIE * problems.weights.sum(axis=1),
            np.argsort(rows.names),
            self.k,
            self.count == "distances",
            prefer=np.flatnonzero(rows.select(self.prefer or "")),
            leave_out=problems.leave_out,
            by_row=problems.want_neighbours,
        )
        found = scan(rows.codes, labels, search)
        found = found.take(found.preferred | ~np.isin(found.row, found.row[found.preferred]))
        size = int(labels.max(initial=0)) + 1
        pairs, places = np.unique(
            found.row * size + (labels[found.key] if search.by_row else found.key), return_inverse=True
        )
        distance = found.distance + problems.weights[:, width:].sum(axis=1)[found.row]
        neighbours = Neighbours(found.row, found.key, distance, found.count * 1.0) if search.by_row else None
        return Votes(pairs // size, pairs % size, np.bincount(places, found.count), neighbours=neighbours)


@hookimpl
def biasengine_learners() -> list[object]:
    return [Knn]
