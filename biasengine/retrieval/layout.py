"""The arrays that the compiled search reads.

Each distinct stored row has a *slot*. Sixty-four slots make a *block*, and 64 blocks a *group*. A
*page* describes 64 blocks or 64 groups, one to a lane: first comes a page for each group, with its
blocks, and then the pages that describe the groups themselves.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
