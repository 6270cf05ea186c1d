"""The syntax tree. Every node knows its span, so that any later error can point at it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from biasengine.core.errors import Span


@dataclass(frozen=True)
class Node:
    """A part of an expression, with the `parts` inside it and the `span` of text that it came from."""

    parts: tuple["Node", ...] = ()
    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    def map(self, change: Callable[["Node"], "Node"]) -> Self:
        """This node with `change` applied to each of its parts."""
        return replace(self, parts=tuple(map(change, self.parts)))

    def walk(self) -> Iterator[tuple["Node", int]]:
        """This node and all below it, each with its depth."""
        waiting: list[tuple[Node, int]] = [(self, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            waiting += ((part, depth + 1) for part in reversed(node.parts))


@dataclass(frozen=True, kw_only=True)
class Number(Node):
    """A number, as it was written."""

    written: str

    @property
    def value(self) -> float:
        return float(self.written)


@dataclass(frozen=True, kw_only=True)
class Text(Node):
    """A quoted string."""

    value: str


@dataclass(frozen=True, kw_only=True)
class Call(Node):
    """A name, with its arguments for parts."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Keyword(Node):
    """`name=value`."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Column(Node):
    """A name in backticks, which can only mean a feature or a carried column."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Attribute(Node):
    """`feature@name`."""

    feature: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Supplied(Node):
    """`@name`."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Operation(Node):
    """Any operator of formulas but `+` and `*`, which plans have too. `-` with one part negates it."""

    operator: str


@dataclass(frozen=True, kw_only=True)
class Range(Node):
    """`{first..last}`: the whole numbers from one to the other, both included."""

    first: int
    last: int


@dataclass(frozen=True, kw_only=True)
class Interval(Node):
    """`{low..high}` with a decimal point in either end: any number between the two."""

    low: float
    high: float

    def at(self, share: float) -> Number:
        """The number that lies `share` of the way from `low` (0) to `high` (1).

        A positive range of a factor of ten or more is crossed in equal ratios, any other in equal steps.
        The number is rounded to the few digits that tell it from those a thousandth of the way off.
        """
        if self.low > 0 and self.high >= 10 * self.low:
            value = scale = self.low ** (1 - share) * self.high**share
        else:
            value, scale = self.low * (1 - share) + self.high * share, self.high - self.low
        value = min(max(round(value, 3 - math.floor(math.log10(scale))), self.low), self.high)
        return Number(written=repr(float(value)).removesuffix(".0"), span=self.span)


class Listing(Node):
    """`[a, b]`."""


class Choice(Node):
    """`{a, b}`."""


class Maybe(Node):
    """`a?`."""


class Product(Node):
    """`a * 2`."""


class Sum(Node):
    """`a + b`."""


class Stages(Node):
    """`a | b`. With no parts, the empty plan."""


class Arrow(Node):
    """`a -> learner`: a plan, then one learner or more."""
