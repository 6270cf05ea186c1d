"""The typed parameters of an offer, read from its signature."""

import inspect
import math
import sys
import types
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from biasengine.cases.arrays import Bools, Floats
from biasengine.cases.symbols import Symbols
from biasengine.core.files import note_input
from biasengine.formula.formula import Formula
from biasengine.plugin.biases import Between, FeatureName
from biasengine.plugin.hooks import LEARNER_KINDS
from biasengine.plugin.learners import Learner
from biasengine.plugin.metrics import MetricChoice
from biasengine.plugin.subplans import SubPlan
from biasengine.plugin.votes import VoteRule

REQUIRED: Any = inspect.Parameter.empty
_TRUTH = {"true": True, "false": False}
_WORDS: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a name or a quoted string",
    Path: "a path",
    MetricChoice: "a metric",
    Learner: "a learner",
    VoteRule: "a vote rule",
    Formula: "a formula",
    SubPlan: "a plan of weight and discard biases",
    Floats: "a formula that gives numbers",
    Bools: "a condition",
    Symbols: "a formula",
}
_OFFERED: dict[type, tuple[str, ...]] = {
    MetricChoice: ("metric",),
    Learner: LEARNER_KINDS,
    VoteRule: ("vote",),
}


@dataclass
class Parameter:
    name: str
    default: Any = REQUIRED
    types: list[type] = field(default_factory=list)
    literals: list[Any] = field(default_factory=list)
    bounds: Between = field(default_factory=Between)
    many: bool = False
    """Whether it takes a list."""
    variadic: bool = False
    keyword_only: bool = False
    any_keyword: bool = False
    """Whether it takes every keyword that no other parameter has."""
    nullable: bool = False
    names_features: bool = False
    help: str = ""

    @property
    def written(self) -> str:
        """The name that users write: `class` for `class_`."""
        return self.name.removesuffix("_")

    @property
    def offered_kinds(self) -> tuple[str, ...]:
        """The kinds of offer that a value may name, such as `metric`."""
        return tuple(kind for type_ in self.types for kind in _OFFERED.get(type_, ()))

    def describe(self) -> str:
        """What one value must be, in words."""
        words = (
            ["a feature's name or a quoted glob"] if self.names_features else [_WORDS[t] for t in self.types]
        )
        text = " or ".join([*words, *(f"`{literal}`" for literal in self.literals)])
        least, most = self.bounds.least, self.bounds.most
        if least is not None:
            return f"{text} from {least:g} " + ("up" if most is None else f"to {most:g}")
        return text if most is None else f"{text} up to {most:g}"

    def read(self, text: str, *, quoted: bool = False) -> Any:
        """One value from the text that a user wrote. Raises ValueError if it does not suit."""
        if not quoted and self.nullable and text.lower() == "none" and str not in self.types:
            return None
        for literal in self.literals:
            if str(literal) == text:
                return literal
        if bool in self.types and text.lower() in _TRUTH and not quoted:
            return _TRUTH[text.lower()]
        if (int in self.types or float in self.types) and not quoted:
            try:
                return self._number(text)
            except ValueError:
                if str not in self.types:
                    raise
        if Path in self.types:
            return note_input(Path(text))
        if str in self.types:
            return text
        raise ValueError(text)

    def _number(self, text: str) -> float:
        number = float(text)
        least, most = self.bounds.least, self.bounds.most
        if (
            not math.isfinite(number)
            or (least is not None and number < least)
            or (most is not None and number > most)
        ):
            raise ValueError(text)
        if int in self.types and number.is_integer() and abs(number) < 2**53:
            return int(number)
        if float in self.types:
            return number
        raise ValueError(text)

    def absorb(self, annotation: Any) -> None:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is Annotated:
            for mark in arguments[1:]:
                if isinstance(mark, Between):
                    self.bounds = mark
                elif isinstance(mark, str):
                    self.help = mark
                self.names_features |= mark is FeatureName
            self.absorb(arguments[0])
        elif origin in (typing.Union, types.UnionType):
            for argument in arguments:
                self.absorb(argument)
        elif origin is Literal:
            self.literals += arguments
        elif origin in (tuple, list, Sequence):
            self.many = True
            self.absorb(arguments[0])
        elif annotation is type(None):
            self.nullable = True
        elif annotation in _WORDS:
            self.types += [annotation] * (annotation not in self.types)
        elif annotation in (REQUIRED, Any, object):
            self.types = (
                [type(self.default)] if type(self.default) in (bool, str) else [bool, int, float, str]
            )
        else:
            raise TypeError(
                f"no expression can give its parameter `{self.name}` a value of the type {annotation}"
            )


def parameters_of(target: Callable[..., Any], skip: int) -> list[Parameter]:
    """The parameters of a function or a constructor, after the first `skip`, which the engine fills."""
    declared = list(inspect.signature(target).parameters.values())
    if len(declared) < skip:
        raise TypeError(f"it must take {'`cases` and `weights`' if skip == 2 else '`cases`'} first")
    found = []
    for given in declared[skip:]:
        any_keyword = given.kind is given.VAR_KEYWORD
        if any_keyword and given.annotation not in (Formula, "Formula"):
            continue
        parameter = Parameter(
            given.name,
            _default(target, given),
            variadic=given.kind is given.VAR_POSITIONAL,
            keyword_only=given.kind is given.KEYWORD_ONLY or any_keyword,
            any_keyword=any_keyword,
        )
        parameter.absorb(_evaluated(given.annotation, target))
        found.append(parameter)
    return found


def _default(target: Callable[..., Any], given: inspect.Parameter) -> Any:
    declared = getattr(target, "__dataclass_fields__", {}).get(given.name)
    return declared.default_factory() if declared and callable(declared.default_factory) else given.default


def _evaluated(annotation: Any, target: Callable[..., Any]) -> Any:
    """An annotation that `from __future__ import annotations` left as text, as a type."""
    if not isinstance(annotation, str):
        return annotation
    scope: dict[str, Any] = {}
    for owner in reversed(target.__mro__ if isinstance(target, type) else [target]):
        scope |= vars(sys.modules[owner.__module__])
    holder = types.SimpleNamespace(__annotations__={"it": annotation})
    return typing.get_type_hints(holder, scope, include_extras=True)["it"]
