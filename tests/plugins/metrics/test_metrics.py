import math

import pytest

from biasengine import BiasEngineError, Case, Model, Registry


def cost(metric, stored, problem, against, registry=None):
    """`stored` is values and their classes. Gives the distance from `problem` to the value `against`."""
    cases = [Case(features={"f": value}, class_=label) for value, label in stored]
    model = Model(f"uniform -> knn(k=99, metric={metric})", registry=registry).fit(cases)
    found = model.classify(Case(features={"f": problem})).neighbours
    (distance,) = {near.distance for near in found if near.case.features.get("f") == against}
    return distance


WORDS = ["aX", "aX", "aX", "aY", "bX", "bY", "cZ", "dX", "dY"]


@pytest.mark.parametrize(
    ("metric", "problem", "against", "expected"),
    [
        ("overlap", "a", "b", 1),
        ("mvdm", "a", "b", 0.25),
        ("mvdm", "b", "d", 0),
        ("mvdm", "a", "c", 1),
        ("mvdm", "new", "a", 1),
        ("mvdm(least=3)", "a", "b", 1),
        ("mvdm(least=3)", "b", "d", 1),
        ("mvdm(least=3)", "b", "b", 0),
        ("[overlap(f), mvdm]", "a", "b", 1),
        ("jeffrey", "a", "b", (0.25 * math.log2(1.5) + 0.25) / 2),
        ("jeffrey", "a", "c", 1),
    ],
)
def test_value_differences(metric, problem, against, expected):
    assert cost(metric, WORDS, problem, against) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("problem", "against", "expected"),
    [
        ("4", "2", 0.25),
        ("2.0", "2", 0),
        ("26", "10", 2),
        ("many", "2", 1),
        ("4", None, 1),
        (None, None, 0),
        ("1e308", "2", 1),
    ],
)
def test_numeric(problem, against, expected):
    assert cost("numeric", [("2", "X"), ("10", "Y"), (None, "X")], problem, against) == expected


@pytest.mark.parametrize(
    ("problem", "against", "ours", "timbls"),
    [
        ("kitten", "sitting", 3, 3),
        ("ab", "ba", 1, 2),
        ("xab", "xba", 1, 1),
        ("é", "e", 1, 2),
        (None, "abc", 3, 3),
        ("ab", None, 2, 2),
    ],
)
def test_levenshtein(problem, against, ours, timbls):
    stored = [(against, "X"), ("other", "Y")]
    assert cost("levenshtein", stored, problem, against) == ours
    assert cost("levenshtein(timbl=true)", stored, problem, against) == timbls


def test_a_stored_value_that_is_no_number_gets_a_notice_and_nil_none(caplog):
    cost("numeric", [("2", "X"), ("3", "Y"), (None, "X")], "2", "2")
    assert "no number" not in caplog.text
    cost("numeric", [("2", "X"), ("12 kg", "Y")], "2", "2")
    assert "`f` holds `12 kg`, which is no number" in caplog.text


PLUGIN = """
import numpy as np
from biasengine.plugin import Coordinates, Metric, hookimpl

class Own(Metric):
    def {}

@hookimpl
def biasengine_metrics():
    return [Own]
"""
LENGTHS = (
    "coordinates(self, s, f, values): return Coordinates(np.array([[len(v)] * {} for v in values]), 0.5)"
)


def own_cost(tmp_path, method, problem="xyz"):
    (tmp_path / "own.py").write_text(PLUGIN.format(method))
    return cost("own", [("a", "X"), ("bb", "Y")], problem, "a", Registry([str(tmp_path / "own.py")]))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("costs(self, s, f, problem, stored): return np.full((len(problem), len(stored)), 7)", 7),
        (LENGTHS.format(1), 2.5),
        (LENGTHS.format(2), 4.5),
        (
            LENGTHS.format(1)
            + "\n    def row_coordinates(self, s, rows, stored): return [[10 * stored]] * len(rows)",
            12.5,
        ),
    ],
)
def test_a_plugins_metric(method, expected, tmp_path):
    assert own_cost(tmp_path, method) == expected
    assert own_cost(tmp_path, method, "a") == (10 if "row_" in method else 0)


@pytest.mark.parametrize(
    "method",
    [
        "costs(self, s, f, problem, stored): return np.full((len(problem), len(stored)), -1)",
        "costs(self, s, f, problem, stored): return np.full((len(problem), len(stored)), np.nan)",
        "costs(self, s, f, problem, stored): return [1]",
        "coordinates(self, s, f, values): return Coordinates(np.ones(len(values)))",
        "coordinates(self, s, f, values): return Coordinates(np.ones((len(values), 1)), span=0)",
        "row_coordinates(self, s, rows, stored): return np.full((len(rows), 1), np.inf)",
    ],
)
def test_a_metric_that_breaks_the_rules_is_named(method, tmp_path):
    with pytest.raises(BiasEngineError, match="the metric Own gave"):
        own_cost(tmp_path, method)
