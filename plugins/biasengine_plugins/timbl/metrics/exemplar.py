"""Stored cases that draw problem cases from farther away than others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Batch, Bools, Classes, Floats, State, Symbols, hookimpl
from biasengine.retrieval import Found, Search
from biasengine.store import Query, RowStore
from biasengine_plugins.metrics.overlap import Overlap
from biasengine_plugins.timbl import EPSILON
from biasengine_plugins.timbl.further import first_k, kth_distances, search_further


class Exemplar(Overlap):
    """Divide the distance to a stored case by its number in one feature (Salzberg 1990; TiMBL's -s).

    Write it as `knn(metric=exemplar(strength), ignore=strength)`, so that the feature is not also compared.
    A value that is no number above 0 counts as 1.
    """

    uses_case_weights = True

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        if len(features) != 1:
            raise ExpressionError("`exemplar` takes one feature", "Write it as: exemplar(strength)")

    def search(self, state: State, store: RowStore, query: Query) -> Found:
        divisors = strengths(store)
        assert divisors is not None

        def select(found: Found, search: Search) -> tuple[Found, Bools]:
            farthest = np.zeros(len(search))
            np.maximum.at(farthest, found.row, found.distance)
            found = first_k(replace(found, distance=found.distance / divisors[found.key]), search)
            return found, kth_distances(found, search) + search.tolerance < farthest / divisors.max()

        return search_further(store, query, store.search, select)


def strengths(store: RowStore) -> Floats | None:
    """What the distance to each row of `store` is divided by; None if it has no metric `exemplar`."""
    if "strengths" not in store.derived:
        store.derived["strengths"] = None
        for column, fitted in store.measuring.by_column.items():
            if isinstance(fitted.metric, Exemplar):
                numbers = Symbols(store.whole("codes")[:, column], store.vocabulary).numbers()
                store.derived["strengths"] = np.where(numbers > 0, numbers, 1) + EPSILON
    found: Floats | None = store.derived["strengths"]
    return found


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Exemplar]
