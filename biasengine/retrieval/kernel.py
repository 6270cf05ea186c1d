"""The compiled search: open the most promising block, until none can hold a neighbour.

Bounds, and a first pass over a block's rows, are float32 and may err only by what `limit` allows for.
Each row that passes is measured again in float64, by the very sum that the reference takes.
"""

from typing import Any

import numpy as np

from biasengine.retrieval import lanes
from biasengine.retrieval.compiler import compiled, inner
from biasengine.retrieval.hits import add_hit, narrow, settle
from biasengine.retrieval.layout import BUCKETS, LANES, LINE, OVERLAP, TABLE, Array, Blocks, Probes, Scratch

_ROUNDING = 2.0**-23
_HUGE = 1e15
"""Factors are clipped to this, so that no float32 sum overflows. A lower bound stays one."""
_NO_LIMIT = 3e38
_FEW_ROWS = 2


@inner
def _rank(index: Blocks, column: int, code: int) -> int:
    """The place of `code` among the column's values, or -1."""
    start = low = index.value_start[column]
    size = index.value_start[column + 1] - low
    while size > 1:
        half = size >> 1
        low += half * (index.values[low + half] <= code)
        size -= half
    return low - start if index.values[low] == code else -1  # type: ignore[no-any-return]


@inner
def _prepare(index: Blocks, probes: Probes, row: int, weights: Array, scale: float, work: Scratch) -> Any:
    """List a problem row's terms. Gives their numbers, the cost that all rows share, and the slack."""
    terms, factors, pages = work.terms, work.factors, index.holds.shape[1]
    overlaps, lines, tables, shared, slack = 0, 0, 0, 0.0, 1e-30
    for column in index.heaviest:
        weight, place = weights[column] * scale, index.place[column]
        if weight == 0:
            continue
        if index.kind[column] == TABLE:
            terms[TABLE, tables, 0] = place * LANES
            terms[TABLE, tables, 1] = probes.table_at[row, place, 0]
            terms[TABLE, tables, 2] = probes.table_at[row, place, 1]
            factors[TABLE, tables, 0] = weight
            tables += 1
            continue
        if index.kind[column] == LINE and not np.isnan(probes.points[row, place]):
            extent, offset, most = index.frames[place, 1], probes.offsets[place], np.inf
            point = max(-_HUGE, min(_HUGE, (probes.points[row, place] - index.frames[place, 0]) / extent))
            factor = min(_HUGE, weight * extent / probes.spans[row % len(probes.spans), place])
            if index.frames[place, 2]:
                offset = min(offset, 1.0)
                most = weight * (1 - offset)
            terms[LINE, lines, 0] = place * LANES
            factors[LINE, lines, 0], factors[LINE, lines, 1], factors[LINE, lines, 2] = factor, point, most
            slack += 2 * _ROUNDING * factor * abs(point)
            lines += 1
            weight *= min(offset, _HUGE)
            if weight == 0:
                continue
        rank = _rank(index, column, probes.codes[row, column])
        if rank < 0:
            shared += weight
            continue
        terms[OVERLAP, overlaps, 0] = column * LANES
        terms[OVERLAP, overlaps, 1] = rank
        terms[OVERLAP, overlaps, 2] = (index.bucket_start[column] + (rank & (BUCKETS - 1))) * pages
        factors[OVERLAP, overlaps, 0] = weight
        overlaps += 1
    return (overlaps, lines, tables), shared, slack


@inner
def _bound(index: Blocks, probes: Probes, work: Scratch, sizes: Any, page: int, limit: Any) -> Any:
    """For each lane of a page, a distance that none of its rows is below."""
    terms, factors = work.terms, work.factors
    total = lanes.load(index.start, page * LANES)
    for term in range(sizes[LINE]):
        at = 2 * (page * len(index.frames) * LANES + terms[LINE, term, 0])
        low, high = lanes.load(index.ranges, at), lanes.load(index.ranges, at + LANES)
        gaps = lanes.outside(factors[LINE, term, 1], low, high)
        total = lanes.add_scaled(total, factors[LINE, term, 0], gaps, factors[LINE, term, 2])
    for term in range(sizes[OVERLAP]):
        held = lanes.load_bits(index.holds, terms[OVERLAP, term, 2] + page)
        total = lanes.add_unless(total, factors[OVERLAP, term, 0], held)
        if term & 7 == 7 and not lanes.within(total, limit):
            return total
    for term in range(sizes[TABLE]):
        floors = lanes.load_halves(probes.floors, terms[TABLE, term, 2] + page * LANES)
        total = lanes.add_scaled(total, factors[TABLE, term, 0], floors, _HUGE)
    return total


