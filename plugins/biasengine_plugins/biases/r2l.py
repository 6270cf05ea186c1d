"""Right-to-left labelling."""

import numpy as np

from biasengine.plugin import Batch, Relabelled, Symbols, hookimpl, needs


@needs("constituents")
def r2l(cases: Batch) -> Relabelled:
    """Name each phrase by its type and its position leftwards from the focus (Cardie 1996).

    Noun and prepositional phrases share one counter: `np2`, `pp1`. `s` and `v` keep their names, and a
    verb takes no position (our choice). Classes are renamed too, adapted under the new names, and mapped
    back.
    """
    prepositional = cases.type == "pp"
    counted = prepositional | (cases.type == "np")
    rows = np.arange(len(cases))[:, None]
    nearest_first = np.argsort(-cases.order, axis=1)
    position = np.empty(cases.shape, np.intp)
    position[rows, nearest_first] = counted[rows, nearest_first].cumsum(axis=1)
    names = Symbols.of(f"{kind}{n}" for n in range(position.max(initial=0) + 1) for kind in ("np", "pp"))
    return Relabelled(
        cases, names=names[2 * position + prepositional].where(counted & ~cases.select("s", "v"))
    )


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [r2l]
