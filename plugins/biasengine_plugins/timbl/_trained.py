"""What TiMBL has after training: the cases, their weights and order, and a model that answers."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from biasengine import Model, Registry
from biasengine.plugin import CaseBase, Ints, Symbols, Votes, notice, without_notices
from biasengine_plugins.maths.association import first_seen
from biasengine_plugins.timbl import EPSILON, _expression, _weights
from biasengine_plugins.timbl._instances import Instances, in_first_seen_order
from biasengine_plugins.timbl._options import Options
from biasengine_plugins.timbl._reader import Reader
from biasengine_plugins.timbl.bases.base import InstanceBase
from biasengine_plugins.timbl.trie import Trie, commonest_first, edge, unmatched_weight

_MOST_WRITTEN_OUT = 2000
"""The weights of more features would be too long for an expression."""
_TREE_ORDERS = {"nw": "DO", "gr": "GRO", "ig": "IGO", "x2": "X2O", "sv": "SVO", "sd": "SDO"}


@dataclass(eq=False)
class Trained:
    """The result of training on some `cases`. The model is fitted when it is first needed."""

    options: Options
    reader: Reader
    registry: Registry
    cases: Instances
    recounted: Instances | None = None
    """The same rows as TiMBL's statistics count them, where that is not simply a training file."""
    settled_order: list[int] | None = None
    """The order of the features, where it is settled."""
    source: InstanceBase | None = None
    """The instance base that the first rows come from."""
    from_source: int = 0
    """How many cases it gave."""

    def __post_init__(self) -> None:
        self.options = options = replace(self.options, bins=self.source.bins) if self.source else self.options
        self.counted = self.cases if self.recounted is None else self.recounted
        self._symbols = Symbols(self.counted.codes, self.reader.codes.vocabulary)
        self.classes = in_first_seen_order(self.counted.labels)
        """The classes' codes. `votes` numbers classes by their place here."""
        self._learn(self._letters())
        if 0 < options.limit < len(self.order):
            kept = set(self.order[: options.limit])
            self._learn([letter if c in kept else "I" for c, letter in enumerate(self.letters)])
        exemplars = options.number_is == "exemplar"
        stored = self.cases if exemplars else replace(self.cases, strengths=None)
        self.stored = stored.with_first_strengths(self.order).occurring()
        """The cases, as the model numbers them."""

    def under(self, options: Options) -> "Trained":
        """The same cases in the same order of features, to be tested under other options."""
        if not self._bootstrap:
            return replace(self, options=options, settled_order=self.order)
        cases, counted = self._edited  # IB2 has chosen its cases, and other options must not change them
        return Trained(replace(options, train=""), self.reader, self.registry, cases, counted, self.order)

    def without(self, row: int) -> "Trained":
        """What all stored cases but one give. Under --sloppy, the weights stay."""
        others = self.stored.times(np.arange(len(self.stored)) != row)
        options, counted = replace(self.options, test=""), self.counted if self.options.sloppy else others
        return Trained(options, self.reader, self.registry, others, counted, self.order)

    def _letters(self) -> list[str]:
        options, base = self.options, self.source
        letters = _expression.letters_of(options, self.counted.features)
        for column in base.ranges if base else ():
            if letters[column] not in ("C", "D", "I") and options.metric != "E":
                letters[column] = "N"
        if self.settled_order:
            tested = set(self.settled_order)
            letters = [letter if column in tested else "I" for column, letter in enumerate(letters)]
        return _expression.fitting_letters(options, letters, self._symbols)

    def _learn(self, letters: list[str]) -> None:
        options, self.letters = self.options, letters
        self.statistics = _weights.Statistics(self.counted, self._symbols, letters, options.bins)
        if options.weights_from:
            loaded = _weights.load(options.input_path(options.weights_from), options.weighting, len(letters))
            weights = [0.0 if letter == "I" else w for letter, w in zip(letters, loaded, strict=True)]
        else:
            weights = self.statistics.weights(options.weighting)
        if self.settled_order:
            self.order = [column for column in self.settled_order if letters[column] != "I"]
        else:
            usual = "G/V" if options.algorithm in ("IB1", "IB2") else _TREE_ORDERS[options.weighting]
            given = weights if options.weights_from else ()
            self.order = self.statistics.order(options.tree_order or usual, options.weighting, given)
        self._least = min(weights[column] for column in self.order)
        self.weights = _diversified(weights, letters) if options.diversify else weights

    @functools.cached_property
    def expression(self) -> str:
        """The plan that answers as TiMBL does."""
        options = self.options
        relearned = options.leave_one_out and not options.sloppy
        settled = self.recounted is not None and len(self.weights) <= _MOST_WRITTEN_OUT
        weightless = not any(self.weights)
        unusual = settled or options.sloppy or weightless or (options.diversify and not self._least)
        named = options.weighting == "nw" and not options.diversify
        unlearnable = options.weighting == "sd" if relearned else unusual and not named
        if options.weights_from or unlearnable:
            plan = _expression.written_out(self.weights)
        else:
            plan = _expression.by_name(options, self.letters, weightless)
        by_weight = options.algorithm not in ("IB1", "IB2")
        own = self.statistics.order("GRO", given=self.weights) if by_weight else self.statistics.order("G/V")
        order = None if own == self.order and self.recounted is None else self.order
        exemplars = self.stored.strengths is not None and not options.igtree
        return f"{plan} -> {_expression.learner(options, self.letters, order, exemplars, self._bootstrap)}"

    @property
    def _bootstrap(self) -> int:
        editing = self.options.algorithm == "IB2" and self.options.train
        return (self.from_source or self.options.bootstrap) if editing else 0

    @functools.cached_property
    def _fitted(self) -> tuple[Model, CaseBase, Ints]:
        """The model, its cases, and each of its labels' place in `classes`."""
        stored = replace(self.stored, strengths=None) if self.options.igtree else self.stored
        cases = stored.cases(self.reader.codes.vocabulary)
        built_in = self.registry.seen_by(["biasengine"])
        model = Model(self.expression, seed=self.options.seed, jobs=self.options.jobs, registry=built_in)
        if self._bootstrap > len(cases):
            notice(f"`-b` is more than the {len(cases):,} cases, so all are kept")
        with without_notices():  # they would be about an expression that the user did not write
            model.fit(cases)
        places = np.empty(len(cases.classes.labels), np.int32)
        places[cases.classes.codes] = first_seen(self.counted.labels)[stored.labels]
        return model, cases, places

    def votes(self, cases: Instances | None, neighbours: bool, all_votes: bool) -> Votes:
        """The votes for `cases`; or without them, for each stored case by all the others."""
        model, training, places = self._fitted
        vocabulary = self.reader.codes.vocabulary
        problems = None if cases is None else Instances(cases.codes, cases.labels).cases(vocabulary)
        votes = model.consult(problems, neighbours=neighbours, votes=all_votes)
        assert votes.winner is not None
        winner = votes.winner.copy()
        if len(tied := np.flatnonzero(winner < 0)):
            asked = training if problems is None else problems
            winner[tied] = _drawn(votes, tied, asked, training, model.seed)
        return replace(votes, label=places[votes.label], winner=places[winner])

    @functools.cached_property
    def values(self) -> Ints:
        """The codes of the features' values, as TiMBL numbers them."""
        base, seen = self.source, self.counted.codes[:, sorted(self.order)].ravel()
        return in_first_seen_order(np.append(self.reader.encode(base.values[1:]), seen) if base else seen)

    @functools.cached_property
    def _edited(self) -> tuple[Instances, Instances]:
        """The cases that IB2 keeps, or else all; and the cases as TiMBL's statistics then count them."""
        if not self._bootstrap:
            return self.stored, self.counted
        # Each case that was kept is among its own neighbours, and no other is anyone's.
        found = self.votes(self.stored, neighbours=True, all_votes=False).neighbours
        assert found is not None
        cases = self.stored.take(np.unique(found.stored))
        return cases, Instances.concatenate([self.counted, cases.take(slice(self._bootstrap, None))])

    @functools.cached_property
    def base(self) -> InstanceBase:
        """The cases as an instance base."""
        cases, counted = self._edited
        seen, pruned, strengths = first_seen(counted.labels), self.options.igtree, None
        codes, labels = self.reader.codes.places(self.values, first=1)[cases.codes], seen[cases.labels]
        rank = commonest_first(seen[counted.labels], counted.counts)
        trie = Trie.grow(codes, self.order, labels, cases.counts, rank, whole=not pruned)
        if cases.strengths is not None and not pruned:
            strengths = np.zeros(len(trie.label))
            cells = edge(trie.cells(np.arange(len(trie)))[0], trie.label)
            strengths[cells.searchsorted(edge(trie.descend(codes, self.order)[0], labels))] = cases.strengths
        numeric = (column for column in self.order if self.letters[column] in _weights.NUMERIC)
        numbers = {column: self._symbols[:, column].numbers() for column in numeric}
        return InstanceBase(
            trie.pruned() if pruned else trie,
            pruned,
            self.order,
            [column for column, letter in enumerate(self.letters) if letter == "I"],
            {column: (float(own.min()), float(own.max())) for column, own in numbers.items()},
            self.options.bins,
            [b"", *self.reader.spell(self.values)],
            self.reader.spell(self.classes),
            strengths,
        )

    def weights_file(self, in_use: bool) -> Iterator[bytes]:
        """All kinds of weights; with `in_use`, those from a file stand in for the ones that are learned."""
        options, learned = self.options, self.statistics.weights
        by_chi = options.weighting in ("x2", "sv") or options.tree_order in ("X2O", "X/V", "SVO", "S/V")
        kinds = ("nw", *_weights.BIASES) if by_chi or options.weights_to else ("nw", "gr", "ig")
        kinds = ("sd",) if options.weighting == "sd" else kinds
        given = {"gr": self.weights, "ig": self.weights} if in_use and options.weights_from else {}
        yield from self.statistics.file_lines({kind: given.get(kind) or learned(kind) for kind in kinds})


