"""A plan for any table, chosen from its training cases."""

import collections
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from biasengine.plugin import CaseBase, hookimpl, show_value
from biasengine_plugins.attention.sample import Sample
from biasengine_plugins.attention.terms import Term
from biasengine_plugins.attention.weights import learn_weights
from biasengine_plugins.maths.calibration import MOST_CLASSES
from biasengine_plugins.plans._terms import choose_metrics, discriminant_term, feature_terms
from biasengine_plugins.plans._voting import choose_vote

_LEAST_WEIGHT = 0.001
_FEWEST_TO_JUDGE_BY = 10
# Another plugin's offer wins these plain names.
_QUALIFIED = {name: f"biasengine.{name}" for name in ("percentile", "discriminant")}


def auto(cases: CaseBase) -> str:
    """Choose a nearest-neighbour plan for a table, by leaving out one case at a time, or one group.

    Numbers get `numeric`, or `percentile` where they are skewed, and features with many words `mvdm`. It
    learns a weight for each feature and for `discriminant`, chooses `k` and the vote, and calibrates the
    probabilities. Under `--group` it adds `balance_groups`. It looks at no more than 4,000 cases. Fewer
    than ten are too few to judge by, so then it chooses only the metrics.
    """
    sample = Sample.of(cases.batch, cases.classes)
    chosen = choose_metrics(sample)
    if not chosen or len(sample.classes.labels) < 2 or not np.ptp(sample.units):
        return "base"
    if len(sample) < _FEWEST_TO_JUDGE_BY:
        return f"uniform -> knn(metric=[{', '.join(_metrics(chosen)) or 'overlap'}])"
    terms, linear = feature_terms(sample, chosen), discriminant_term(sample)
    every = [*terms, linear[0]] if linear else terms
    weights = learn_weights(sample, every)
    k, decay = choose_vote(sample, every, weights)

    # In a wide table the largest term has the weight 1, so that its features need not be named.
    largest = max(range(len(terms)), key=lambda place: len(terms[place].features))
    wide = len(terms[largest].features) > 1
    unit = weights[largest] if wide else weights[: len(terms)].max()
    relative = {
        term: _rounded(max(weight / unit, _LEAST_WEIGHT))
        for term, weight in zip(terms, weights, strict=False)
    }
    metrics = _metrics(chosen)
    if linear:
        weight = show_value(_rounded(weights[-1] / unit / max(relative.values())))
        metrics.append(f"biasengine.discriminant(weight={weight}, penalty={show_value(linear[1])})")
    if wide:
        del relative[terms[largest]]
    arguments = [f"k={k}", *([f"metric=[{', '.join(metrics)}]"] if metrics else [])]
    if decay:
        arguments.append(f"vote=exponential, decay={show_value(_rounded(decay * unit))}")
    learner = f"knn({', '.join(arguments)})"
    if not sample.classes.numeric and len(cases.classes.tidied().labels) <= MOST_CLASSES:
        learner = f"biasengine.calibrated({learner})"
    return f"{_weights(relative)}{' | biasengine.balance_groups' * sample.grouped} -> {learner}"


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")


def _names(features: Iterable[str]) -> str:
    return ", ".join(map(show_value, features))


def _weights(weights: Mapping[Term, float]) -> str:
    alike: dict[float, list[str]] = collections.defaultdict(list)
    for term, weight in weights.items():
        alike[weight] += term.features
    parts = (
        f"focus({_names(alike[weight])})" + (f"*{show_value(weight)}" if weight != 1 else "")
        for weight in sorted(alike, reverse=True)
    )
    return " + ".join(parts) or "uniform"


def _metrics(chosen: Mapping[str, Sequence[str]]) -> list[str]:
    """The metric of most features names none, and so takes all that the others leave."""
    usual = max(chosen, key=lambda metric: len(chosen[metric]))
    named = [f"{_QUALIFIED.get(one, one)}({_names(chosen[one])})" for one in sorted(chosen.keys() - {usual})]
    return named if usual == "overlap" else [_QUALIFIED.get(usual, usual), *named]


@hookimpl
def biasengine_plans() -> list[object]:
    return [auto]
