"""Scoring given answers, and comparing the scores with people's ratings."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biasengine.cases.arrays import Floats, Ints
from biasengine.cases.frames import FrameLibrary, to_frame
from biasengine.core.display import Displayed
from biasengine.core.errors import notice
from biasengine.data.frames import Cases
from biasengine.data.reading import Reader, as_cases
from biasengine.evaluation import correlation
from biasengine.evaluation.correlation import Estimate
from biasengine.evaluation.items import RATING, Items, ItemsLike, items_of
from biasengine.evaluation.results import split_label
from biasengine.evaluation.statistics import holm
from biasengine.model.model import Model
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry


@dataclass(frozen=True)
class Agreement:
    """How well the scores of so many rated `items` agree with their ratings."""

    items: int
    groups: int
    """How many lemmas, or other groups, the intervals rest on."""
    pearson: Estimate
    spearman: Estimate

    def to_json(self) -> dict[str, Any]:
        """The figures under their JSON keys."""
        return {
            "pearson": self.pearson.value,
            "spearman": self.spearman.value,
            "pearson_interval": self.pearson.interval,
            "spearman_interval": self.spearman.interval,
            "rated": self.items,
            "groups": self.groups,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Ratings(Displayed):
    """A plan's score for each item, and how the scores agree with people's ratings.

    Attributes
    ----------
    expression
        The plan.
    items
        What was scored.
    scores
        Each item's share of the votes, in the order of the items.
    by
        The column whose values part the items into subsets, if any.
    """

    expression: str
    items: Items
    scores: Floats
    by: str | None = None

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

    @functools.cached_property
    def overall(self) -> Agreement:
        """Both correlations of all the rated items, each with its `value` and its 95% `interval`."""
        return self._agreement(np.arange(len(self.scores)))

    @functools.cached_property
    def subsets(self) -> dict[str, Agreement]:
        """The same for each value of the column `by`."""
        if self.by is None:
            return {}
        values, places = self.items.column(self.by).distinct()
        members = np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(places)))
        return dict(zip(values, map(self._agreement, members), strict=False))

    def _agreement(self, chosen: Ints) -> Agreement:
        ratings = self.items.ratings
        if ratings is None:
            return Agreement(0, 0, Estimate(None), Estimate(None))
        chosen = chosen[~np.isnan(ratings[chosen])]
        sides = self.scores[chosen], ratings[chosen], self.items.groups[chosen]
        return Agreement(
            len(chosen),
            len(np.unique(sides[2])),
            correlation.correlation(correlation.pearson, *sides),
            correlation.correlation(correlation.spearman, *sides),
        )

    def to_frame(self, library: FrameLibrary = None) -> Any:
        """Each item's carried columns, class and `score`, in a frame of `pandas` or `polars`."""
        cases, ratings = self.items.cases, self.items.ratings
        columns: dict[str, Any] = {name: values.tolist() for name, values in cases.carried.items()}
        columns[cases.class_name] = self.items.column(cases.class_name).tolist()
        return to_frame(
            columns | ({} if ratings is None else {RATING: ratings}) | {"score": self.scores}, library
        )

    def to_json(self) -> dict[str, Any]:
        """What `biasengine rate --json` writes."""
        subsets = {value: agreement.to_json() for value, agreement in self.subsets.items()}
        return {
            "expression": self.expression,
            "scores": self.scores.tolist(),
            **self.overall.to_json(),
            **({"by": subsets} if self.by else {}),
        }


@dataclass(frozen=True, eq=False, repr=False)
class RatingComparison(Displayed):
    """Several plans' agreement with the same ratings.

    Attributes
    ----------
    results
        Each plan's `Ratings`.
    training_cases
        How many cases the plans were fitted on.
    """

    results: Sequence[Ratings]
    training_cases: int

    def __repr__(self) -> str:
        return f"<RatingComparison of {len(self.results)} plans>"

    @functools.cached_property
    def differences(self) -> list[Estimate]:
        """Each plan's Pearson's r less the first plan's. The p values have Holm's correction."""
        first, (known, ratings) = self.results[0], self.results[0].items.known_ratings()
        groups = first.items.groups[known]
        found = [
            correlation.difference(
                correlation.pearson, first.scores[known], other.scores[known], ratings, groups
            )
            for other in self.results[1:]
        ]
        corrected = iter(holm([each.p for each in found if each.p is not None]))
        return [
            Estimate(None),
            *(each if each.p is None else replace(each, p=next(corrected)) for each in found),
        ]

    def to_json(self) -> dict[str, Any]:
        """What `biasengine eval --ratings --json` writes."""
        results = [
            {**result.to_json(), "difference": gain.value, "difference_interval": gain.interval, "p": gain.p}
            for result, gain in zip(self.results, self.differences, strict=True)
        ]
        return {"cases": self.training_cases, "items": len(self.results[0].items), "results": results}


def rate(model: Model, items: ItemsLike, *, by: str | None = None) -> Ratings:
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
    read = items_of(items, model.cases, model.registry, by)
    result = Ratings(model.expression, read, read.scores(model.predict(read.cases.unsolved())), by)
    if not read.cases.classes.numeric and (unscored := np.count_nonzero(result.scores == 0)):
        notice(
            f"{unscored:,} of {len(read):,} items score 0 under `{model.expression}`, as no neighbour"
            " votes for them; check that they are written with the symbols of the stored cases"
        )
    if read.ratings is not None and result.pearson is None:
        notice(f"there is no correlation under `{model.expression}`: the scores or the ratings do not vary")
    return result


def evaluate_ratings(
    cases: Cases,
    items: ItemsLike,
    *expressions: str | tuple[str, Plan],
    by: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    registry: Registry | None = None,
) -> RatingComparison:
    """Compare plans by how well their scores agree with people, as `biasengine eval --ratings` does.

    Parameters
    ----------
    cases
        The cases that each plan is fitted on.
    items, by
        As for `rate`. The items need a column `rating`.
    *expressions
        The plans, with labels if you like; by default, the task's own. Each is tested against the first.
    seed, jobs, registry
        As for `Model`.

    Returns
    -------
    RatingComparison
        With each plan's `Ratings` in `results`, and its gain over the first in `differences`.
    """
    cases, registry = as_cases(cases, registry=registry), registry or Registry.installed()
    read = items_of(items, cases, registry, by)
    read.known_ratings()
    results, task = [], Reader(registry, {}, cases.provenance.options).task
    for given in expressions or [task.recommended_for(cases)]:
        text, plan = given if isinstance(given, tuple) else (given, split_label(given)[1])
        model = Model(plan, seed=seed, jobs=jobs, registry=registry).fit(cases)
        results.append(replace(rate(model, read, by=by), expression=split_label(text)[0] or text))
    return RatingComparison(results, len(cases))
