"""A bias that learns from the training cases and adds features."""

import numpy as np

from biasengine.plugin import Batch, Classes, Count, Feature, Relabelled, State, hookimpl


class Familiarity:
    """Say how familiar each value is, so that rare words can match one another.

    For each named feature it adds `NAME-seen`: `often` if the value occurs at least `often` times among
    the training cases, and `seldom` if it occurs less or never.
    """

    def __init__(self, *features: Feature, often: Count = 3) -> None:
        self.features, self.often = features, often

    def fit(self, cases: Batch, classes: Classes) -> State:
        familiar = {}
        for name, chosen in zip(cases.names, cases.select(*self.features), strict=True):
            if chosen:
                texts, places = cases.column(name).distinct()
                familiar[name] = [
                    text for text, n in zip(texts, np.bincount(places), strict=True) if n >= self.often
                ]
        return familiar  # lists and dictionaries of text go into the model file as they are

    def apply(self, state: State, cases: Batch) -> Relabelled:
        added = {}
        for name, familiar in state.items():
            values = cases.column(name)
            added[f"{name}-seen"] = np.where(
                values.present, np.where(values.isin(familiar), "often", "seldom"), ""
            )
        return Relabelled(cases.with_features(added))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Familiarity]
