"""Arranging the stored rows in the blocks that `layout` describes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from biasengine.cases.arrays import Floats, Ints, distinct, read_only
from biasengine.retrieval.layout import BUCKETS, LANES, LINE, OVERLAP, TABLE, Array, unused_lanes

_MOST_AXES = 24


@dataclass(frozen=True, eq=False)
class Spread:
    """How the values of a measured column lie. Its codes run from 0, and all of them occur."""

    points: Floats
    """Codes × dimensions. For a `Line`, its numbers; for a `Table`, only a hint of which are alike."""
    line: bool
    """Whether the column is measured by a `Line`, whose `offset` and `span` follow, or by a `Table`."""
    offset: float = 0.0
    span: float = 1.0


def build(
    codes: Ints, labels: Ints, weights: Floats, spreads: Mapping[int, Spread], idle: Sequence[int] = ()
) -> dict[str, Array]:
    """Arrange stored rows for an `Index`.

    Parameters
    ----------
    codes, labels : at least one stored row, as for `scan`.
    weights : a typical weight for each column. They affect only the speed.
    spreads : for each column that a search will give a `Line` or a `Table`, how its values lie.
    idle : columns that will have no weight. Rows that differ only in those are kept as one.

    Returns
    -------
    Numeric arrays by name, which a model file can hold.
    """
    from biasengine.retrieval import arrange

    codes, labels = (read_only(np.ascontiguousarray(given, np.int32)) for given in (codes, labels))
    original = np.empty(len(codes), np.int32)
    spreads = {column: spread for column, spread in spreads.items() if column not in idle}
    compared = read_only(np.ascontiguousarray(np.delete(codes, idle, axis=1))) if idle else codes
    size = 2 << len(codes).bit_length()
    arrange.find_duplicates(compared, labels, np.full(size, -1, np.int32), np.empty_like(original), original)
    rows, original_place = distinct(original, len(codes))
    ranks, values = _ranks(codes, rows)
    sizes = np.array([len(column) for column in values], np.int64)
    order = np.arange(len(rows), dtype=np.int32)
    axes, gains, places = _axes(sizes, weights, spreads)
    stack, sample = np.empty((len(rows), 2), np.int32), np.empty((2, arrange.SAMPLE), np.uint32)
    arrange.split(ranks, axes, gains, places, order, stack, sample)
    slot = np.empty(len(rows), np.int32)
    slot[order] = np.arange(len(rows))
    slot = slot[original_place]

    blocks = -(-len(rows) // LANES)
    groups = -(-blocks // LANES)
    start = unused_lanes(len(rows))
    pages = len(start) // LANES - 1
    bucket_start = np.concatenate([[0], np.minimum(sizes, BUCKETS).cumsum()])
    cells = np.zeros((blocks, len(ranks), LANES), np.uint8)
    holds = np.zeros((bucket_start[-1], pages), np.uint64)
    arrange.reorder(ranks, order, np.empty(len(order), np.uint32))
    arrange.fill(ranks, bucket_start, groups, cells, holds, np.zeros((BUCKETS, 8), np.uint64))

    kind, place = np.full(len(ranks), OVERLAP, np.int32), np.zeros(len(ranks), np.int32)
    lines, tables = ([c for c in sorted(spreads) if spreads[c].line == line] for line in (True, False))
    kind[lines] = LINE
    place[lines] = range(len(lines))
    kind[tables] = TABLE
    place[tables] = range(len(tables))
    padded = np.minimum(np.arange(blocks * LANES), len(order) - 1).reshape(blocks, LANES)
    value_start = np.concatenate([[0], sizes.cumsum()])
    numbers, frames = np.zeros(value_start[-1] if lines else 0), np.empty((len(lines), 3))
    points = np.empty((blocks, len(lines), LANES), np.float32)
    for line, column in enumerate(lines):
        given = numbers[value_start[column] : value_start[column + 1]] = spreads[column].points[:, 0]
        centre, extent, _ = frames[line] = _frame(given)
        points[:, line] = ((given - centre) / extent)[ranks[column][padded]]
    table_ranks = np.empty((blocks, len(tables), LANES), np.uint32)
    for table, column in enumerate(tables):
        table_ranks[:, table] = ranks[column][padded]
    members, member_start = np.empty(len(slot), np.int32), np.zeros(len(rows) + 1, np.int32)
    arrange.list_members(slot, members, member_start)
    return {
        "codes": codes,
        "idle": np.array(idle, np.int32),
        "row": rows[order].astype(np.int32),
        "members": members,
        "member_start": member_start,
        "label": labels[rows[order]],
        "slot": slot,
        "kind": kind,
        "place": place,
        "heaviest": np.array(list(dict.fromkeys(axes[:, 0].tolist())), np.uint32),
        "values": np.concatenate(values).astype(np.int32),
        "value_start": value_start,
        "cells": cells,
        "holds": holds,
        "bucket_start": bucket_start,
        "numbers": numbers,
        "frames": frames,
        "points": points,
        "ranges": _ranges(points, groups, pages),
        "ranks": table_ranks.reshape(blocks, -1),
        "start": start,
    }


def _ranks(codes: Ints, rows: Ints) -> tuple[Array, list[Ints]]:
    """Columns × `rows`: each value's place among its column's; and those values."""
    ranks, values = np.empty((codes.shape[1], len(rows)), np.uint32), []
    for start in range(0, len(rows), 2048):  # a stretch at a time, which stays in the processor's cache
        ranks[:, start : start + 2048] = codes[rows[start : start + 2048]].T
    for column in ranks:
        found, column[:] = distinct(column.view(np.int32), int(column.max()) + 1)
        values.append(found)
    return ranks, values


def _axes(sizes: Ints, weights: Floats, spreads: Mapping[int, Spread]) -> tuple[Array, Array, Array]:
    """The directions in which to split rows, for `arrange.split`; those that may gain most come first."""
    weights = weights / (weights.max() or 1.0) + 1e-6
    places, axes = [np.arange(sizes.max(), dtype=np.float32)], []
    start = len(places[0])
    for column, weight in enumerate(weights.tolist()):
        spread = spreads.get(column)
        if spread is None or not spread.points.shape[1]:
            axes.append((column, 0, 0.0, weight, weight / 2))
            continue
        points = np.clip(np.nan_to_num(spread.points / spread.span), -1e15, 1e15)
        points = points[:, np.argsort(-points.var(axis=0))[:_MOST_AXES]]
        # What leaves one of several axes arrives on another, and counts twice.
        unit = weight * min(2, points.shape[1])
        most = (unit * np.ptp(points, axis=0).max() + weight * spread.offset) / 2
        for axis in points.T:
            axes.append((column, start, unit, weight * spread.offset, most))
            places.append(axis.astype(np.float32))
            start += len(axis)
    axes.sort(key=lambda axis: -axis[-1])
    where = np.array([axis[:2] for axis in axes], np.uint32)
    gains = np.array([axis[2:] for axis in axes])
    return where, gains, np.concatenate(places)


def _frame(numbers: Floats) -> tuple[float, float, bool]:
    """A centre and an extent that bring `numbers` between -1 and 1, and whether any is NaN."""
    known = numbers[~np.isnan(numbers)]
    low, high = (known.min() / 2, known.max() / 2) if len(known) else (0.0, 0.0)
    return low + high, high - low or 1.0, len(known) < len(numbers)


def _ranges(points: Array, groups: int, pages: int) -> Array:
    """The least and the greatest point of each block and group, as `Blocks.ranges`."""
    ranges = np.full((pages * LANES, points.shape[1], 2), np.nan, np.float32)
    for side, extreme in enumerate((np.fmin, np.fmax)):
        ranges[: len(points), :, side] = extreme.reduce(points, axis=2)
        of_blocks = ranges[: groups * LANES, :, side].reshape(groups, LANES, points.shape[1])
        ranges[groups * LANES : groups * (LANES + 1), :, side] = extreme.reduce(of_blocks, axis=1)
    return np.ascontiguousarray(ranges.reshape(pages, LANES, points.shape[1], 2).transpose(0, 2, 3, 1))
