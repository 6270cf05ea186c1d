"""One row per candidate answer."""

import numpy as np

from biasengine.plugin import NONE, Batch, Relabelled, Symbols, hookimpl, needs

_ADDRESS = "word"


@needs("constituents")
def candidates(cases: Batch, none: bool = True) -> Relabelled:
    """Turn a case into one row per constituent, and one for `none`; the neighbours' votes rank the rows.

    A row has the case's context and plain features, and of its constituent the `value`, the `position`
    counted leftwards from the focus, and every attribute of the long form but `word`. The row for
    `none` has `none` as value, type and position, and just those attributes that are called `focus-…`.
    With `none=false`, only a case with no constituent gets that row. A stored row's class is `yes` or
    `no`. This is ours, after the ranking model of Denis and Baldridge (2007).
    """
    placed = cases.order >= 0
    offered = np.column_stack([placed, ~placed.any(axis=1) | none])
    source, column = offered.nonzero()
    slots = np.column_stack([cases.slots, np.zeros(len(cases), np.int32)])
    by_order = np.lexsort((cases.constituents.order[slots[source, column]], source))
    source, column = source[by_order], column[by_order]
    slot, real = slots[source, column], column < len(cases.names)
    at = source[real], column[real]

    vocabulary, table = cases.vocabulary, cases.constituents
    nothing = vocabulary.code(NONE)
    value, distance = np.full(len(source), nothing, np.int32), np.full(len(source), -1, np.int32)
    value[real], distance[real] = cases.codes[at], cases.distance[at]
    own = {"value": Symbols(value, vocabulary)}
    own["position"] = Symbols.of(distance).map(lambda steps: NONE if steps == "-1" else steps)
    any_slot = slots.max(axis=1)[source]
    for name, codes in sorted(table.attributes.items()):
        if name != _ADDRESS and name not in own:
            own[name] = Symbols(
                codes[np.where(real | ~np.bool_(name.startswith("focus-")), slot, any_slot)], vocabulary
            )
    if "type" in own:
        own["type"] = Symbols(np.where(real, own["type"].codes, nothing), vocabulary)

    # Context goes by cell rather than by column, so that a case's rows do not depend on its batch.
    rest = cases.replace(codes=np.where(placed, 0, cases.codes), slots=np.zeros_like(cases.slots))
    shared = [cases.names[used] for used in np.flatnonzero(rest.present.any(axis=0))]
    rows = rest.with_columns(shared).take(source).with_features(own)
    first = len(shared)
    distances, kept = rows.distance.copy(), rows.slots.copy()
    distances[:, first], kept[:, first] = distance, slot
    answers = Symbols(np.where(real, table.origin[slot], nothing), vocabulary)
    return Relabelled(rows.replace(distance=distances, slots=kept), source, answers=answers)


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [candidates]
