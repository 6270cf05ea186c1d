"""Lower bounds on distances, for 64 groups, blocks or rows at a time.

They are float32, in units of the problem row's greatest weight, and may err upwards only by rounding.
"""

from typing import Any

import numpy as np

from biasengine.retrieval import lanes
from biasengine.retrieval.compiler import inner
from biasengine.retrieval.layout import (
    BUCKETS,
    LANES,
    LINE,
    OVERLAP,
    TABLE,
    Array,
    Blocks,
    ProblemRows,
    Scratch,
)

ROUNDING = 2.0**-23
_HUGE = 1e15
"""Factors are clipped to this, so that no float32 sum overflows. A lower bound stays one."""
_FEW_LANES = 20


@inner
def _rank(index: Blocks, column: int, code: int) -> int:
    """The place of `code` among the column's values, or -1."""
    start = low = index.value_start[column]
    size = index.value_start[column + 1] - low
    while size > 1:
        half = size >> 1
        low += half * (index.values[low + half] <= code)
        size -= half
    return low - start if index.values[low] == code else -1


@inner
def prepare(
    index: Blocks, problems: ProblemRows, row: int, weights: Array, scale: float, work: Scratch
) -> Any:
    """List a problem row's terms. Gives their numbers, the cost that all rows share, and the slack."""
    terms, factors, pages = work.terms, work.factors, index.holds.shape[1]
    overlaps, lines, tables, shared, slack = 0, 0, 0, 0.0, 1e-30
    for column in index.heaviest:
        weight, place = weights[column] * scale, index.place[column]
        if weight == 0:
            continue
        if index.kind[column] == TABLE:
            terms[TABLE, tables, 0] = place * LANES
            terms[TABLE, tables, 1] = problems.table_at[row, place, 0]
            terms[TABLE, tables, 2] = problems.table_at[row, place, 1]
            factors[TABLE, tables, 0] = weight
            tables += 1
            continue
        if index.kind[column] == LINE and not np.isnan(problems.points[row, place]):
            extent, offset, most = index.frames[place, 1], problems.offsets[place], np.inf
            point = max(-_HUGE, min(_HUGE, (problems.points[row, place] - index.frames[place, 0]) / extent))
            factor = min(_HUGE, weight * extent / problems.spans[min(row, len(problems.spans) - 1), place])
            if index.frames[place, 2]:
                offset = min(offset, 1.0)
                most = weight * (1 - offset)
            terms[LINE, lines, 0] = place * LANES
            factors[LINE, lines, 0], factors[LINE, lines, 1], factors[LINE, lines, 2] = factor, point, most
            slack += 2 * ROUNDING * factor * abs(point)
            lines += 1
            weight *= min(offset, _HUGE)
            if weight == 0:
                continue
        rank = _rank(index, column, problems.codes[row, column])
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
def bound(index: Blocks, problems: ProblemRows, work: Scratch, sizes: Any, page: int, limit: Any) -> Any:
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
        floors = lanes.load_halves(problems.floors, terms[TABLE, term, 2] + page * LANES)
        total = lanes.add_scaled(total, factors[TABLE, term, 0], floors, _HUGE)
    return total


@inner
def _add_line(total: Any, points: Array, at: int, factors: Array) -> Any:
    return lanes.add_scaled(total, factors[0], lanes.apart(factors[1], lanes.load(points, at)), factors[2])


@inner
def shortlist(index: Blocks, problems: ProblemRows, work: Scratch, sizes: Any, block: int, limit: Any) -> Any:
    """A bit for each row of a block that may be within `limit`. Their distances go to `work.near`."""
    terms, factors, near = work.terms, work.factors, work.near
    total = lanes.filled(0.0)
    if block == len(index.cells) - 1:
        total = lanes.load(index.start, index.holds.shape[1] * LANES)
    rest = 0.0  # the least that the tables still to come will add
    for term in range(sizes[TABLE]):
        rest += factors[TABLE, term, 0] * lanes.load_half(problems.floors, terms[TABLE, term, 2] + block)
    # The weightiest line, then the bytes, which are cheapest to fetch, then the other lines.
    if sizes[LINE]:
        total = _add_line(
            total, index.points, block * len(index.frames) * LANES + terms[LINE, 0, 0], factors[LINE, 0]
        )
    for term in range(sizes[OVERLAP]):
        at = block * len(index.kind) * LANES + terms[OVERLAP, term, 0]
        same = lanes.equal(index.cells, at, terms[OVERLAP, term, 1])
        total = lanes.add_unless(total, factors[OVERLAP, term, 0], same)
        if term & 7 == 7 and not lanes.within(total, limit - rest):
            return np.uint64(0)
    for term in range(1, sizes[LINE]):
        if term & 3 == 1 and not lanes.within(total, limit - rest):
            return np.uint64(0)
        at = block * len(index.frames) * LANES + terms[LINE, term, 0]
        total = _add_line(total, index.points, at, factors[LINE, term])
    alive, done = lanes.within(total, limit - rest), 0
    while done < sizes[TABLE] and lanes.count_bits(alive) > _FEW_LANES:
        weight, start = factors[TABLE, done, 0], terms[TABLE, done, 1]
        costs = lanes.gather(
            problems.costs, start, index.ranks, block * index.ranks.shape[1] + terms[TABLE, done, 0]
        )
        total = lanes.add_scaled(total, weight, costs, _HUGE)
        rest -= weight * lanes.load_half(problems.floors, terms[TABLE, done, 2] + block)
        alive, done = lanes.within(total, limit - rest), done + 1
    lanes.store(near, 0, total)
    while done < sizes[TABLE] and alive:  # a few rows are cheaper one by one
        weight, start, waiting = factors[TABLE, done, 0], np.uint64(terms[TABLE, done, 1]), alive
        rest -= weight * lanes.load_half(problems.floors, terms[TABLE, done, 2] + block)
        ranks = index.ranks[block, terms[TABLE, done, 0] :]
        while waiting:
            lane = np.uint64(lanes.first_bit(waiting))
            waiting &= waiting - np.uint64(1)
            near[lane] += weight * min(problems.costs[start + ranks[lane]], _HUGE)
            alive &= ~(np.uint64(near[lane] > limit - rest) << lane)
        done += 1
    return alive
