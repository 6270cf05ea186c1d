"""The compiled search: open the most promising block, until none can hold a neighbour.

Each row that its float32 bound does not rule out is measured in float64, by the very sum that the
reference takes.
"""

from typing import Any

import numpy as np

from biasengine.retrieval import lanes
from biasengine.retrieval.bounds import ROUNDING, bound, prepare, shortlist
from biasengine.retrieval.compiler import compiled, inner
from biasengine.retrieval.hits import add_hit, narrow, settle
from biasengine.retrieval.layout import LANES, LINE, TABLE, Array, Blocks, Probes, Scratch

_NO_LIMIT = 3e38


@inner
def _measure(index: Blocks, probes: Probes, row: int, weights: Array, active: Array, stored: int) -> float:
    distance = 0.0
    for column in active:
        code, place = index.codes[stored, column], index.place[column]
        cost = np.float64(code != probes.codes[row, column])
        if index.kind[column] == TABLE:
            cost = probes.costs[probes.table_at[row, place, 0] + code]
        elif index.kind[column] == LINE and cost:
            gap = abs(probes.points[row, place] - index.numbers[index.value_start[column] + code])
            if not np.isnan(gap):
                cost = probes.offsets[place] + gap / probes.spans[min(row, len(probes.spans) - 1), place]
        distance += cost * weights[column]
    return distance


@inner
def _repeats(probes: Probes, row: int, other: int) -> bool:
    """Whether two problem rows are the same in all that counts."""
    last = len(probes.weights) - 1
    for column in probes.order:
        weight = probes.weights[min(row, last), column]
        if weight != probes.weights[min(other, last), column]:
            return False
        if weight and probes.codes[row, column] != probes.codes[other, column]:
            return False
    same = (
        probes.tolerance[row] == probes.tolerance[other] and probes.leave_out[row] == probes.leave_out[other]
    )
    for column in probes.prefer:
        same &= probes.codes[row, column] == probes.codes[other, column]
    for line in range(probes.points.shape[1]):
        same &= probes.points[row, line] == probes.points[other, line] and len(probes.spans) == 1
    for table in range(probes.table_at.shape[1]):
        same &= probes.table_at[row, table, 0] == probes.table_at[other, table, 0]
    return same  # type: ignore[no-any-return]


@inner
def _least(values: Array, start: int, end: int) -> Any:
    """The least value in some whole pages, and its place."""
    least, page = np.float32(np.inf), start
    for other in range(start, end, LANES):
        value = lanes.least(lanes.load(values, other))
        if value < least:
            least, page = value, other
    return least, page + lanes.first_bit(lanes.within(lanes.load(values, page), least))


@compiled
def search(
    index: Blocks, keys: Array, probes: Probes, rows: Array, k: int, rings: bool, work: Scratch, ends: Array
) -> int:
    """Search for `rows` in turn, noting where the entries of each end. Gives how many there was room for."""
    groups, pages, bounds, near = len(work.opened), index.holds.shape[1], work.bounds, work.near
    top, margin = groups * LANES, 1 + (2 * len(index.kind) + 8) * ROUNDING
    start = end = np.int64(0)
    for turn in range(len(rows)):
        row, before, start = rows[turn], start, end
        if turn and _repeats(probes, row, rows[turn - 1]):
            end = ends[turn] = 2 * start - before
            if end > len(work.key):
                return turn
            for entry in range(start - before):
                work.distance[start + entry] = work.distance[before + entry]
                work.key[start + entry] = work.key[before + entry]
                work.count[start + entry] = work.count[before + entry]
            continue
        weights, tolerance = probes.weights[min(row, len(probes.weights) - 1)], probes.tolerance[row]
        weighted, heaviest = 0, 1e-300
        for column in probes.order:
            work.active[weighted] = column
            weighted += weights[column] > 0
            heaviest = max(heaviest, weights[column])
        active, scale = work.active[:weighted], 1 / heaviest
        sizes, shared, slack = prepare(index, probes, row, weights, scale, work)
        reach, limit, ranked = np.inf, np.float32(_NO_LIMIT), np.int64(0)
        for group in range(groups):
            work.opened[group] = False
        for page in range(groups, pages):
            lanes.store(bounds, page * LANES, bound(index, probes, work, sizes, page, limit))
        while True:
            # A group's lane holds its own bound until it is opened, and then its best unopened block's.
            least, at = _least(bounds, top, pages * LANES)
            if least > limit:
                break
            group = at - top
            if not work.opened[group]:
                work.opened[group] = True
                blocks = bound(index, probes, work, sizes, group, limit)
                lanes.store(bounds, group * LANES, blocks)
                bounds[at] = lanes.least(blocks)
                continue
            blocks = lanes.load(bounds, group * LANES)
            lane = lanes.first_bit(lanes.within(blocks, least))
            blocks = lanes.add_unless(blocks, np.inf, ~(np.uint64(1) << np.uint64(lane)))
            lanes.store(bounds, group * LANES, blocks)
            block, bounds[at] = group * LANES + lane, lanes.least(blocks)
            pending = shortlist(index, probes, work, sizes, block, limit)
            if pending and end + LANES > len(work.key):
                return turn
            while pending:
                lane = lanes.first_bit(pending)
                if lanes.count_bits(pending) > 1:  # the nearest first, which may put the others out of reach
                    waiting = lanes.add_unless(lanes.load(near, 0), np.inf, pending)
                    lane = lanes.first_bit(lanes.within(waiting, lanes.least(waiting)))
                pending &= ~(np.uint64(1) << np.uint64(lane))
                slot = block * LANES + lane
                count, stored = index.count[slot] - (slot == probes.leave_out[row]), index.row[slot]
                distance = _measure(index, probes, row, weights, active, stored)
                if distance > reach or not count:
                    continue
                preferred = len(probes.prefer) > 0
                for column in probes.prefer:
                    preferred &= index.codes[stored, column] == probes.codes[row, column]
                key = 2 * keys[slot] + preferred
                end = add_hit(
                    work.latest, work.distance, work.key, work.count, start, end, distance, key, count
                )
                ranked = narrow(work.best, ranked, k, distance, count, tolerance if rings else -1.0)
                if ranked == k and work.best[k - 1] + tolerance < reach:
                    reach = work.best[k - 1] + tolerance
                    limit = np.float32(min(_NO_LIMIT, reach * scale * margin - shared + slack))
                    pending &= lanes.within(lanes.load(near, 0), limit)
        end = ends[turn] = settle(work.distance, work.key, work.count, start, end, reach, k, tolerance)
    return len(rows)
