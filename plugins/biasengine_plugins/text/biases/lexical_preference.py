"""What each word has taken before."""

from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Batch, Classes, Floats, State, Symbols, hookimpl, needs
from biasengine_plugins.biases.sites import Sites, log_odds, steps
from biasengine_plugins.maths.folds import FOLDS, folds

_STRENGTH = 2.0


@needs("constituents", "lemma")
@dataclass(frozen=True)
class LexicalPreference:
    """Words prefer certain dependents (Ford, Bresnan and Kaplan 1982; Hindle and Rooth 1993).

    It learns how often each `lemma` was the answer when it stood before each `focus` word, smoothed
    with two cases at the overall rate. Each constituent gets `preference`, the log-odds of that rate over
    the overall one, to the nearest half, and `preferred`, its place in the case by that rate, up to 3.
    A stored case's counts leave out its own fold of five. After `candidates` these are features.
    Without, a case gets the context feature `preferred-site`, the position of the first by that rate.
    """

    uses_case_weights = True

    def fit(self, cases: Batch, classes: Classes) -> State:
        sites = Sites(cases)
        pairs, pair = _pairs(sites).distinct()
        weights = classes.weights_or_ones()[sites.row]
        right = np.bincount(pair, weights * sites.right(classes), len(pairs))
        return {"pairs": Symbols.of(pairs), "right": right, "tried": np.bincount(pair, weights, len(pairs))}

    def apply(self, state: State, cases: Batch) -> Batch:
        sites = Sites(cases)
        pair = _pairs(sites).places_in(state["pairs"])
        right, tried = (np.append(state[counts], 0)[pair] for counts in ("right", "tried"))
        return _describe(sites, log_odds(right, tried, _overall(state), _STRENGTH))

    def apply_stored(self, state: State, cases: Batch, classes: Classes) -> Batch:
        sites = Sites(cases)
        pairs, hashes = _pairs(sites), cases.tiebreak(["fold"])[:, 0]
        np.add.at(hashes, sites.row, pairs.hashes())  # cases may differ in nothing but their lemmas
        _, pair = pairs.distinct()
        cell = pair * FOLDS + folds(cases, hashes, groups=classes.groups)[sites.row]
        weights = classes.weights_or_ones()[sites.row]
        right = state["right"][pair] - np.bincount(cell, weights * sites.right(classes))[cell]
        tried = np.maximum(state["tried"][pair] - np.bincount(cell, weights)[cell], right)  # despite rounding
        return _describe(sites, log_odds(right, tried, _overall(state), _STRENGTH))


def _pairs(sites: Sites) -> Symbols:
    return sites["lemma"].join(sites["focus"])


def _overall(state: State) -> float:
    return float(state["right"].sum() / (state["tried"].sum() or 1))


def _describe(sites: Sites, odds: Floats) -> Batch:
    score = odds.round(9)
    found = {"preference": steps(odds), "preferred": Symbols.of(np.minimum(sites.rank(score) + 1, 3))}
    return sites.describe(found, "preferred-site", score)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [LexicalPreference]
