"""Memory-based learning for language, shaped by declared linguistic and cognitive biases."""

from typing import TYPE_CHECKING, Any

from biasengine.core.display import Displayed, Plotted
from biasengine.core.lazy import lazy_exports

if TYPE_CHECKING:
    from biasengine.cases.answers import Answers as Answers
    from biasengine.cases.case import Case as Case
    from biasengine.cases.casebase import CaseBase as CaseBase
    from biasengine.core.errors import BiasEngineError as BiasEngineError
    from biasengine.core.errors import ExpressionError as ExpressionError
    from biasengine.core.errors import InputError as InputError
    from biasengine.core.errors import ModelError as ModelError
    from biasengine.core.errors import PluginError as PluginError
    from biasengine.data.reading import read_cases as read_cases
    from biasengine.evaluation.ratings import RatingComparison as RatingComparison
    from biasengine.evaluation.ratings import Ratings as Ratings
    from biasengine.evaluation.ratings import rate as rate
    from biasengine.evaluation.results import Evaluation as Evaluation
    from biasengine.evaluation.results import Result as Result
    from biasengine.integrations.estimator import BiasClassifier as BiasClassifier
    from biasengine.integrations.estimator import BiasRegressor as BiasRegressor
    from biasengine.model.explaining.explain import Answer as Answer
    from biasengine.model.explaining.explanation import Explanation as Explanation
    from biasengine.model.explaining.explanation import Neighbour as Neighbour
    from biasengine.model.model import Model as Model
    from biasengine.model.pipelines import fit_pipeline as fit_pipeline
    from biasengine.operations.annotating import Annotation as Annotation
    from biasengine.operations.annotating import annotate as annotate
    from biasengine.operations.api import evaluate as evaluate
    from biasengine.operations.api import evaluate_ratings as evaluate_ratings
    from biasengine.operations.api import search as search
    from biasengine.operations.api import search_ratings as search_ratings
    from biasengine.plugin.registry import Registry as Registry
    from biasengine.searching.findings import SearchResult as SearchResult
    from biasengine.searching.rating_search import RatingSearch as RatingSearch
else:
    __getattr__, __all__ = lazy_exports(__name__)
    # The estimators are public too; they are left out so that `import *` does not need scikit-learn.
    __all__ = [name for name in __all__ if name not in ("BiasClassifier", "BiasRegressor")]


def _html_of(shown: object) -> str:
    from biasengine.report.notebook import html_of

    return html_of(shown)


def _figure_of(result: Any, path: str | None) -> Any:
    from biasengine.report.files.export import figure_of

    return figure_of(result, path)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext biasengine` calls."""
    from biasengine.script.magics import register

    register(shell)


Displayed._to_html, Plotted._to_figure = _html_of, _figure_of
