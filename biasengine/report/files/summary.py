"""What a report holds, be it of an evaluation or of a search."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.ladder import Ladders, ladder_records
from biasengine.evaluation.protocol import evaluated
from biasengine.evaluation.results import Evaluation, Result, evaluation_records
from biasengine.evaluation.scores import loss_of
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Score
from biasengine.report import scores
from biasengine.report.blocks import Table
from biasengine.report.files.grid import HeatMap, heat_map
from biasengine.report.scores import Curve
from biasengine.report.search import VERSUS, headline, search_notes, search_setting
from biasengine.searching.findings import SearchResult


@dataclass(frozen=True, eq=False)
class Summary:
    """The figures and texts that pages, tables and plots are made from."""

    title: str
    setting: str
    ladders: Ladders
    """A ladder for each score. The first score says which plan is the best."""
    versus: str
    notes: Sequence[str]
    values: Mapping[Plan, float]
    """Each plan's value of that score."""
    experiment: Experiment
    best: Callable[[], Result]
    """The best plan's answers, which a search must work out again."""
    records: Callable[[], Sequence[Mapping[str, Any]]]
    """Every figure of every plan."""
    curves: Mapping[Score, Curve] = field(default_factory=dict)
    headline: Sequence[tuple[str, str, str]] = ()
    space: str = ""
    choices: Sequence[tuple[str, int]] = ()

    @classmethod
    def of(cls, result: Evaluation | SearchResult, top: int) -> "Summary":
        """The summary of a result. A search's ladder lists the `top` plans."""
        return cls._of_evaluation(result) if isinstance(result, Evaluation) else cls._of_search(result, top)

    @classmethod
    def _of_evaluation(cls, evaluation: Evaluation) -> "Summary":
        ladders = {score: evaluation.ladder(score.name) for score in evaluation.scores}
        first = evaluation.scores[0]
        values = {result.plan: result.scores[first.key] for result in evaluation.results}
        return cls(
            "Evaluation",
            scores.setting(evaluation),
            ladders,
            "vs first",
            scores.scores_notes(evaluation),
            values,
            evaluation.experiment,
            lambda: min(evaluation.results, key=lambda result: loss_of(first, values[result.plan])),
            lambda: evaluation_records(evaluation),
            scores.curves_of(evaluation),
        )

    @classmethod
    def _of_search(cls, result: SearchResult, most: int) -> "Summary":
        rows = result.ladder(most)
        return cls(
            "Search",
            search_setting(result),
            {result.score: rows},
            VERSUS,
            search_notes(result),
            result.values,
            result.experiment,
            lambda: evaluated(result.experiment, [(result.best, result.plan)]).results[0],
            lambda: ladder_records(result.ladders(None)),
            headline=headline(result, rows),
            space=result.space,
            choices=result.choices,
        )

    @property
    def score(self) -> Score:
        """The first score."""
        return next(iter(self.ladders))

    def ladder_tables(self) -> dict[Score, Table]:
        """Each score's ladder as text."""
        return {score: scores.ladder_table(score, rows, self.versus) for score, rows in self.ladders.items()}

    def curve_tables(self) -> dict[Score, Table]:
        """Each score's learning curves as text."""
        named = len(self.curves) > 1
        return {score: scores.curve_table(score, curve, named=named) for score, curve in self.curves.items()}

    def grid(self) -> HeatMap | None:
        """The plans' first score in rows and columns, if there are several plans."""
        return heat_map(self.values, self.score.lower_is_better) if len(self.values) > 1 else None
