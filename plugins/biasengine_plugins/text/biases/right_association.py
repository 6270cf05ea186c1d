"""Attach to the phrase that is being built."""

import numpy as np

from biasengine.plugin import Batch, Symbols, hookimpl, needs
from biasengine_plugins.biases.sites import Sites


@needs("constituents")
def right_association(cases: Batch) -> Batch:
    """New material joins the lowest, most recent phrase that can take it (Kimball 1973).

    Each constituent gets `lowest`: `n` for a noun or prepositional phrase, or else its type, and then
    its place from the right among its like, up to 4: `n1`, `n2`, `v1`. After `candidates` that is a
    feature. Without, a case gets the context feature `lowest-site`, the position of `n1`.
    """
    sites = Sites(cases)
    kind = sites["type"].map(lambda type: "n" if type in ("np", "pp") else type)
    place = np.minimum(sites.rank(-sites.distance, within=kind.codes) + 1, 4)
    return sites.describe({"lowest": kind.join(Symbols.of(place), "")}, "lowest-site", 1 * (kind == "n"))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [right_association]
