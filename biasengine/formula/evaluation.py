"""Computing a formula's tree on whole arrays."""

import difflib
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ExpressionError
from biasengine.formula.scope import CONSTANTS, Scope
from biasengine.formula.values import Array, Computed, Kind, broadcast, flat, symbol
from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.language.print import operator_of, show

_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power}
_ORDER = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_VALUES_COMPARED = 2000
"""Among how many of a feature's values the nearest to a misspelt one is sought."""


@dataclass(frozen=True)
class BoundFunction:
    """One call of a function that a plugin offers."""

    key: str
    """The call as text, with qualified names."""
    arguments: tuple[Any, ...]
    """For each argument, its constant; or the method of `Computed` that gives its array."""
    apply: Callable[..., Array]
    fit: Callable[..., Any] | None
    """If there is one, `apply` takes its result first."""
    learns: bool
    """Whether what `fit` gives depends on the cases. If not, it is a table that `fit` reads from a file."""

    def table(self, tables: dict[str, Any]) -> Any:
        """What `fit` reads from a file, which is kept among `tables`."""
        if self.fit and self.key not in tables:
            no_cases = Computed("nil", Symbols.of([]), Node(), None, np.zeros(0, bool))
            given = (argument(no_cases) if callable(argument) else argument for argument in self.arguments)
            tables[self.key] = self.fit(np.zeros(0), *given)
        return tables[self.key]


@dataclass
class Evaluation:
    """One pass over a tree. If there are `weights`, the cases are training cases, and `state` is filled."""

    scope: Scope
    functions: Mapping[Node, BoundFunction]
    tables: dict[str, Any]
    state: dict[str, Any]
    weights: Floats | None
    tell: Callable[[str], None]

    def compute(self, node: Node, needed: Bools) -> Computed:
        """The result of `node`. Only where it is `needed` can a value be an error."""
        return Computed(*self._result(node, needed), node, self.scope.cases, needed)

    def _result(self, node: Node, needed: Bools) -> tuple[Kind, Array]:
        match node:
            case nodes.Number():
                return "number", np.array(node.value)
            case nodes.Text():
                return "text", symbol(node.value)
            case nodes.Call(name=name, parts=()) if name in CONSTANTS:
                return ("nil", symbol("")) if name == "nil" else ("truth", np.array(name == "true"))
            case nodes.Call(name="if", parts=(condition, first, second)):
                holds = self.compute(condition, needed).truths()
                return _either(
                    holds, self.compute(first, needed & holds), self.compute(second, needed & ~holds)
                )
            case nodes.Call(name="not", parts=(condition,)):
                return "truth", np.asarray(~self.compute(condition, needed).truths())
            case nodes.Call(name="missing", parts=(value,)):
                return "truth", np.asarray(~self.compute(value, needed).present)
            case nodes.Call() if node.parts:
                return self._called(node, needed)
        operator = operator_of(node)
        if not operator:
            return self.scope.read(node)
        if operator in ("and", "or"):
            return "truth", self._connected(node, operator == "and", needed)
        if operator in _ARITHMETIC or operator == "negative":
            return "number", self._arithmetic(node, operator, needed)
        return "truth", np.asarray(self._compared(node, operator, needed))

    def _connected(self, node: Node, is_and: bool, needed: Bools) -> Bools:
        undecided = np.ones((), bool)
        for part in node.parts:
            undecided = undecided & (self.compute(part, needed & undecided).truths() == is_and)
        return np.asarray(undecided == is_and)

    def _arithmetic(self, node: Node, operator: str, needed: Bools) -> Floats:
        operands = [self.compute(part, needed).numbers() for part in node.parts]
        with np.errstate(all="ignore"):
            result = (
                -operands[0] if operator == "negative" else functools.reduce(_ARITHMETIC[operator], operands)
            )
        if operator == "**":  # which gives 1 for nil**0 and 1**nil
            result = np.where(np.isnan(operands[0]) | np.isnan(operands[1]), np.nan, result)
        return self._finite(node, np.asarray(result), operands, needed)

    def _finite(self, node: Node, result: Floats, operands: list[Floats], needed: Bools) -> Floats:
        """`result` with nil for what is not finite; and a notice of that, unless an operand was nil."""
        if (finite := np.isfinite(result)).all():
            return result
        new = functools.reduce(np.logical_and, map(np.isfinite, operands), ~finite & needed)
        if operands and new.any():
            self.tell(f"`{show(node)[:60]}` is not a finite number for some cases, and so is nil there")
        return np.where(finite, result, np.nan)

    def _compared(self, node: Node, operator: str, needed: Bools) -> Any:
        left = self.compute(node.parts[0], needed)
        if operator in _ORDER:
            return _ORDER[operator](left.numbers(), self.compute(node.parts[1], needed).numbers())
        found = np.zeros((), bool)
        for other in node.parts[1].parts if operator == "in" else node.parts[1:]:
            right = self.compute(other, needed)
            self._doubt(left, right)
            self._doubt(right, left)
            found = found | ((_equal(left, right) != (operator == "!=")) & left.present & right.present)
        return found

    def _doubt(self, written: Computed, other: Computed) -> None:
        """Give a notice of a constant that no training case has for its value."""
        if self.weights is None:
            return
        if written.kind == "nil":
            self.tell(f"a comparison with nil is always false; write missing({show(other.node)[:60]})")
        elif isinstance(written.node, nodes.Text) and other.kind == "value" and self.scope.cases:
            message = "" if is_any_value(other.node) else never(other.node, other.texts(), written.node.value)
            if message:
                self.tell(message)

    def _called(self, node: Node, needed: Bools) -> tuple[Kind, Array]:
        function = self.functions[node]
        given = [
            argument(self.compute(part, needed)) if callable(argument) else argument
            for part, argument in zip(node.parts, function.arguments, strict=True)
        ]
        arrays = [array for array in given if isinstance(array, Symbols | np.ndarray)]
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
        with np.errstate(all="ignore"):
            if function.fit is None:
                result = function.apply(*_flattened(given, shape))
            elif function.learns and self.scope.each_feature and _reads_the_feature(node):
                shape, result = self.scope.shape, self._learned_by_feature(function, given)
            else:
                result = function.apply(self._learned(function, given, shape), *_flattened(given, shape))
        if result.shape != (np.prod(shape),):
            raise ExpressionError("this function did not give one value for each that it got", span=node.span)
        if isinstance(result, Symbols):  # what comes from a table may be a number, as a feature may
            return "text" if function.fit is None else "value", Symbols(
                result.codes.reshape(shape), result.vocabulary
            )
        if result.dtype == bool:
            return "truth", result.reshape(shape)
        operands = [array for array in arrays if isinstance(array, np.ndarray)]
        return "number", self._finite(node, result.astype(np.float64).reshape(shape), operands, needed)

    def _learned(self, function: BoundFunction, given: list[Any], shape: tuple[int, ...]) -> Any:
        if not function.learns:
            return function.table(self.tables)
        if self.weights is not None and function.fit and function.key not in self.state:
            weights = self.weights[:, None] if self.scope.each_feature else self.weights
            shape = np.broadcast_shapes(shape, weights.shape)
            self.state[function.key] = function.fit(*_flattened([weights, *given], shape))
        return self.state[function.key]

    def _learned_by_feature(self, function: BoundFunction, given: list[Any]) -> Array:
        """Apply a function that learns from each feature apart. A new feature had no training case."""
        shape, names = self.scope.shape, self.scope.cases.names if self.scope.cases is not None else ()
        whole = [broadcast(item, shape) if isinstance(item, Symbols | np.ndarray) else item for item in given]

        def cells(rows: slice, column: int) -> list[Any]:
            return [item[rows, column] if isinstance(item, Symbols | np.ndarray) else item for item in whole]

        assert function.fit
        if self.weights is not None:
            self.state[function.key] = {
                name: function.fit(self.weights, *cells(slice(None), column))
                for column, name in enumerate(names)
            }
        states, results = self.state[function.key], []
        for column, name in enumerate(names):
            state = states[name] if name in states else function.fit(np.zeros(0), *cells(slice(0), column))
            results.append(function.apply(state, *cells(slice(None), column)))
        by_row = np.arange(np.prod(shape)).reshape(shape[::-1]).T.ravel()
        if results and isinstance(results[0], Symbols):
            return Symbols.concatenate([Symbols.of(result) for result in results])[by_row]
        return np.concatenate([np.asarray(result) for result in results] or [np.zeros(0)])[by_row]


