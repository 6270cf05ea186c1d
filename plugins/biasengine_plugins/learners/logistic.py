"""Logistic regression, through scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import (
    Between,
    Learner,
    Problems,
    State,
    Training,
    Votes,
    hookimpl,
    import_extra,
    notice,
)
from biasengine_plugins.learners._indicators import examples, inputs_of
from biasengine_plugins.linear.terms import summed

_STEPS = 1000


@dataclass(frozen=True)
class Logistic(Learner):
    """Multinomial logistic regression on one indicator per word. The votes are its probabilities.

    A column of `numbers` is one standardised input. An input is scaled by its feature's weight over the
    case's heaviest, in training and in problem cases alike. So a lighter feature is penalised more, and one
    without weight is absent. A larger `c` weakens the L2 penalty. Fitting needs the extra `sklearn`.
    """

    c: Annotated[float, Between(1e-6, 1e6)] = 1.0
    numbers: bool = True

    uses_case_weights = True

    def fit(self, training: Training) -> State:
        if training.classes.numeric:
            raise ExpressionError(
                "`logistic` tells classes apart, and these are numbers", "Use `knn` or `forest`."
            )
        linear = import_extra("sklearn.linear_model", "sklearn")
        data = examples(training, "logistic", scaled=True, numbers=self.numbers)
        labels = np.unique(data.classes.codes)
        # The last row stays 0, for a value that is unknown or has no weight.
        coefficients, intercepts = np.zeros((data.matrix.shape[1] + 1, len(labels))), np.zeros(len(labels))
        if len(labels) > 1:
            # BLAS adds in another order on more threads.
            with import_extra("threadpoolctl", "sklearn").threadpool_limits(1), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                fitted = linear.LogisticRegression(C=self.c, max_iter=_STEPS, tol=1e-6)
                fitted.fit(data.matrix, data.classes.codes, data.classes.weights)
            if fitted.n_iter_.max() >= _STEPS:
                notice(f"`logistic` had not converged after {_STEPS} steps; a smaller `c` converges sooner")
            last = slice(-len(fitted.intercept_), None)  # two classes share one set of coefficients
            coefficients[:-1, last], intercepts[last] = fitted.coef_.T, fitted.intercept_
        return {
            "encoding": data.encoding,
            "labels": labels,
            "coefficients": coefficients,
            "intercepts": intercepts,
        }

    def apply(self, state: State, problems: Problems) -> Votes:
        inputs = inputs_of(state["encoding"], problems.rows, problems.weights)
        scores = summed(
            state["coefficients"], inputs.column, state["intercepts"], inputs.strength * inputs.value
        )
        odds = np.exp(scores - scores.max(axis=1, keepdims=True, initial=-np.inf))
        weighty = inputs.strength.any(axis=1, keepdims=True)
        votes = Votes.from_table(odds / odds.sum(axis=1, keepdims=True) * weighty)
        return Votes(votes.row, state["labels"][votes.label], votes.amount)

    def learned(self, state: State, classes: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        """The coefficients. That of a number is for one of its own units, and has no `value`."""
        encoding, records = state["encoding"], []
        outputs = list(enumerate(state["labels"].tolist()))
        for output, label in outputs[1:] if len(outputs) == 2 else outputs:
            table, intercept = state["coefficients"][:, output], float(state["intercepts"][output])
            found: list[tuple[str | None, str | None, float]] = []
            for name, words, start in zip(
                encoding["names"], encoding["values"], encoding["starts"], strict=False
            ):
                found += [(name, word, table[column]) for column, word in enumerate(words.texts, start)]
                if scale := encoding.get("numbers", {}).get(name):
                    found.append((name, None, table[start + len(words)] / scale[1]))
                    intercept -= found[-1][2] * scale[0]
            records += [
                {"class": classes[label], "feature": feature, "value": value, "coefficient": float(number)}
                for feature, value, number in [("(intercept)", None, intercept), *found]
                if number
            ]
        return {"coefficients": records}


@hookimpl
def biasengine_learners() -> list[object]:
    return [Logistic]
