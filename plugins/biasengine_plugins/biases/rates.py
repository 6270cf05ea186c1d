"""Value statistics, taken out of fold."""

import numpy as np

from biasengine.plugin import Batch, Bools, Classes, Feature, Floats, Ints, State, Symbols, hookimpl
from biasengine_plugins.biases.sites import log_odds, steps
from biasengine_plugins.maths.folds import FOLDS, folds

_STRENGTH = 2.0


class Rates:
    """Describe a value by the classes that it has gone with, so that rare values resemble each other.

    Each named feature `f` gets a partner `f-rate`. With two classes, as after `candidates`, that is the
    log-odds of the later one (`yes`) given the value, over its overall log-odds, to the nearest half; the
    rate is smoothed with two cases at the overall rate. With more classes it is the value's commonest
    class, `&`, and that number for it. It is nil for an unseen value. A stored case's counts leave out its
    own fold of five, so that it cannot read its class from them (target encoding; Micci-Barreca 2001).
    """

    uses_case_weights = True

    def __init__(self, *features: Feature) -> None:
        self.patterns = features

    def fit(self, cases: Batch, classes: Classes) -> State:
        tables = {}
        for name in sorted(np.compress(cases.select(*self.patterns), cases.names).tolist()):
            texts, value = cases.column(name).distinct()
            tables[name] = Symbols.of(texts), *_summary(value, len(texts), classes, np.ones(len(cases), bool))
        priors = classes.totals() / (classes.weights_or_ones().sum() or 1)
        return {"tables": tables, "names": classes.names, "priors": priors}

    def apply(self, state: State, cases: Batch) -> Batch:
        added = {}
        for name, (known, *summary) in state["tables"].items():
            value = cases.column(name).places_in(known)
            added[f"{name}-rate"] = _values(state, *(np.append(part, 0)[value] for part in summary))
        return cases.with_features(added)

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Batch:
        added, fold = {}, folds(cases, groups=classes.groups)
        for name in state["tables"]:
            texts, value = cases.column(name).distinct()
            summaries = np.array([_summary(value, len(texts), classes, fold != f) for f in range(FOLDS)])
            added[f"{name}-rate"] = _values(state, *summaries[fold, :, value].T)
        return cases.with_features(added)


def _summary(value: Ints, values: int, classes: Classes, counted: Bools) -> tuple[Ints, Floats, Floats]:
    """For each value: the class that describes it, how often it had that class, and how often it occurred."""
    width = len(classes.labels)
    value, label = value[counted].astype(np.int64), classes.codes[counted]
    weights = classes.weights_or_ones()[counted]
    tried = np.bincount(value, weights, values).astype(float)
    if width <= 2:
        return (
            np.full(values, width - 1),
            np.bincount(value, weights * (label == width - 1), values).astype(float),
            tried,
        )
    pairs, pair = np.unique(value * width + label, return_inverse=True)
    counts = np.bincount(pair, weights)
    by_count = np.lexsort((pairs, -counts, pairs // width))
    seen, first = np.unique(pairs[by_count] // width, return_index=True)
    best, right = np.zeros(values, np.int64), np.zeros(values)
    best[seen], right[seen] = pairs[by_count][first] % width, counts[by_count][first]
    return best, right, tried


def _values(state: State, best: Ints, right: Floats, tried: Floats) -> Symbols:
    best = best.astype(int)  # it may have shared an array with the counts
    odds: Floats = log_odds(right, tried, state["priors"][best], _STRENGTH)
    values = steps(odds) if len(state["names"]) <= 2 else Symbols.of(state["names"])[best].join(steps(odds))
    return values.where(tried > 0)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [Rates]
