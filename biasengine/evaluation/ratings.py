"""Scoring given answers, and comparing the scores with people's ratings."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.frames import FrameLibrary, to_frame
from biasengine.core.display import Plotted
from biasengine.core.errors import InputError, notice
from biasengine.evaluation import statistics
from biasengine.evaluation.experiment import task_of
from biasengine.evaluation.items import RATING, Items, ItemsLike, items_of
from biasengine.evaluation.ladder import Comparison, Entry, LadderRow
from biasengine.evaluation.measures import Measure, Measured, MeasureName, MeasureOptions
from biasengine.evaluation.people.goodness import Goodness, ceiling, goodness, null_parameters
from biasengine.evaluation.people.responses import Responses
from biasengine.evaluation.scores import AvailableScores, estimate_of
from biasengine.evaluation.subsets import SubsetRows, Subsets, members_of
from biasengine.model.model import Model
from biasengine.plugin.scores import LEAST_PROBABILITY, Estimate, Judged, Score


class Figure(NamedTuple):
    """A score or a difference of two, with its 95% interval and its p; None where the items give none."""

    value: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None

    def as_difference(self) -> dict[str, Any]:
        """A difference between two plans, under its JSON keys."""
        return {"difference": self.value, "difference_interval": self.interval, "p": self.p}


def difference_of(row: LadderRow | None) -> Figure:
    """A row's difference from the first plan."""
    return (
        Figure(row.difference, row.difference_interval, row.difference_interval and row.p)
        if row
        else Figure()
    )


@dataclass(frozen=True)
class Agreement:
    """How well the scores of so many rated `items` agree with their ratings."""

    items: int
    groups: int
    """How many lemmas, or other groups, the intervals rest on."""
    figures: Mapping[str, Figure]
    """Each measure of agreement, by its key."""

    @property
    def pearson(self) -> Figure:
        """Pearson's r."""
        return self.figures["pearson"]

    @property
    def spearman(self) -> Figure:
        """Spearman's rank correlation."""
        return self.figures["spearman"]

    def to_json(self) -> dict[str, Any]:
        """The figures under their JSON keys."""
        values = {key: figure.value for key, figure in self.figures.items()}
        intervals = {f"{key}_interval": figure.interval for key, figure in self.figures.items()}
        return {**values, **intervals, "rated": self.items, "groups": self.groups}


