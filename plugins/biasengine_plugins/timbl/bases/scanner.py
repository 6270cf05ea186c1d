"""Cutting the tree of an instance base into nodes. A node is written as

    [VALUE (CLASS {CLASS COUNT, …} )])

with `,` in place of `[` unless it is a first child. The root has no value, and any node may lack the counts.
The closing brackets are its own, if it has no children, and those of the nodes that end with it.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.plugin import Ints

_WORTH_COMPILING = 300_000
"""Fewer bytes are scanned by Python in less time than Numba takes to load."""
_SPACE, _OPEN, _CLOSE, _FIRST, _NEXT, _LAST, _OPEN_COUNTS, _CLOSE_COUNTS, _ZERO, _NINE = b" ()[,]{}09"


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes in the order in which they are written."""

    places: Ints
    """Where each starts in the text."""
    closed: Ints
    """How many nodes end after each; -1 if those brackets do not match."""
    pieces: list[tuple[list[bytes], Ints]]
    """For the values, the classes and the counts: the different texts as first seen, and each node's one."""
    end: int
    """Where the first text starts that is no node."""


def scan(text: bytes, start: int, hashed: bool) -> Nodes:
    """The nodes from `start` on. In a `hashed` file a name is a number; in any other, it ends at a space."""
    most = text.count(b"(", start) + 1
    nodes, spans = np.empty((5, most), np.int32), np.empty((3, most + 1, 2), np.int32)
    slots, seen = np.zeros((3, 2 << most.bit_length()), np.int32), np.zeros(3, np.int32)
    if len(text) < _WORTH_COMPILING:
        count, end = _scan(text, start, hashed, nodes, spans, slots, seen)
    else:
        count, end = _compiled()(np.frombuffer(text, np.uint8), start, hashed, nodes, spans, slots, seen)
    texts = [[text[first:last] for first, last in spans[kind, : seen[kind]].tolist()] for kind in range(3)]
    return Nodes(nodes[3, :count], nodes[4, :count], list(zip(texts, nodes[:3, :count], strict=True)), end)


@functools.cache
def _compiled() -> Callable[..., tuple[int, int]]:
    from biasengine.retrieval import compiled

    return compiled(_scan, allocates=False)


def _scan(text: Any, at: int, hashed: bool, nodes: Any, spans: Any, slots: Any, seen: Any) -> tuple[int, int]:
    """Fill the arrays that `scan` made, and give the number of nodes and their end."""
    size, mask = len(text), slots.shape[1] - 1

    def is_at(at: int, mark: int) -> bool:
        return bool(at < size and text[at] == mark)

    def after_spaces(at: int) -> int:
        while at < size and (text[at] == _SPACE or 9 <= text[at] <= 13):
            at += 1
        return at

    def after_name(at: int) -> int:
        while at < size and (_ZERO <= text[at] <= _NINE if hashed else after_spaces(at) == at):
            at += 1
        return at

    def numbered(kind: int, first: int, last: int) -> Any:
        """The number of this text among the different ones of its kind. `slots` is their hash table."""
        slot = 0
        for at in range(first, last):
            slot = (slot * 1_000_003 + text[at]) & mask
        while slots[kind, slot]:
            other, same = spans[kind, slots[kind, slot] - 1, 0], 0
            if spans[kind, slots[kind, slot] - 1, 1] - other == last - first:
                while first + same < last and text[first + same] == text[other + same]:
                    same += 1
                if first + same == last:
                    break
            slot = (slot + 1) & mask
        if not slots[kind, slot]:
            spans[kind, seen[kind], 0], spans[kind, seen[kind], 1] = first, last
            seen[kind] += 1
            slots[kind, slot] = seen[kind]
        return slots[kind, slot] - 1

    count = 0
    while at < size:
        start = value = value_end = at
        if is_at(at, _FIRST) or is_at(at, _NEXT):
            value = after_spaces(at + 1)
            value_end = after_name(value)
            at = after_spaces(value_end)
        label = after_spaces(at + 1)
        label_end = after_name(label)
        if not is_at(at, _OPEN) or label == label_end or start < value == value_end:
            return count, start
        at = counts = counts_end = after_spaces(label_end)
        if is_at(at, _OPEN_COUNTS):
            while at < size and text[at] != _CLOSE_COUNTS:
                at = after_name(after_spaces(at + 1))
                while at < size and text[at] != _NEXT and text[at] != _CLOSE_COUNTS:
                    at += 1
            counts_end = min(at + 1, size)
            at = after_spaces(counts_end)
        brackets, in_turn = 0, True
        while is_at(at, _CLOSE) or is_at(at, _LAST):
            in_turn &= text[at] == (_LAST if brackets % 2 else _CLOSE)
            brackets, at = brackets + 1, after_spaces(at + 1)
        nodes[0, count], nodes[1, count] = numbered(0, value, value_end), numbered(1, label, label_end)
        nodes[2, count], nodes[3, count] = numbered(2, counts, counts_end), start
        nodes[4, count] = (brackets + 1) // 2 if in_turn and (brackets % 2 or not brackets) else -1
        count += 1
    return count, size
