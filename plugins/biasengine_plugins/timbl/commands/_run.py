"""One run of the command: train, save, test and report."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from biasengine import InputError, Registry
from biasengine.plugin import notice, refuse_overwrite
from biasengine_plugins.timbl import _experiment, _flags
from biasengine_plugins.timbl._options import CROSS_VALIDATE, Options, percentage_file
from biasengine_plugins.timbl._saving import save, saved_files
from biasengine_plugins.timbl._stored_tree import StoredTree
from biasengine_plugins.timbl._trained import Trained
from biasengine_plugins.timbl.commands import _report
from biasengine_plugins.timbl.spelling import lines_of


def run(options: Options, registry: Registry) -> None:
    """Do what the flags say."""
    if options.test == CROSS_VALIDATE:
        _cross_validate(options, registry)
    else:
        _train_and_test(options, registry)


def _cross_validate(options: Options, registry: Registry) -> None:
    files = _experiment.fold_files(options)
    outputs = [f"{name}.cv" for name in files]
    _protect([options], [*files, *registry.files], [*outputs, *(f"{name}.%" for name in outputs)])
    folds = _experiment.folds(replace(options, percentage=True), files, registry)
    for trained, name, output in zip(folds, files, outputs, strict=True):
        _test(trained, name, output)


def _train_and_test(options: Options, registry: Registry) -> None:
    tests = list(_listed_tests(options)) if options.test.startswith("@") else [options] * bool(options.test)
    names = [None if test.leave_one_out else test.input_path(test.test) for test in tests]
    outputs = [test.output_file() for test in tests]
    percentages = [percentage_file(test.output_file()) for test in tests if test.percentage]
    listing = options.input_path(options.test[1:]) if options.test.startswith("@") else None
    _protect(
        [options, *tests],
        [*names, listing, *registry.files],
        [*{*outputs, *percentages}, *saved_files(options)],
    )
    trained = _experiment.train(options, registry)
    save(trained, options)
    for test, name, output in zip(tests, names, outputs, strict=True):
        _test(trained if test is options else trained.under(test), name, output)
    if not tests:
        _say(options, "", _report.of_training(trained), _summary(trained))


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
            raise InputError(
                "cannot be written: there is no such folder", "Make the folder first.", file=name
            )


def _summary(trained: Trained | StoredTree) -> dict[str, object]:
    return {"expression": trained.expression, "weights": trained.weights}


def _test(trained: Trained | StoredTree, name: str | None, output: str) -> None:
    outcome = _experiment.test(trained, name, output) if name else _experiment.leave_one_out(trained, output)
    scores = {"cases": len(outcome.cases), "correct": outcome.correct, "accuracy": outcome.accuracy}
    report = (
        line for part in (_report.of_training(trained), _report.of_test(trained, outcome)) for line in part
    )
    _say(trained.options, output, report, {**_summary(trained), "output": output, **scores})


def _say(options: Options, output: str, report: Iterable[str], summary: dict[str, object]) -> None:
    click.echo(json.dumps(summary) if options.json else "\n".join(report), err=output == "-")
