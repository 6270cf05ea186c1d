"""Reading an instance base: a header, in a hashed file two tables of names, and then the tree."""

import graphlib
import itertools
import re

import numpy as np

from biasengine.plugin import Bools, InputError, Ints, Source, check_size
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.bases.scanner import scan
from biasengine_plugins.timbl.trie import Trie, edge

LARGEST_FILE = 1 << 30
_NUMBER = rb"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d{1,3}+)?+"
_HEADER_LINE = re.compile(rb"#[ \t]*+(\w*+):?+([^\n]*+)\n\s*+")
_TABLE_LINE = re.compile(rb"(\d{1,9}+)[ \t]++([^\r\n]++)\s*+")
_CELL = re.compile(rb"\s*+(\S++)[ \t]++(\d{1,15}+)(?:[ \t]++(%s))?+\s*+(?:,|\}\Z)|." % _NUMBER, re.DOTALL)
_HINT = "The file is damaged, or was cut short. Write it again with -I."


class _Names:
    """The values or the classes: numbered by a hashed file's table, or else as they come."""

    def __init__(self, first: list[bytes], hashed: bool) -> None:
        self.spelt, self.hashed = first, hashed
        self.numbers = {b"": 0} if first else {}

    def add(self, token: bytes, name: bytes) -> int:
        self.numbers[token] = len(self.spelt)
        self.spelt.append(name)
        return self.numbers[token]

    def number(self, token: bytes) -> int:
        """The number of what the tree calls `token`; -1 if a hashed file's table lacks it."""
        return self.numbers[token] if token in self.numbers else -1 if self.hashed else self.add(token, token)

    def renumber(self, numbers: Ints, pairs: Ints) -> Ints:
        """Number the names anew, if possible with each of `pairs` in order, and translate `numbers`."""
        sorter = graphlib.TopologicalSorter[int](
            {number: [0] for number in range(1, len(self.spelt))} | {0: []}
        )
        for first, second in pairs.tolist():
            sorter.add(second, first)
        try:
            order = list(sorter.static_order())
        except graphlib.CycleError:
            return numbers
        self.spelt = [self.spelt[number] for number in order]
        return np.argsort(order).astype(np.int32)[numbers]


def read_base(source: Source) -> InstanceBase:
    """The instance base in a file. Raises `InputError`, with the line, if it is damaged or too large."""
    blocks: list[bytes] = []
    size = 0
    with source.binary() as file:
        while block := file.read(1 << 24):
            if (size := size + len(block)) > LARGEST_FILE:
                message = f"is larger than the limit of {LARGEST_FILE >> 20:,} MiB for an instance base"
                raise InputError(message, "Use its training file instead.", file=source.name)
            blocks.append(block if blocks else block.removeprefix(b"\xef\xbb\xbf"))
            if not blocks[0].startswith(b"#"):
                break
    return _Parser(b"".join(blocks), source.name).base()


