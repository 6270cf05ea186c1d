"""Memory-based learning for language, shaped by declared linguistic and cognitive biases."""

from typing import TYPE_CHECKING

from biasengine.core.display import Displayed
from biasengine.core.lazy import exporter

# The estimators are public too; they are left out so that `import *` does not need scikit-learn.
__all__ = [
    "Annotation",
    "Answer",
    "Answers",
    "BiasEngineError",
    "Case",
    "CaseBase",
    "Evaluation",
    "Explanation",
    "ExpressionError",
    "InputError",
    "Model",
    "ModelError",
    "Neighbour",
    "PluginError",
    "RatingComparison",
    "RatingSearch",
    "Ratings",
    "Registry",
    "Result",
    "SearchResult",
    "annotate",
    "evaluate",
    "evaluate_ratings",
    "fit_pipeline",
    "rate",
    "read_cases",
    "search",
    "search_ratings",
]

if TYPE_CHECKING:
    from biasengine.cases.answers import Answers
    from biasengine.cases.case import Case
    from biasengine.cases.casebase import CaseBase
    from biasengine.core.errors import BiasEngineError, ExpressionError, InputError, ModelError, PluginError
    from biasengine.data.reading import read_cases
    from biasengine.evaluation.protocol import evaluate
    from biasengine.evaluation.ratings import RatingComparison, Ratings, evaluate_ratings, rate
    from biasengine.evaluation.results import Evaluation, Result
    from biasengine.integrations.estimator import BiasClassifier as BiasClassifier
    from biasengine.integrations.estimator import BiasRegressor as BiasRegressor
    from biasengine.model.explaining.explain import Answer
    from biasengine.model.explaining.explanation import Explanation, Neighbour
    from biasengine.model.model import Model
    from biasengine.model.pipelines import fit_pipeline
    from biasengine.plugin.registry import Registry
    from biasengine.report.annotation import Annotation, annotate
    from biasengine.searching.findings import SearchResult
    from biasengine.searching.rating_search import RatingSearch, search_ratings
    from biasengine.searching.search import search
else:
    __getattr__ = exporter(
        __name__,
        {
            "cases.answers": "Answers",
            "cases.case": "Case",
            "cases.casebase": "CaseBase",
            "core.errors": "BiasEngineError ExpressionError InputError ModelError PluginError",
            "integrations.estimator": "BiasClassifier BiasRegressor",
            "searching.findings": "SearchResult",
            "evaluation.protocol": "evaluate",
            "evaluation.results": "Evaluation Result",
            "searching.search": "search",
            "model.explaining.explain": "Answer",
            "model.explaining.explanation": "Explanation Neighbour",
            "model.pipelines": "fit_pipeline",
            "report.annotation": "annotate Annotation",
            "model.model": "Model",
            "plugin.registry": "Registry",
            "data.reading": "read_cases",
            "evaluation.ratings": "rate evaluate_ratings Ratings RatingComparison",
            "searching.rating_search": "search_ratings RatingSearch",
        },
    )


def _html_of(shown: object) -> str:
    from biasengine.report.notebook import html_of

    return html_of(shown)


Displayed._to_html = _html_of