class StoredTree:
    """An IGTree from a file. Its cases are gone, so there is nothing to fit: the tree itself answers.

    It has what testing needs of a `Trained`, under the same names.
    """

    def __init__(self, options: Options, reader: Reader, base: InstanceBase) -> None:
        self.options, self.reader, self.base, self.order = options, reader, base, base.order
        self.classes, self.values = reader.encode(base.classes), reader.encode(base.values[1:])
        self.letters = ["I" if column in base.ignored else "O" for column in range(base.features)]
        path = options.input_path(options.weights_from or f"{options.base_from}.wgt")
        if options.weights_from or Path(path).exists():
            self.weights = _weights.load(path, options.weighting, base.features)
        else:
            notice(f"{path} is missing, so each feature adds 1 to a distance; the answers are the same")
            self.weights = [1.0] * base.features
        if options.diversify:
            self.weights = _diversified(self.weights, self.letters)
        learner = _expression.learner(options, self.letters, base.order, exemplars=False, bootstrap=0)
        self.expression = f"{_expression.written_out(self.weights)} -> {learner}"
        self._numbers = np.append(reader.codes.places(self.values, first=1), 0)  # the last is for new values

    def under(self, options: Options) -> "StoredTree":
        """The same tree, to be tested under other options."""
        return StoredTree(options, self.reader, self.base)

    def votes(self, cases: Instances | None, neighbours: bool, all_votes: bool) -> Votes:
        """The answers to `cases`; with `all_votes`, also the counts of the nodes that give them."""
        assert cases is not None
        trie = self.base.trie
        node, depth = trie.descend(self._numbers.take(cases.codes, mode="clip"), self.order)
        row, cells = trie.cells(node if all_votes else node[:0])
        distance = unmatched_weight(np.array([self.weights]), self.order, depth)
        return Votes(row, trie.label[cells], trie.count[cells], trie.winner[node], distance)

    def weights_file(self, in_use: bool) -> Iterator[bytes]:
        """A file of the weights, under no heading, so that it serves whatever `-w` asks for."""
        return (b"%d\t%.15g\n" % pair for pair in enumerate(self.weights, 1))


def _diversified(weights: list[float], letters: list[str]) -> list[float]:
    pairs = list(zip(weights, letters, strict=True))
    least = min(weight for weight, letter in pairs if letter != "I")
    return [0.0 if letter == "I" else weight - least + EPSILON for weight, letter in pairs]


def _drawn(votes: Votes, tied: Ints, problems: CaseBase, training: CaseBase, seed: int) -> Ints:
    """For each of the `tied` rows, the leading label that the engine's seeded hash picks."""
    names, ends = training.classes.names, votes.row.searchsorted([tied, tied + 1])
    winners = []
    for row, start, end in zip(tied.tolist(), *ends.tolist(), strict=True):
        amounts = votes.amount[start:end]
        leading = votes.label[start:end][amounts >= amounts.max() * (1 - 1e-9)]
        case = problems.batch.take(slice(row, row + 1)).replace(seed=seed)
        winners.append(leading[case.tiebreak([names[label] for label in leading.tolist()]).argmin()])
    return np.array(winners)
