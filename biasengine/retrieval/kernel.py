"""The compiled search: open the most promising block, until none can hold a neighbour.

Each row that its float32 bound does not rule out is measured in float64, by the very sum that the
reference takes.
"""

from typing import Any

import numpy as np

from biasengine.retrieval import lanes
from biasengine.retrieval.bounds import ROUNDING, bound, prepare, shortlist
from biasengine.retrieval.compiler import compiled, inner
from biasengine.retrieval.hits import add_hit, keep_least, make_entries
from biasengine.retrieval.layout import LANES, LINE, TABLE, Array, Blocks, ProblemRows, Scratch

_NO_LIMIT = 3e38


@inner
def _zero() -> int:
    """A literal 0 is a type of its own to Numba, for which it would compile a function a second time."""
    return np.int64(0)  # type: ignore[return-value]


@inner
def _measure(
    index: Blocks, problems: ProblemRows, row: int, weights: Array, active: Array, stored: Array
) -> float:
    distance = 0.0
    for column in active:
        code, place = stored[column], index.place[column]
        cost = np.float64(code != problems.codes[row, column])
        if index.kind[column] == TABLE:
            cost = problems.costs[problems.table_at[row, place, 0] + code]
        elif index.kind[column] == LINE and cost:
            gap = abs(problems.points[row, place] - index.numbers[index.value_start[column] + code])
            if not np.isnan(gap):
                cost = (
                    problems.offsets[place] + gap / problems.spans[min(row, len(problems.spans) - 1), place]
                )
        distance += cost * weights[column]
    return distance


@inner
def _repeats(problems: ProblemRows, row: int, other: int) -> bool:
    """Whether two problem rows are the same in all that counts."""
    last = len(problems.weights) - 1
    for column in problems.order:
        weight = problems.weights[min(row, last), column]
        if weight != problems.weights[min(other, last), column]:
            return False
        if weight and problems.codes[row, column] != problems.codes[other, column]:
            return False
    same = (
        problems.tolerance[row] == problems.tolerance[other]
        and problems.leave_out[row] == problems.leave_out[other]
    )
    for column in problems.prefer:
        same &= problems.codes[row, column] == problems.codes[other, column]
    for line in range(problems.points.shape[1]):
        same &= problems.points[row, line] == problems.points[other, line] and len(problems.spans) == 1
    for table in range(problems.table_at.shape[1]):
        same &= problems.table_at[row, table, 0] == problems.table_at[other, table, 0]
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
    index: Blocks,
    problems: ProblemRows,
    rows: Array,
    k: int,
    radius: float,
    rings: bool,
    by_row: bool,
    work: Scratch,
) -> int:
    """Search for `rows` in turn. Gives how many there was room for."""
    groups, pages, bounds, near = len(work.opened), index.holds.shape[1], work.bounds, work.near
    top, margin = groups * LANES, 1 + (2 * len(index.kind) + 8) * ROUNDING
    start = end = _zero()
    for turn in range(len(rows)):
        row, before, start = rows[turn], start, end
        if turn and _repeats(problems, row, rows[turn - 1]):
            end = work.ends[turn + 1] = 2 * start - before
            if end > len(work.key):
                return turn
            for entry in range(start - before):
                work.distance[start + entry] = work.distance[before + entry]
                work.key[start + entry] = work.key[before + entry]
                work.tally[start + entry] = work.tally[before + entry]
            continue
        weights, tolerance = problems.weights[min(row, len(problems.weights) - 1)], problems.tolerance[row]
        weighted, heaviest = 0, 1e-300
        for column in problems.order:
            work.active[weighted] = column
            weighted += weights[column] > 0
            heaviest = max(heaviest, weights[column])
        active, scale = work.active[:weighted], 1 / heaviest
        sizes, shared, slack = prepare(index, problems, row, weights, scale, work)
        reach, ranked = radius, _zero()
        limit = np.float32(min(_NO_LIMIT, reach * scale * margin - shared + slack))
        for group in range(groups):
            work.opened[group] = False
        for page in range(groups, pages):
            lanes.store(bounds, page * LANES, bound(index, problems, work, sizes, page, limit))
        added, left_out = 0, problems.leave_out[row]
        while True:
            # A group's lane holds its own bound until it is opened, and then its best unopened block's.
            least, at = _least(bounds, top, pages * LANES)
            group, in_tail = at - top, least > limit
            if in_tail:
                if added >= len(problems.tail):
                    break
                first, added = added, added + LANES
                pending = ~np.uint64(0) >> np.uint64(max(0, added - len(problems.tail)))
                lanes.store(near, 0, lanes.filled(-np.inf))
            elif not work.opened[group]:
                work.opened[group] = True
                blocks = bound(index, problems, work, sizes, group, limit)
                lanes.store(bounds, group * LANES, blocks)
                bounds[at] = lanes.least(blocks)
                continue
            else:
                blocks = lanes.load(bounds, group * LANES)
                lane = lanes.first_bit(lanes.within(blocks, least))
                blocks = lanes.add_unless(blocks, np.inf, ~(np.uint64(1) << np.uint64(lane)))
                lanes.store(bounds, group * LANES, blocks)
                first, bounds[at] = (group * LANES + lane) * LANES, lanes.least(blocks)
                pending = shortlist(index, problems, work, sizes, group * LANES + lane, limit)
            codes = problems.tail if in_tail else index.codes
            while pending:
                lane = lanes.first_bit(pending)
                # The nearest row goes first, since it may put the others out of reach.
                if lanes.count_bits(pending) > 1 and not in_tail:
                    waiting = lanes.add_unless(lanes.load(near, 0), np.inf, pending)
                    lane = lanes.first_bit(lanes.within(waiting, lanes.least(waiting)))
                pending &= ~(np.uint64(1) << np.uint64(lane))
                slot = first + lane
                stored = codes[slot if in_tail else index.row[slot]]
                distance = _measure(index, problems, row, weights, active, stored)
                if distance > reach:
                    continue
                preferred = len(problems.prefer) > 0
                for column in problems.prefer:
                    preferred &= stored[column] == problems.codes[row, column]
                count = 1 if in_tail else index.member_start[slot + 1] - index.member_start[slot]
                if end + (count if by_row else 1) > len(work.key):
                    return turn
                if by_row:
                    for member in range(count):
                        key = (
                            len(index.codes) + slot
                            if in_tail
                            else index.members[index.member_start[slot] + member]
                        )
                        work.distance[end], work.key[end], work.tally[end] = distance, 2 * key + preferred, 1
                        end += key != left_out
                if left_out >= 0 and not in_tail:
                    count -= index.slot[left_out] == slot
                if not count:
                    continue
                if not by_row:
                    key = 2 * (problems.tail_labels[slot] if in_tail else index.label[slot]) + preferred
                    end = add_hit(work, start, end, distance, key, count)
                ranked = keep_least(work.best, ranked, k, distance, count, tolerance if rings else -1.0)
                if ranked == k and work.best[k - 1] + tolerance < reach:
                    reach = work.best[k - 1] + tolerance
                    limit = np.float32(min(_NO_LIMIT, reach * scale * margin - shared + slack))
                    pending &= lanes.within(lanes.load(near, 0), limit)
        end = work.ends[turn + 1] = make_entries(work, start, end, reach, k, tolerance)
    return len(rows)
