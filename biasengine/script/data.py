"""Statements that load cases or a model, and that change and store the model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from biasengine.core.errors import ExpressionError, InputError, notice
from biasengine.core.model_files import is_model
from biasengine.data.declared import RUN_OPTIONS, options_in
from biasengine.data.reading import expected_by
from biasengine.evaluation.options import DivisionOptions
from biasengine.formula.scope import column_names
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.model.model import Model
from biasengine.model.storage.locking import locked, version_of
from biasengine.operations.declaring import Output
from biasengine.operations.loaded import LoadedCases
from biasengine.operations.models import saved
from biasengine.operations.workspace import WrittenPlan
from biasengine.plan.plan import RECOMMENDED
from biasengine.plugin.expanding import expand_formula
from biasengine.plugin.parameters import Parameter
from biasengine.report.blocks import counted
from biasengine.report.files.export import check_outputs
from biasengine.script.asking import typed_case
from biasengine.script.definitions import options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, matching_files

_DIVISION = {option.name: option for option in options_in(DivisionOptions)}


@register(
    'load "FILE"… [option=value]…',
    *_DIVISION.values(),
    Parameter("refit", False, [bool], help="Fit a model again, after a plugin or lexicon has changed."),
    reads_files=True,
)
def load(state: ScriptState, statement: Statement) -> None:
    """Load cases, or a stored model with its cases, plan and seed, in place of any others.

    A name may be a glob. Any option of the commands may follow: load "ewt:train" task=relpron words="who"
    """
    own = options_of(statement, state)
    paths, tests = matching_files(word.text for word in statement.words), own.get("test", ())
    model = None
    if any(map(is_model, paths)):
        if len(paths) > 1 or (state.reading and not tests):
            hint = 'Load it alone, without options for reading. Then add cases with: add "FILE"'
            raise ExpressionError("a model holds its own cases, as they were read", hint, span=statement.span)
        version = version_of(paths[0])
        model = state.open_model(paths[0], mapped=False, refit=own.get("refit", False))
        cases, reader = model.cases, state.reader_like(model.cases, {})
    else:
        reader = state.reader_for(paths)
        cases = reader.read(paths, learn=True)
    for word in statement.option_words.get("where", ()):  # only now can a variable turn out to be a column
        expand_formula(word.formula or Node(), state.registry, state.named, column_names(cases.batch))
    division = {
        _DIVISION[name].keyword: own[name] for name in own.keys() & _DIVISION.keys() - RUN_OPTIONS.keys()
    }
    if tests:
        given = {name: value for name, value in state.reading.items() if model or name == "encoding"}
        division["test"] = state.reader_like(cases, given).read(tests, expected_by(cases, solved=True))
    loaded = LoadedCases(state, cases, reader.inputs([*paths, *tests]), division)
    if model:
        tree = parse(model.expression)
        loaded.fitted = state.compile(tree), model
        state.last, state.run["seed"] = WrittenPlan(model.expression, tree), model.seed
        state.model_versions[Path(paths[0]).resolve()] = version
    state.recommend(reader.task, cases)
    state.run |= {name: value for name, value in own.items() if name in RUN_OPTIONS}
    state.loaded, state.result, state.data_names = loaded, None, (*paths, *tests)
    if reader.task.steps:
        notice('loaded a pipeline, which has no cases of its own; use it as: annotate text="…"')
        return
    size = f"{counted(len(cases), 'case')} of {counted(len(cases.batch.names), 'feature')}"
    scored = f", and {len(loaded.scored):,} to score" if tests else ""
    notice(f"loaded {size}{scored}" + (f", from a model under: {model.expression}" if model else ""))


@register('add "FILE"… | name=value…', reads_files=True)
def add(state: ScriptState, statement: Statement) -> None:
    """Add the cases of files, or one typed case, to the loaded cases, and fit their model again.

    A typed case is written as for `ask`, with its class: add s=human v=exists class=s
    No file changes until `save`.
    """
    old = state.require_loaded().cases
    if statement.words:
        options_of(statement, state)
        reader = state.reader_like(old)
        paths = matching_files(word.text for word in statement.words)
        new, files = reader.read(paths, expected_by(old, solved=True), learn=True), reader.inputs(paths)
    else:
        new, files = typed_case(statement, old, state.task_of(old), solved=True), []
    model = _change_model(state, statement, lambda model: model.refit(new), files)
    state.data_names += tuple(word.text for word in statement.words)
    notice(f"added {counted(len(new), 'case')}; there are now {len(model):,}")


@register("remove ID…")
def remove(state: ScriptState, statement: Statement) -> None:
    """Remove the cases with these ids from the loaded cases, and fit their model again.

    A case without an id goes by the number that it had when it was stored. No file changes until `save`.
    """
    held, ids = state.require_loaded().cases.ids(), [word.text for word in statement.words]
    for name in (word.text for word in statement.words if not word.quoted and word.text in held):
        if name.isdecimal() and len(name) < 20 and held[int(name) - 1 : int(name)] not in ([], [name]):
            other = held[int(name) - 1]
            hint = f'Write the id in quotes: remove "{name}", or remove "{other}"'
            raise InputError(
                f"`show {name}` is the case with the id {other}, so `{name}` could mean either", hint
            )
    before = len(held)
    model = _change_model(state, statement, lambda model: model.remove(ids).refit(), [])
    notice(f"removed {counted(before - len(model), 'case')}; there are now {len(model):,}")


def _change_model(
    state: ScriptState, statement: Statement, change: Callable[[Model], Model], files: list[str]
) -> Model:
    """Change a copy of the last plan's model, so that a failure loses nothing; then load that copy."""
    loaded, plan = state.require_loaded(), state.plan(statement.plans)
    model = change(Model.from_bytes(loaded.model(plan).to_bytes(), jobs=state.jobs, registry=state.registry))
    state.recommend(state.task_of(cases := model.cases), cases)
    if (now := model._plan) != plan or now.on_recommended:  # it may have chosen anew
        plan, text = now, now.on_recommended or str(now)
        state.last = None if text == RECOMMENDED else WrittenPlan(text, state.expand(parse(text)))
    state.loaded = replace(loaded, cases=cases, files=[*loaded.files, *files], fitted=(plan, model))
    return model


@register('save [PLAN] "MODEL"')
def save(state: ScriptState, statement: Statement) -> Output:
    """Fit a plan on all the loaded cases, and store the model. It may replace the model that was loaded."""
    path = statement.words[0].path
    file = Path(path).resolve()
    if not is_model(path):
        check_outputs((), [path], state.inputs())
    loaded = state.require_loaded()
    model = loaded.model(state.plan(statement.plans))
    if file in state.model_versions and file.exists():
        with locked(path):
            if version_of(path) != state.model_versions[file]:
                hint = "Save under another name, or load it again."
                raise InputError(
                    "has changed since it was loaded, and that change would be lost", hint, file=path
                )
            model.save(path)
            state.model_versions[file] = version_of(path)
    else:
        model.save(path)
    return saved(state, model, path)
