import numpy as np
import pytest

from biasengine import Model
from biasengine.plugin import Batch, CaseBase, Classes, Symbols
from biasengine_plugins.biases.tree import Tree
from biasengine_plugins.maths import c45

# Quinlan's Saturday mornings (1986, table 1).
NAMES = ["outlook", "temperature", "humidity", "windy"]
TABLE = """
sunny hot high false N          sunny hot high true N           overcast hot high false P
rain mild high false P          rain cool normal false P        rain cool normal true N
overcast cool normal true P     sunny mild high false N         sunny cool normal false P
rain mild normal false P        sunny mild normal true P        overcast mild high true P
overcast hot normal false P     rain mild high true N
"""
MORNINGS = np.array(TABLE.split()).reshape(14, 5)


def cases_of(columns, classes):
    return CaseBase(Batch.from_columns(columns), Classes.plain(Symbols.of(classes)))


def kept(cases, **parameters):
    return Tree(**parameters).fit(cases.batch, cases.classes)["features"]


def planted(seed, size=2000):
    """The class depends on `a` and `b`, but for one case in twenty. The rest is noise."""
    random = np.random.default_rng(seed)
    a, b = random.integers(3, size=(2, size))
    classes = np.where(random.random(size) < 0.05, random.integers(3, size=size), np.maximum(a, b))
    noise = {f"noise{values}": random.integers(values, size=size) for values in (2, 3, 5, 20, 300)}
    return cases_of({"a": a, "b": b, "id": np.arange(size), **noise}, classes)


def test_the_textbook_tree_is_built():
    values, columns = zip(*(Symbols.of(column).distinct() for column in MORNINGS.T), strict=True)
    root, middle, leaves = c45.prune(c45.grow(columns[:4], columns[4], 2), 0.25)
    assert NAMES[root.test[0]] == "outlook"
    tests = {values[0][value]: test for value, test in zip(middle.value, middle.test, strict=True)}
    assert tests == {"overcast": -1, "rain": NAMES.index("windy"), "sunny": NAMES.index("humidity")}
    assert (leaves.size.tolist(), leaves.errors.tolist()) == ([3, 2, 3, 2], [0] * 4)
    assert (leaves.test == -1).all()


def test_the_feature_that_the_tree_lacks_loses_its_weight():
    cases = cases_of(dict(zip(NAMES, MORNINGS.T, strict=False)), MORNINGS[:, 4])
    features = Model("tree").fit(cases).explain(cases, 0).rows[0].features
    assert {f.name: f.weight for f in features} == {"outlook": 1, "temperature": 0, "humidity": 1, "windy": 1}


def test_the_books_subtree_is_pruned(caplog):
    """Quinlan 1993, chapter 4: pure leaves of 6, 9 and 1 promise 3.273 errors, and one leaf fewer."""
    assert c45.pessimistic_errors(np.array([6, 9, 1]), np.zeros(3), 0.25).sum() == pytest.approx(3.273, 0.001)
    cases = cases_of({"spending": ["n"] * 6 + ["y"] * 9 + ["u"]}, ["democrat"] * 15 + ["republican"])
    assert len(c45.grow([cases.batch.column("spending").distinct()[1]], cases.classes.codes, 2)) == 2
    assert kept(cases) == []
    assert "single leaf" in caplog.text
    assert Model("tree").fit(cases).explain(cases, 0).rows[0].features[0].weight == 1


def test_gain_ratio_prefers_the_coarser_of_two_perfect_features():
    fine = np.arange(40) % 8
    assert kept(cases_of({"a-fine": fine, "b-coarse": fine % 2}, fine % 2)) == ["b-coarse"]


@pytest.mark.parametrize("seed", range(4))
def test_planted_noise_is_dropped(seed):
    assert kept(planted(seed)) == ["a", "b"]


def test_it_is_pruning_that_drops_the_noise():
    cases = planted(0)
    columns = [cases.batch.column(name).distinct()[1] for name in cases.batch.names]
    assert max(level.test.max() for level in c45.grow(columns, cases.classes.codes, 2)) > 2


def test_equal_features_go_by_name_in_any_order():
    values = np.arange(30) % 3
    for names in (["y", "x"], ["x", "y"]):
        assert kept(cases_of(dict.fromkeys(names, values), values)) == ["x"]


def test_the_tree_grows_on_what_earlier_discards_left():
    values = np.arange(30) % 3
    cases = cases_of({"x": values, "y": values, "z": np.arange(30) % 2}, values)
    features = Model("drop(x) | tree").fit(cases).explain(cases, 0).rows[0].features
    assert [f.name for f in features if f.weight] == ["y"]