@inner
def _shortlist(index: Blocks, probes: Probes, work: Scratch, sizes: Any, block: int, limit: Any) -> Any:
    """For each row of a block, nearly its distance; or less, once it is clear which rows are out."""
    terms, factors = work.terms, work.factors
    total = lanes.filled(0.0)
    if block == len(index.cells) - 1:
        total = lanes.load(index.start, index.holds.shape[1] * LANES)
    for term in range(sizes[LINE]):
        points = lanes.load(index.points, block * len(index.frames) * LANES + terms[LINE, term, 0])
        gaps = lanes.apart(factors[LINE, term, 1], points)
        total = lanes.add_scaled(total, factors[LINE, term, 0], gaps, factors[LINE, term, 2])
        if term & 3 == 3 and not lanes.within(total, limit):
            return total
    for term in range(sizes[OVERLAP]):
        at = block * len(index.kind) * LANES + terms[OVERLAP, term, 0]
        same = lanes.equal(index.cells, at, terms[OVERLAP, term, 1])
        total = lanes.add_unless(total, factors[OVERLAP, term, 0], same)
        if term & 3 == 3 and not lanes.within(total, limit):
            return total
    for term in range(sizes[TABLE]):
        at = block * index.ranks.shape[1] * LANES + terms[TABLE, term, 0]
        costs = lanes.gather(probes.costs, terms[TABLE, term, 1], index.ranks, at)
        total = lanes.add_scaled(total, factors[TABLE, term, 0], costs, _HUGE)
        if not lanes.within(total, limit):
            break
    return total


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
                cost = probes.offsets[place] + gap / probes.spans[row % len(probes.spans), place]
        distance += cost * weights[column]
    return distance


@inner
def _lowest(bounds: Array, first: int, last: int) -> Any:
    """The least value in some pages of `bounds`, and its place."""
    least, page = lanes.least(lanes.load(bounds, first * LANES)), first
    for other in range(first + 1, last):
        value = lanes.least(lanes.load(bounds, other * LANES))
        if value < least:
            least, page = value, other
    return least, page * LANES + lanes.first_bit(lanes.within(lanes.load(bounds, page * LANES), least))


@compiled
def search(
    index: Blocks, keys: Array, probes: Probes, first: int, last: int, k: int, rings: bool, work: Scratch
) -> tuple[int, int]:
    """Search from row `first` until `last` or until the hits have no room. Gives the next row and entry."""
    groups, pages, bounds = len(work.opened), index.holds.shape[1], work.bounds
    top, rows_at, margin = groups * LANES, pages * LANES, 1 + (2 * len(index.kind) + 8) * _ROUNDING
    used = 0
    for row in range(first, last):
        weights, tolerance = probes.weights[row % len(probes.weights)], probes.tolerance[row]
        weighted, heaviest = 0, 1e-300
        for column in probes.order:
            work.active[weighted] = column
            weighted += weights[column] > 0
            heaviest = max(heaviest, weights[column])
        active, scale = work.active[:weighted], 1 / heaviest
        sizes, shared, slack = _prepare(index, probes, row, weights, scale, work)
        left_out = probes.leave_out[row % len(probes.leave_out)]
        reach, limit, ranked, end = np.inf, np.float32(_NO_LIMIT), np.int64(0), used
        for group in range(groups):
            work.opened[group] = False
        for page in range(groups, pages):
            lanes.store(bounds, page * LANES, _bound(index, probes, work, sizes, page, limit))
        while True:
            least, at = _lowest(bounds, groups, pages)
            if least > limit:
                break
            group = at - top
            if not work.opened[group]:
                work.opened[group] = True
                blocks = _bound(index, probes, work, sizes, group, limit)
                lanes.store(bounds, group * LANES, blocks)
                bounds[at] = lanes.least(blocks)
                continue
            block = group * LANES + lanes.first_bit(lanes.within(lanes.load(bounds, group * LANES), least))
            bounds[block] = np.inf
            bounds[at] = lanes.least(lanes.load(bounds, group * LANES))
            near = _shortlist(index, probes, work, sizes, block, limit)
            pending = lanes.within(near, limit)
            if not pending:
                continue
            if end + LANES > len(work.key):
                return row, used
            lanes.store(bounds, rows_at, near)
            while pending:
                # The nearest rows go first while they are likely to put the others out of reach.
                eager = lanes.count_bits(pending) > _FEW_ROWS and ranked < k
                lane = _lowest(bounds, pages, pages + 1)[1] - rows_at if eager else lanes.first_bit(pending)
                bounds[rows_at + lane] = np.inf
                pending &= ~(np.uint64(1) << np.uint64(lane))
                slot = block * LANES + lane
                count, stored = index.count[slot] - (slot == left_out), index.row[slot]
                distance = _measure(index, probes, row, weights, active, stored)
                if distance > reach or not count:
                    continue
                preferred = len(probes.prefer) > 0
                for column in probes.prefer:
                    preferred &= index.codes[stored, column] == probes.codes[row, column]
                end = add_hit(work, used, end, distance, 2 * keys[slot] + preferred, count)
                ranked = narrow(work.best, ranked, k, distance, count, tolerance if rings else -1.0)
                if ranked == k and work.best[k - 1] + tolerance < reach:
                    reach = work.best[k - 1] + tolerance
                    limit = np.float32(min(_NO_LIMIT, reach * scale * margin - shared + slack))
                    pending &= lanes.within(near, limit)
        used = settle(work, row, used, end, reach, k, rings, tolerance)
    return last, used
