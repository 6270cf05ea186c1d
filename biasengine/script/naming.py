"""The statements that define names, and what those names do in the other statements."""

import contextlib
from collections.abc import Container
from dataclasses import replace

from biasengine.core.errors import ExpressionError, InputError
from biasengine.data.settings import objection_to_plan_name
from biasengine.formula.arithmetic import worked_out
from biasengine.language import spaces
from biasengine.language.definitions import CONDITIONS, Definition, define
from biasengine.language.nodes import Arrow, Call, Keyword, Node, Number, Stages, Text
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.operations.workspace import WrittenPlan
from biasengine.plan.plan import DEFAULT_LEARNER, RECOMMENDED
from biasengine.plugin.expanding import expand, expand_formula, filled, is_formula
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, HOOK_OF, STAGE_KINDS
from biasengine.script.definitions import STATEMENTS, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, Word

_TAKE_NAMES = ("show", "help")
"""The statements in which a bare word is a name itself, and not the value of a variable."""


@register("let NAME[(PARAMETER, …)] = VALUE")
def let(state: ScriptState, statement: Statement) -> None:
    """Name a plan, a search space, a learner, a formula, a number or a text.

    The name then acts as its value in brackets, and "{NAME}" in a string is replaced by it.
    A definition may have parameters: let near(n = 5) = r2l | recency | memory(n)
    The comment above it is its help.
    """
    head, body = statement.trees
    scope = dict(state.named)
    made = define(head, body, scope, statement.comment)
    for node, _ in body.walk():
        if isinstance(node, Call) and node.parts and _is_only_a_score(node.name, state):
            hint = "Write it there: assert accuracy(r2l) > accuracy(base)"
            raise ExpressionError(
                f"`{node.name}` is a score, which only `assert` takes", hint, span=node.span
            )
    is_value = not made.parameters and is_formula(body, state.registry, scope)
    if is_value and isinstance(
        value := worked_out(expand_formula(body, state.registry, scope)), Number | Text
    ):
        state.named[made.name] = _overridden(made, value, state)
        return
    taken = f"`{made.name}` is a statement" * (made.name in STATEMENTS)
    if objection := taken or objection_to_plan_name(made.name, state.registry):
        raise ExpressionError(objection, "Give the plan another name.", span=head.span)
    if made.name not in scope and not state.registry.lookup(made.name, *STAGE_KINDS, *AFTER_ARROW_KINDS):
        scope[made.name] = made  # so that a call of itself is known for one
    _try_out(made, state)
    state.named[made.name] = made


def _is_only_a_score(name: str, state: ScriptState) -> bool:
    return name not in state.named and {offer.kind for offer in state.registry.lookup(name, *HOOK_OF)} == {
        "score"
    }


def _overridden(made: Definition, value: Number | Text, state: ScriptState) -> Node:
    """A variable's value: the command line's, if it gives one and this is the name's first `let`."""
    given = state.arguments.get(made.name)
    if given is None or state.overridden.setdefault(made.name, made.span) != made.span:
        return value
    if isinstance(value, Text):
        return Text(value=given)
    with contextlib.suppress(ExpressionError):
        if isinstance(number := parse(given), Number):
            return Number(written=number.written)
    raise InputError(
        f"`{made.name}` is a number, and cannot be `{given}`", f"Write: {made.name}={value.written}"
    )


def _try_out(made: Definition, state: ScriptState) -> None:
    """Find a definition's mistakes now, as far as its defaults allow. A plan becomes the last plan."""
    needed = [Keyword((Call(name=name),), name=name) for name, value in made.parameters.items() if not value]
    call, named = Call(tuple(needed), name=made.name, span=made.span), state.named | {made.name: made}
    if is_formula(call, state.registry, named):
        _check_functions(expand_formula(call, state.registry, named), state)
        return
    tree = expand(call, state.registry, named, state.columns)
    if needed or spaces.first_choice(tree):
        _check_stages(tree, state, {RECOMMENDED, *made.parameters})
        return
    name = tree.name if isinstance(tree, Call) and not state.registry.lookup(tree.name, *STAGE_KINDS) else ""
    if state.registry.lookup(name, *AFTER_ARROW_KINDS):
        state.compile(Arrow((Stages(), tree)))
    elif state.registry.lookup(name, "metric"):
        state.compile(Arrow((Stages(), Call((Keyword((tree,), name="metric"),), name=DEFAULT_LEARNER))))
    else:
        state.compile_written(written := WrittenPlan(made.name, tree))
        state.last = written


def _check_functions(formula: Node, state: ScriptState) -> None:
    """Refuse a call of something that no plugin offers."""
    for call in (node for node, _ in formula.walk() if isinstance(node, Call) and node.parts):
        if call.name not in CONDITIONS and not state.registry.lookup(call.name, *HOOK_OF):
            state.registry.find(call.name, "function", span=call.span)


def _check_stages(plan: Node, state: ScriptState, unsettled: Container[str]) -> None:
    """Refuse a misspelt name in a plan that cannot be compiled yet."""
    if not isinstance(plan, Call):
        for part in plan.parts:
            _check_stages(part, state, unsettled)
    elif plan.name not in unsettled:
        if not state.registry.lookup(plan.name, *HOOK_OF):
            state.registry.find(plan.name, *STAGE_KINDS, span=plan.span)
        _check_functions(plan, state)


@register("for NAME in VALUE, … { STATEMENTS }")
def for_(state: ScriptState, statement: Statement) -> None:
    """Run the statements in the braces once for each value, which NAME then stands for.

    A value is a number, a range such as {1..5}, or text, with or without quotation marks.
    The name of a list or a range may stand for all the values: let ks = [1, 3, 5]
    Each result names the values that it was found with.
    """
    raise AssertionError("the interpreter runs loops itself")


def filled_item(value: Number | Text, state: ScriptState) -> Number | Text:
    """A loop's item, with the values of any names in braces."""
    return Text(value=filled(value.value, state.registry, state.named)) if isinstance(value, Text) else value


def plain_value(value: Number | Text) -> str | float:
    """A variable's value as JSON has it."""
    return int(value.value) if isinstance(value, Number) and value.value.is_integer() else value.value


def with_names_written_out(statement: Statement, state: ScriptState) -> Statement:
    """The same statement, with the value of each defined name in its plans, words and options."""

    columns = () if statement.word == "load" else state.columns

    def word_for(word: Word) -> Word:
        if word.formula:
            _check_functions(
                formula := expand_formula(word.formula, state.registry, state.named, columns), state
            )
            return replace(word, text=show(formula))
        if word.quoted:
            return replace(word, text=filled(word.text, state.registry, state.named))
        if statement.word in _TAKE_NAMES or not isinstance(
            value := state.named.get(word.text), Number | Text
        ):
            return word
        if word.text in columns:
            hint = f'Rename the variable; or write "{word.text}" for the column, "{{{word.text}}}" for it.'
            raise ExpressionError(f"`{word.text}` is both a variable and a column", hint, span=word.span)
        return replace(word, text=value.written if isinstance(value, Number) else value.value)

    def plan_for(plan: WrittenPlan) -> WrittenPlan:
        label = plan.label and filled(plan.label, state.registry, state.named).replace('"', "'")
        return WrittenPlan(plan.text, state.expand(plan.parsed), label)

    return replace(
        statement,
        words=[*map(word_for, statement.words)],
        plans=[*map(plan_for, statement.plans)],
        option_words={name: [*map(word_for, words)] for name, words in statement.option_words.items()},
    )
