"""Training and testing as the options say: what the command and `TimblClassifier` share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from biasengine import InputError, Registry
from biasengine.plugin import Bools, Ints, Source, write_whole
from biasengine_plugins.timbl import EPSILON
from biasengine_plugins.timbl._instances import Instances
from biasengine_plugins.timbl._options import Options
from biasengine_plugins.timbl._output import Writer
from biasengine_plugins.timbl._reader import Reader
from biasengine_plugins.timbl._trained import StoredTree, Trained
from biasengine_plugins.timbl.bases.reader import read_base
from biasengine_plugins.timbl.spelling import lines_of

_VOTES_AT_ONCE = 1 << 22
_Part = tuple[Writer, Instances | None]
"""Some test cases, and what answers them. None stands for each stored case, answered by the others."""


def train(options: Options, registry: Registry) -> Trained | StoredTree:
    """Read the training file, the instance base, or both."""
    reader, path = Reader(options), options.input_path(options.base_from)
    if not path:
        cases = reader.read(options.input_path(options.train), "train")
        return Trained(options, reader, registry, cases)
    base = read_base(Source(path))
    reader.features = base.features
    if base.pruned != options.igtree:
        kind, hint = ("", "Add `-a1`.") if base.pruned else ("not ", "Leave out `-a1`.")
        raise InputError(f"this instance base is {kind}an IGTree", hint, file=path)
    if base.pruned:
        if "db" in options.levels and not base.has_all_counts:
            raise InputError("holds no votes for `+v db` to show", "Write it again with `+D`.", file=path)
        return StoredTree(options, reader, base)
    stored = counted = base.instances(reader.encode(base.values), reader.encode(base.classes))
    if not (from_base := int(np.count_nonzero(stored.counts_or_ones()))):
        raise InputError("holds no cases", "Write it again with -I.", file=path)
    if options.train:
        more = reader.read(options.input_path(options.train), "train")
        stored = Instances.concatenate([stored, more])
        # TiMBL counts the added cases twice in its weights. For IB2, the learner does so.
        counted = stored if options.algorithm == "IB2" else Instances.concatenate([counted, more.times(2)])
    return Trained(options, reader, registry, stored, counted, base.order, base, from_base)


def fold_files(options: Options) -> list[str]:
    """The files that the training file lists, for cross-validation."""
    path = options.input_path(options.train)
    names = [line.strip().decode(errors="surrogateescape") for line in lines_of(path) if line.strip()]
    if len(names) < 2:
        hint = "List one file for each fold, one to a line."
        raise InputError("names fewer than two files", hint, file=path)
    return [options.input_path(name) for name in names]


@dataclass(frozen=True, eq=False)
class Outcome:
    """The result of a test."""

    trained: Trained | StoredTree
    output: str
    cases: Instances
    answers: Ints
    """The code of each case's answer."""
    exact: Bools
    """Whether each case has a neighbour at the distance 0."""

    @property
    def correct(self) -> int:
        return int(np.count_nonzero(self.answers == self.cases.labels))

    @property
    def accuracy(self) -> float:
        return self.correct / len(self.cases)


def cross_validate(options: Options, files: list[str], registry: Registry) -> Iterator[Outcome]:
    """Test each of `files` by all the others, and write FILE.cv. As in TiMBL, the first file is read last."""
    options, reader = replace(options, percentage=True), Reader(options)
    parts = [reader.read(name, "train") for name in (*files[1:], files[0])]
    cases, order = Instances.concatenate(parts), Trained(options, reader, registry, parts[0]).order
    fold = np.repeat(np.roll(np.arange(len(files)), -1), [len(part) for part in parts])
    rests = (cases.times(fold != held_out) for held_out in range(len(files)))
    folds = [Trained(options, reader, registry, rest, rest, order) for rest in rests]
    return map(test, folds, files, [f"{name}.cv" for name in files])


def test(trained: Trained | StoredTree, name: str, output: str) -> Outcome:
    """Classify the file `name`, and write `output`."""
    cases, writer = trained.reader.read(name, "test"), Writer(trained)
    # An answer may come with a vote for every class.
    step = max(256, _VOTES_AT_ONCE // len(trained.classes)) if writer.needs_votes else len(cases)
    parts = (cases.take(slice(start, start + step)) for start in range(0, len(cases), step))
    return _written(trained, cases, output, ((writer, some) for some in parts))


def leave_one_out(trained: Trained | StoredTree, output: str) -> Outcome:
    """Classify each training case by all the others, and write `output`."""
    assert isinstance(trained, Trained)
    cases, options = trained.stored, trained.options
    if len(cases) < 2:
        raise InputError("holds one case, so none is left to learn from", "Give more.", file=options.train)
    if cases.counts is None and not options.matrices_from:
        return _written(trained, cases, output, [(Writer(trained), None)])
    parts = ((Writer(trained.without(row)), cases.take(slice(row, row + 1))) for row in range(len(cases)))
    return _written(trained, cases, output, parts)


def _written(trained: Trained | StoredTree, cases: Instances, output: str, parts: Iterable[_Part]) -> Outcome:
    options, answers, exact = trained.options, [], []
    with write_whole(output) as file:
        for writer, some in parts:
            votes = writer.trained.votes(some, options.lists_neighbours, writer.needs_votes)
            assert votes.distance is not None
            file.writelines(writer.lines(cases if some is None else some, votes))
            answers.append(writer.trained.classes[votes.winner])
            exact.append((votes.distance < EPSILON) & (not options.igtree))
    outcome = Outcome(trained, output, cases, np.concatenate(answers), np.concatenate(exact))
    if options.percentage and output != "-" and not options.neighbours_only:
        lines = f"{100 * outcome.accuracy:g}\ntested {len(cases)} lines \ncorrect {outcome.correct} lines \n"
        with write_whole(options.percentage_file(output)) as file:
            file.write(lines.encode())
    return outcome
