"""What the two scikit-learn estimators share."""

import numbers
from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import Floats
from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import import_extra
from biasengine.core.limits import check_size
from biasengine.data.frames import column_name, is_frame
from biasengine.integrations import arrays
from biasengine.model.explaining.explain import Explanation
from biasengine.model.model import Model, all_cores
from biasengine.plugin.registry import Registry

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator  # noqa: E402
from sklearn.utils import check_array, check_random_state  # noqa: E402
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data  # noqa: E402


class BiasEstimator(BaseEstimator):  # type: ignore[misc]
    """A `Model` behind scikit-learn's interface. `BiasClassifier` describes the parameters."""

    def __init__(
        self,
        expression: str | None = None,
        *,
        positions: Sequence[int] | None = None,
        seed: Any = 0,
        n_jobs: int | None = None,
        plugins: Sequence[str] = (),
    ) -> None:
        self.expression, self.positions, self.seed = expression, positions, seed
        self.n_jobs, self.plugins = n_jobs, plugins

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """The nearest training rows, under the plan's weights and metrics.

        Parameters
        ----------
        X : the problem rows. Without them, each training row gets its nearest others.
        n_neighbors : how many to find; by default the plan's `k`. Of rows that tie, the earlier come first.
        return_distance : whether to give the distances too.

        Returns
        -------
        The distances and the training rows, counted from 0, each as rows × `n_neighbors`; or just the rows.
        """
        check_is_fitted(self)
        if n_neighbors is not None and (not isinstance(n_neighbors, numbers.Integral) or n_neighbors < 1):
            raise ValueError(f"`n_neighbors` must be a whole number from 1 up, not {n_neighbors!r}.")
        stored = self.model_.cases
        cases, others = (stored, len(stored) - 1) if X is None else (self._problems(X), len(stored))
        count = n_neighbors or min(len(self.model_.nearest(cases.take(slice(1))).row), others)
        found = self.model_.nearest(cases, count + (X is None))
        if len(found.row) < len(cases) * (count + (X is None)):
            raise ValueError(f"`n_neighbors` is {count}, and fewer rows than that are stored.")
        places, distances = found.stored.reshape(len(cases), -1), found.distance.reshape(len(cases), -1)
        if X is None:
            kept = np.argsort(places == np.arange(len(cases))[:, None], axis=1, kind="stable")[:, :count]
            places, distances = np.take_along_axis(places, kept, 1), np.take_along_axis(distances, kept, 1)
        rows = np.array(stored.ids(), np.int64)[places] - 1  # rows of weight 0 were not stored
        return (distances, rows) if return_distance else rows

    def explain(self, X: Any, row: int = 0, *, neighbours: int | None = 10) -> Explanation:
        """Why a `row` of `X` gets its answer, with so many `neighbours`. Their ids count rows from 1."""
        cases = self._problems(X)
        return self.model_.explain(cases, range(len(cases))[row], neighbours=neighbours)

    def _training(self, X: Any, y: Any) -> tuple[Symbols, NDArray[Any]]:
        """The values of `X` and the array of `y`, checked. It forgets any earlier fit."""
        self.__dict__.pop("model_", None)
        y = validate_data(self, y=y)
        cells = self._checked(X, reset=True)
        check_consistent_length(cells, y)
        self._reads_plainly = True
        return arrays.symbols_of(cells), y

    def _checked(self, X: Any, *, reset: bool) -> NDArray[Any]:
        """The cells of `X`. scikit-learn would convert a frame's in its own way, so it gets an array."""
        X = X.collect() if type(X).__name__ == "LazyFrame" else X
        cells: NDArray[Any] = check_array(
            arrays.unchanged_cells(X), dtype=None, ensure_all_finite=False, input_name="X", estimator=self
        )
        named = _with_known_names(X) if is_frame(X) else cells
        validate_data(self, named, reset=reset, skip_check_array=True)
        check_size(*cells.shape)
        return cells

    def _fit(self, values: Symbols, classes: Classes, sample_weight: Any, groups: Any) -> None:
        carried = {}
        if groups is not None:
            groups = check_array(
                arrays.unchanged_cells(groups), ensure_2d=False, dtype=None, ensure_all_finite=False
            )
            check_consistent_length(values.codes, groups)
            carried["group"] = arrays.symbols_of(groups.ravel())
        classes = replace(classes, weights=_weights(sample_weight, len(classes)))
        given = isinstance(self.seed, numbers.Integral)
        seed = self.seed if given else check_random_state(self.seed).randint(2**31)
        jobs = self.n_jobs or 1
        model = Model(
            self.expression,
            seed=int(seed),
            options={"regress": True} if classes.numeric else None,
            jobs=jobs if jobs > 0 else max(1, all_cores() + 1 + jobs),
            registry=Registry(self.plugins) if self.plugins else Registry.installed(),
        )
        self.model_ = model.fit(CaseBase(self._batch(values), classes, carried))

    def _problems(self, X: Any) -> CaseBase:
        check_is_fitted(self)
        cells = self._checked(X, reset=False)
        # An estimator that the first release pickled has neither attribute, and one of 0.1.0 has `_truths`.
        is_recent = hasattr(self, "_reads_plainly") or hasattr(self, "_truths")
        values = arrays.symbols_of(cells) if is_recent else arrays.first_release_symbols(cells)
        return CaseBase(self._batch(values), Classes(np.full(len(cells), -1, np.int32), ()))

    def _batch(self, values: Symbols) -> Batch:
        width = values.shape[1]
        names = getattr(self, "feature_names_in_", [f"f{n}" for n in range(1, width + 1)])
        positions = None if self.positions is None else list(self.positions)
        if positions is not None and (len(positions) != width or min(positions) < -1):
            hint = "Give each column its distance from the focus, from 0 up, or -1 for none."
            raise ValueError(f"`positions` does not suit {width} columns. {hint}")
        return Batch.from_codes(list(names), values.codes, values.vocabulary, positions)


def _with_known_names(frame: Any) -> Any:
    """`frame`, or its shape and column names in a form that this scikit-learn reads.

    Older versions of scikit-learn ask for the names through `__dataframe__`, which newer Polars lacks.
    """
    labels = list(frame.column_names if hasattr(type(frame), "column_names") else frame.columns)
    if labels and all(isinstance(label, tuple) for label in labels):  # a MultiIndex
        return frame.set_axis(list(map(column_name, labels)), axis="columns")
    trial = BaseEstimator()
    validate_data(trial, frame, skip_check_array=True)
    if hasattr(trial, "feature_names_in_") or not all(isinstance(name, str) for name in labels):
        return frame
    outline: Any = SimpleNamespace(
        shape=frame.shape, column_names=lambda: labels, __dataframe__=lambda: outline
    )
    return outline


def _weights(sample_weight: Any, count: int) -> Floats | None:
    if sample_weight is None:
        return None
    given = np.full(count, sample_weight) if isinstance(sample_weight, numbers.Real) else sample_weight
    weights: Floats = check_array(
        given, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight"
    )
    if weights.shape != (count,):
        raise ValueError(f"`sample_weight` has the shape {weights.shape}, and there are {count} rows.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("No sample weight may be negative, and at least one weight must be above zero.")
    return weights
