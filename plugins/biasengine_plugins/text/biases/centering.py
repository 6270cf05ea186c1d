"""Centering: a discourse keeps to what it is about."""

import numpy as np

from biasengine.plugin import Batch, Symbols, hookimpl, needs
from biasengine_plugins.biases.sites import Sites

_TRANSITIONS = ("rough-shift", "smooth-shift", "retain", "continue")


@needs("constituents")
def centering(cases: Batch) -> Batch:
    """Prefer the antecedent that makes the smoothest transition (Brennan, Friedman and Pollard 1987).

    An utterance is the constituents with the same `back`, the number of sentences back. Each noun or
    prepositional phrase gets `center`, its place up to 4 among its utterance's forward-looking centers:
    by `role`, subjects, then objects, then the rest, each from the left. It also gets `transition`, which
    the focus would make by referring to it: `continue` or `retain` if it is its utterance's
    backward-looking center, else `smooth-shift` or `rough-shift`; the first of each pair if `focus-role`
    is `s`. Earlier pronouns are unresolved, so we take an utterance's highest pronoun for that center, or
    else its highest phrase (ours). After `candidates` these are features. Without, a case gets the context
    feature `center-site`, the position of the latest utterance's backward-looking center.
    """
    sites = Sites(cases)
    nominal, role = sites["type"].isin(("np", "pp")), sites["role"]
    back = np.nan_to_num(sites["back"].numbers()).clip(0, 1e6).astype(int)
    salience = 2 * (role == "s") + (role == "do") - 1 / (1 + sites.distance) - 10 * ~nominal
    center = np.minimum(sites.rank(salience, within=back) + 1, 4)
    backward = sites.rank(salience + 4 * (sites["upos"] == "PRON"), within=back) == 0
    transition = Symbols.of(_TRANSITIONS)[2 * backward + (sites["focus-role"] == "s")]
    found = {"center": Symbols.of(center).where(nominal), "transition": transition.where(nominal)}
    return sites.describe(found, "center-site", 1 * (backward & nominal))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [centering]
