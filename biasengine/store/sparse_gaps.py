"""The compiled sum of gaps between sparse points."""

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.retrieval import compiled


@compiled
def add_gaps(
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
