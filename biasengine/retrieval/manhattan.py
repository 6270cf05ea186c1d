"""The compiled loop that estimates Manhattan distances."""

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
