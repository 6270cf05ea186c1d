"""One run: read, fit, test, write, report."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from biasengine import InputError, Model, Registry
from biasengine.plugin import CaseBase, Ints, Votes, refuse_overwrite, visible, write_whole
from biasengine_plugins.maths.association import first_seen
from biasengine_plugins.timbl import _scores, _weights
from biasengine_plugins.timbl._expression import expression, letters_of
from biasengine_plugins.timbl._flags import Options
from biasengine_plugins.timbl._output import EPSILON, Writer, default_name
from biasengine_plugins.timbl._reader import Reader


def run(options: Options, registry: Registry) -> None:
    output = options.test and (options.output or default_name(options))
    _protect(options, output)

    def say(*lines: str) -> None:
        if not options.json:
            click.echo("\n".join(lines), err=output == "-")

    reader = Reader(options)
    training, known = reader.read(options.train)
    test, gold = (
        reader.read(options.test) if options.test and not options.leave_one_out else (training, known)
    )
    if options.leave_one_out and len(training) < 2:
        raise InputError("holds one case, so none is left to learn from", "Give more.", file=options.train)
    letters = letters_of(options, training.batch)
    statistics = _weights.Statistics(training, letters, options.bins)
    weights = statistics.weights(options.weighting)
    if options.weights_from:
        given = _weights.load(options.weights_from, options.weighting, len(letters))
        weights = [0.0 if letter == "I" else weight for letter, weight in zip(letters, given, strict=True)]
    if options.weights_to:
        statistics.save(options.weights_to)
    plan = expression(options, letters, weights)
    if "s" not in options.levels:
        say(f"Lines of data     : {len(training)}", f"Number of Features: {len(letters)}")
        say(f"InputFormat       : {reader.format_name}")
        if "f" in options.levels:
            say(*(f"Feature {number}\t : {weight:.15f}" for number, weight in enumerate(weights, 1)))
    say(f"Equivalent expression: {plan}")
    summary: dict[str, object] = {"expression": plan, "weights": weights}
    if output:
        model = _fitted(Model(plan, seed=options.seed, jobs=options.jobs, registry=registry), training)
        votes = model.consult(None if options.leave_one_out else test, neighbours="n" in options.levels)
        labels = training.classes.codes
        classes = np.empty(len(training.classes.labels), np.int32)
        classes[labels] = known
        writer = Writer(options, reader, training.batch.codes, labels, classes, letters)
        with write_whole(output) as file:
            file.writelines(writer.lines(test.batch.codes, gold, votes))
        correct = int(np.count_nonzero(classes[votes.winner] == gold))
        summary |= {"output": output, "cases": len(test), "correct": correct, "accuracy": correct / len(test)}
        say(f"Writing output in:          {visible(output)}", "")
        say(
            *_report(
                options, reader, classes[first_seen(labels).argsort()], gold, classes[votes.winner], votes
            )
        )
    if options.json:
        click.echo(json.dumps(summary), err=output == "-")


def _fitted(model: Model, cases: CaseBase) -> Model:
    """Fit, without the notices of idle stages: the user did not write this expression."""

    def matters(record: logging.LogRecord) -> bool:
        return "changes nothing" not in record.getMessage()

    logger = logging.getLogger("biasengine")
    logger.addFilter(matters)
    try:
        return model.fit(cases)
    finally:
        logger.removeFilter(matters)


def _protect(options: Options, output: str) -> None:
    tested = "" if options.leave_one_out else options.test
    inputs = [name for name in (options.train, tested, options.weights_from) if name]
    for name in filter(None, (output, options.weights_to)):
        refuse_overwrite(name, inputs)
    if output and options.weights_to and Path(output).resolve() == Path(options.weights_to).resolve():
        raise InputError("`-W` would write to the output file", "Choose another name.", file=output)


def _report(
    options: Options, reader: Reader, classes: Ints, gold: Ints, answers: Ints, votes: Votes
) -> Iterator[str]:
    """`classes` are the codes of the training classes, as first seen."""
    number = np.full(len(reader.values), len(classes))
    number[classes] = np.arange(len(classes))
    names = [visible(reader.values[code].decode(errors="backslashreplace")) for code in classes.tolist()]
    if options.levels & {"as", "cs", "cm"}:
        yield from _scores.class_scores(names, number[gold], number[answers], each="cs" in options.levels)
    correct = np.count_nonzero(gold == answers)
    exact = 0 if options.igtree or votes.distance is None else np.count_nonzero(votes.distance < EPSILON)
    matches = f", of which {exact} exact matches " if exact else ""
    yield f"overall accuracy:        {correct / len(gold):f}  ({correct}/{len(gold)}){matches}"
    if "cm" in options.levels:
        yield ""
        yield from _scores.confusion_matrix(names, number[gold], number[answers])
