import pickle

import numpy as np
import pytest

from biasengine import Model
from noisy import noisy_rows

pytest.importorskip("sklearn")
pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")

from sklearn.datasets import load_wine  # noqa: E402
from sklearn.exceptions import NotFittedError  # noqa: E402
from sklearn.impute import SimpleImputer  # noqa: E402
from sklearn.model_selection import GridSearchCV  # noqa: E402
from sklearn.neighbors import KNeighborsRegressor  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.utils.estimator_checks import check_estimator  # noqa: E402

from biasengine import BiasClassifier, BiasRegressor  # noqa: E402

ROWS, NEW = noisy_rows(60), noisy_rows(30, seed=1)
CLASSES = [row.class_ for row in ROWS]


def frame(library, rows):
    return library.DataFrame([dict(row.features) for row in rows])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [BiasClassifier, BiasRegressor])
def test_scikit_learns_own_checks_pass_with_no_exemption(estimator):
    results = check_estimator(estimator(), on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_gets_the_models_answers(library):
    plan = "gain_ratio + focus(b) | top(3)"
    fitted = BiasClassifier(plan).fit(frame(library, ROWS), library.Series(CLASSES))
    expected = Model(plan).fit(ROWS).predict(NEW)
    assert fitted.predict(frame(library, NEW)).tolist() == expected.predictions.tolist()
    assert fitted.predict_proba(frame(library, NEW)) == pytest.approx(expected.shares(["p", "q"]))
    assert fitted.explain(frame(library, NEW), -1).prediction == expected.predictions[29]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("library", [pd, pl])
def test_a_frames_columns_are_named_and_may_not_change_places(library):
    table = library.DataFrame({"a": ["x", "y"], "b": ["y", "x"]})
    fitted = BiasClassifier().fit(table, ["p", "q"])
    assert (fitted.feature_names_in_.tolist(), fitted.n_features_in_) == (["a", "b"], 2)
    assert fitted.predict(table).tolist() == ["p", "q"]
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(table[["b", "a"]])


@pytest.mark.parametrize(
    "missing",
    [
        [[np.nan]],
        [[None]],
        [[""]],
        pd.DataFrame([[pd.NA]], dtype="string"),
        pd.DataFrame([[None]], dtype="category"),
    ],
)
def test_every_kind_of_missing_cell_is_nil_and_no_word(missing):
    training = [[None], ["nan"], ["None"], ["<NA>"], ["x"]]
    fitted = BiasClassifier().fit(training, ["nil", "word", "word", "word", "word"])
    assert fitted.predict(missing).tolist() == ["nil"]


def test_whole_numbers_match_after_a_missing_cell_made_them_floats():
    fitted = BiasClassifier().fit(pl.DataFrame({"n": [1, 2, 3, 3]}), [10, 20, 30, 30])
    assert fitted.predict(pl.DataFrame({"n": [2, 1, None]}))[:2].tolist() == [20, 10]


def test_the_likeliest_class_is_the_prediction_also_in_a_tie():
    fitted = BiasClassifier().fit([["a"], ["a"]], ["p", "q"])
    problems = [[f"word{n}"] for n in range(20)]
    predicted = fitted.predict(problems)
    assert set(predicted) == {"p", "q"}
    assert (fitted.classes_[fitted.predict_proba(problems).argmax(axis=1)] == predicted).all()


def test_positions_reach_the_biases():
    training, classes = [["a", "x"], ["b", "y"]], ["p", "q"]
    for positions, expected in ([1, 2], "p"), ([2, 1], "q"):
        assert (
            BiasClassifier("recency", positions=positions).fit(training, classes).predict([["a", "y"]])
            == expected
        )
    with pytest.raises(ValueError, match="positions"):
        BiasClassifier(positions=[1]).fit(training, classes)


def test_a_pipeline_in_a_grid_search_and_through_pickle():
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), BiasClassifier())
    grid = {"biasclassifier__expression": ["keep(b)", "gain_ratio | top(1)"]}
    searched = GridSearchCV(pipeline.set_output(transform="pandas"), grid, cv=3).fit(frame(pd, ROWS), CLASSES)
    assert searched.best_params_ == {"biasclassifier__expression": "gain_ratio | top(1)"}
    assert pickle.loads(pickle.dumps(searched)).predict(frame(pd, NEW)).tolist() == [
        r.features["a"] for r in NEW
    ]


def test_a_column_may_have_no_position():
    fitted = BiasClassifier("recency", positions=[-1, 1, 2]).fit([[*"axx"], [*"byy"]], ["p", "q"])
    assert fitted.predict([[*"ayz"]]) == "q"


def test_a_fit_that_failed_leaves_it_unfitted():
    estimator = BiasClassifier(positions=[1, 2])
    with pytest.raises(ValueError, match="positions"):
        estimator.fit([["a"]], ["p"])
    for method in estimator.predict, estimator.predict_proba, estimator.kneighbors, estimator.explain:
        with pytest.raises(NotFittedError):
            method([["a"]])


def test_without_a_seed_each_fit_draws_one():
    assert len({BiasClassifier(seed=None).fit([["a"]], ["p"]).model_.seed for _ in range(3)}) > 1


@pytest.mark.parametrize(
    ("training", "problems"),
    [
        (np.array([[True], [False]]), [[1.0], [0.0]]),
        (np.array([[1.0], [0.0]]), pd.DataFrame([True, False], dtype="boolean")),
        (np.array([["ö".encode()], [b"x"]]), [["ö"], ["x"]]),
        (np.array([[0.1], [0.7]], np.float32), np.array([[0.1], [0.7]])),
        (np.array([[0.1], [-0.0]]), [["0.1"], [0]]),
    ],
)
def test_a_value_matches_itself_in_another_type(training, problems):
    distances, rows = BiasClassifier("base").fit(training, [b"p", b"q"]).kneighbors(problems)
    assert (distances.tolist(), rows.tolist()) == ([[0], [0]], [[0], [1]])


def test_measurements_get_auto_and_both_widths_agree():
    cells, classes = load_wine(return_X_y=True)
    wide, narrow = (BiasClassifier().fit(cells[::2].astype(kind), classes[::2]) for kind in ("f8", "f4"))
    assert wide.score(cells[1::2], classes[1::2]) > 0.94
    assert narrow.predict_proba(cells[1::2].astype("f4")) == pytest.approx(
        wide.predict_proba(cells[1::2]), abs=1e-5
    )


def test_neighbours_and_means_are_scikit_learns():
    stored, problems = np.split(np.random.default_rng(0).normal(size=(90, 4)), [80])
    ours = BiasRegressor("base -> knn(k=3, metric=euclidean)").fit(stored, stored.sum(axis=1))
    theirs = KNeighborsRegressor(3).fit(stored, stored.sum(axis=1))
    assert ours.predict(problems) == pytest.approx(theirs.predict(problems))
    for arguments in (problems,), (problems, 7), ():
        np.testing.assert_allclose(ours.kneighbors(*arguments), theirs.kneighbors(*arguments))
    with pytest.raises(ValueError, match="n_neighbors"):
        ours.kneighbors(problems, 81)


def test_neighbours_keep_their_rows_whatever_the_weights():
    fitted = BiasClassifier("base -> knn(metric=numeric)").fit([[1], [2], [3], [4]], [*"pqpq"], [0, 9, 1, 1])
    assert fitted.kneighbors([[1]], 2, return_distance=False).tolist() == [[1, 2]]
