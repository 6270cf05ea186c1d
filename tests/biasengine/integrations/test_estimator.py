import pickle

import numpy as np
import pytest

from biasengine import Model
from noisy import noisy_rows

pytest.importorskip("sklearn")
pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")

from sklearn.impute import SimpleImputer  # noqa: E402
from sklearn.model_selection import GridSearchCV  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.utils.estimator_checks import check_estimator  # noqa: E402

from biasengine import BiasClassifier  # noqa: E402

ROWS, NEW = noisy_rows(60), noisy_rows(30, seed=1)
CLASSES = [row.class_ for row in ROWS]


def frame(library, rows):
    return library.DataFrame([dict(row.features) for row in rows])


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks_pass_with_no_exemption():
    results = check_estimator(BiasClassifier(), on_fail=None)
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
