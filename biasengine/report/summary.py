"""What a report holds, be it of an evaluation or of a search."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.findings import SearchResult
from biasengine.evaluation.results import Evaluation, LadderRow, Result
from biasengine.plan.plan import Plan
from biasengine.report import scores
from biasengine.report.blocks import Table
from biasengine.report.search import VERSUS, search_notes, search_setting, verdict


@dataclass(frozen=True, eq=False)
class Summary:
    title: str
    setting: str
    rows: Sequence[LadderRow]
    ladder: Table
    notes: Sequence[str]
    accuracies: Mapping[Plan, float]
    experiment: Experiment
    best: Callable[[], Result]
    """The best plan's answers, which a search must work out again."""
    all_rows: Callable[[], Sequence[LadderRow]]
    curve: Mapping[int, Sequence[LadderRow]] = field(default_factory=dict)
    verdict: Sequence[tuple[str, str, str]] = ()
    space: str = ""
    choices: Sequence[tuple[str, int]] = ()

    @classmethod
    def of_evaluation(cls, evaluation: Evaluation, experiment: Experiment) -> "Summary":
        rows = evaluation.ladder()
        return cls(
            "Evaluation",
            scores.setting(evaluation),
            rows,
            scores.ladder_table(rows),
            scores.scores_notes(evaluation),
            {result.plan: result.accuracy for result in evaluation.results},
            experiment,
            lambda: max(evaluation.results, key=lambda result: result.accuracy),
            lambda: rows,
            scores.curve_points(evaluation) if evaluation.curve else {},
        )

    @classmethod
    def of_search(cls, result: SearchResult, most: int) -> "Summary":
        rows = result.ladder(most)
        return cls(
            "Search",
            search_setting(result),
            rows,
            scores.ladder_table(rows, VERSUS),
            search_notes(result),
            result.accuracies,
            result.experiment,
            lambda: result.experiment.run([(result.best, result.plan)]).results[0],
            lambda: result.ladder(None),
            verdict=verdict(result, rows),
            space=result.space,
            choices=result.choices,
        )
