"""The compiled loops that build an index, fill its tables of costs, and give equal numbers equal codes."""

import numpy as np

from biasengine.retrieval.compiler import compiled, inner
from biasengine.retrieval.lanes import prefetch
from biasengine.retrieval.layout import BUCKETS, LANES, Array

SAMPLE = 32
_LEAF = 24
_AHEAD = 32


@compiled
def find_duplicates(codes: Array, labels: Array, table: Array, hashes: Array, original: Array) -> None:
    """For each row, the first with the same codes and label. `table` is a power of two of -1s."""
    mask = len(table) - 1
    # Hashing all rows first leaves a short second loop, in which the processor can overlap its waits.
    for row in range(len(codes)):
        mixed = np.int64(labels[row])
        for code in codes[row]:
            mixed = (mixed + code) * 0x2545F4914F6CDD1D
            mixed ^= mixed >> 29
        hashes[row] = mixed
    for row in range(len(codes)):
        at = hashes[row] & mask
        while table[at] >= 0:
            other = table[at]
            same = hashes[other] == hashes[row] and labels[other] == labels[row]
            for column in range(codes.shape[1] * same):
                same &= codes[other, column] == codes[row, column]
            if same:
                break
            at = (at + 1) & mask
        if table[at] < 0:
            table[at] = row
        original[row] = table[at]


