"""Statements that bring cases in, and that use a plan on new input."""

import glob
import os
from typing import Any

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import ExpressionError, InputError, choices, notice
from biasengine.core.files import Source
from biasengine.data.reading import Reader, expected_by
from biasengine.data.settings import RUN_OPTIONS
from biasengine.model.container import is_model
from biasengine.model.model import Model
from biasengine.plugin.parameters import Parameter
from biasengine.plugin.tasks import Task
from biasengine.report.blocks import Block, Table, counted
from biasengine.report.explanation import constituents_view, explanation_view
from biasengine.report.models import report_saved, show_predictions
from biasengine.script.definitions import Output, options_of, register
from biasengine.script.loaded import LoadedCases
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement


@register(
    'load "FILE"… [option=value]…',
    Parameter("test", (), [str], many=True, help="Files to score in place of cross-validation."),
    Parameter("loo", False, [bool], help="Leave one case out at a time."),
    *RUN_OPTIONS.values(),
    reads_files=True,
)
def load(state: ScriptState, statement: Statement) -> None:
    """Load cases, in place of any others.

    A name may be a glob. Any option of the commands may follow: load "ewt:train" task=relpron words="who"
    """
    session = state.session
    own, reading = options_of(statement, state)
    paths = [path for word in statement.words for path in _matching_files(word.path)]
    tests = [path for name in own.get("test", ()) for path in _matching_files(name)]
    reader = session.reader(paths, reading)
    cases = reader.read(paths, learn=True)
    test = (
        _reader_like(state, cases, {}, reading).read(tests, expected_by(cases, solved=True))
        if tests
        else None
    )
    session.recommend(reader.task)
    session.run |= {name: value for name, value in own.items() if name in RUN_OPTIONS}
    state.loaded = LoadedCases(session, cases, test, own.get("loo", False), reader.inputs([*paths, *tests]))
    scored = "" if test is None else f", and {len(test):,} to score"
    notice(f"loaded {counted(len(cases), 'case')} of {counted(len(cases.batch.names), 'feature')}{scored}")


def _matching_files(name: str) -> list[str]:
    """The files that a shell would make of `name`."""
    return [name] if os.path.lexists(name) else sorted(glob.glob(name)) or [name]  # noqa: PTH207


def _reader_like(
    state: ScriptState, cases: CaseBase, given: dict[str, Any], defaults: dict[str, Any]
) -> Reader:
    session = state.session
    inherited = {**session.defaults, **session.options, **defaults, **cases.provenance.options}
    return Reader(session.registry, given, inherited, cases.provenance.task_state)


@register('save [PLAN] "MODEL"')
def save(state: ScriptState, statement: Statement) -> None:
    """Fit a plan on all the loaded cases, and store the model."""
    path = statement.words[0].path
    state.refuse_overwrite(path)
    model = state.require_loaded().model(state.plans(statement)[0][1])
    model.save(path)
    report_saved(model, path, state.session.as_json, statement=statement.word)


@register(
    'predict [PLAN | "MODEL"] "FILE"… [option=value]…',
    Parameter("proba", False, [bool], help="Give each class's share of the vote too."),
    reads_files=True,
)
def predict(state: ScriptState, statement: Statement) -> None:
    """Answer new input, with a stored model or with a plan fitted on the loaded cases."""
    session, (own, reading) = state.session, options_of(statement, state)
    paths = [path for word in statement.words for path in _matching_files(word.path)]
    if not statement.plans and len(paths) > 1 and is_model(paths[0]):
        model = session.open_model(paths.pop(0))
    else:
        model = state.require_loaded().model(state.plans(statement)[0][1])
    reader = _reader_like(state, model.cases, reading, {})
    proba = own.get("proba", False)
    show_predictions(model, reader, paths, proba=proba, as_json=session.as_json, statement=statement.word)


@register('ask "SENTENCE" [PLAN] [option=value]…', reads_files=True)
def ask(state: ScriptState, statement: Statement) -> Output:
    """Answer a typed sentence, and show its constituents, the answer and the neighbours.

    The sentence needs a tagger: ask "I saw the boy who won." tagger="pos.model", or `set tagger=…` once.
    Or give a case's values, with any constituents from left to right: ask s=human v=exists prev1=comma
    """
    loaded = state.require_loaded()
    model = loaded.model(state.plans(statement)[0][1])
    if not statement.words:
        explanation = model.explain(_typed_row(statement, model), neighbours=5)
        return Output(explanation_view(explanation), {"cases": [explanation.to_json()]})
    reader = _reader_like(
        state, model.cases, {**options_of(statement, state)[1], "format": "biasengine.text"}, {}
    )
    if reader.task.reads == "cases":
        raise InputError(
            "the loaded cases do not come from sentences",
            'Give values, as in `ask s=human v=exists`; or load a treebank: load "ewt:train" task=relpron',
        )
    cases = reader.read(
        [Source("the sentence", text=statement.words[0].text)], expected_by(loaded.cases, solved=False)
    )
    explanations = [model.explain(cases, number, neighbours=5) for number in range(len(cases))]
    blocks: list[Block] = []
    if type(reader.task).solve is not Task.solve:  # a tagger has a case for every word
        rows = [
            (e.case.text, e.prediction, "; ".join(n.case.text for row in e.rows for n in row.neighbours[:2]))
            for e in explanations
        ]
        blocks.append(Table(("case", "answer", "nearest"), rows))
    else:
        for explanation in explanations:
            blocks += [
                *[""] * bool(blocks),
                *constituents_view(explanation.case),
                *explanation_view(explanation, brief=True),
            ]
    return Output(blocks, {"cases": [explanation.to_json() for explanation in explanations]})


def _typed_row(statement: Statement, model: Model) -> Case:
    batch = model.cases.batch
    if not statement.options:
        raise ExpressionError(
            "`ask` needs something to answer", 'Write: ask "I saw the boy who won."', span=statement.span
        )
    for name in statement.options:
        if name not in batch.names:
            hint = choices(name, batch.names, "features")
            raise ExpressionError(f"there is no feature `{name}`", hint, span=statement.option_spans[name])
    given = {
        name: value if isinstance(value, str) else ",".join(value)
        for name, value in statement.options.items()
    }
    if batch.refers:
        placed = {name for name, order in zip(batch.names, batch.order.T, strict=True) if order.max() >= 0}
        constituents = {name: value for name, value in given.items() if name in placed}
        return Case(constituents=constituents, context={n: v for n, v in given.items() if n not in placed})
    positions = {
        name: int(at) for name, at in zip(batch.names, batch.distance.max(axis=0), strict=True) if at >= 0
    }
    return Case(features={name: given.get(name) for name in batch.names}, positions=positions)
