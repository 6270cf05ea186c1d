"""One run of the command: train, save, test and report."""

import itertools
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from biasengine import InputError, Registry
from biasengine.plugin import notice, refuse_overwrite
from biasengine_plugins.timbl import _experiment, _flags
from biasengine_plugins.timbl._experiment import Outcome
from biasengine_plugins.timbl._options import CROSS_VALIDATE, Options
from biasengine_plugins.timbl._saving import save, saved_files
from biasengine_plugins.timbl._trained import StoredTree, Trained
from biasengine_plugins.timbl.commands import _report
from biasengine_plugins.timbl.spelling import lines_of


def run(options: Options, registry: Registry) -> None:
    """Do what the flags say."""
    experiment = _cross_validate if options.test == CROSS_VALIDATE else _train_and_test
    for outcome in experiment(options, registry):
        _say(outcome.trained, outcome)


def _cross_validate(options: Options, registry: Registry) -> Iterator[Outcome]:
    files = _experiment.fold_files(options)
    _protect([options], [*files, *registry.files], [name + end for end in (".cv", ".cv.%") for name in files])
    return _experiment.cross_validate(options, files, registry)


def _train_and_test(options: Options, registry: Registry) -> Iterator[Outcome]:
    tests = list(_listed_tests(options)) if options.test.startswith("@") else [options] * bool(options.test)
    names = [None if test.leave_one_out else test.input_path(test.test) for test in tests]
    outputs = [test.output_file() for test in tests]
    percentages = [test.percentage_file(test.output_file()) for test in tests if test.percentage]
    listing = options.input_path(options.test[1:]) if options.test.startswith("@") else None
    written = [*{*outputs, *percentages}, *saved_files(options)]
    _protect([options, *tests], [*names, listing, *registry.files], written)
    trained = _experiment.train(options, registry)
    save(trained, options)
    for test, name, output in zip(tests, names, outputs, strict=True):
        # After IB2 has chosen its cases, TiMBL diversifies the weights that it learns again.
        again = test is not options or (options.diversify and options.algorithm == "IB2")
        tested = trained.under(test) if again else trained
        yield _experiment.test(tested, name, output) if name else _experiment.leave_one_out(tested, output)
    if not tests:
        _say(trained)


def _listed_tests(options: Options) -> Iterator[Options]:
    """The options of each line of `-t @FILE`. As in TiMBL, some start afresh on each line and some stay."""
    path, fresh = options.input_path(options.test[1:]), Options()
    afresh = "test output k metric metrics least vote decay power exact".split()  # noqa: SIM905
    for number, line in enumerate(lines_of(path, options.encoding), 1):
        if not (words := line.decode(errors="surrogateescape").split()) or words[0].startswith("#"):
            continue
        try:
            test = _flags.parse(words, replace(options, **{name: getattr(fresh, name) for name in afresh}))
            _flags.check(test)
            if not test.test or test.test == CROSS_VALIDATE or test.test[0] == "@" or test.leave_one_out:
                raise InputError("this line names no test file", "Add `-t FILE`.")
        except InputError as error:
            raise InputError(error.message, error.hint, file=path, line=number) from None
        test.written["@w"] = test.written.get("w", "gr")
        if "w" in test.written and not test.weights_from:
            notice(f"{path}, line {number}: as in TiMBL, this `-w` changes only the name of the output")
            test = replace(test, weighting=options.weighting, weights_from=options.weights_from)
        if "G" not in test.written:  # TiMBL goes on normalising, but shows no more confidence
            test.levels -= {"cf"}
        yield (options := test)


def _protect(runs: Sequence[Options], others: Sequence[str | None], outputs: list[str]) -> None:
    """Refuse to write over an input of any of the `runs` or over the `others`, or two things to one file."""
    inputs = [name for name in others if name] + [
        run.input_path(name)
        for run in runs
        for name in (run.train, run.weights_from, run.matrices_from, run.probabilities_from)
        if name
    ]
    options, written = runs[0], set()
    base, new_base = options.input_path(options.base_from), options.output_path(options.base_to)
    for name in outputs:
        # -i and -I may name one instance base, which has its weights beside it.
        stored = [base + end for end in ("", ".wgt")[: 1 + options.igtree] if base and name != new_base + end]
        refuse_overwrite(name, inputs + stored)
        if (path := os.path.realpath(name)) in written and path != os.devnull:
            raise InputError("two of the flags would write to this file", "Choose another name.", file=name)
        written.add(path)
        if name != "-" and not Path(path).parent.is_dir():
            hint = "Make the folder first."
            raise InputError("cannot be written: there is no such folder", hint, file=name)


def _say(trained: Trained | StoredTree, outcome: Outcome | None = None) -> None:
    """Print the report of the training and of its test, if there was one; or with --json, a summary."""
    summary: dict[str, object] = {"expression": trained.expression, "weights": trained.weights}
    report = _report.of_training(trained)
    if outcome:
        summary |= {"output": outcome.output, "cases": len(outcome.cases)}
        summary |= {"correct": outcome.correct, "accuracy": outcome.accuracy}
        report = itertools.chain(report, _report.of_test(trained, outcome))
    text = json.dumps(summary) if trained.options.json else "\n".join(report)
    click.echo(text, err=outcome is not None and outcome.output == "-")
