"""Attach with the fewest new nodes."""

import numpy as np

from biasengine.plugin import Batch, Symbols, hookimpl, needs
from biasengine_plugins.biases.sites import Sites

_DEEPEST = 4


@needs("constituents")
def minimal_attachment(cases: Batch) -> Batch:
    """Prefer the attachment that builds the fewest nodes (Frazier 1978).

    Each constituent gets `nodes`: 0 for a verb, 1 for any other phrase, and 1 more for each
    prepositional phrase in the unbroken run that it ends, up to 4. It is `closed` where a verb stands
    between it and the focus. After `candidates` that is a feature. Without, a case gets the context
    feature `minimal-site`, the position of the nearest open constituent with the fewest nodes.
    """
    sites = Sites(cases)
    verb, nested = sites["type"] == "v", sites["type"] == "pp"
    places = np.arange(len(sites))
    first = np.searchsorted(sites.case, sites.case)
    run = places - np.maximum(np.maximum.accumulate(np.where(nested, -1, places)), first - 1)
    nodes = np.where(sites.nearer(verb) > 0, _DEEPEST + 1, np.minimum(~verb + run, _DEEPEST))
    values = Symbols.of([*range(_DEEPEST + 1), "closed"])[nodes]
    return sites.describe({"nodes": values}, "minimal-site", -nodes)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [minimal_attachment]