@compiled
def split(
    ranks: Array, axes: Array, gains: Array, places: Array, order: Array, stack: Array, sample: Array
) -> None:
    """Order the rows as the leaves of a k-d tree, so that neighbours in `order` are alike.

    `ranks` is columns × rows. An axis (column, start) places a rank at `places[start + rank]`, and has three
    `gains`: the distance that a unit along it makes, that any difference makes, and the most to be had.
    """
    stack[0, 0], stack[0, 1], depth = 0, len(order), 1
    while depth:
        depth -= 1
        low, high = stack[depth, 0], stack[depth, 1]
        size = min(SAMPLE, high - low)
        for draw in range(size):
            sample[0, draw] = order[low + (2 * draw + 1) * (high - low) // (2 * size)]
        best, chosen, cut = 0.0, -1, 0.0
        for axis in range(len(axes)):
            if gains[axis, 2] <= best:
                break
            column, start = axes[axis, 0], axes[axis, 1]
            if not axis or column != axes[axis - 1, 0]:
                for draw in range(size):
                    sample[1, draw] = ranks[column, sample[0, draw]]
            mean, spread, above = 0.0, 0.0, 0
            for draw in range(size):
                mean += places[start + sample[1, draw]]
            mean /= size
            for draw in range(size):
                spread += abs(places[start + sample[1, draw]] - mean)
                above += places[start + sample[1, draw]] > mean
            if 0 < above < size:
                # A stray value spoils a block's bound, so an uneven split counts for nearly as much.
                evenness = np.sqrt(np.sqrt(4 * above * (size - above) / (size * size)))
                gain = gains[axis, 0] * spread / size + gains[axis, 1] * evenness / 2
                if gain > best:
                    best, chosen, cut = gain, axis, mean
        if chosen < 0:
            continue
        column, start, middle = axes[chosen, 0], axes[chosen, 1], low
        for at in range(low, high):
            row = order[at]
            order[at], order[middle] = order[middle], row
            middle += places[start + ranks[column, row]] <= cut
        if middle - low > _LEAF:
            stack[depth, 0], stack[depth, 1] = low, middle
            depth += 1
        if high - middle > _LEAF:
            stack[depth, 0], stack[depth, 1] = middle, high
            depth += 1


@compiled
def reorder(ranks: Array, order: Array, spare: Array) -> None:
    """Put each column of `ranks` in this `order`. `spare` has room for one."""
    for column in range(len(ranks)):
        # Read in sequence, the column comes into the processor's cache, where it can be read at random.
        for row in range(len(order)):
            spare[row] = ranks[column, row]
        for slot in range(len(order)):
            ranks[column, slot] = spare[order[slot]]


@compiled
def list_members(slot: Array, members: Array, start: Array) -> None:
    """A counting sort of the rows by their `slot`. `start`, zero at first, gets each slot's first place."""
    for row in range(len(slot)):
        start[slot[row]] += 1
    for place in range(1, len(start)):
        start[place] += start[place - 1]
    for row in range(len(slot) - 1, -1, -1):
        start[slot[row]] -= 1
        members[start[slot[row]]] = row


@compiled
def fill(ranks: Array, bucket_start: Array, groups: int, cells: Array, holds: Array, marks: Array) -> None:
    """Write the blocks' cells, and mark the values that each block and group holds.

    It goes a few groups at a time, whose `marks` (buckets × groups, zero) stay in the processor's cache.
    """
    for first in range(0, groups, marks.shape[1]):
        last = min(first + marks.shape[1], groups)
        for column in range(len(ranks)):
            for slot in range(first * LANES * LANES, min(last * LANES * LANES, ranks.shape[1])):
                rank, block = ranks[column, slot], slot // LANES
                cells[block, column, slot % LANES] = rank & 255
                marks[rank & (BUCKETS - 1), block // LANES - first] |= np.uint64(1) << np.uint64(
                    block % LANES
                )
            for bucket in range(bucket_start[column + 1] - bucket_start[column]):
                held = holds[bucket_start[column] + bucket]
                for group in range(first, last):
                    held[group], marks[bucket, group - first] = marks[bucket, group - first], 0
                    held[groups + group // LANES] |= np.uint64(held[group] > 0) << np.uint64(group % LANES)


@compiled
def find_halves(costs: Array, halves: Array) -> None:
    """Transpose costs to the upper halves of their float32s, which rounds them down, as a bound must be."""
    for start in range(0, costs.shape[1], LANES):
        for value in range(len(costs)):
            for stored in range(start, min(start + LANES, costs.shape[1])):
                bits = np.float32(min(costs[value, stored], 1e15)).view(np.uint32)
                halves[stored, value] = bits >> 16 & 0x7FFF


@compiled
def find_floors(halves: Array, held: Array, held_start: Array, groups: int, floors: Array) -> None:
    """The least costs of some problem values in each block and group.

    `halves` is stored values × problem values, and `floors` is (pages × lanes) × problem values, so that
    the inner loops run along both. Floats that are not negative have the order of their bits.
    """
    for block in range(len(held_start) - 1):
        floor, above = floors[block], floors[groups * LANES + block // LANES]
        for at in range(held_start[block], held_start[block + 1]):
            costs = halves[held[at]]
            for value in range(len(floor)):
                floor[value] = min(floor[value], costs[value])
        for value in range(len(floor)):
            above[value] = min(above[value], floor[value])


@inner
def _hash(number: float) -> np.uint64:
    bits = np.float64(number + 0.0).view(np.uint64)  # adding 0 makes -0 into 0
    return (bits ^ bits >> np.uint64(32)) * np.uint64(0x2545F4914F6CDD1D)


@inner
def _place(mixed: np.uint64, table: Array) -> np.uint64:
    return (mixed >> np.uint64(32)) * np.uint64(len(table)) >> np.uint64(32)


@compiled
def number_in_turn(cells: Array, code_mask: int, table: Array, found: Array, codes: Array) -> int:
    """Write a code for each of `cells`, 0 for NaN, and each code's number into `found`. Gives the next code.

    `table` has more zeros than there are `cells`. An entry holds a code under `code_mask`, and part of the
    number's hash in its other bits, so that most unequal numbers are told apart without reading `found`.
    """
    count, mask = 1, np.uint32(code_mask)
    for cell in range(len(cells)):
        if cell + _AHEAD < len(cells):
            prefetch(table, _place(_hash(cells[cell + _AHEAD]), table))
        number, codes[cell] = cells[cell], 0
        if number != number:
            continue
        at, tag = _place(_hash(number), table), np.uint32(_hash(number)) & ~mask
        while table[at] and (table[at] & ~mask != tag or found[table[at] & mask] != number):
            at = at + np.uint64(1) if at + np.uint64(1) < np.uint64(len(table)) else np.uint64(0)
        if not table[at]:
            table[at], found[np.uint32(count)] = tag | np.uint32(count), number + 0.0
            count += 1
        codes[cell] = table[at] & mask
    return count
