"""The compiled loop that gives equal numbers equal codes."""

from biasengine.retrieval.compiler import compiled, inner
from biasengine.retrieval.layout import Array

PILES = 256


@inner
def _hash(bits: int) -> int:
    return ((bits ^ bits >> 32) * 0x2545F4914F6CDD1D >> 24) & 0xFFFFFFFFFF


@compiled
def number_in_turn(bits: Array, ends: Array, table: Array, first: Array, found: Array, codes: Array) -> int:
    """Write a code from 1 up for each of `bits`, and the bits of each code into `found`. Gives the next code.

    One hash table for them all would not fit in the processor's cache, so they are dealt into piles by their
    hash, and each pile is searched for repeats by itself. The rest is scratch: `ends` has `PILES` + 1 zeros,
    `table` a power of two that is more than `bits`, and `first` as many places as `bits`.
    """
    for value in bits:
        ends[_hash(value) % PILES + 1] += 1
    for pile in range(PILES):
        ends[pile + 1] += ends[pile]
    for value in bits:
        pile = _hash(value) % PILES
        found[ends[pile]] = value
        ends[pile] += 1
    start = 0
    for pile in range(PILES):
        size = 1
        while size < min(4 * (ends[pile] - start), len(table)):
            size *= 2
        for at in range(size):
            table[at] = -1
        for place in range(start, ends[pile]):
            at = _hash(found[place]) >> 8 & (size - 1)
            while table[at] >= 0 and found[table[at]] != found[place]:
                at = (at + 1) & (size - 1)
            if table[at] < 0:
                table[at] = place
            first[place] = table[at]
        start, ends[pile] = ends[pile], start
    # Dealing them again finds each number's place. A first one's code is noted there, as a negative number.
    count = 1
    for cell in range(len(bits)):
        pile = _hash(bits[cell]) % PILES
        place = ends[pile]
        ends[pile] += 1
        if first[place] == place:
            first[place], found[count], codes[cell] = -count, bits[cell], count
            count += 1
        else:
            codes[cell] = -first[first[place]]
    return count