@dataclass(frozen=True, eq=False, repr=False)
class Ratings(Plotted):
    """A plan's score for each item, and how the scores agree with people's ratings.

    Attributes
    ----------
    expression
        The plan.
    items
        What was scored.
    scores
        Each item's share of the votes, or other measure, in the order of the items.
    measures
        The scores of agreement, such as Pearson's r.
    by
        The column whose values part the items into subsets, if any.
    free
        How many parameters were fitted to these responses; None if the scores are held out.
    predictions
        What the scores predict, if that was settled without these responses.
    """

    expression: str
    items: Items
    scores: Floats
    measures: Sequence[Score]
    by: str | None = None
    free: int | None = 0
    predictions: Floats | None = None

    def __repr__(self) -> str:
        return f"<Ratings of {len(self.scores)} items by {self.expression!r}>"

    @property
    def pearson(self) -> float | None:
        """Pearson's r of scores and ratings; None without ratings, or if either side does not vary."""
        return self.overall.pearson.value

    @property
    def spearman(self) -> float | None:
        """The same for Spearman's rank correlation."""
        return self.overall.spearman.value

    @property
    def responses(self) -> Responses:
        """The items with people's responses, as `eval` and `search` have gathered them."""
        if not isinstance(self.items, Responses):
            raise InputError("`rate` gives scores and correlations only", "Use `evaluate(responses=…)`.")
        return self.items

    @functools.cached_property
    def fit(self) -> Goodness:
        """The `log_likelihood`, `aic`, `bic` and `rmse` of the scores."""
        predicted = self.responses.predicted(self.scores) if self.predictions is None else self.predictions
        found = goodness(self.responses, predicted, self.free)
        if self.items.kind == "ratings" and self.measures:  # the line hides an r below 0, and differs by fold
            return replace(found, pearson=self.pearson)
        return found

    def tell_of_impossible_answers(self) -> None:
        """Give a notice if people chose what has no probability, since that can outweigh all the rest."""
        if self.items.kind == "ratings":
            return
        rows = self.responses.rows
        impossible = (self.scores[rows.item] <= LEAST_PROBABILITY) & (rows.value > 0)
        if impossible.any():
            weights = rows.value if self.items.kind == "choices" else np.ones(len(rows.value))
            count, example = weights[impossible].sum(), self.items.labels()[rows.item[impossible][0]]
            cost = f" Together they cost {-count * math.log(LEAST_PROBABILITY):,.0f} of its log-likelihood."
            notice(
                f"{count:,.0f} of {weights.sum():,.0f} {self.items.kind} are of answers that"
                f" `{self.expression}` cannot give, such as `{example}`."
                f"{cost * (self.items.kind == 'choices')} Allow for them with `-> choice(lapse=…)`, or score"
                " groups of answers with --pool"
            )

    @functools.cached_property
    def overall(self) -> Agreement:
        """The correlations of all the rated items, each with its `value` and its 95% `interval`."""
        return self._agreement(np.arange(len(self.scores)))

    @functools.cached_property
    def subsets(self) -> dict[str, Agreement]:
        """The same for each value of the column `by`."""
        members = {} if self.by is None else members_of(self.items.column(self.by))
        return {value: self._agreement(chosen) for value, chosen in members.items()}

    def _marks(self, score: Score, chosen: Ints) -> Floats:
        return self.items.marks_for(score, self.scores)[chosen]

    def _estimate(self, score: Score, chosen: Ints) -> Estimate:
        return estimate_of(score, self._marks(score, chosen), lambda: self.items.groups[chosen])

    def _agreement(self, chosen: Ints) -> Agreement:
        ratings, figures = self.items.ratings, {score.key: Figure() for score in self.measures}
        if ratings is None or not len(chosen := chosen[~np.isnan(ratings[chosen])]):
            return Agreement(0, 0, figures)
        groups = self.items.groups[chosen]
        for score in self.measures:
            if not math.isnan((found := self._estimate(score, chosen)).value):
                figures[score.key] = Figure(found.value, statistics.interval(score, found, groups))
        return Agreement(len(chosen), len(np.unique(groups)), figures)

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """Each item's carried columns, class and `score`, in a frame of `pandas` or `polars`."""
        cases, ratings = self.items.cases, self.items.ratings
        columns: dict[str, Any] = {name: values.tolist() for name, values in cases.carried.items()}
        if not cases.classes.is_classless:
            columns[cases.class_name] = self.items.column(cases.class_name).tolist()
        columns |= (
            {} if ratings is None else {RATING if self.items.kind == "ratings" else "observed": ratings}
        )
        return to_frame(columns | {"score": self.scores}, library)

    def to_json(self) -> dict[str, Any]:
        """What `biasengine rate --json` writes."""
        subsets = {value: agreement.to_json() for value, agreement in self.subsets.items()}
        fitted: dict[str, Any] = {}
        if isinstance(items := self.items, Responses):
            best, null = ceiling(items), vars(null_ratings(items, ()).fit)
            fitted["fit"] = {**vars(self.fit), "null": null, "ceiling": best and vars(best)}
            fitted |= {"responses": items.kind, "labels": items.labels()}
            fitted["observed"] = [
                None if math.isnan(seen) else seen for seen in np.asarray(items.ratings).tolist()
            ]
        return {
            "expression": self.expression,
            "measure": self.items.measure.name,
            "scores": self.scores.tolist(),
            **self.overall.to_json(),
            **fitted,
            **({"by": subsets} if self.by else {}),
        }


