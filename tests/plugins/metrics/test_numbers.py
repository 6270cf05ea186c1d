import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from biasengine import Case, InputError, Model, evaluate, read_cases
from biasengine_plugins.metrics import numeric
from measured import lengths, shares, table

NAMES = [f"e{number}" for number in range(9)]


def embedded(size, seed):
    draw = np.random.default_rng(seed)
    points, tags = draw.normal(size=(size, 9)), draw.choice([*"NV"], size)
    return (
        points,
        tags,
        table(draw.integers(3, size=size), tag=tags, **dict(zip(NAMES, points.T, strict=True))),
    )


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_an_embedding_stands_beside_a_symbol(metric):
    (stored, tags, cases), (points, own_tags, problems) = embedded(60, 0), embedded(5, 1)
    model = Model(f'focus(tag)*0.3 -> knn(metric={metric}("e*"))').fit(cases.take(slice(50)))
    model = Model.from_bytes(model.add(cases.take(slice(50, None))).to_bytes())
    expected = cdist(points, stored, metric) + 0.3 * (own_tags[:, None] != tags)
    found = model.nearest(problems, 3)
    assert found.stored.tolist() == expected.argsort()[:, :3].ravel().tolist()
    assert found.distance == pytest.approx(np.sort(expected)[:, :3].ravel())


def test_many_numbers_are_measured_together_as_they_are_one_by_one(monkeypatch):
    cells = np.random.default_rng(0).integers(6, size=(9, 50)).astype(object)
    cells[0], cells[1], cells[1, 3], cells[:3, 5:9] = 2, 0, 7, None  # constant, nearly so, and missing
    cells[:3, 45], cells[:3, 46], cells[:3, 47] = "NA", 99, None
    cases = table(range(50), **dict(zip(NAMES, cells, strict=True)))

    def distances():
        model = Model("base -> knn(k=all, metric=numeric)").fit(cases.take(slice(40)))
        found = (model.consult(problems, neighbours=True).neighbours for problems in (cases, None))
        return np.concatenate([each.distance[np.lexsort((each.stored, each.row))] for each in found])

    together = distances()
    monkeypatch.setattr(numeric, "_MANY_FEATURES", 10)
    assert together == pytest.approx(distances())


def test_an_outlier_does_not_squeeze_percentiles():
    model = Model("uniform -> knn(metric=percentile)").fit(table("abcde", n=[1, 2, 3, 4, 1e6]))
    assert model.nearest([Case(features={"n": "2"})], 5).distance == pytest.approx([0, 0.2, 0.2, 0.4, 0.6])


def test_the_discriminant_finds_a_direction_that_no_feature_has():
    size, gap = np.random.default_rng(0).normal(size=(2, 200))
    cases = table(gap > 0, a=size + gap / 50, b=size - gap / 50)
    plans = [
        f"uniform -> knn(metric={each})" for each in ("numeric", "[numeric, discriminant(penalty=0.001)]")
    ]
    plain, helped = evaluate(cases, *plans, folds=2, jobs=1).results
    assert plain.accuracy < 0.75 < 0.9 < helped.accuracy


@pytest.mark.parametrize(
    "learner",
    ["logistic", "forest(trees=5)", *(f"knn(metric={m})" for m in ("numeric", "percentile", "cosine"))],
)
def test_a_word_among_numbers_is_reported_when_it_is_asked_about(learner, caplog):
    model = Model.from_bytes(Model(f"base -> {learner}").fit(table("pq" * 4, rt=range(8))).to_bytes())
    model.predict(table("p", rt=["slow"]))
    assert caplog.text.count("`rt` holds `slow`") == 1


@pytest.mark.parametrize(
    ("expression", "reported"),
    [
        ("base", "`length`, `noise`"),
        ("drop(noise) -> knn(metric=mvdm)", "`length`."),
        ("base -> knn(metric=numeric)", ""),
    ],
)
def test_measurements_that_are_compared_as_words_get_a_notice(expression, reported, caplog):
    Model(expression).fit(lengths(40, 0))
    assert reported in caplog.text
    assert ("compared as words" in caplog.text) == bool(reported)


def test_logistic_gives_scikit_learns_coefficients_in_the_numbers_own_units(caplog):
    linear = pytest.importorskip("sklearn.linear_model")
    cases = lengths(200, 0)
    model = Model("keep(length) -> logistic(c=1e6)").fit(cases)
    peer = linear.LogisticRegression(C=1e6, tol=1e-8)
    peer.fit(cases.batch.column("length").numbers()[:, None], cases.classes.codes)
    found = {record["feature"]: record["coefficient"] for record in model.learned["coefficients"]}
    assert found == pytest.approx({"(intercept)": peer.intercept_[0], "length": peer.coef_[0, 0]}, abs=1e-3)
    assert "takes `length` as numbers" in caplog.text


def test_a_forest_puts_thresholds_on_numbers_and_ranks_the_features():
    pytest.importorskip("sklearn")
    model = Model("base -> forest(trees=10, least=5)").fit(lengths(200, 0))
    assert model.learned["importances"][0]["feature"] == "length"
    problems = table("pq", length=[2.00001, -2.00001], noise=[0, 0], colour="rr")
    assert shares(model, problems).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("learner", ["knn", "dtree(least=1)", "igtree"])
def test_a_numeric_class_is_estimated_by_the_mean(learner):
    model = Model(f"base -> {learner}", options={"regress": True}).fit(table([400, 500, 900], a="xxy"))
    assert model.predict(table("pq", a="xy")).predictions.tolist() == ["450", "900"]


def test_the_commands_regress(cli, tmp_path):
    data, model = tmp_path / "times.csv", tmp_path / "model"
    data.write_text("word,rt\nox,400\nox,501\nyak,900\n")
    cli("fit", data, "--regress", "-o", model)
    assert [
        json.loads(line)["prediction"] for line in cli("predict", model, data, "--json").out.splitlines()
    ] == [450.5, 450.5, 900]


def test_a_class_that_is_no_number_is_refused_with_its_line(tmp_path):
    (tmp_path / "times.csv").write_text("word,rt\nox,400\nyak,slow\n")
    with pytest.raises(InputError, match="line 3: the class `slow` is no number"):
        read_cases(tmp_path / "times.csv", regress=True)


@pytest.mark.parametrize("learner", ["gcm(2, metric=euclidean)", "knn(k=all, vote=gcm(2), metric=euclidean)"])
def test_gcm_over_euclidean_is_nosofskys_model(learner):
    points, problem = np.array([[0, 1.5], [2, 0.5], [1, 3]]), np.array([0.5, 1])
    model = Model(f"focus(x)*4 + focus(y) -> {learner}").fit(table("abc", x=points[:, 0], y=points[:, 1]))
    votes = np.exp(-2 * np.sqrt((points - problem) ** 2 @ [0.8, 0.2]))
    answer = model.classify(Case(features={"x": "0.5", "y": "1"}))
    assert answer.votes == pytest.approx(dict(zip("abc", votes, strict=True)))
