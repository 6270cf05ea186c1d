"""What the names in a formula stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from biasengine.cases.arrays import Floats, Ints, unbroadcast
from biasengine.cases.batch import Batch
from biasengine.cases.case import composed
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ExpressionError, choices
from biasengine.formula.values import Array, Kind, symbol
from biasengine.language import nodes
from biasengine.language.nodes import Node

CONSTANTS = ("true", "false", "nil")


def column_of(node: Node) -> str:
    """The feature or carried column that `node` names; empty if it names none."""
    match node:
        case nodes.Column(name=name) | nodes.Attribute(feature=name):
            return composed(name)
        case nodes.Call(name=name, parts=()) if name not in CONSTANTS:
            return composed(name)
    return ""


def class_error(node: Node) -> ExpressionError:
    """The error for reading the class by the name at `node`."""
    hint = "A problem case has no class. Only `stored` and --where may read it."
    return ExpressionError(
        f"`{column_of(node)}` shows the class, which this cannot read", hint, span=node.span
    )


def column_names(cases: Batch) -> list[str]:
    """The names that a formula may read: the features, and the carried columns."""
    return [*cases.names, *cases.carried_names]


def hyphen_advice(name: str) -> str:
    """What to add to an error about an unknown `name`, in case a subtraction was meant."""
    return f"\nA minus needs spaces around it: {name.replace('-', ' - ')}" if "-" in name else ""


def _nil_if_negative(places: Ints) -> Floats:
    places = unbroadcast(places)
    return np.where(places < 0, np.nan, places)


def _rank(cases: Batch) -> Floats:
    return np.where(cases.present & (cases.distance >= 0), cases.ranks(), np.nan)


_OF_EACH_FEATURE: dict[str, Callable[[Batch], Array]] = {
    "value": lambda cases: cases.values,
    "name": lambda cases: Symbols.of(cases.names)[None],
    "type": lambda cases: cases.type,
    "distance": lambda cases: _nil_if_negative(cases.distance),
    "order": lambda cases: _nil_if_negative(cases.order),
    "rank": _rank,
    "present": lambda cases: cases.present,
    "tag": lambda cases: cases.is_tag[None],
}


@dataclass(frozen=True)
class Scope:
    """The `cases`, further `columns` of theirs, and what is `supplied` as `@name`.

    Under `each_feature` there is a result for each case and feature, and each `@name` describes the feature.
    """

    cases: Batch | None
    supplied: Mapping[str, Array]
    columns: Mapping[str, Symbols]
    each_feature: bool

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape to which every result broadcasts."""
        own = () if self.cases is None else self.cases.shape if self.each_feature else (len(self.cases),)
        return np.broadcast_shapes(own, *(array.shape for array in self.supplied.values()))

    def read(self, node: Node) -> tuple[Kind, Array]:
        """The values of a name, an attribute or an `@name`."""
        array = self._supplied(node) if isinstance(node, nodes.Supplied) else self._column(node)
        if not isinstance(array, Symbols):
            return ("truth", array) if array.dtype == bool else ("number", np.asarray(array, np.float64))
        if self.cases is not None and column_of(node) in self.cases.numeric:
            return "number", array.numbers()
        return "value", array

    def _column(self, node: Node) -> Symbols:
        name, cases = column_of(node), self.cases
        if name in self.columns and (cases is None or name not in cases.names):
            column = self.columns[name]
        elif cases is None:
            raise self._unknown(node, name, "no feature can be read here, so there is no")
        elif name in cases.class_columns and name not in cases.names:
            raise class_error(node)
        elif name in cases.carried_names:
            column = cases.feature_or_carried(name)
        elif isinstance(node, nodes.Attribute):
            column = cases.with_columns([name]).attribute(node.name)[:, 0]
        else:
            column = cases.column(name)
        return column[:, None] if self.each_feature else column

    def _supplied(self, node: nodes.Supplied) -> Array:
        if node.name in self.supplied:
            return self.supplied[node.name]
        if self.each_feature and self.cases is not None:
            if node.name in _OF_EACH_FEATURE:
                return _OF_EACH_FEATURE[node.name](self.cases)
            if node.name in self.cases.attribute_names:
                return self.cases.attribute(node.name)
            if (self.cases.refers or self.cases.of_words) and "-" not in node.name:
                return symbol("")  # other cases may have this attribute
        raise self._unknown(node, f"@{node.name}", "this place supplies no")

    def at_names(self) -> list[str]:
        """Each `@name` that is supplied here."""
        own = [*_OF_EACH_FEATURE, *self.cases.attribute_names] if self.each_feature and self.cases else []
        return [f"@{name}" for name in (*self.supplied, *own)]

    def _unknown(self, node: Node, name: str, cause: str) -> ExpressionError:
        hint = choices(name, [*self.at_names(), *self.columns], "supplied names") + hyphen_advice(name)
        return ExpressionError(f"{cause} `{name}`", hint, span=node.span)
