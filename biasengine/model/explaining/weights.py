"""Where each feature's weight comes from."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.cases.batch import Batch
from biasengine.model.explaining.explanation import WeightedFeature
from biasengine.plan.plan import PRODUCT, Stage
from biasengine.plan.relabel import Relabeller
from biasengine.plan.weigh import Weigher

BASELINE = "baseline"


def display_order(rows: Batch, row: int) -> list[int]:
    """A row's normalised features: constituents from left to right, then its others, then the missing."""
    order, present = rows.order[row].tolist(), rows.present[row].tolist()
    trained = len(rows.names) if rows.trained is None else rows.trained
    columns = [column for column in range(len(rows.names)) if present[column] or column < trained]
    if not (rows.refers or rows.of_words):
        return columns
    return sorted(columns, key=lambda c: (not present[c], order[c] < 0, order[c], rows.names[c]))


def weighted_features(rows: Batch, weigher: Weigher, relabeller: Relabeller) -> list[list[WeightedFeature]]:
    """For each of the relabelled `rows`: its features, with their weights and who gave them."""
    proposals = [
        (term.stage, np.broadcast_to(part, rows.shape), np.broadcast_to(where, rows.shape))
        for term, part, where in weigher.proposals(rows)
    ]
    steps, factors, origins = list(weigher.steps(rows)), dict(_factors(rows, weigher, proposals)), rows.origin

    brought = zip(relabeller.stages, itertools.pairwise(relabeller.attributes), strict=True)
    added_by = {name: stage.text for stage, (before, after) in brought for name in {*after} - {*before}}

    def feature(row: int, column: int) -> WeightedFeature:
        shares: dict[str, float] = {}
        for stage, part, where in proposals:
            if where[row, column]:
                shares[stage.text] = shares.get(stage.text, 0) + float(part[row, column])
        added = float(steps[0][1][row, column])
        discards = (stage.text for stage, weights in steps if stage and weights[row, column] < added)
        weight = float(steps[-1][1][row, column])
        value = rows.values[row, column] or None
        name = rows.names[column]
        own = {text: float(part[row, column]) for text, part in factors.items() if part[row, column] >= 0}
        sources = shares or {BASELINE: added}, next(discards, None), added_by.get(name), own
        return WeightedFeature(name, value, weight, *sources, origins[row, column] or None)

    return [[feature(row, column) for column in display_order(rows, row)] for row in range(len(rows))]


def _factors(
    rows: Batch, weigher: Weigher, proposals: Iterable[tuple[Stage, Floats, Bools]]
) -> Iterator[tuple[str, Floats]]:
    """What each factor of the plan's products proposes; NaN where its product proposes nothing."""
    for stage, _, where in proposals:
        if stage.offer.qualified == PRODUCT:
            for factor, state in zip(stage.arguments, weigher.states[stage.key], strict=True):
                weights = np.where(where, factor.propose(state, rows).weights, np.nan)
                yield factor.text, np.broadcast_to(weights, rows.shape)
