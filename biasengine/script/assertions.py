"""The statement `assert`."""

import math
from collections.abc import Callable

from biasengine.core.errors import ExpressionError, FalseAssertion
from biasengine.evaluation.options import EvalOptions
from biasengine.evaluation.results import Evaluation
from biasengine.formula.values import Computed
from biasengine.language.nodes import Call, Node, Number, Operation, Text
from biasengine.language.print import show
from biasengine.operations.declaring import Output
from biasengine.operations.scoring import compare, evaluated
from biasengine.operations.workspace import WrittenPlan
from biasengine.plugin.expanding import expand_formula
from biasengine.plugin.functions import read_formula
from biasengine.script.definitions import options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement

_NOT_OPTIONS = ("report", "predictions", "histogram_image", "histogram", "score", "sizes", "by")
_OPTIONS = {name: option for name, option in compare.options.items() if name not in _NOT_OPTIONS}
_COMPARISONS, _NIL = ("==", "!=", "<", "<=", ">", ">="), Call(name="nil")
_HINT = "Write a condition on scores, such as: assert accuracy(r2l) > accuracy(base)"


@register("assert CONDITION", *_OPTIONS.values())
def assert_(state: ScriptState, statement: Statement) -> Output:
    """Stop with the exit code 1 unless a formula holds: assert accuracy(r2l) > accuracy(base) + 0.01

    Any score may be written as SCORE(PLAN). Accuracies run from 0 to 1.
    """
    given = {_OPTIONS[name].keyword: value for name, value in options_of(statement, state).items()}
    last = state.last

    def score(name: str, plan: WrittenPlan) -> float:
        options = EvalOptions(**{**state.defaults_for(given), **given}, scores=[name])
        result = evaluated(state, [plan], options)
        if isinstance(result, Evaluation):
            return result.results[0].scores[result.scores[0].key]
        value = result.results[0].overall.figures[result.score.key].value
        return math.nan if value is None else float(value)

    holds, sides = evaluated_sides(statement, state, score)
    state.last, condition = last, show(statement.trees[0])
    lines = [f"{text} is {'nil' if value is None else value}" for text, value in sides.items()]
    if not holds:
        lines += [f"The data: {', '.join(state.origin(statement).data)}"] * bool(state.data_names)
        raise FalseAssertion("this does not hold", "\n".join(lines), span=statement.trees[0].span)
    return Output(
        [f"holds: {condition}", *(f"  {line}" for line in lines)], {"condition": condition, "values": sides}
    )


def evaluated_sides(
    statement: Statement, state: ScriptState, score: Callable[[str, WrittenPlan], float]
) -> tuple[bool, dict[str, float | str | None]]:
    """Whether an assertion holds, and the value of each side of its comparisons and of each score in it."""
    registry, (condition,), scores = state.registry, statement.trees, dict[Node, float]()

    def is_score(node: Node) -> bool:
        """Whether it is `SCORE(PLAN)`. A task's scores are no offers, so any call that is nothing else is."""
        if not isinstance(node, Call) or len(node.parts) != 1 or node.name in state.named:
            return False
        return bool(registry.lookup(node.name, "score") or not registry.lookup(node.name, "function", "plan"))

    def with_scores(node: Node) -> Node:
        if not (isinstance(node, Call) and is_score(node)):
            return node.map(with_scores)
        if node not in scores:
            scores[node] = score(node.name, WrittenPlan(show(node.parts[0]), state.expand(node.parts[0])))
        return Number(written=repr(scores[node]), span=node.span) if math.isfinite(scores[node]) else _NIL

    def computed(node: Node) -> Computed:
        formula = read_formula(expand_formula(with_scores(node), registry, state.named), registry)
        for name in formula.names:
            raise ExpressionError(
                f"`{name}` is no variable, and has no score around it", _HINT, span=node.span
            )
        return formula.evaluate(None)

    def plain(node: Node) -> float | str | None:
        if (result := computed(node)).kind != "number":
            return str(result.texts()[()]) or None
        return None if math.isnan(number := float(result.numbers())) else number

    if (whole := computed(condition)).kind != "truth":
        raise ExpressionError("this is no condition", _HINT, span=condition.span)
    comparisons = (n for n, _ in condition.walk() if isinstance(n, Operation) and n.operator in _COMPARISONS)
    sides = [side for each in comparisons for side in each.parts if not isinstance(side, Number | Text)]
    return bool(whole.truths()), {show(node): plain(node) for node in (*sides, *scores)}
