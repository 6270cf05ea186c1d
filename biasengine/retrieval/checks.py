"""Compiled code checks no bounds, so arrays that may have come from a file are checked here."""

import numpy as np

from biasengine.core.errors import ModelError
from biasengine.retrieval.layout import BUCKETS, LANES, LINE, OVERLAP, TABLE, Array, Blocks, unused_lanes


def damaged() -> ModelError:
    """The error for an index that cannot be used."""
    return ModelError("this model's index does not fit its cases", "Make it again with `biasengine fit`.")


def _within(places: Array, bound: int | Array, axis: int | None = None) -> bool:
    return not places.size or bool(places.min() >= 0 and (places.max(axis=axis) < bound).all())


def check(index: Blocks) -> None:
    """Raise unless every place that the kernel will read lies within its array."""
    (rows, width), slots = index.codes.shape, len(index.row)
    blocks = -(-slots // LANES)
    start, sizes = unused_lanes(slots), np.diff(index.value_start)
    pages, buckets = len(start) // LANES - 1, np.minimum(sizes, BUCKETS)
    lines, tables, measured = index.kind == LINE, index.kind == TABLE, index.kind != OVERLAP
    shapes = {
        "label": (slots,),
        "members": (rows,),
        "member_start": (slots + 1,),
        "slot": (rows,),
        "kind": (width,),
        "heaviest": (width,),
        "value_start": (width + 1,),
        "values": (sizes.sum(),),
        "cells": (blocks, width, LANES),
        "holds": (buckets.sum(), pages),
        "numbers": (sizes.sum() * lines.any(),),
        "frames": (lines.sum(), 3),
        "points": (blocks, lines.sum(), LANES),
        "ranges": (pages, lines.sum(), 2, LANES),
        "ranks": (blocks, tables.sum() * LANES),
    }
    consistent = (
        all(getattr(index, name).shape == shape for name, shape in shapes.items())
        and np.array_equal(index.start, start)
        and np.array_equal(index.place, lines * (lines.cumsum() - 1) + tables * (tables.cumsum() - 1))
        and np.array_equal(index.bucket_start[:-1], buckets.cumsum() - buckets)
        and (index.value_start[0], index.member_start[0], index.member_start[-1]) == (0, 0, rows)
        and min(sizes.min(), np.diff(index.member_start).min()) > 0
        and _within(index.row, rows)
        and _within(index.heaviest, width)
        and _within(index.kind, 3)
        and (not measured.any() or bool((index.codes.view(np.uint32).max(axis=0) < sizes)[measured].all()))
        and _within(index.ranks, sizes[tables].repeat(LANES), axis=0)
        and bool(np.isfinite(index.frames).all() and (index.frames[:, 1] > 0).all())
    )
    if not consistent:
        raise damaged()