class _Parser:
    def __init__(self, text: bytes, name: str) -> None:
        self._text, self._name, self._at = text, name, 0
        self._header: dict[str, re.Match[bytes]] = {}
        self._cells: list[tuple[int, float, float]] = []
        self._count_ends = [0, 0]
        """Where in `_cells` each different set of counts ends. The first set is the empty one."""

    def _fault(self, message: str, at: int, hint: str = _HINT) -> InputError:
        return InputError(message, hint, file=self._name, line=self._text.count(b"\n", 0, at) + 1)

    def base(self) -> InstanceBase:
        while line := _HEADER_LINE.match(self._text, self._at):
            self._header[line[1].decode().lower()], self._at = line, line.end()
        if "status" not in self._header:
            hint = "One starts with `# Status:`, and -I writes it. For plain cases, name their --format."
            raise self._fault("this is no instance base", 0, hint)
        pruned = self._field("status", rb"(?i)complete|pruned").lower() == b"pruned"
        self._hashed = b"(" in self._field("version", rb"(?i)4(?:\s*\(hashed\))?")
        order, ignored = self._permutation()
        ranges = self._ranges(order)
        bins = int(self._field("bin_size", rb"(?:[2-9]|[1-9]\d{1,8})")) if "bin_size" in self._header else 20
        self._values, self._classes = _Names([b""], self._hashed), _Names([], self._hashed)
        if self._hashed:
            self._table(b"Classes", self._classes)
            self._table(b"Features", self._values)
        trie, strengths = self._tree(len(order), pruned)
        names = self._values.spelt, self._classes.spelt
        return InstanceBase(trie, pruned, order, ignored, ranges, bins, *names, strengths)

    def _field(self, key: str, pattern: bytes) -> bytes:
        if key not in self._header:
            raise self._fault(f"the header lacks the line `# {key.title()}`", self._at)
        text = self._header[key][2].strip()
        if not re.fullmatch(pattern, text):
            hint = "Only version 4, of TiMBL 4 and later, can be read." if key == "version" else _HINT
            raise self._fault(f"the header's `{key.title()}` cannot be read", self._header[key].start(), hint)
        return text

    def _permutation(self) -> tuple[list[int], list[int]]:
        """The columns that the tree tests, and after a `!` those that are ignored."""
        text = self._field("permutation", rb"<\s*+\d{1,9}+(?:\s*+[,!]\s*+\d{1,9}+)*+\s*+>")
        at = self._header["permutation"].start()
        try:
            check_size(1, text.count(b",") + text.count(b"!") + 1)
        except InputError as error:
            raise self._fault(error.message, at) from None
        order, ignored = (
            [int(n) - 1 for n in re.findall(rb"\d+", part)] for part in text.partition(b"!")[::2]
        )
        if sorted(order + ignored) != list(range(len(order + ignored))):
            raise self._fault("the permutation does not name each feature once", at)
        return order, ignored

    def _ranges(self, order: list[int]) -> dict[int, tuple[float, float]]:
        if "ranges" not in self._header:
            return {}
        one = rb"(\d{1,9}+)\s*+\[(%s)-(%s)\]" % (_NUMBER, _NUMBER)
        found = re.findall(one, self._field("ranges", rb"(?:%s\s*+,?\s*+)*+\.?" % one))
        ranges = {int(number) - 1: (float(low), float(high)) for number, low, high in found}
        if not ranges.keys() <= set(order):
            raise self._fault("a range is of no feature of the tree", self._header["ranges"].start())
        return ranges

    def _table(self, title: bytes, names: _Names) -> None:
        if not (heading := re.compile(title + rb"\s++").match(self._text, self._at)):
            raise self._fault(f"the line `{title.decode()}` should be here", self._at)
        self._at = heading.end()
        while line := _TABLE_LINE.match(self._text, self._at):
            if line[1] in names.numbers:
                raise self._fault(f"the number {int(line[1])} is given twice", self._at)
            names.add(line[1], line[2].rstrip(b" \t"))
            self._at = line.end()

    def _counts(self, text: bytes) -> int:
        """The number of a node's set of counts; -1 if a count is damaged, or a class unknown or repeated."""
        if not text:
            return 0
        cells = [
            (self._classes.number(name), float(count), float(strength or 0)) if name else (-1, 0, 0)
            for name, count, strength in _CELL.findall(text, 1) or [(b"", b"", b"")]
        ]
        labels = {label for label, _, _ in cells}
        if -1 in labels or len(labels) < len(cells):
            return -1
        self._cells += sorted(cells)
        self._count_ends.append(len(self._cells))
        return len(self._count_ends) - 2

    def _refuse(self, faulty: Bools, places: Ints, message: str) -> None:
        if faulty.any():
            raise self._fault(message, int(places[faulty].min()))

    def _nodes(self, deepest: int) -> tuple[Ints, ...]:
        """The nodes as they are written: their places, depths, values, classes and sets of counts."""
        nodes = scan(self._text, self._at, self._hashed)
        if nodes.end < len(self._text):
            raise self._fault("this is no node of a tree", nodes.end)
        # The counts come first, since the root's give the order of the classes.
        lookups = self._counts, self._classes.number, self._values.number
        counts, label, value = (
            np.fromiter(map(lookup, texts), np.int32, len(texts))[own]
            for lookup, (texts, own) in zip(lookups, reversed(nodes.pieces), strict=True)
        )
        places, closed = nodes.places, nodes.closed
        depths = np.append(np.int32(0), (1 - closed).cumsum(dtype=np.int32))
        root, later, first = np.frombuffer(b"(,[", np.uint8)
        expected = np.append(root, np.where(closed, later, first))[:-1]
        misplaced = (np.frombuffer(self._text, np.uint8)[places] != expected) | (closed < 0)
        misplaced[1:] |= depths[1:-1] < 1
        too_deep = depths[:-1] > deepest
        if misplaced.any():
            too_deep[misplaced.argmax() :] = False
        self._refuse(too_deep, places, f"this node lies deeper than the {deepest} features")
        self._refuse(misplaced, places, "the brackets do not match here")
        self._refuse(value < 0, places, "this value is not in the table `Features`")
        self._refuse((label < 0) | (counts < 0), places, "a class here is unknown, or is not counted once")
        if depths[-1] or not len(places):
            raise self._fault("the tree does not end with its last bracket", len(self._text.rstrip()))
        return places, depths[:-1].astype(np.min_scalar_type(deepest)), value, label, counts

    def _tree(self, deepest: int, pruned: bool) -> tuple[Trie, np.ndarray | None]:
        places, depth, value, winner, counts = self._nodes(deepest)
        if not self._hashed:
            value = self._values.renumber(value, _sibling_pairs(depth, value))
        written, edges = _by_level(depth, value)
        places, depth, counts = places[written], depth[written], counts[written]
        self._refuse(edges[1:] == edges[:-1], places[1:], "this value comes twice under one node")
        ends, cells = np.array(self._count_ends), np.array(self._cells).reshape(-1, 3)
        sizes = np.diff(ends)[counts]
        starts = np.concatenate([[0], sizes.cumsum()])
        cells = cells[np.repeat(ends[counts] - starts[:-1], sizes) + np.arange(starts[-1])]
        trie = Trie(edges, starts, cells[:, 0].astype(np.int32), cells[:, 1].copy(), winner[written])
        if not pruned:
            leaf = np.ones(len(trie), bool)
            leaf[trie.parent[1:]] = False
            self._refuse(leaf & ((depth < deepest) | (sizes == 0)), places, "this case is not complete")
        return trie, np.clip(cells[:, 2], 0, 1e300) if cells[:, 2].any() else None


