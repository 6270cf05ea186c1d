"""Evaluating and searching from Python, with the options of the commands as keywords."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, cast

from biasengine.core.errors import InputError, choices
from biasengine.data.frames import Cases
from biasengine.data.reading import as_cases
from biasengine.data.settings import Settings
from biasengine.evaluation.groups import Groups, with_groups
from biasengine.evaluation.items import ItemsLike
from biasengine.evaluation.ratings import RatingComparison
from biasengine.evaluation.results import Evaluation
from biasengine.operations import scoring
from biasengine.operations.declaring import Operation
from biasengine.operations.loaded import LoadedCases
from biasengine.operations.workspace import Request, Workspace, WrittenPlan
from biasengine.plan.plan import Plan
from biasengine.plugin.registry import Registry
from biasengine.searching.findings import SearchResult
from biasengine.searching.rating_search import RatingSearch

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _with_options_of(declared: Operation) -> Callable[[_Function], _Function]:
    """Put an operation's options in a function's signature and docstring, for `help` and for notebooks."""

    def describe(function: Any) -> Any:
        signature, options = inspect.signature(function), declared.options.values()
        keywords = [
            inspect.Parameter(o.keyword, inspect.Parameter.KEYWORD_ONLY, default=o.default) for o in options
        ]
        function.__signature__ = signature.replace(
            parameters=[*signature.parameters.values()][:-1] + keywords
        )
        listed = "".join(f"{option.keyword}\n    {option.help}\n" for option in options)
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace(
            "**options\n", f"{listed}**options\n"
        )
        return function

    return describe


def _run(
    declared: Operation,
    cases: Cases,
    plans: Iterable[object],
    registry: Registry | None,
    groups: Groups,
    given: Mapping[str, Any],
) -> Any:
    """An operation's result on some cases. No folder's settings have a say in it."""
    known, values = {option.keyword: option for option in declared.options.values()}, dict(given)
    for name, value in given.items():
        if name not in known:
            raise TypeError(f"there is no keyword `{name}`. {choices(name, known, 'keywords')}")
        if known[name].metavar == "FILE" and isinstance(value, str | os.PathLike):
            values[name] = [os.fspath(value)] if known[name].many else os.fspath(value)
    work = Workspace(registry or Registry.installed(), {}, settings=Settings())
    training, test = as_cases(cases, registry=work.registry), given.get("test")
    scored = None if test is None else as_cases(test, like=training, registry=work.registry)
    training, scored = with_groups(training, scored, groups)
    work.loaded = LoadedCases(work, training)
    work.recommend(work.task_of(training), training)
    for plan in plans:
        if not isinstance(plan, str | Plan):
            raise InputError(
                f"an expression must be a string, not {type(plan).__name__}", 'Write, say: "r2l"'
            )
    request = Request([WrittenPlan.of(str(plan)) for plan in plans])
    for _ in declared.run(work, request, values if scored is None else values | {"test": scored}):
        pass
    return work.result


@_with_options_of(scoring.compare)
def evaluate(
    cases: Cases, *expressions: str, registry: Registry | None = None, groups: Groups = None, **options: Any
) -> Evaluation | Any:
    """Score plans on the same folds, as `biasengine eval` does.

    Parameters
    ----------
    cases
        Solved cases, or a data frame whose last column is the class.
    *expressions
        The plans, each with a label if you like: `"near=r2l | recency"`. By default, the task's own.
    registry
        The plugins to use.
    groups
        What no fold may split: a column's name, or a value for each case and then for each test case.
    **options
        Those of the command; but `leave_one_out` for `--loo`, `scores` for `--score`, and `count_features`
        for `--histogram`. `test` takes cases, and `ratings` a file, a data frame or cases.

    Returns
    -------
    Evaluation
        A result for each plan, in order. With `ratings`, a `RatingComparison`.

    Examples
    --------
    >>> from biasengine import Case
    >>> cases = [Case(features={"speaker": who, "vowel": v}, class_=who) for who in "xy" for v in "aiu"]
    >>> evaluation = evaluate(cases, "plain=base", groups="speaker", scores="accuracy,brier")
    >>> evaluation.method, evaluation.results[0].scores
    ('2 folds by speaker, seed 0', {'accuracy': 0.0, 'brier': 1.0})
    """
    return _run(scoring.compare, cases, expressions, registry, groups, options)


@_with_options_of(scoring.search)
def search(
    cases: Cases,
    space: str | None = None,
    *,
    registry: Registry | None = None,
    groups: Groups = None,
    **options: Any,
) -> SearchResult | Any:
    """Find the best plan of a space, and estimate what that choice is worth, as `biasengine search` does.

    Parameters
    ----------
    cases
        Solved cases, or a data frame whose last column is the class.
    space
        An expression with choices in it. By default, all the biases that suit the cases.
    registry, groups
        As for `evaluate`. Groups and repeats are kept whole in the inner folds too.
    **options
        Those of the command, such as `budget="30s"` and `nested=False`.

    Returns
    -------
    SearchResult
        The best plan, the ranking and the nested estimate. With `ratings`, a `RatingSearch`.

    Examples
    --------
    >>> from biasengine import Case
    >>> cases = [Case(features={"a": str(n % 2), "b": str(n % 3)}, class_=str(n % 2)) for n in range(8)]
    >>> result = search(cases, "keep({a, b})", folds=4)
    >>> result.best, result.nested_accuracy
    ('keep(a)', 1.0)
    """
    return _run(scoring.search, cases, [] if space is None else [space], registry, groups, options)


def evaluate_ratings(cases: Cases, items: ItemsLike, *expressions: str, **options: Any) -> RatingComparison:
    """Compare plans by how well their scores agree with people, as `biasengine eval --ratings` does.

    Parameters
    ----------
    cases
        The cases that each plan is fitted on.
    items
        As for `rate`. They need a column `rating`.
    *expressions
        The plans, with labels if you like; by default, the task's own. Each is tested against the first.
    **options
        As for `evaluate`: `by`, `scores`, `seed`, `jobs`, `cluster` and `registry`.

    Returns
    -------
    RatingComparison
        With each plan's `Ratings` in `results`, and its gain over the first in `differences`.
    """
    return cast(RatingComparison, evaluate(cases, *expressions, ratings=items, **options))


def search_ratings(cases: Cases, items: ItemsLike, space: str | None, **options: Any) -> RatingSearch:
    """Fit a space to people's ratings, by default by Pearson's r, as `biasengine search --ratings` does.

    Parameters
    ----------
    cases
        The cases that each plan is fitted on.
    items
        As for `rate`. They need a column `rating`.
    space
        An expression with choices and continuous ranges.
    **options
        As for `search`, but for `strategy` and `start`. The `folds` are of lemmas. After the `budget`, no
        more of the space's choices are tried; the ranges of those that were are always fitted to the end.

    Returns
    -------
    RatingSearch
        With `best`, `parameters` and `held_out`.
    """
    return cast(RatingSearch, search(cases, space, ratings=items, **options))