@dataclass(frozen=True, eq=False, repr=False)
class RatingComparison(Plotted):
    """Several plans' agreement with the same ratings.

    Attributes
    ----------
    results
        Each plan's `Ratings`.
    training_cases
        How many cases the plans were fitted on.
    score
        What the plans are compared by.
    null
        The null model's predictions: the overall shares, or the mean rating.
    """

    results: Sequence[Ratings]
    training_cases: int
    score: Score
    null: Ratings | None = None

    def __repr__(self) -> str:
        return f"<RatingComparison of {len(self.results)} plans>"

    @functools.cached_property
    def differences(self) -> list[Figure]:
        """Each plan's `score` less the first plan's. The p values have Holm's correction."""
        return list(map(difference_of, _compared(self.results, self.score).ladder(self.score)))

    @functools.cached_property
    def breakdown(self) -> list[SubsetRows]:
        """For each plan, `rows` for the values of the column `by`, and the `interaction_p` between them."""
        items = self.results[0].items
        if not (subsets := Subsets.of(items.cases.take(items.known_ratings()[0]), self.results[0].by)):
            return [SubsetRows({}, None) for _ in self.results]
        whole = _compared(self.results, self.score)
        return subsets.ladder(whole, self.score, whole.groups)

    @property
    def null_difference(self) -> Figure:
        """The null model's difference, without correction. A correlation with a constant has none."""
        if not self.null or self.score.scale == "correlation":
            return Figure()
        return difference_of(_compared([self.results[0], self.null], self.score).ladder(self.score)[1])

    def to_json(self) -> dict[str, Any]:
        """What `biasengine eval --ratings --json` writes."""
        results = [
            {**result.to_json(), **gain.as_difference()}
            for result, gain in zip(self.results, self.differences, strict=True)
        ]
        for found, within in zip(results, self.breakdown, strict=True):
            for value, figures in found.get("by", {}).items():
                figures |= difference_of(within.rows.get(value)).as_difference()
                found["interaction_p"] = {self.score.key: within.interaction_p}
        return {"cases": self.training_cases, "items": len(self.results[0].items), "results": results}


def _compared(results: Sequence[Ratings], score: Score) -> Comparison:
    """Some plans' scores of the rated items, to be compared with the first plan's."""
    items, key = results[0].items, score.key
    known = np.flatnonzero(items.known_ratings()[0])
    entries = [
        Entry(each.expression, {key: each._estimate(score, known)}, marks={key: [each._marks(score, known)]})
        for each in results
    ]
    return Comparison(entries, entries[0], items.groups[known])


def rate(
    model: Model,
    items: ItemsLike,
    *,
    by: str | None = None,
    measure: MeasureName | None = None,
    radius: float | None = None,
) -> Ratings:
    """Score given answers with a model, as `biasengine rate` does.

    Parameters
    ----------
    model
        A fitted model.
    items
        A file, a data frame or cases, like those of the model. The class of each (for words, the form) is
        the answer to score. A column `rating` holds people's ratings.
    by
        A column. The correlations are also given for each of its values.
    measure, radius
        What is scored: the class's `share` of the votes; `familiarity`, the log of the sum of all votes,
        which is the default where the stored cases have no class; the mean `distance` of the k nearest; or
        how many `neighbours` lie within the `radius`, by default 1. Only `share` needs the items' classes.

    Returns
    -------
    Ratings
        With `scores`, `pearson` and `spearman`.

    Examples
    --------
    >>> from biasengine import Case, Model, rate
    >>> stored = [Case(features={"last": "f"}, class_=plural) for plural in ("ves", "ves", "ves", "s")]
    >>> rate(Model("base").fit(stored), [Case(features={"last": "f"}, class_="s")]).scores.tolist()
    [0.25]
    """
    stored = model.cases
    asked = Measure.of(MeasureOptions(measure=measure, radius=radius), stored)
    read, task = items_of(items, stored, model.registry, by, asked), task_of(stored, model.registry)
    measures = AvailableScores(model.registry, task, stored, read.cases, responses="ratings").choose(None)
    answers = read.measure.answers(Measured(stored, model.predict, model.nearest), read.cases.unsolved())
    judged = Judged(task, read.cases, answers)
    return ratings_of(model.expression, read, judged, read.marks(judged), measures, by)


def null_ratings(responses: Responses, measures: Sequence[Score]) -> Ratings:
    """The predictions of the null model, which knows nothing of the items."""
    null = responses.null()
    return Ratings("(null model)", responses, null, measures, None, null_parameters(responses), null)


def ratings_of(
    plan: str, items: Items, judged: Judged, marks: Floats, measures: Sequence[Score], by: str | None
) -> Ratings:
    """A plan's scores of the items, with a notice of those that nothing voted for, or of no correlation."""
    result = Ratings(plan, items, marks[:, 0], measures, by)
    result.tell_of_impossible_answers()
    silent = judged.answers.by_default if judged.answers.numeric else result.scores == 0
    if items.kind == "ratings" and not items.cases.classes.numeric and (unscored := np.count_nonzero(silent)):
        notice(
            f"{unscored:,} of {len(items):,} items score {result.scores[silent][0]:.0f} under `{plan}`,"
            " as no neighbour votes for them; check that they are written with the symbols of the stored"
            " cases"
        )
    if items.ratings is not None and result.pearson is None:
        notice(f"there is no correlation under `{plan}`: the scores or the ratings do not vary")
    return result
