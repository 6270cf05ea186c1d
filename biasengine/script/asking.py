"""The statement that answers what the user types: a sentence, a word, or a case's values."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from biasengine.cases.case import Case
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ExpressionError, InputError, choices, notice
from biasengine.core.files import Source
from biasengine.data.options import option_value
from biasengine.data.reading import expected_by
from biasengine.evaluation.design import answers_in_sequence
from biasengine.evaluation.options import DivisionOptions
from biasengine.model.explaining.explain import Explanation, find_case
from biasengine.operations.declaring import Output
from biasengine.operations.inspecting import explain
from biasengine.plugin.biases import Between
from biasengine.plugin.formats import Rows
from biasengine.plugin.parameters import Parameter
from biasengine.plugin.tasks import Task
from biasengine.report.blocks import Block, Table
from biasengine.report.explanation import constituents_view, explanation_view
from biasengine.report.short_explanation import short_view
from biasengine.script.definitions import options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, Word

_NEIGHBOURS = 5
_NUMBER = re.compile(r"-?[\d.]+(e[+-]?\d+)?")
_FULL = explain.options["full"]
_WEIGHT = Parameter("weight", 1.0, [float], bounds=Between(0))


@register('ask ["TEXT" | CASE with] [name=value]… [PLAN]', _FULL, reads_files=True)
def ask(state: ScriptState, statement: Statement) -> Output:
    """Answer a typed sentence, word or case, and show the neighbours.

    A sentence needs a tagger: ask "I saw the boy who won." tagger="pos.model", or `set tagger=…` once.
    A word may have tags: ask "spling" tags="V;PST"
    Or give a case's values, with any constituents from left to right: ask s=human v=exists prev1=comma
    Or change a loaded case, which is answered without its own fold, as by `explain`: ask 3 with s=human
    """
    loaded, is_sentence = state.require_loaded(), _is_sentence(state, statement)
    full = False
    if is_sentence:
        full = options_of(statement, state).get("full", False)
    elif "full" in statement.options and "full" not in loaded.cases.batch.names:
        full, statement = option_value(_FULL, statement.options["full"]), statement.without("full")
    explanations, blocks = explanations_asked_for(state, statement, _NEIGHBOURS), list[Block]()
    if is_sentence and answers_in_sequence(state.task_of(loaded.cases)):  # there is a case for every word
        rows = [
            (e.case.text, e.prediction, "; ".join(n.case.text for row in e.rows for n in row.neighbours[:2]))
            for e in explanations
        ]
        blocks.append(Table(("case", "answer", "nearest"), rows))
    else:
        for each in explanations:
            blocks += [*[""] * bool(blocks), *(constituents_view(each.case) if is_sentence else ())]
            blocks += explanation_view(each, brief=is_sentence) if full else short_view(each)
    return Output(blocks, {"cases": [explanation.to_json() for explanation in explanations]})


def _is_sentence(state: ScriptState, statement: Statement) -> bool:
    return len(statement.words) == 1 and state.task_of(state.require_loaded().cases).table_columns is None


def explanations_asked_for(state: ScriptState, statement: Statement, neighbours: int) -> list[Explanation]:
    """The explanation of each case that an `ask` describes."""
    loaded, plan = state.require_loaded(), state.plan(statement.plans)
    if not statement.words and not statement.options:
        hint = 'Write: ask "I saw the boy who won."'
        raise ExpressionError("`ask` needs something to answer", hint, span=statement.span)
    if len(statement.words) == 2:  # the second is `with`
        named = statement.words[0]
        place = find_case(loaded.scored, named.text, by="id" if named.quoted else "number")
        changed = _with_case_changed(statement, loaded.scored, place)
        _tell_of_unseen_values(statement, loaded.cases)
        experiment = loaded.experiment(DivisionOptions(**state.defaults_for({})))
        return experiment.explanations(plan, [place], neighbours, changed)
    if _is_sentence(state, statement):
        cases = _cases_in_sentence(state, statement.words[0].text, loaded.cases)
    else:
        cases = typed_case(statement, loaded.cases, state.task_of(loaded.cases), solved=False)
        _tell_of_unseen_values(statement, loaded.cases)
    return [loaded.model(plan).explain(cases, number, neighbours=neighbours) for number in range(len(cases))]


def _with_case_changed(statement: Statement, cases: CaseBase, place: int) -> CaseBase:
    """The same cases, with the values that the statement gives in the one at `place`."""
    _refuse_unknown_features(statement, cases.batch.names)
    columns = {name: cases.batch.column(name).tolist() for name in statement.option_words}
    for name, words in statement.option_words.items():
        columns[name][place] = _joined(words)
    return replace(cases, batch=cases.batch.with_values(columns))


def _refuse_unknown_features(statement: Statement, known: Sequence[str]) -> None:
    for name in statement.option_words:
        if name not in known:
            hint, span = choices(name, known, "features"), statement.option_spans[name]
            raise ExpressionError(f"there is no feature `{name}`", hint, span=span)


def _tell_of_unseen_values(statement: Statement, cases: CaseBase) -> None:
    """Give a notice for each typed word that no loaded case has. A new number is no surprise."""
    for name, words in statement.option_words.items():
        if name in cases.batch.names and (value := _joined(words)):
            seen = [*filter(None, cases.batch.column(name).distinct()[0])]
            if value not in seen and not (_NUMBER.fullmatch(value) and any(map(_NUMBER.fullmatch, seen))):
                notice(f"no loaded case has `{value}` for `{name}`. {choices(value, seen, 'values')}")


def _cases_in_sentence(state: ScriptState, text: str, like: CaseBase) -> CaseBase:
    by_tokens = state.task_of(like).reads == "tokens"
    format_, text = ("tokens", "\n".join(text.split())) if by_tokens else ("text", text)
    reader = state.reader_like(like, {**state.reading, "format": f"biasengine.{format_}"})
    if reader.task.reads == "cases":
        raise InputError(
            "the loaded cases do not come from sentences",
            'Give values, as in `ask s=human v=exists`; or load a treebank: load "ewt:train" task=relpron',
        )
    return reader.read([Source("the sentence", text=text)], expected_by(like, solved=False))


def typed_case(statement: Statement, like: CaseBase, task: Task, *, solved: bool) -> CaseBase:
    """The one case that a statement's `name=value` pairs describe, of the same kind as the cases `like`.

    If `solved`, one of the pairs gives its class, and others may give its `id`, its weight and its group.
    """
    given = dict(statement.option_words)
    if solved and "class" in given and "class" not in like.batch.names:
        given[task.table_columns.class_name if task.table_columns else like.class_name] = given.pop("class")
    weight, group = (
        given.pop(str(like.provenance.options.get(role)), None) if solved else None
        for role in ("weight", "group")
    )
    cases = _described_case(replace(statement, option_words=given), like, task, solved)
    if weight is not None:
        weights = np.array([option_value(_WEIGHT, _joined(weight))], float)
        cases = replace(cases, classes=replace(cases.classes, weights=weights))
    return (
        cases
        if group is None
        else replace(cases, carried={**cases.carried, "group": Symbols.of([_joined(group)])})
    )


def _joined(words: list[Word]) -> str:
    return ",".join(word.text for word in words)


def _described_case(statement: Statement, like: CaseBase, task: Task, solved: bool) -> CaseBase:
    columns, batch = task.table_columns, like.batch
    features, class_name = (
        (columns.features, columns.class_name) if columns else (batch.names, like.class_name)
    )
    known = [*features, *(filter(None, [class_name, "id"]) if solved else ())]
    _refuse_unknown_features(statement, known)
    given = {name: _joined(words) for name, words in statement.option_words.items()}
    if solved and class_name and not given.get(class_name):
        hint = f"Add it, as in: {class_name}=…"
        raise ExpressionError("a case to store needs its class", hint, span=statement.span)
    class_, id_ = (None if name in features else given.pop(name, None) for name in (class_name, "id"))
    id_ = id_ or ""
    if columns:
        values = dict(zip(features, (word.text for word in statement.words), strict=False)) | given
        row = Case(features={name: values.get(name) for name in features}, class_=class_, id=id_)
        return task.extract(Rows(CaseBase.of([row])), solved)
    if batch.refers:
        placed = {name for name, order in zip(batch.names, batch.order.T, strict=True) if order.max() >= 0}
        constituents = {name: value for name, value in given.items() if name in placed}
        context = {name: value for name, value in given.items() if name not in placed}
        return CaseBase.of([Case(constituents=constituents, context=context, class_=class_, id=id_)])
    positions = {
        name: int(at) for name, at in zip(features, batch.distance.max(axis=0), strict=True) if at >= 0
    }
    row = Case(
        features={name: given.get(name) for name in features}, positions=positions, class_=class_, id=id_
    )
    return CaseBase.of([row])
