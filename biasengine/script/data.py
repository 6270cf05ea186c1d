"""Statements that bring cases in, and that use a plan on new input."""

import glob
import os
from typing import TYPE_CHECKING, Any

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
from biasengine.script.catalogue import Output, statement
from biasengine.script.syntax import Statement
from biasengine.script.workspace import Workspace

if TYPE_CHECKING:
    from biasengine.script.interpreter import Interpreter


@statement(
    'load "FILE"… [option=value]…',
    Parameter("test", (), [str], many=True, help="Files to score in place of cross-validation."),
    Parameter("loo", False, [bool], help="Leave one case out at a time."),
    *RUN_OPTIONS.values(),
    reads_files=True,
)
def load(interpreter: "Interpreter", said: Statement) -> None:
    """Load cases, in place of any others.

    A name may be a glob. Any option of the commands may follow: load "ewt:train" task=relpron words="who"
    """
    session = interpreter.session
    own, reading = interpreter.options(said)
    paths = [path for word in said.words for path in _expanded(word.path)]
    tests = [path for name in own.get("test", ()) for path in _expanded(name)]
    reader = session.reader(paths, reading)
    cases = reader.read(paths, learn=True)
    test = (
        _reader_like(interpreter, cases, {}, reading).read(tests, expected_by(cases, solved=True))
        if tests
        else None
    )
    session.recommend(reader.task)
    session.run |= {name: value for name, value in own.items() if name in RUN_OPTIONS}
    interpreter.loaded = Workspace(
        session, cases, test, own.get("loo", False), reader.inputs([*paths, *tests])
    )
    scored = "" if test is None else f", and {len(test):,} to score"
    notice(f"loaded {counted(len(cases), 'case')} of {counted(len(cases.batch.names), 'feature')}{scored}")


def _expanded(name: str) -> list[str]:
    """The files that a shell would make of `name`."""
    return [name] if os.path.lexists(name) else sorted(glob.glob(name)) or [name]  # noqa: PTH207


def _reader_like(
    interpreter: "Interpreter", cases: CaseBase, given: dict[str, Any], defaults: dict[str, Any]
) -> Reader:
    session = interpreter.session
    inherited = {**session.defaults, **session.options, **defaults, **cases.provenance.options}
    return Reader(session.registry, given, inherited, cases.provenance.task_state)


@statement('save [PLAN] "MODEL"')
def save(interpreter: "Interpreter", said: Statement) -> None:
    """Fit a plan on all the loaded cases, and store the model."""
    path = said.words[0].path
    interpreter.refuse_overwrite(path)
    model = interpreter.workspace.model(interpreter.plans(said)[0][1])
    model.save(path)
    report_saved(model, path, interpreter.session.as_json, statement=said.word)


@statement(
    'predict [PLAN | "MODEL"] "FILE"… [option=value]…',
    Parameter("proba", False, [bool], help="Give each class's share of the vote too."),
    reads_files=True,
)
def predict(interpreter: "Interpreter", said: Statement) -> None:
    """Answer new input, with a stored model or with a plan fitted on the loaded cases."""
    session, (own, reading) = interpreter.session, interpreter.options(said)
    paths = [path for word in said.words for path in _expanded(word.path)]
    if not said.plans and len(paths) > 1 and is_model(paths[0]):
        model = session.open_model(paths.pop(0))
    else:
        model = interpreter.workspace.model(interpreter.plans(said)[0][1])
    reader = _reader_like(interpreter, model.cases, reading, {})
    proba = own.get("proba", False)
    show_predictions(model, reader, paths, proba=proba, as_json=session.as_json, statement=said.word)


@statement('ask "SENTENCE" [PLAN] [option=value]…', reads_files=True)
def ask(interpreter: "Interpreter", said: Statement) -> Output:
    """Answer a typed sentence, and show its constituents, the answer and the neighbours.

    The sentence needs a tagger: ask "I saw the boy who won." tagger="pos.model", or `set tagger=…` once.
    Or give a case's values, with any constituents from left to right: ask s=human v=exists prev1=comma
    """
    workspace = interpreter.workspace
    model = workspace.model(interpreter.plans(said)[0][1])
    if not said.words:
        explanation = model.explain(_typed_row(said, model), neighbours=5)
        return Output(explanation_view(explanation), {"cases": [explanation.to_json()]})
    reader = _reader_like(
        interpreter, model.cases, {**interpreter.options(said)[1], "format": "biasengine.text"}, {}
    )
    if reader.task.reads == "cases":
        raise InputError(
            "the loaded cases do not come from sentences",
            'Give values, as in `ask s=human v=exists`; or load a treebank: load "ewt:train" task=relpron',
        )
    cases = reader.read(
        [Source("the sentence", text=said.words[0].text)], expected_by(workspace.cases, solved=False)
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


def _typed_row(said: Statement, model: Model) -> Case:
    batch = model.cases.batch
    if not said.options:
        raise ExpressionError(
            "`ask` needs something to answer", 'Write: ask "I saw the boy who won."', span=said.span
        )
    for name in said.options:
        if name not in batch.names:
            hint = choices(name, batch.names, "features")
            raise ExpressionError(f"there is no feature `{name}`", hint, span=said.option_spans[name])
    given = {
        name: value if isinstance(value, str) else ",".join(value) for name, value in said.options.items()
    }
    if batch.refers:
        placed = {name for name, order in zip(batch.names, batch.order.T, strict=True) if order.max() >= 0}
        constituents = {name: value for name, value in given.items() if name in placed}
        return Case(constituents=constituents, context={n: v for n, v in given.items() if n not in placed})
    positions = {
        name: int(at) for name, at in zip(batch.names, batch.distance.max(axis=0), strict=True) if at >= 0
    }
    return Case(features={name: given.get(name) for name in batch.names}, positions=positions)
