"""Data frames as tables, and against their own CSV."""

import datetime
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from biasengine import Case, InputError, Model, evaluate, read_cases
from biasengine.integrations.estimator import BiasClassifier

DAYS = [datetime.datetime(2024, 2, day) for day in (1, 2, 13)]
COLUMNS = {
    "whole": [1, 2, None],
    "fraction": [1e-5, 2.5, 1e22],
    "truth": [True, False, None],
    "day": DAYS,
    "moment": [day.replace(hour=5, tzinfo=datetime.UTC) for day in DAYS],
}
CLASSES = ["A", "B", "C"]


def answers(model, cases):
    return model.predict(cases).predictions.tolist()


def table(name, values, classes=CLASSES):
    Path(name).write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(values, classes, strict=False)))
    return name


@pytest.mark.parametrize("library", [pd, pl])
@pytest.mark.parametrize("kind", COLUMNS)
def test_a_frame_matches_its_own_csv_both_ways(cli, library, kind):
    frame = library.DataFrame({"x": COLUMNS[kind], "y": CLASSES})
    frame.to_csv("own.csv") if library is pd else frame.write_csv("own.csv")
    file = read_cases("own.csv")
    for stored, asked in ((frame, "own.csv"), (file, frame)):
        assert answers(Model("base").fit(stored), asked) == CLASSES
    assert len({case.features.get("x") for case in read_cases(frame, "own.csv")}) == 3


@pytest.mark.parametrize(
    ("stored", "asked", "meant"),
    [
        (["TRUE", "FALSE"], "False", "FALSE"),
        (["0", "1"], "true", "1"),
        (["True", "False"], "0.0", "False"),
        (["100000", "2"], "1e+05", "100000"),
        (["2024-02-13", "x"], "13/02/2024", "2024-02-13"),
        (["2024-02-01", "x"], "01/02/2024", "01/02/2024"),
        (["1", "2"], "true", "true"),
        (["1", "1.0"], "1.00", "1.00"),
        (["1", "1.0"], "1.0", "1.0"),
        (["9007199254740992", "x"], "9007199254740993", "9007199254740993"),
    ],
)
def test_an_unseen_value_is_the_one_stored_value_that_it_equals(cli, stored, asked, meant):
    model = Model("base").fit(read_cases(table("t.csv", stored)))
    model.add(Case(features={"x": asked}, class_="Z"))
    assert model.cases[2].features == {"x": meant}


def test_every_face_matches_values_and_classes(cli):
    train, test = table("a.csv", "123", "456"), table("b.csv", ["1.0", "2.0", "3.0"], ["4.0", "5.0", "6.0"])
    cli("fit", train, "-e", "base", "-o", "model")
    assert cli("predict", "model", test).out.split()[1:] == ["1.0,4.0,4", "2.0,5.0,5", "3.0,6.0,6"]
    model = Model.load("model")
    assert [model.classify(Case(features={"x": f"{x}.0"})).prediction for x in "123"] == list("456")
    assert [model.explain(test, row).prediction for row in range(3)] == list("456")
    result = evaluate(read_cases(train), "base", test=read_cases(test))
    assert result.to_frame()["accuracy"].tolist() == [1]
    assert model.add(read_cases(test)).classes == list("456")
    estimator = BiasClassifier("base").fit(pd.DataFrame({"x": DAYS}), CLASSES)
    assert estimator.predict(pd.DataFrame({"x": [str(day.date()) for day in DAYS]})).tolist() == CLASSES


def test_spellings_follow_what_is_added_and_removed(cli):
    model = Model("base").fit(read_cases(table("t.csv", ["1", "1.0", "2"])))
    model.add(Case(features={"x": "3.0"}, class_="D")).remove("1")
    assert answers(model, [Case(features={"x": x}) for x in "13"]) == ["B", "D"]


@pytest.mark.parametrize("classes", [[3, 1, 2], [True, False, True], [0.5, 1.0, 2.0], DAYS, list("123")])
def test_answers_keep_the_index_and_the_type_of_the_classes(classes):
    frame = pd.DataFrame({"x": list("pqr"), "y": classes}, index=[2, 0, 7])
    model = Model.from_bytes(Model("base").fit(frame).to_bytes())
    for asked in frame[["x"]], read_cases(frame, like=model.sample, solved=False):
        found = frame.assign(answer=model.predict(asked).to_frame()["prediction"])
        assert found["answer"].tolist() == classes


def test_a_multiindex_goes_by_name():
    labels = pd.MultiIndex.from_tuples([("y", ""), ("w", "a"), ("w", "b")])
    index = pd.MultiIndex.from_tuples([("ann", 1), ("bob", 1)], names=["speaker", "trial"])
    frame = pd.DataFrame([["A", "p", "q"], ["B", "q", "p"]], index, labels)
    cases = read_cases(frame, class_=("y", ""), group="speaker")
    assert cases.batch.names == ("w.a", "w.b") and cases.carried["group"].tolist() == ["ann", "bob"]
    found = Model("base").fit(cases).predict(frame.iloc[:, [2, 1]]).to_frame()
    assert found["prediction"].to_dict() == {("ann", 1): "A", ("bob", 1): "B"}
    with pytest.raises(ValueError, match="same order"):
        BiasClassifier().fit(frame.iloc[:, 1:], ["A", "B"]).predict(frame.iloc[:, [2, 1]])


@pytest.mark.parametrize("kind", ["lazy", "arrow"])
def test_lazy_frames_and_arrow_tables(kind):
    make = pl.LazyFrame if kind == "lazy" else pytest.importorskip("pyarrow").table
    features = {"n": [1, None, 3], "x": [0.5, None, 2.0], "w": ["p", "q", None]}
    model = Model("base").fit(make(features | {"y": CLASSES}))
    assert [case.features for case in model.cases][1:] == [{"w": "q"}, {"n": "3", "x": "2"}]
    assert answers(model, make(features)) == CLASSES
    estimator = BiasClassifier("base").fit(make(features), CLASSES)
    assert estimator.predict(make(features)).tolist() == CLASSES
    assert estimator.feature_names_in_.tolist() == list(features)


def test_a_frame_without_rows_or_with_a_name_twice_is_refused():
    for frame in pd.DataFrame(), pd.DataFrame({"x": [], "y": []}), pd.DataFrame([[1, 2]], columns=["x", "x"]):
        with pytest.raises(InputError, match="the data frame"):
            read_cases(frame)


def test_texts_read_alike_however_pandas_holds_them():
    columns = {"x": ["é", None, "e\u0301", "a\0b", "a\0c", ""], "y": list("ABCABC")}
    plain, arrow = (read_cases(pd.DataFrame(columns, dtype=kind)) for kind in (object, "string[pyarrow]"))
    assert list(plain) == list(arrow)
    assert arrow.batch.column("x").tolist() == ["é", "", "é", "a\0b", "a\0c", ""]
