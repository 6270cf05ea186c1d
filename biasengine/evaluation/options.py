"""The options of evaluations and searches. Each field here is a flag, an option at the prompt and a keyword.

The first line of a class's docstring heads its options in `--help`.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from biasengine.data.declared import Option, RunOptions
from biasengine.data.frames import Cases
from biasengine.evaluation.items import Items
from biasengine.evaluation.measures import MeasureOptions
from biasengine.plan.plan import Plan
from biasengine.plugin.biases import Between

Several = tuple[str, ...]
_SCORES = (
    "accuracy, balanced-accuracy, macro-f1, auc, log-loss, brier; for numbers, rmse or r2; or a plugin's"
)


@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterOptions:
    """Running."""

    cluster: Annotated[str | None, Option("Do the work on this Dask scheduler's workers.", "ADDRESS")] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class FoldOptions(RunOptions):
    """Dividing the cases."""

    stratify: Annotated[bool, Option("Give each fold its share of each class.")] = False
    split_repeats: Annotated[bool, Option("Let folds part rows that repeat far beyond chance.")] = False


@dataclass(frozen=True, kw_only=True, eq=False)
class DivisionOptions(FoldOptions):
    """Dividing the cases."""

    test: Annotated[
        Cases | None, Option("Cases to score, in place of cross-validation.", "DATA", written_as=Several)
    ] = None
    leave_one_out: Annotated[bool, Option("Leave one case out at a time, or one group.", word="loo")] = False


@dataclass(frozen=True, kw_only=True, eq=False)
class JudgingOptions(FoldOptions, MeasureOptions, ClusterOptions):
    """Scoring."""

    significance: Annotated[
        Literal["paired", "chi-square"],
        Option("The test behind the accuracy's p: paired, by group or document; or the paper's."),
    ] = "paired"
    responses: Annotated[
        str | os.PathLike[str] | Items | Cases | None,
        Option(
            "Fit on all cases, and judge by what people did: a row for each trial, or with a column `count`,"
            " `proportion` or `rating`; and perhaps `participant`.",
            "RESPONSES",
            written_as=str,
        ),
    ] = None
    condition: Annotated[
        str | None, Option("Answer each response from just the stored cases that share its value.", "COLUMN")
    ] = None
    pool: Annotated[
        str | None,
        Option("Score groups of answers, which a formula of @answer and the case names.", "FORMULA"),
    ] = None
    ratings: Annotated[
        str | os.PathLike[str] | Items | Cases | None,
        Option("The same as --responses, for a `rating` or a `proportion`.", "ITEMS", written_as=str),
    ] = None
    by: Annotated[
        str | None,
        Option("Also score for each value of this column, and test if the gains differ.", "COLUMN"),
    ] = None

    @property
    def people_file(self) -> object:
        """What was given as the responses or the ratings, if anything."""
        return self.ratings if self.responses is None else self.responses


@dataclass(frozen=True, kw_only=True, eq=False)
class EvalOptions(JudgingOptions, DivisionOptions):
    """Scoring."""

    scores: Annotated[
        str | Iterable[str] | None, Option(f"The scores: {_SCORES}.", word="score", written_as=Several)
    ] = None
    repeats: Annotated[int, Between(1), Option("Over how many seeds, from `seed` up, to average.")] = 1
    sizes: Annotated[
        str | Iterable[int | str],
        Option("Add a learning curve: numbers of training cases, or shares such as 50%.", written_as=Several),
    ] = ()
    count_features: Annotated[
        bool, Option("Count in how many folds each feature kept some weight.", word="histogram")
    ] = False


@dataclass(frozen=True, kw_only=True, eq=False)
class SearchOptions(JudgingOptions):
    """Searching."""

    strategy: Annotated[
        Literal["exhaustive", "greedy", "halving"] | None,
        Option(
            "By default exhaustive; but greedy with a start, with a continuous range, or without a space."
        ),
    ] = None
    start: Annotated[
        str | Plan | None,
        Option("The plan to climb from, and to compare the others with.", "EXPR", written_as=str),
    ] = None
    budget: Annotated[
        int | str | None,
        Option("At most so many plans (200), or so long (30s, 5m, 2h).", "LIMIT", written_as=str),
    ] = None
    objective: Annotated[str | None, Option(f"The score to choose by: {_SCORES}.", "SCORE")] = None
    each: Annotated[
        Literal["participant"] | None, Option("Also fit each person's responses apart, in place of folds.")
    ] = None
    formulas: Annotated[bool, Option("Without a space, also try formulas that the cases suggest.")] = True
    nested: Annotated[bool, Option("Make the nested estimate, which is most of the work.")] = True
    journal: Annotated[
        str | os.PathLike[str] | None,
        Option("Keep the scores in this file, and resume from those that it holds.", "FILE", written_as=str),
    ] = None
