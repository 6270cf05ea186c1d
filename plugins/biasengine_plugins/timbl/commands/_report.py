"""What the command prints, by the levels of +v."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from biasengine.plugin import Ints, visible
from biasengine_plugins.timbl._experiment import Outcome
from biasengine_plugins.timbl._saving import matrix_of
from biasengine_plugins.timbl._trained import StoredTree, Trained
from biasengine_plugins.timbl.commands import _scores


def _shown(trained: Trained | StoredTree, codes: Ints) -> list[str]:
    return [
        visible(trained.reader.codes.spelt[code].decode(errors="backslashreplace")) for code in codes.tolist()
    ]


def of_training(trained: Trained | StoredTree) -> Iterator[str]:
    """The data, the weights and the equivalent expression."""
    options = trained.options
    levels = frozenset() if "s" in options.levels else options.levels
    if "s" not in options.levels:
        if isinstance(trained, Trained):
            yield f"Lines of data     : {trained.statistics.lines}"
        yield f"Number of Features: {len(trained.letters)}"
        if trained.reader.format_name:
            yield f"InputFormat       : {trained.reader.format_name}"
    if "o" in levels:
        yield "Current Experiment Settings :"
        settings = {**dataclasses.asdict(options), "levels": "+".join(sorted(levels))}
        yield from (visible(f"{name:<21}: {value}") for name, value in settings.items() if name != "written")
    if "f" in levels:
        yield from (f"Feature {number}\t : {weight:.15f}" for number, weight in enumerate(trained.weights, 1))
    if "b" in levels:
        yield from _branching(trained)
    if "p" in levels and isinstance(trained, Trained):
        yield from _matrices(trained)
    yield f"Equivalent expression: {visible(trained.expression)}"


def _branching(trained: Trained | StoredTree) -> Iterator[str]:
    trie = trained.base.trie
    children = trie.children(np.arange(len(trie)))
    yield "branching info:"
    yield "   level | feature |     nodes |  nonterms | terminals |  b-factor"
    features = ["top", *(column + 1 for column in trained.order)]
    for depth, (feature, level) in enumerate(zip(features, trie.levels(), strict=False)):
        own = children[level]
        counts = " | ".join(f"{count:9}" for count in (len(own), np.count_nonzero(own), np.sum(own == 0)))
        yield f"{depth:8} | {feature:>7} | {counts} | {own.mean():9.2f}"
    leaves = np.count_nonzero(children == 0)
    yield f"total: nodes = {len(trie)} endnodes = {leaves} factor = {len(trie) / leaves:.2f}"


def _matrices(trained: Trained) -> Iterator[str]:
    for column in range(len(trained.letters)):
        yield f"Value Difference matrix of feature # {column + 1}"
        if (matrix := matrix_of(trained, column)) is None:
            yield "Not available."
            continue
        for value, costs in zip(_shown(trained, matrix[0]), matrix[1].tolist(), strict=True):
            yield f"{value:<6}:" + "".join(f"{cost:#12.3g}" for cost in costs)


def of_test(trained: Trained | StoredTree, outcome: Outcome) -> Iterator[str]:
    """The scores."""
    levels, cases, names = trained.options.levels, outcome.cases, _shown(trained, trained.classes)
    number = trained.reader.codes.places(trained.classes) % (len(names) + 1)  # an unseen class comes last
    gold, answers = number[cases.labels], number[outcome.answers]
    yield f"Writing output in:          {visible(outcome.output)}"
    yield ""
    for row in np.flatnonzero(outcome.exact).tolist() if "e" in levels else ():
        yield "Exact match: " + ",".join(_shown(trained, np.append(cases.codes[row], cases.labels[row])))
    if levels & {"as", "cs", "cm"}:
        yield from _scores.class_scores(names, gold, answers, each="cs" in levels)
    exact = np.count_nonzero(outcome.exact)
    matches = f", of which {exact} exact matches " if exact else ""
    yield f"overall accuracy:        {outcome.accuracy:f}  ({outcome.correct}/{len(cases)}){matches}"
    if "cm" in levels:
        yield ""
        yield from _scores.confusion_matrix(names, gold, answers)
