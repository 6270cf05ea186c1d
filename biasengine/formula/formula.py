"""The type of a parameter that computes from the values of a case."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ExpressionError, Span, choices, notice
from biasengine.formula.evaluation import BoundFunction, Evaluation, is_any_value, never
from biasengine.formula.scope import Scope, class_error, column_of, hyphen_advice
from biasengine.formula.values import Array, Computed, broadcast
from biasengine.language import nodes
from biasengine.language.nodes import Node
from biasengine.language.print import operator_of

_EQUALITIES = ("==", "!=", "in")


@dataclass(frozen=True, repr=False)
class Formula:
    """The type of a parameter that takes a formula, such as `log(length) > 2`.

    Call `fit` on the training cases, keep its result in your state, and give that to `evaluate`.
    """

    key: str
    """As text, with qualified names: equal for equal formulas."""
    text: str = field(compare=False)
    tree: Node = field(compare=False)
    _functions: Mapping[Node, BoundFunction] = field(compare=False)
    _tables: dict[str, Any] = field(default_factory=dict, compare=False)
    _told: set[str] = field(default_factory=set, compare=False)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Formula {self.text}>"

    @property
    def span(self) -> Span | None:
        """Where it was written, for an error to point at."""
        return self.tree.span

    @property
    def names(self) -> tuple[str, ...]:
        """The features and carried columns that it reads."""
        return tuple(dict.fromkeys(filter(None, map(column_of, self._computed_parts(self.tree)))))

    @property
    def supplied(self) -> frozenset[str]:
        """Each `@name` that it reads, without the `@`."""
        return frozenset(node.name for node, _ in self.tree.walk() if isinstance(node, nodes.Supplied))

    @property
    def learns(self) -> bool:
        """Whether a case's result depends on the training cases, as under `mean`."""
        return any(function.learns for function in self._functions.values())

    def use_tables(self, tables: Mapping[str, Any]) -> None:
        """Read no file for which a model has stored one of these `tables`."""
        self._tables.update(tables)

    def tables(self) -> dict[str, Any]:
        """What its functions read from files, for a model to store."""
        reading = (function for function in self._functions.values() if function.fit and not function.learns)
        return {function.key: function.table(self._tables) for function in reading}

    def _computed_parts(self, node: Node) -> Iterator[Node]:
        """`node` and all below it, but for the constants that functions take."""
        yield node
        function = self._functions.get(node) if isinstance(node, nodes.Call) else None
        for place, part in enumerate(node.parts):
            if function is None or callable(function.arguments[place]):
                yield from self._computed_parts(part)

    def check_names(self, known: Collection[str], classes: Collection[str] = ()) -> None:
        """Raise an error if it reads a column that is not `known`. Otherwise such a column is just nil.

        `classes` are the names of the class column, for a better message.
        """
        for node in self._computed_parts(self.tree):
            if (name := column_of(node)) and name not in known:
                if name in classes:
                    raise class_error(node)
                hint = choices(name, known, "columns") + hyphen_advice(name)
                hint += f'\nIf it is a value, put it in quotation marks: "{name}"' * (node is not self.tree)
                raise ExpressionError(f"there is no column `{name}`", hint, span=node.span)

    def check_values(self, values: Symbols) -> None:
        """Give a notice of each text that is compared with `@value` or `@stored`, and is none of `values`."""
        for node, _ in self.tree.walk():
            if (operator := operator_of(node)) in _EQUALITIES:
                sides = node.parts[0], *(node.parts[1].parts if operator == "in" else node.parts[1:])
                for read, text in itertools.product(filter(is_any_value, sides), sides):
                    if isinstance(text, nodes.Text) and (message := never(read, values, text.value)):
                        self._tell(message)

    def fit(
        self,
        cases: Batch | None,
        supplied: Mapping[str, Array] | None = None,
        weights: Floats | None = None,
        *,
        columns: Mapping[str, Symbols] | None = None,
        each_feature: bool = False,
    ) -> dict[str, Any]:
        """What it learns from training `cases` of these `weights`. The rest is as for `evaluate`."""
        carried = () if cases is None else cases.carried_names
        state: dict[str, Any] = {"carried": [name for name in self.names if name in carried]}
        scope = Scope(cases, supplied or {}, columns or {}, each_feature)
        compares = any(operator_of(node) in _EQUALITIES for node, _ in self.tree.walk())
        if self.learns or compares:  # a comparison is checked against the training cases
            self._compute(scope, state, _ones(scope) if weights is None else weights)
        if cases is not None and len(cases):
            self._doubt_names(scope, cases)
        return state

    def _doubt_names(self, scope: Scope, cases: Batch) -> None:
        """Give a notice of each name that is nil in all the training `cases`, and so is probably misspelt."""
        lenient = sorted(self.supplied) if cases.refers or cases.of_words else []  # elsewhere it is an error
        doubted = [(f"@{name}", "constituent", scope.at_names(), "supplied names") for name in lenient]
        for node in self._computed_parts(self.tree):
            if isinstance(node, nodes.Attribute):
                known = [f"@{name}" for name in {"type", *cases.attribute_names}]
                doubted.append((f"@{node.name}", "constituent", known, "attributes"))
        known = [*cases.names, *cases.carried_names, *scope.columns]
        doubted += [(name, "training case", known, "columns") for name in self.names]
        for name, owner, known, what in doubted:
            if name not in known:
                self._tell(f"no {owner} has `{name}`, so it is nil. {choices(name, known, what)}")

    def evaluate(
        self,
        cases: Batch | None,
        supplied: Mapping[str, Array] | None = None,
        state: dict[str, Any] | None = None,
        *,
        columns: Mapping[str, Symbols] | None = None,
        each_feature: bool = False,
    ) -> Computed:
        """Its result for each case.

        Parameters
        ----------
        cases
            None where the formula may read no feature.
        supplied
            Symbols, numbers or truth values for each `@name`. They broadcast together, and with the cases.
        state
            What `fit` gave. Without it, the formula is fitted on these very cases.
        columns
            Further columns that it may read by name.
        each_feature
            Gives a result that broadcasts to cases × features, and supplies the names that `weigh` has.
        """
        scope = Scope(cases, supplied or {}, columns or {}, each_feature)
        for name in (state or {}).get("carried", ()):
            if cases is not None and name not in (*cases.names, *cases.carried_names):
                hint = "The training cases carried it along, so the problem cases must too."
                raise ExpressionError(f"these cases have no column `{name}`", hint, span=self.span)
        result = (
            self._compute(scope, {}, _ones(scope)) if state is None else self._compute(scope, state, None)
        )
        shape = np.broadcast_shapes(result.shape, (1, 1)) if each_feature else scope.shape
        return replace(result, array=broadcast(result.array, shape))

    def _compute(self, scope: Scope, state: dict[str, Any], weights: Floats | None) -> Computed:
        needed, cases = np.ones((), bool), scope.cases
        if scope.each_feature and cases is not None and cases.trained is not None:
            needed = cases.applies  # the other cells are there only because of other cases in the batch
        return Evaluation(scope, self._functions, self._tables, state, weights, self._tell).compute(
            self.tree, needed
        )

    def _tell(self, message: str) -> None:
        if (fact := re.split(r"\. |; ", message)[0]) not in self._told:  # the advice may differ among folds
            self._told.add(fact)
            notice(message)


def _ones(scope: Scope) -> Floats:
    return np.broadcast_to(1.0, scope.shape[:1] if scope.each_feature else scope.shape)
