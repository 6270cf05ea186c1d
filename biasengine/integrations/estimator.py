"""biasengine as a scikit-learn classifier and regressor."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats
from biasengine.cases.cells import cell_text
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.integrations.base import BiasEstimator

# isort: split
# The import above says which extra to install if scikit-learn is missing.
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets


class BiasClassifier(ClassifierMixin, BiasEstimator):  # type: ignore[misc]
    """A plan, fitted to the rows of a pandas or Polars frame, an array or a list of lists.

    `None`, NaN and the empty text are missing. Features have the names of the frame's columns, or else
    `f1`, `f2`, …

    Parameters
    ----------
    expression : the plan, such as "gain_ratio | top(5) -> knn(k=3)". Without one, a table with
        measurements gets `auto`, and any other `base`, which compares every cell as a word.
    positions : each column's distance from the focus, or -1 for none, for biases such as `recency`.
    seed : the seed of every tie. With None or a `RandomState`, each fit draws one.
    n_jobs : the number of threads; None is one, and -1 is one for each core.
    plugins : plugin files to load, beside those that are installed.

    Attributes
    ----------
    classes_ : the classes, in the order of the columns of `predict_proba`.
    model_ : the fitted `Model`, whose classes are those as text.

    Examples
    --------
    >>> BiasClassifier().fit([["o", "x"], ["a", "t"]], ["es", "s"]).predict([["a", "x"], ["a", "t"]])[1]
    np.str_('s')
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Store the rows of `X` with their classes `y`, and fit the plan.

        Parameters
        ----------
        sample_weight : how often each row was met. One of weight 0 is absent.
        groups : each row's speaker or item. `auto` and `calibrated` then leave out whole groups.
        """
        values, y = self._training(X, y)
        if not isinstance(y[0], bytes):  # which scikit-learn refuses
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._labels = _labels(self.classes_)
        classes = Classes(codes.astype(np.int32), tuple((label,) for label in self._labels))
        self._fit(values, classes, sample_weight, groups)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row of `X`. A tied vote goes by a hash of the seed and the row."""
        cases = self._problems(X)
        predicted: NDArray[Any] = self.classes_[self._places(self.model_.predict(cases, votes=False))]
        return predicted

    def predict_proba(self, X: Any) -> Floats:
        """Rows of `X` × `classes_`: shares of the vote. The winner of a tie is ahead by one last bit."""
        cases = self._problems(X)
        answers = self.model_.predict(cases)
        shares, winners = answers.shares(self._labels), (np.arange(len(answers)), self._places(answers))
        tied = (shares >= shares[winners][:, None]).sum(axis=1) > 1
        shares[winners] = np.where(tied, np.nextafter(shares.max(axis=1), 2), shares[winners])
        return shares

    def _places(self, answers: Answers) -> NDArray[Any]:
        return answers.predictions.codes_in(Symbols.of(self._labels).vocabulary) - 1


class BiasRegressor(RegressorMixin, BiasEstimator):  # type: ignore[misc]
    """A plan that estimates a number: the mean of the neighbours' numbers, weighted by their votes.

    Its parameters and its input are those of `BiasClassifier`.

    Examples
    --------
    >>> BiasRegressor().fit([["short"], ["short"], ["long"]], [400, 500, 900]).predict([["short"]])
    array([450.])
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Store the rows of `X` with their numbers `y`, fit the plan, and return this estimator.

        `sample_weight` and `groups` are as for `BiasClassifier.fit`.
        """
        values, y = self._training(X, y)
        numbers = check_array(y, ensure_2d=False, dtype=[np.float64, np.float32], input_name="y")
        plain = Classes.plain(Symbols.of(map(cell_text, numbers)))
        self._fit(values, Classes(plain.codes, plain.labels, numeric=True), sample_weight, groups)
        return self

    def predict(self, X: Any) -> Floats:
        """The estimated number for each row of `X`."""
        cases = self._problems(X)
        return self.model_.predict(cases).predictions.numbers()


def _labels(classes: NDArray[Any]) -> list[str]:
    texts = [cell_text(name) if isinstance(name, bytes) else str(name) for name in classes.tolist()]
    labels = Symbols.of(texts).tolist()
    if len({"", *labels}) <= len(labels):
        raise ValueError("A class is the empty text, or two classes are one text in two Unicode forms.")
    return labels