def _sibling_pairs(depth: Ints, value: Ints) -> Ints:
    """Each pair of values that follow each other under a node. TiMBL's search meets them in that order."""
    written = depth.argsort(kind="stable")
    later = np.flatnonzero(depth[written[1:] - 1] >= depth[written[1:]])
    keys = np.unique(edge(value[written[later]], value[written[later + 1]]))
    return np.column_stack(np.divmod(keys, 1 << 32))


def _by_level(depth: Ints, value: Ints) -> tuple[Ints, Ints]:
    """Nodes that were written depth first, in a trie's order: each one's place as written, and its edge."""
    written = depth.argsort(kind="stable")
    # A first child is written straight after its parent.
    is_parent = np.append(depth[1:] > depth[:-1], False)
    edges, parents = np.full(len(depth), -1), np.zeros(1, np.int64)
    for start, end in itertools.pairwise(np.bincount(depth).cumsum().tolist()):
        level = written[start:end].copy()
        keys = edge(parents[is_parent[level - 1].cumsum() - 1], value[level])
        rising, numbers = keys.argsort(kind="stable"), np.empty_like(keys)
        written[start:end], edges[start:end] = level[rising], keys[rising]
        numbers[rising] = np.arange(start, end)
        parents = numbers[is_parent[level]]
    return written, edges
