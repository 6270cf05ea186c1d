"""biasengine as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import import_extra
from biasengine.core.limits import check_size
from biasengine.model.explain import Explanation
from biasengine.model.model import Model, all_cores
from biasengine.plugin.registry import Registry

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402


class BiasClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A plan, fitted to the rows of a pandas or Polars frame, an array or a list of lists.

    Every cell is taken as a word; `None`, NaN and the empty text are missing. Features have the names of
    the frame's columns, or else `f1`, `f2`, …

    Parameters
    ----------
    expression : the plan, such as "gain_ratio | top(5) -> knn(k=3)".
    positions : each column's distance from the focus, for biases such as `recency`.
    seed : the seed of every tie.
    n_jobs : the number of threads; None is one, and -1 is one for each core.
    plugins : plugin files to load, beside those that are installed.

    Attributes
    ----------
    classes_ : the classes, in the order of the columns of `predict_proba`.
    model_ : the fitted `Model`, whose classes are those as text.
    """

    def __init__(
        self,
        expression: str = "base",
        *,
        positions: Sequence[int] | None = None,
        seed: int = 0,
        n_jobs: int | None = None,
        plugins: Sequence[str] = (),
    ) -> None:
        self.expression, self.positions, self.seed = expression, positions, seed
        self.n_jobs, self.plugins = n_jobs, plugins

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        cells, y = validate_data(self, _objects(X), y, dtype=None, ensure_all_finite=False)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._labels = _labels(self.classes_)
        classes = Classes(codes.astype(np.int32), tuple((label,) for label in self._labels))
        self.model_ = Model(self.expression, seed=self.seed, jobs=self._jobs(), registry=self._registry())
        self.model_.fit(CaseBase(self._batch(cells), classes))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class. A tied vote goes by a hash of the seed and the row."""
        places = self._places(self._answers(X))
        predicted: NDArray[Any] = self.classes_[places]
        return predicted

    def predict_proba(self, X: Any) -> Floats:
        """Rows × `classes_`: each class's share of the vote. The winner of a tie is ahead by one last bit."""
        answers = self._answers(X)
        shares, winners = answers.shares(self._labels), (np.arange(len(answers)), self._places(answers))
        tied = (shares >= shares[winners][:, None]).sum(axis=1) > 1
        shares[winners] = np.where(tied, np.nextafter(shares.max(axis=1), 2), shares[winners])
        return shares

    def explain(self, X: Any, row: int = 0, *, neighbours: int | None = 10) -> Explanation:
        """Why a row of `X` gets its answer. A neighbour's id is its training row, counted from 1."""
        cases = self._problems(X)
        return self.model_.explain(cases, range(len(cases))[row], neighbours=neighbours)

    def _answers(self, X: Any) -> Answers:
        cases = self._problems(X)
        return self.model_.predict(cases)

    def _places(self, answers: Answers) -> NDArray[Any]:
        return answers.predictions.codes_in(Symbols.of(self._labels).vocabulary) - 1

    def _problems(self, X: Any) -> CaseBase:
        check_is_fitted(self)
        cells = validate_data(self, _objects(X), reset=False, dtype=None, ensure_all_finite=False)
        return CaseBase(self._batch(cells), Classes(np.full(len(cells), -1, np.int32), ()))

    def _batch(self, cells: NDArray[Any]) -> Batch:
        count, width = cells.shape
        check_size(count, width)
        names = getattr(self, "feature_names_in_", [f"f{n}" for n in range(1, width + 1)])
        positions = None if self.positions is None else list(self.positions)
        if positions is not None and (len(positions) != width or min(positions) < 0):
            hint = "Give each column its distance from the focus, from 0 up."
            raise ValueError(f"`positions` does not suit {width} columns. {hint}")
        flat = cells.ravel().tolist()
        words = Symbols.of([cell if type(cell) is str else _word(cell) for cell in flat])
        return Batch.from_codes(list(names), words.codes.reshape(cells.shape), words.vocabulary, positions)

    def _jobs(self) -> int:
        jobs = self.n_jobs or 1
        return jobs if jobs > 0 else max(1, all_cores() + 1 + jobs)

    def _registry(self) -> Registry:
        return Registry(self.plugins) if self.plugins else Registry.installed()


def _objects(X: Any) -> Any:
    """`X` such that making one array of it changes no cell: NumPy would turn NaN beside text into `nan`."""
    if isinstance(X, list | tuple):
        return np.array(X, object)
    return X.astype(object) if hasattr(X, "iloc") else X


def _word(cell: Any) -> str:
    if isinstance(cell, float | np.floating):
        # A column of whole numbers turns to floats once a cell is missing, and must still match.
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    return "" if cell is None or type(cell).__name__ in ("NAType", "NaTType") else str(cell)


def _labels(classes: NDArray[Any]) -> list[str]:
    labels = Symbols.of([str(name) for name in classes.tolist()]).tolist()
    if len({"", *labels}) <= len(labels):
        raise ValueError("A class is the empty text, or two classes are one text in two Unicode forms.")
    return labels
