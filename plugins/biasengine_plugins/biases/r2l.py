"""Right-to-left labelling."""

import functools

import numpy as np

from biasengine.plugin import Batch, Relabelled, Symbols, hookimpl, needs


@needs("constituents")
def r2l(cases: Batch) -> Relabelled:
    """Name each phrase by its type and its position leftwards from the focus (Cardie 1996).

    Noun and prepositional phrases share one counter: `np2`, `pp1`. `s` and `v` keep their names, and a
    verb takes no position (our choice). Classes are renamed too, adapted under the new names, and mapped
    back. A word's segments become `r1`, `r2`, … from its end, and its tags keep their names.
    """
    if cases.of_words:
        names = Symbols.of([f"r{distance}" for distance in range(cases.distance.max(initial=0) + 1)])
        segments = (cases.order >= 0) & ~cases.attribute("part").present
        return Relabelled(cases, names=names[np.maximum(cases.distance, 0)].where(segments))
    types = cases.type
    prepositional = types == "pp"
    counted = prepositional | (types == "np")
    rows = np.arange(len(cases))[:, None]
    nearest_first = (-cases.order).argsort(axis=1)
    position = np.empty(cases.shape, np.intp)
    position[rows, nearest_first] = counted[rows, nearest_first].cumsum(axis=1)
    names = _names(len(cases.names))[2 * position + prepositional]
    return Relabelled(cases, names=names.where(counted & ~cases.select("s", "v")))


@functools.lru_cache(maxsize=16)
def _names(most: int) -> Symbols:
    return Symbols.of(f"{kind}{position}" for position in range(most + 1) for kind in ("np", "pp"))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [r2l]
