import numpy as np
import pytest

from biasengine import Case, Model
from biasengine.plugin import Batch
from biasengine_plugins.biases.top import top


def kept(weights, n):
    cases = Batch.from_columns({name: ["x"] for name in weights})
    keep = top(cases, np.array([list(weights.values())], float), n)
    return {name for name, is_kept in zip(weights, keep[0], strict=True) if is_kept}


@pytest.mark.parametrize(("n", "names"), [(1, "d"), (2, "db"), (3, "dbc"), (4, "abcd"), (9, "abcd")])
def test_the_heaviest_stay_and_ties_go_by_name(n, names):
    weights = {"c": 2, "d": 3, "a": 1, "b": 2}
    assert kept(weights, n) == kept(dict(reversed(weights.items())), n) == set(names)


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_rounding_decides_no_tie(scale):
    assert kept({"a": 0.3 * scale, "b": (0.1 + 0.2) * scale, "c": 0.1 * scale}, 1) == {"a"}


def test_each_case_keeps_its_own():
    cases = Batch.from_columns({"a": ["x", "x"], "b": ["x", "x"]})
    assert top(cases, np.array([[1.0, 2], [2, 1]]), 1).tolist() == [[False, True], [True, False]]


def test_after_a_learned_weight():
    cases = [Case(features={"noise": str(i % 3), "signal": str(i % 2)}, class_=str(i % 2)) for i in range(12)]
    features = Model("gain_ratio | top(1)").fit(cases).explain(cases[0]).rows[0].features
    assert [feature.name for feature in features if feature.weight] == ["signal"]
