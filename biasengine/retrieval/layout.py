"""The arrays that the compiled search reads.

Each distinct stored row has a *slot*. Sixty-four slots make a *block*, and 64 blocks a *group*. A
*page* describes 64 blocks or 64 groups, one to a lane: first comes a page for each group, with its
blocks, and then the pages that describe the groups themselves.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasengine.core.errors import ModelError

Array: TypeAlias = NDArray[Any]

LANES = 64
BUCKETS = 4096
"""A column with more values than this has several to a bucket, which only loosens the bounds."""
OVERLAP, LINE, TABLE = range(3)


def unused_lanes(slots: int) -> Array:
    """`Blocks.start` for so many slots."""
    blocks = -(-slots // LANES)
    groups = -(-blocks // LANES)
    pages = groups + -(-groups // LANES)
    start = np.full((pages + 1) * LANES, np.inf, np.float32)
    for page, used in (0, blocks), (groups, groups), (pages, slots - (blocks - 1) * LANES):
        start[page * LANES : page * LANES + used] = 0
    return start


class Blocks(NamedTuple):
    """The stored rows."""

    codes: Array
    """Stored rows × columns, as given."""
    row: Array
    """For each slot, one of its rows."""
    label: Array
    members: Array
    """The rows of each slot, from `member_start`."""
    member_start: Array
    slot: Array
    """For each stored row."""
    kind: Array
    """For each column: OVERLAP, LINE or TABLE."""
    place: Array
    """For each column, its place among those of its kind."""
    heaviest: Array
    """The columns, those first that are likely to rule a row out."""
    values: Array
    """Each column's codes in rising order, from `value_start`. A value's place there is its *rank*."""
    value_start: Array
    cells: Array
    """Blocks × columns × lanes: the lowest byte of each rank."""
    holds: Array
    """Buckets (a column's from `bucket_start`) × pages: a bit for each lane that holds such a value."""
    bucket_start: Array
    numbers: Array
    """For the columns that are lines, the number of each code; in step with `values`."""
    frames: Array
    """Lines × (centre, extent, whether any value is NaN). `points` and `ranges` are in this frame."""
    points: Array
    """Blocks × lines × lanes."""
    ranges: Array
    """Pages × lines × (low, high) × lanes."""
    ranks: Array
    """Blocks × (tables × lanes)."""
    start: Array
    """(Pages, and then the last block) × lanes: 0, or infinity in a lane that is not in use."""


class ProblemRows(NamedTuple):
    """The problem rows. `weights` and `spans` may have one row, which serves them all."""

    codes: Array
    weights: Array
    tolerance: Array
    order: Array
    prefer: Array
    leave_out: Array
    tail: Array
    """More stored rows, which are all measured."""
    tail_labels: Array
    points: Array
    """Rows × lines."""
    spans: Array
    offsets: Array
    table_at: Array
    """Rows × tables × (start in `costs`, start in `floors`)."""
    costs: Array
    floors: Array
    """For each problem value, pages × lanes: its least cost there, as the upper half of a float32."""


class Scratch(NamedTuple):
    """One thread's working memory."""

    terms: Array
    """Kinds × columns × 3: where to look, for each column that has weight."""
    factors: Array
    """Kinds × columns × (weight, point, most), in float32."""
    active: Array
    """The columns that have weight, in the order of the exact sum."""
    bounds: Array
    """Pages × lanes."""
    near: Array
    opened: Array
    best: Array
    latest: Array
    """For each key, modulo a power of two, where its last hit may be."""
    ends: Array
    """0, and where the entries of each problem row end."""
    distance: Array
    key: Array
    """Twice the key, plus one if preferred."""
    tally: Array


def damaged() -> ModelError:
    """The error for an index that cannot be used."""
    return ModelError("this model's index does not fit its cases", "Make it again with `biasengine fit`.")


def _within(places: Array, bound: int | Array, axis: int | None = None) -> bool:
    return not places.size or bool(places.min() >= 0 and (places.max(axis=axis) < bound).all())


def check(index: Blocks) -> None:
    """Raise unless every place that the kernel will read lies within its array.

    Compiled code checks no bounds, and these arrays may have come from a file.
    """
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
