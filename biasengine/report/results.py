"""What is shown of any result, in the terminal, in a notebook and in reports."""

from collections.abc import Sequence
from typing import TypeAlias

from biasengine.evaluation.ladder import LadderRow
from biasengine.evaluation.results import Evaluation, curve_points
from biasengine.plugin.scores import Score
from biasengine.report.blocks import Block, Table, counted
from biasengine.report.ratings import RatingResult, ratings_view
from biasengine.report.scores import (
    Curve,
    abridged,
    breakdown_table,
    curve_table,
    difference_text,
    interval_text,
    ladder_table,
    value_text,
)
from biasengine.searching.findings import SearchResult

AnyResult: TypeAlias = Evaluation | SearchResult | RatingResult


class Summary:
    """The figures and texts of an evaluation, or of a search with its `top` plans."""

    def __init__(self, result: Evaluation | SearchResult, top: int) -> None:
        self.result, self.experiment = result, result.experiment
        self.setting = f"{counted(len(result.experiment.cases), 'case')}, "
        self.curves: dict[Score, Curve] = {}
        self.headline: list[tuple[str, str, str]] = []
        """A search's figures that matter, the honest one first: each with its name and a remark."""
        if isinstance(result, Evaluation):
            self.title, versus = "Evaluation", "vs first"
            self.ladders = {score: result.ladders[score] for score in result.scores}
            self.values = {each.plan: each.scores[result.scores[0].key] for each in result.results}
            breakdown = result.breakdown
            self.setting += result.method
            self.notes = _evaluation_notes(result)
            points = curve_points(result)
            for score in result.scores if result.curve else ():
                self.curves[score] = {size: point.ladders[score] for size, point in points.items()}
        else:
            self.title, versus = "Search", "vs start"
            self.ladders, self.values = {result.score: result.ladders(top)[result.score]}, dict(result.values)
            breakdown = result.breakdown(top)
            self.setting += _search_setting(result)
            self.notes = _search_notes(result)
            self.headline = _headline(result, self.ladders[result.score][0])
        self.score = next(iter(self.ladders))
        """The score that `values` has for each plan, and that says which is the best."""
        self.ladder_tables = [ladder_table(score, rows, versus) for score, rows in self.ladders.items()]
        self.further_tables = [
            breakdown_table(score, breakdown, versus) for score in self.ladders if breakdown
        ]
        if isinstance(result, SearchResult) and result.hypotheses:
            self.further_tables.insert(0, _hypotheses_table(result))
        named = len(self.curves) > 1
        self.curve_tables = [curve_table(score, curve, named=named) for score, curve in self.curves.items()]


def result_view(result: AnyResult, top: int = 10) -> list[Block]:
    """What the commands show of a result. A search lists its `top` plans."""
    if isinstance(result, RatingResult):
        return ratings_view(result, top)
    summary = Summary(result, top)
    blocks: list[Block] = [summary.setting]
    if isinstance(result, SearchResult):
        blocks += [Table(("", "", ""), summary.headline, [1]), f"best plan: {result.best}", ""]
    ladders = [block for table in summary.ladder_tables for block in ("", table)]
    curves = [block for table in (*summary.further_tables, *summary.curve_tables) for block in ("", table)]
    return abridged([*blocks, *ladders[1:], *summary.notes, *curves])


def _method_notes(scores: Sequence[Score], significance: str, others: int, method: str) -> list[str]:
    """What the column `p` holds, unless that is just the paired test; and which scores are errors."""
    chi_square = significance != "paired" and any(score.counts for score in scores)
    test = "the chi-square test" if chi_square else "a paired test"
    test += " for the accuracy, and else by a paired test" * (chi_square and len(scores) > 1)
    corrected = f"; the plans' are corrected for {others:,} comparisons ({method})" * (others > 1)
    errors = ", ".join(score.name for score in scores if score.lower_is_better)
    return [
        *[f"p is by {test}{corrected}."] * bool(corrected or chi_square),
        *[f"Lower is better for {errors}."] * bool(errors),
    ]


def _disagrees(row: LadderRow) -> bool:
    """Whether a difference is significant by its test, and yet well within chance by its interval."""
    if row.p is None or row.difference_interval is None:
        return False
    low, high = row.difference_interval
    return row.p < 0.05 and min(-low, high) > (high - low) / 20


def _evaluation_notes(evaluation: Evaluation) -> list[str]:
    """The lines below the ladders: on the method, on the default rule's part, and each label's plan."""
    others, results = len(evaluation.results) - 1, evaluation.results
    notes = _method_notes(evaluation.scores, evaluation.significance, others, "Holm")
    rows = (row for score in evaluation.scores for row in evaluation.ladders[score])
    if evaluation.significance == "paired" and any(map(_disagrees, rows)):
        notes += ["Where p is small but the interval holds 0, go by the interval: a few groups weigh most."]
    if most := max(int(result.answers.by_default.sum()) for result in results):
        count = f"{'at most ' * bool(others)}{counted(most, 'case')}"
        notes.append(f"Nothing voted in {count}, so the default rule answered there.")
    return notes + [f"{result.label}: {result.expression}" for result in results if result.label]


def _search_setting(result: SearchResult) -> str:
    text = f"{result.experiment.method}; {result.strategy} search, {counted(result.evaluated, 'plan')} tried"
    if result.passed_over:
        text += f", {result.passed_over:,} passed over as unsuited"
    return text + (", then time ran out" if result.out_of_time else "")


def _headline(result: SearchResult, first: LadderRow) -> list[tuple[str, str, str]]:
    score, nested = result.score, ("not made", "so no figure here is fit to publish")
    if result.chosen:
        remark = f"what to expect on new cases, and to publish (95% interval {interval_text(score, first)})"
        nested = value_text(score, first.value), remark
    own = value_text(score, result.best_score), "optimistic, since the same folds chose it"
    of_score = "" if score.key == "accuracy" else f" ({score.name})"
    return [(f"nested estimate{of_score}", *nested), ("best plan's own score", *own)]


def _hypotheses_table(result: SearchResult) -> Table:
    score = result.score
    rows = [
        [
            each.stages,
            "" if each.alone is None else value_text(score, each.alone),
            "" if each.adds is None else difference_text(score, each.adds, result.best_score),
            f"{each.folds} of {len(result.chosen)}" if result.chosen else "",
            "yes" if each.used else "no",
        ]
        for each in result.hypotheses or ()
    ]
    return Table(("hypothesis", f"{score.name} alone", "adds", "found in folds", "chosen"), rows, [1, 2, 3])


def _search_notes(result: SearchResult) -> list[str]:
    notes = [f"The start is: {result.start}"]
    notes += _method_notes([result.score], result.significance, result.evaluated - 1, "Bonferroni")
    if result.chosen:
        times, folds = result.chosen.count(result.plan), len(result.chosen)
        notes.append(f"The nested searches chose the same plan in {times} of the {folds} outer folds.")
    if result.hypotheses:
        notes.append("A hypothesis adds to the best plan that has none. Its figures are optimistic too.")
    elif result.hypotheses is not None:
        notes.append("The cases suggest no formula.")
    return notes
