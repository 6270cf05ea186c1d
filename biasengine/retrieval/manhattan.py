"""The compiled loops that estimate and measure Manhattan distances."""

import functools

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.retrieval import lanes
from biasengine.retrieval.compiler import compiled
from biasengine.retrieval.layout import LANES, Array


@compiled
def add_up(blocks: Array, points: Array, factors: Array, most: Array, totals: Array) -> None:
    """Write Σ min(factor × |point - stored|, most) into `totals`, which is problem rows × stored rows.

    `blocks` is blocks × dimensions × lanes, and the next three are problem rows × dimensions.
    """
    width = blocks.shape[1]
    for block in range(len(blocks)):
        for row in range(len(points)):
            total = lanes.filled(0.0)
            for axis in range(width):
                gaps = lanes.apart(points[row, axis], lanes.load(blocks, (block * width + axis) * LANES))
                total = lanes.add_scaled(total, factors[row, axis], gaps, most[row, axis])
            lanes.store(totals, row * totals.shape[1] + block * LANES, total)


@compiled
def add_gaps(problem: Array, by_axis: Array, total: Array) -> None:
    """Add Σ |a - b| to `total`. It takes four axes at a time, so that each sum is fetched less often."""
    for row in range(len(problem)):
        sums = total[row]
        for axis in range(0, len(by_axis), 4):
            p = problem[row, axis]
            q = problem[row, axis + 1]
            r = problem[row, axis + 2]
            s = problem[row, axis + 3]
            a, b, c, d = by_axis[axis], by_axis[axis + 1], by_axis[axis + 2], by_axis[axis + 3]
            for at in range(len(sums)):
                sums[at] = sums[at] + abs(p - a[at]) + abs(q - b[at]) + abs(r - c[at]) + abs(s - d[at])


@functools.partial(compiled, allocates=True)
def add_sparse_gaps(
    starts: Ints, axes: Ints, axis_starts: Ints, holders: Ints, problem: Floats, stored: Floats, total: Floats
) -> None:
    """Add |a - b| to `total`, dimension by dimension. Problem points come by row, stored ones by axis."""
    saved = np.empty(total.shape[1])
    for row in range(total.shape[0]):
        sums, done = total[row], 0
        for entry in range(starts[row], starts[row + 1]):
            first, end, own = axis_starts[axes[entry]], axis_starts[axes[entry] + 1], problem[entry]
            for cell in range(done, first):  # the dimensions before this one, where the problem point is 0
                sums[holders[cell]] += abs(stored[cell])
            for cell in range(first, end):
                saved[cell - first] = sums[holders[cell]] + abs(own - stored[cell])
            for holder in range(len(sums)):
                sums[holder] += abs(own)
            for cell in range(first, end):
                sums[holders[cell]] = saved[cell - first]
            done = end
        for cell in range(done, len(stored)):
            sums[holders[cell]] += abs(stored[cell])
