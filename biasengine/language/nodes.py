"""The syntax tree. Every node knows its span, so that any later error can point at it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from biasengine.core.errors import Span


@dataclass(frozen=True)
class Node:
    parts: tuple["Node", ...] = ()
    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)

    def map(self, change: Callable[["Node"], "Node"]) -> Self:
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
    written: str

    @property
    def value(self) -> float:
        return float(self.written)


@dataclass(frozen=True, kw_only=True)
class Text(Node):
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
class Range(Node):
    """`{first..last}`, both included."""

    first: int
    last: int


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