def is_any_value(node: Node) -> bool:
    """Whether `node` stands for the values of several features in turn, which must be checked together."""
    return isinstance(node, nodes.Supplied) and node.name in ("value", "stored")


def never(node: Node, values: Symbols, text: str) -> str:
    """The notice that `text` is none of the `values` of `node`; empty if it is one."""
    if (values == text).any():
        return ""
    known = [value for value in flat(values, values.shape).distinct()[0][:_VALUES_COMPARED] if value]
    nearest = difflib.get_close_matches(text[:100], known, 1, 0)
    return f"`{show(node)[:60]}` is never `{text[:40]}` in the training cases" + "".join(
        f"; the nearest value is `{value[:40]}`" for value in nearest
    )


def _reads_the_feature(node: Node) -> bool:
    return any(isinstance(part, nodes.Supplied) for part, _ in node.walk())


def _flattened(arguments: list[Any], shape: tuple[int, ...]) -> list[Any]:
    return [flat(item, shape) if isinstance(item, Symbols | np.ndarray) else item for item in arguments]


def _equal(left: Computed, right: Computed) -> Any:
    """Where two results that are not nil are equal: as numbers if one is a number, and else as they are."""
    if "number" in (left.kind, right.kind):
        return left.numbers(strict=False) == right.numbers(strict=False)
    if "truth" in (left.kind, right.kind):
        return left.truths() == right.truths()
    larger, smaller = sorted((left.texts(), right.texts()), key=lambda texts: -texts.codes.size)
    return larger == smaller


def _either(holds: Bools, first: Computed, second: Computed) -> tuple[Kind, Array]:
    """The result of `if`. Its kind follows from the formula alone, and so is the same in every batch."""
    kinds = {first.kind, second.kind}
    if kinds == {"truth"}:
        return "truth", np.where(holds, first.truths(), second.truths())
    if "number" in kinds and "text" not in kinds:
        return "number", np.where(holds, first.numbers(), second.numbers())
    both = Symbols.concatenate(
        [symbol("")[None], *(flat(side.texts(), side.shape) for side in (first, second))]
    )
    one, other = np.split(both.codes[1:], [np.prod(first.shape, dtype=int)])
    codes = np.where(holds, one.reshape(first.shape), other.reshape(second.shape))
    return "text" if "text" in kinds else "value", Symbols(codes, both.vocabulary)
