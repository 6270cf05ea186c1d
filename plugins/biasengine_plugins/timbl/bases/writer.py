"""Writing an instance base as TiMBL does: in its own format, or as XML."""

import html
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from biasengine.plugin import Ints
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.trie import Trie

_NODES_AT_ONCE = 1 << 14


def _depth_first(trie: Trie) -> tuple[Ints, Ints]:
    """The nodes in the order of writing, and the depth of each."""
    parent, levels = trie.parent, list(trie.levels())
    size, place, depth = np.ones(len(trie), np.int64), np.zeros(len(trie), np.int64), np.zeros(len(trie), int)
    for level in reversed(levels[1:]):
        np.add.at(size, parent[level], size[level])
    for number, level in enumerate(levels[1:], 1):
        before = size[level].cumsum() - size[level]
        eldest = parent[level].searchsorted(parent[level])
        place[level], depth[level] = place[parent[level]] + 1 + before - before[eldest], number
    nodes = place.argsort()
    return nodes, depth[nodes]


def _walk(
    base: InstanceBase, all_counts: bool, cell: Callable[[int, float, float], bytes]
) -> Iterator[tuple[int, int, int, int, int, bytes]]:
    """Each node's depth, its number of children, how many nodes end with it, its value, class and counts."""
    trie, (nodes, depths) = base.trie, _depth_first(base.trie)
    closed, values = depths + 1 - np.append(depths[1:], 0), trie.value
    for start in range(0, len(nodes), _NODES_AT_ONCE):
        block = slice(start, start + _NODES_AT_ONCE)
        some, depth = nodes[block], depths[block]
        counted = np.flatnonzero(all_counts | (depth == 0) | ((depth == len(base.order)) & (not base.pruned)))
        owner, cells = trie.cells(some[counted])
        strengths = np.zeros(len(cells)) if base.strengths is None else base.strengths[cells]
        texts = map(cell, trie.label[cells].tolist(), trie.count[cells].tolist(), strengths.tolist())
        sizes = np.bincount(counted[owner], minlength=len(some)).tolist()
        counts = [b"{ %s }" % b", ".join(itertools.islice(texts, size)) if size else b"" for size in sizes]
        columns = depth, trie.children(some), closed[block], values[some], trie.winner[some]
        yield from zip(*(column.tolist() for column in columns), counts, strict=True)


def _header(base: InstanceBase, hashed: bool) -> bytes:
    order, ignored, numeric = (
        ", ".join(str(column + 1) for column in columns)
        for columns in (base.order, base.ignored, sorted(base.ranges))
    )
    ranges = " , ".join(f"{c + 1} [{low:g}-{high:g}]" for c, (low, high) in sorted(base.ranges.items()))
    lines = [
        f"Status: {'pruned' if base.pruned else 'complete'}",
        f"Permutation: < {order}{ignored and '! '}{ignored} >",
        f"Numeric: {numeric}.",
        *([f"Ranges: {ranges} ."] if ranges else []),
        f"Bin_Size: {base.bins}",
        "Version 4 (Hashed)" if hashed else "Version 4",
    ]
    return "".join(f"# {line}\n" for line in lines).encode() + b"#\n"


def base_lines(base: InstanceBase, hashed: bool, all_counts: bool) -> Iterator[bytes]:
    """The file of -I, in pieces. `hashed` is +H, and `all_counts` is +D."""
    yield _header(base, hashed)
    if hashed:
        yield b"Classes\n"
        yield from (b"%d\t%s\n" % pair for pair in enumerate(base.classes, 1))
        yield b"Features\n"
        yield from (b"%d\t%s\n" % pair for pair in enumerate(base.values[1:], 1))
        yield b"\n"
    classes = [b"%d" % (label + 1) for label in range(len(base.classes))] if hashed else base.classes

    def cell(label: int, count: float, strength: float) -> bytes:
        weight = (b" %g" if hashed else b" %#.6g") % strength if strength else b""
        return b"%s %d%s" % (classes[label], count, weight)

    opener, gap = b"", b"" if hashed else b" "
    for depth, _, closed, value, winner, counts in _walk(base, all_counts, cell):
        arc = b"" if not depth else b"%d" % value if hashed else base.values[value] + gap * min(depth, 2)
        yield b"%s%s(%s%s%s%s" % (opener, arc, classes[winner], gap, counts, b"]\n".join([b")\n"] * closed))
        opener = b"," if closed else b"["


def xml_lines(base: InstanceBase, all_counts: bool, all_classes: bool) -> Iterator[bytes]:
    """The file of -X, in pieces. Unless `all_classes`, only the root has its commonest class."""
    all_counts &= base.pruned

    def cell(label: int, count: float, strength: float) -> bytes:
        return b"%s %#.6g" % (base.classes[label], strength or count)

    def element(indent: bytes, tag: bytes, text: bytes) -> bytes:
        safe = html.escape(text.decode("latin-1"), quote=False).encode("latin-1")
        return b"%s<%s>%s</%s>\n" % (indent, tag, safe, tag)

    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<root>\n  <!--Version 4-->\n'
    for depth, children, closed, value, winner, counts in _walk(base, all_counts, cell):
        indent = b"    " * depth + b"  "
        if depth:
            yield indent[2:] + b"<node>\n" + element(indent, b"feature", base.values[value])
        if all_classes or not depth:
            yield element(indent, b"target", base.classes[winner])
        if counts and (not children if depth else all_counts):
            yield element(indent, b"distribution", counts)
        if children:
            yield b'%s<nodes nodecount="%d">\n' % (indent, children)
        for level in range(depth, depth - closed, -1):
            yield b"    " * level + b"  </nodes>\n" if level < depth else b""
            yield b"    " * level + b"</node>\n" if level else b"</root>\n\n"
