"""What a metric is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.plugin.biases import Contributions, State


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Where values lie. Two different values cost `offset + Σ |a - b| / span`."""

    points: Floats
    """Values × dimensions. A value with a NaN has no place, and costs 1 against any other."""
    offset: float = 0.0
    span: float | Floats = 1.0
    """One number for the feature; only `Metric.left_out` may give one for each value."""


@dataclass(frozen=True, eq=False)
class Points:
    """Rows as vectors, a dimension to a feature. The norm is Σ w |Δ| / span, √Σ (w Δ)², or 1 - the cosine."""

    numbers: Floats
    """Rows × features, within ±1e100. Only `manhattan` takes NaN, for nil, and infinity, for a word."""
    norm: Literal["manhattan", "euclidean", "cosine"]
    spans: float | Floats = 1.0
    """What `manhattan` divides each difference by: for each feature, or for each row and feature."""


class Metric:
    """The cost of a mismatch, which the feature's weight then scales. Equal values cost nothing.

    A metric defines `costs` or `coordinates`; the second needs no table of all pairs of values, and
    is much the faster. One that measures its features together defines `points`.
    Nil is the empty text. The constructor's parameters are the metric's keyword
    arguments in an expression.

    A distance that is no sum over features, such as `dot`, needs a search of its own. Such a metric has a
    method `search(state, store, query)`, which gets what `fit` gave, a `biasengine.store.RowStore` and a
    `Query`, and gives the query's neighbours in the store as `biasengine.retrieval.Found`.
    """

    uses_case_weights: bool = False
    """Whether `fit` reads `Classes.weights`. If not, a case of weight n reaches it as n copies."""
    reads_numbers: bool = False
    """Whether it takes values as numbers. A measurement that has no such metric gets a notice."""
    claims_features: bool = True
    """False for a metric that only gives `row_coordinates`, and leaves each feature its own metric."""

    def defines(self, method: str) -> bool:
        """Whether this metric has its own version of the optional `method` of this name."""
        return getattr(type(self), method, None) is not getattr(Metric, method, None)

    def fit(self, rows: Batch, classes: Classes, features: Sequence[str]) -> State:
        """Learn from the stored `rows` and their `classes`, and give the state that was learned.

        `features` are those that this metric is to measure.
        """
        return None

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        """A table of `problem` values × `stored` values of `feature`: costs, finite and not negative.

        `state` is what `fit` gave.
        """
        raise NotImplementedError("a metric defines `costs` or `coordinates`")

    def coordinates(self, state: State, feature: str, values: Sequence[str]) -> Coordinates | None:
        """The places of the `values` of `feature`; or None, to be asked for `costs`.

        `state` is what `fit` gave, which may not have seen these values.
        """
        return None

    def between(self, problem: Floats, stored: Floats) -> Floats | None:
        """A table of `problem` points × `stored` points, for another gap than Σ |a - b|.

        Equal points must have no gap.
        """
        return None

    def row_coordinates(self, state: State, rows: Batch, stored: bool) -> Floats | None:
        """Rows × dimensions: finite coordinates of whole `rows`, such as the log-odds of a model in `state`.

        Σ |a - b| over them, times the problem row's greatest weight, adds to the distance. `stored` says
        that `rows` are just those that `fit` saw, whose coordinates may be taken out of fold.
        """
        return None

    def points(self, state: State, features: Sequence[str], values: Symbols, left_out: bool) -> Points | None:
        """`values` (rows × `features`) as vectors, to be measured together; or None, whatever the values.

        `state` is what `fit` gave. With `left_out` they are stored rows, each to be placed as if `fit` had
        not seen it.
        """
        return None

    def contenders(self, state: State, rows: Batch) -> Bools | None:
        """Which candidate `rows` may win, by `state`. The others get no votes, and so need no search."""
        return None

    def contributions(self, state: State, rows: Batch) -> list[Contributions] | None:
        """What each feature of the problem `rows` adds to the scores of a linear model in `state`.

        `explain` shows these.
        """
        return None

    def left_out(self, state: State, feature: str, values: Sequence[str], labels: Ints) -> Coordinates | None:
        """Where each of the `values` of `feature` would lie, had `state` been fitted without one such row.

        `labels` has that row's label, for each value. Define this only if no other value would move. Without
        it, leave-one-out fits a metric that learns once for every case.
        """
        return None


@dataclass(frozen=True)
class MetricChoice:
    """A metric as an expression names it: `mvdm`, or `numeric(age, "size*")` for some features only.

    A learner's parameter of the type `tuple[MetricChoice, ...]` takes one metric or a list of them.
    """

    name: str
    """The metric and its parameters as text: equal for equal choices."""
    metric: Metric
    features: tuple[str, ...] = ()
    for_derived_numbers: bool = False
    """Whether it measures just the numbers that formulas gave, and of those only what no other metric lists
    by name or reads as numbers. Such a choice comes last."""
