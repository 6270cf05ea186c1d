"""TiMBL's output file."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from biasengine.plugin import Ints, Neighbours, Votes
from biasengine_plugins.maths.association import first_seen
from biasengine_plugins.timbl._flags import Options
from biasengine_plugins.timbl._reader import Reader

EPSILON = 2.0**-52
_CELLS_AT_ONCE = 1 << 15


def default_name(options: Options) -> str:
    weighting = "ud" if options.weights_from else options.weighting
    if options.igtree:
        return f"{options.test}.IGTree.{weighting}.out"
    parts = [options.train, "LOO"] if options.leave_one_out else [options.test, "IB1"]
    parts += options.metric_text, f"L{options.least}" if options.least > 1 else "", weighting, f"k{options.k}"
    if options.vote == "ED":
        parts.append(f"ED:{options.decay:g}" + (f":{options.power:g}" if options.power != 1 else ""))
    elif options.vote != "Z":
        parts.append(options.vote)
    return ".".join(filter(None, [*parts, "X" if options.exact else "", "out"]))


def _distance(distance: float) -> bytes:
    return b"%#.14g" % (distance if distance > 1e-290 else 0)


class Writer:
    """`stored` and `labels` are the training cases' codes and labels; `classes` has each label's code."""

    def __init__(
        self,
        options: Options,
        reader: Reader,
        stored: Ints,
        labels: Ints,
        classes: Ints,
        letters: Sequence[str],
    ) -> None:
        self._options, self._format, self._values = options, reader.format, reader.values
        self._stored, self._labels, self._ignored = stored, labels, [letter == "I" for letter in letters]
        self._names = [self._values[code] for code in classes.tolist()]
        self._spelt = [self._format.escaped(name) for name in self._names]
        self._seen: list[int] = first_seen(labels).tolist()

    def lines(self, codes: Ints, gold: Ints, votes: Votes) -> Iterator[bytes]:
        """The output for test cases with these codes, in pieces."""
        assert votes.winner is not None and votes.distance is not None
        levels, value = self._options.levels, self._values.__getitem__
        step = 1 + _CELLS_AT_ONCE // codes.shape[1]
        for start in range(0, len(codes), step):
            rows = slice(start, start + step)
            cases = np.column_stack([codes[rows], gold[rows]]).tolist()
            parts = [
                [self._format.echo(list(map(value, case))) for case in cases],
                [self._names[label] for label in votes.winner[rows].tolist()],
            ]
            edges = np.arange(start, start + len(cases) + 1)
            if "db" in levels:
                parts.append(
                    [b" " + self._distribution(self._normalised(own)) for own in _by_row(votes, edges)]
                )
            if "di" in levels:
                parts.append([b" " * 8 + _distance(distance) for distance in votes.distance[rows].tolist()])
            parts.append([b"\n"] * len(cases))
            if votes.neighbours:
                ends = itertools.pairwise(votes.neighbours.row.searchsorted(edges).tolist())
                parts.append([b"".join(self._rings(votes.neighbours, slice(*within))) for within in ends])
            yield b"".join(itertools.chain.from_iterable(zip(*parts, strict=True)))

    def _normalised(self, votes: dict[int, float]) -> dict[int, float]:
        kind = self._options.normalisation
        if kind is None:
            return votes
        if kind == 1:
            votes = {label: votes.get(label, 0) + self._options.addend for label in range(len(self._names))}
        elif kind == 2:
            votes = {label: math.log10(1 + vote) for label, vote in votes.items()}
        total = sum(votes.values()) or 1
        return {label: vote / total for label, vote in votes.items()}

    def _distribution(self, votes: dict[int, float]) -> bytes:
        shown = sorted(
            (label for label, vote in votes.items() if vote >= EPSILON), key=self._seen.__getitem__
        )
        return b"{ %s }" % b", ".join(b"%s %#.6g" % (self._spelt[label], votes[label]) for label in shown)

    def _rings(self, neighbours: Neighbours, within: slice) -> Iterator[bytes]:
        found = zip(neighbours.distance[within].tolist(), neighbours.stored[within].tolist(), strict=True)
        for k, (distance, members) in enumerate(itertools.groupby(found, lambda pair: pair[0]), 1):
            rows = [row for _, row in members]
            yield b"# k=%d, %d Neighbor(s) at distance: \t%s\n" % (k, len(rows), _distance(distance))
            alike: dict[bytes, Counter[int]] = {}
            for codes, label in zip(self._stored[rows].tolist(), self._labels[rows].tolist(), strict=True):
                pairs = zip(codes, self._ignored, strict=True)
                values = [
                    b"-*-" if ignored else self._format.escaped(self._values[code]) for code, ignored in pairs
                ]
                alike.setdefault(self._format.features(values), Counter())[label] += 1
            for features, counts in alike.items():
                votes = self._distribution(dict(counts)) if "db" in self._options.levels else b" -*-"
                yield b"#\t%s%s\n" % (features, votes)


def _by_row(votes: Votes, edges: Ints) -> Iterator[dict[int, float]]:
    ends = votes.row.searchsorted(edges)
    within = slice(ends[0], ends[-1])
    pairs = zip(votes.label[within].tolist(), votes.amount[within].tolist(), strict=True)
    return (dict(itertools.islice(pairs, size)) for size in np.diff(ends).tolist())
