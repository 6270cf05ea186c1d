"""The compiled loop that gives equal numbers equal codes."""

from biasengine.retrieval import lanes
from biasengine.retrieval.compiler import compiled
from biasengine.retrieval.layout import Array

_AHEAD = 32
_FACTOR = 0x2545F4914F6CDD1D


@compiled
def number_in_turn(bits: Array, table: Array, found: Array, codes: Array) -> int:
    """Write a code from 1 up for each of `bits`, and the bits of each code into `found`. Gives the next code.

    `table` is zeros, more than `bits` and a power of two of them.
    """
    mask, count = len(table) - 1, 1
    for cell in range(len(bits)):
        later = bits[min(cell + _AHEAD, len(bits) - 1)]
        lanes.prefetch(table, ((later ^ later >> 32) * _FACTOR >> 32) & mask)
        value = bits[cell]
        at = ((value ^ value >> 32) * _FACTOR >> 32) & mask
        while table[at] and found[table[at]] != value:
            at = (at + 1) & mask
        if not table[at]:
            table[at], found[count] = count, value
            count += 1
        codes[cell] = table[at]
    return count
