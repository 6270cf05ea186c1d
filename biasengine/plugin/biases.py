"""What a bias declares and returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from biasengine.cases.arrays import Ints
from biasengine.cases.batch import Batch, Values

State: TypeAlias = Any
"""What `fit` learns, in a form that a model file can hold.

That is: None, numbers, text, numeric arrays, Symbols, Vocabulary, Batch and Classes, and lists, tuples
and dictionaries (with text for keys) of these. A state that is a dictionary may keep a cache under the
key `_cache`, which is not stored.
"""

Contributions: TypeAlias = Mapping[str, Mapping[str, float]]
"""For one row: each outcome (a class, or `yes` for a candidate), and what each feature adds to its score."""


@dataclass(frozen=True)
class Between:
    """Bounds for a number, both included: `n: Annotated[int, Between(1)]`."""

    least: float | None = None
    most: float | None = None


class FeatureName:
    """Marks a parameter that names features."""


Feature: TypeAlias = Annotated[str, FeatureName]
"""A parameter that is a feature's name or a glob. It is completed at the prompt and checked for typos."""

Weight: TypeAlias = Annotated[float, Between(0)]
"""The type of a parameter that takes a number from 0 up."""
Count: TypeAlias = Annotated[int, Between(1)]
"""The type of a parameter that takes a whole number from 1 up."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """Weights for the features `where` says. Both broadcast to cases × features; zero is a proposal."""

    weights: ArrayLike
    where: ArrayLike = True


@dataclass(frozen=True, eq=False)
class Relabelled:
    """The result of a relabel bias. The engine renames the classes and regroups the rows."""

    rows: Batch
    source: Ints | None = None
    """For each row, the input row that it comes from, never falling. None: one for one."""
    names: Mapping[str, str] | Values | None = None
    """New names for the features of `rows`: a map, or rows × features with nil to keep a name."""
    answers: Values | None = None
    """Makes the rows candidates: for each, the answer that it stands for.

    That is a constituent's `origin`, several joined by `+`, or `none`; or a plain class. Stored rows
    then get the classes `no` and `yes`, and a case's candidates are ranked by their share of `yes`.
    """


_Bias = TypeVar("_Bias")


def needs(*what: str) -> Callable[[_Bias], _Bias]:
    """Declare what a bias, metric or learner needs of the cases, so that a misuse is a plain error.

    The needs are `constituents`, `positions`, `candidates`, `words`, `letters` and `words or letters`; any
    other word is taken for an attribute of the constituents, such as `lemma`. A bias on stored cases
    declares `order` to read their ages.
    """

    def declare(bias: _Bias) -> _Bias:
        bias.needs = what  # type: ignore[attr-defined]
        return bias

    return declare


def brings(stage: Callable[..., str]) -> Callable[[_Bias], _Bias]:
    """Declare that a weight bias weighs features that a relabel bias must add first.

    `stage` is called with the weight bias's arguments, and gives that relabel stage as text. A plan that
    lacks the stage gets it after its other relabel stages. A task can bring a stage too, which then
    follows the last one that needs words or constituents.
    """

    def declare(bias: _Bias) -> _Bias:
        bias.biasengine_brings = stage  # type: ignore[attr-defined]
        return bias

    return declare
