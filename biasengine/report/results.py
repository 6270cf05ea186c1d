"""The view of any result: an evaluation, a search, or scores beside ratings."""

from typing import TypeAlias

from biasengine.evaluation.results import Evaluation
from biasengine.report.blocks import Block
from biasengine.report.ratings import RatingResult, ratings_view
from biasengine.report.scores import scores_view
from biasengine.report.search import search_view
from biasengine.searching.findings import SearchResult

AnyResult: TypeAlias = Evaluation | SearchResult | RatingResult


def result_view(result: AnyResult, top: int = 10) -> list[Block]:
    """What the commands show of a result. A search lists its `top` plans."""
    if isinstance(result, Evaluation):
        return scores_view(result)
    return search_view(result, top) if isinstance(result, SearchResult) else ratings_view(result, top)
