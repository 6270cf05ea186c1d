"""TiMBL's output file."""

import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np

from biasengine.plugin import Ints, Neighbours, Votes
from biasengine_plugins.timbl import EPSILON
from biasengine_plugins.timbl._instances import Instances
from biasengine_plugins.timbl._trained import StoredTree, Trained

_CELLS_AT_ONCE = 1 << 15
_FARTHEST = float(np.finfo(float).max)


def _distance(distance: float) -> bytes:
    return b"%#.14g" % (distance if distance > 1e-290 else 0)


def votes_by_row(votes: Votes, edges: Ints) -> Iterator[dict[int, float]]:
    """Each label's votes, for the rows from each of `edges` to the next."""
    ends = votes.row.searchsorted(edges)
    within = slice(ends[0], ends[-1])
    pairs = zip(votes.label[within].tolist(), votes.amount[within].tolist(), strict=True)
    return (dict(sorted(itertools.islice(pairs, size))) for size in np.diff(ends).tolist())


class Writer:
    """Writes the answers of `trained` with all that its options ask for."""

    def __init__(self, trained: Trained | StoredTree) -> None:
        self.trained, self._options, self._reader = trained, trained.options, trained.reader
        self._names = [self._reader.codes.spelt[code] for code in trained.classes.tolist()]
        self._spelt = self._spell(trained.classes)
        self._levels = self._options.levels | ({"db"} if "k" in self._options.levels else set())
        self.needs_votes = bool(self._levels & {"db", "cf"})
        """Whether the output shows more of the votes than who won."""
        self._class_places = self._reader.codes.places(trained.classes)

    def _spell(self, codes: Ints) -> list[bytes]:
        if self._reader.format_name == "Sparse":
            return [self._reader.codes.spelt[code] for code in codes.tolist()]
        return self._reader.spell(codes)

    def lines(self, cases: Instances, votes: Votes) -> Iterator[bytes]:
        """The output for `cases`, in pieces."""
        assert votes.winner is not None and votes.distance is not None
        levels, value, echo = self._levels, self._reader.codes.spelt.__getitem__, self._reader.format.echo
        step = 1 + _CELLS_AT_ONCE // cases.features
        for start in range(0, len(cases), step):
            rows = slice(start, start + step)
            some, winners = cases.take(rows), votes.winner[rows].tolist()
            echoes = [
                echo(list(map(value, case))) for case in np.column_stack([some.codes, some.labels]).tolist()
            ]
            edges = np.arange(len(some) + 1) + start
            if self._options.neighbours_only:
                assert votes.neighbours
                ends = votes.neighbours.row.searchsorted(edges).tolist()
                sets = (self._ring_votes(votes.neighbours, slice(*both)) for both in itertools.pairwise(ends))
                yield b"".join(
                    b"%s\n%s" % (echo, b"".join(own)) for echo, own in zip(echoes, sets, strict=True)
                )
                continue
            parts = [echoes, [self._names[label] for label in winners]]
            if self.needs_votes:
                shown = [self.normalised(own) for own in votes_by_row(votes, edges)]
            if "cf" in levels:
                parts.append(list(map(self._confidence_of, shown, winners)))
            if "db" in levels:
                parts.append([b" " + self._distribution(self.beamed(own)) for own in shown])
            if "di" in levels:
                parts.append([b" " * 8 + _distance(distance) for distance in votes.distance[rows].tolist()])
            if "md" in levels:
                parts.append(self._depths(some.codes))
            parts.append([b"\n"] * len(some))
            if votes.neighbours:
                ends = votes.neighbours.row.searchsorted(edges).tolist()
                rings = functools.partial(self._rings, votes.neighbours)
                listed = map(rings, map(slice, ends, ends[1:]), some.codes.tolist(), echoes)
                parts.append(list(map(b"".join, listed)))
            yield b"".join(itertools.chain.from_iterable(zip(*parts, strict=True)))
        self._reader.wrote_distance |= bool(levels & {"di", "n"})

    def normalised(self, votes: dict[int, float]) -> dict[int, float]:
        """The votes as -G asks. As in TiMBL, --Beam turns that off."""
        kind = self._options.normalisation
        if kind == "none" or self._options.beam:
            return votes
        if kind == "addFactor":
            votes = {label: votes.get(label, 0) + self._options.addend for label in range(len(self._names))}
        elif kind == "logProbability":
            votes = {label: math.log10(1 + vote) for label, vote in votes.items()}
        total = sum(votes.values()) or 1
        return {label: vote / total for label, vote in votes.items()}

    def beamed(self, votes: dict[int, float]) -> dict[int, float]:
        """With --Beam, the classes that have one of so many largest votes."""
        if not self._options.beam:
            return votes
        least = min(sorted(set(votes.values()))[-self._options.beam :], default=0)
        return {label: vote for label, vote in votes.items() if vote >= least}

    def _confidence_of(self, votes: dict[int, float], winner: int) -> bytes:
        text = (b" [%#.6g]" if self._reader.wrote_distance else b" [%g]") % votes.get(winner, 0)
        self._reader.wrote_distance |= bool(self._levels & {"di", "n"})
        return text

    def _distribution(self, votes: dict[int, float]) -> bytes:
        shown = (b"%s %#.6g" % (self._spelt[label], vote) for label, vote in votes.items() if vote >= EPSILON)
        return b"{ %s }" % b", ".join(shown)

    @functools.cached_property
    def _value_numbers(self) -> Ints:
        return self._reader.codes.places(self.trained.values, first=1)

    def _depths(self, codes: Ints) -> list[bytes]:
        """For +v md: how many features matched, and whether that was a leaf or another node."""
        options, order = self._options, self.trained.order
        if options.algorithm in ("IB1", "IB2"):
            return [b" %d:L" % len(self.trained.letters)] * len(codes)
        trie = self.trained.base.trie
        node, depth = trie.descend(self._value_numbers[codes], order)
        leaf = (trie.children(node) == 0) if options.igtree else depth >= min(options.tribl_depth, len(order))
        if options.algorithm == "TRIBL":
            depth = np.where(leaf, len(order), depth)
        pairs = zip(depth.tolist(), leaf.tolist(), strict=True)
        return [b" %d:%s" % (matched, b"L" if is_leaf else b"N") for matched, is_leaf in pairs]

    def _by_distance(self, neighbours: Neighbours, within: slice) -> Iterator[tuple[float, list[int]]]:
        """One case's distances, each with the stored rows that lie there."""
        found = zip(neighbours.distance[within].tolist(), neighbours.stored[within].tolist(), strict=True)
        for distance, members in itertools.groupby(found, lambda pair: pair[0]):
            yield distance, [row for _, row in members]

    def _class_counts(self, rows: list[int]) -> bytes:
        assert isinstance(self.trained, Trained)
        stored = self.trained.stored.take(np.array(rows, np.intp))
        counts = np.bincount(self._class_places[stored.labels], stored.counts)
        return self._distribution(dict(enumerate(counts.tolist())))

    def _ring_votes(self, neighbours: Neighbours, within: slice) -> Iterator[bytes]:
        """For -Z: just k distances of one case. Those that no case lies at are as far as can be."""
        rings = itertools.chain(self._by_distance(neighbours, within), itertools.repeat((_FARTHEST, [])))
        for k, (distance, rows) in enumerate(itertools.islice(rings, self._options.k), 1):
            shown = {"db": self._class_counts(rows), "di": _distance(distance)}
            yield (
                b"\t".join([b"# k=%d" % k, *(shown[level] for level in shown if level in self._levels)])
                + b"\n"
            )

    def _rings(self, neighbours: Neighbours, within: slice, case: list[int], echo: bytes) -> Iterator[bytes]:
        """For +v n or +v k: the neighbours of one `case` by distance."""
        for k, (distance, rows) in enumerate(self._by_distance(neighbours, within), 1):
            if "n" not in self._levels:
                shown = _distance(distance) if "di" in self._levels else b""
                yield b"# k=%d\t%s%s\n" % (k, self._class_counts(rows), shown)
                continue
            alike = self._by_features(rows, case)
            count = sum(sum(counts.values()) for _, counts in alike)
            yield b"# k=%d, %d Neighbor(s) at distance: \t%s" % (k, count, _distance(distance))
            most = self._options.most_neighbours
            yield b" (only %d shown)\n" % most if len(alike) >= most else b"\n"
            for codes, counts in alike[:most]:
                votes = self._distribution(counts) if "db" in self._levels else b" -*-"
                yield b"#\t%s%s\n" % (self._features(codes, case, echo), votes)

    def _by_features(self, rows: list[int], case: list[int]) -> list[tuple[list[int], dict[int, float]]]:
        """Stored `rows` in the order in which TiMBL meets them, with the equal ones' classes counted."""
        assert isinstance(self.trained, Trained)
        stored, order = self.trained.stored.take(np.array(rows)), self.trained.order
        steps = np.where(stored.codes == case, -1, self._value_numbers[stored.codes])[:, order]
        labels = self._class_places[stored.labels].tolist()
        alike: dict[tuple[int, ...], tuple[list[int], dict[int, float]]] = {}
        columns = steps.tolist(), labels, stored.codes.tolist(), stored.counts_or_ones().tolist()
        for path, label, codes, count in sorted(zip(*columns, strict=True)):
            key = (*path, label) if stored.strengths is not None else tuple(path)
            counts = alike.setdefault(key, (codes, {}))[1]
            counts[label] = counts.get(label, 0) + count
        return list(alike.values())

    def _features(self, codes: list[int], case: list[int], echo: bytes) -> bytes:
        shortcut = self._options.exact or self._options.algorithm == "TRIBL2"
        if shortcut and all(codes[column] == case[column] for column in self.trained.order):
            return echo  # TiMBL shows the test line, class and all, for a match that it did not search for
        pairs = zip(self.trained.letters, self._spell(np.array(codes)), strict=True)
        layout = self._reader.format
        return layout.features([layout.ignored if letter == "I" else value for letter, value in pairs])
