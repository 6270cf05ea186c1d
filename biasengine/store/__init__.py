"""The stored cases, and their neighbours under given metrics. `knn` is these and a vote rule."""

from biasengine.store.neighbours import NeighbourSearch
from biasengine.store.points import pair_costs
from biasengine.store.rows import RowStore
from biasengine.store.segment import Query

__all__ = ["NeighbourSearch", "Query", "RowStore", "pair_costs"]
