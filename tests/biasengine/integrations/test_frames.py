import pytest

from biasengine import Case, InputError, Model, read_cases

pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")
each_library = pytest.mark.parametrize("library", [pd, pl])

COLUMNS = {"last": ["x", "t", None], "plural": ["es", "s", "s"], "letters": [2, 3, None]}


def fitted(library):
    return Model(options={"class": "plural"}).fit(library.DataFrame(COLUMNS))


@each_library
def test_a_frame_holds_the_cases_of_its_file(library, tmp_path):
    (tmp_path / "plurals.csv").write_text("last,plural,letters\nx,es,2\nt,s,3\n,s,\n")
    assert list(fitted(library).cases) == list(read_cases(tmp_path / "plurals.csv", class_="plural"))


@each_library
def test_a_model_takes_frames_with_their_columns_in_any_order(library):
    model = fitted(library).add(library.DataFrame({"plural": ["en"], "letters": [9], "last": ["d"]}))
    problems = library.DataFrame({"letters": [2, None, 9], "last": ["x", None, "d"]})
    frame = model.predict(problems).to_frame(library.__name__)
    assert isinstance(frame, library.DataFrame)
    assert list(frame["prediction"]) == ["es", "s", "en"]
    assert list(frame["p(es)"]) == [1, 0, 0]
    assert model.classify(problems[:1]).prediction == model.explain(problems).prediction == "es"


def test_a_frame_that_lacks_a_feature_is_refused():
    with pytest.raises(InputError, match="no column `last`"):
        fitted(pd).predict(pd.DataFrame({"letters": [2], "lats": ["x"]}))


def test_estimates_are_floats():
    frame = pd.DataFrame({"word": ["ox", "ox"], "rt": [400, 501]})
    assert (
        Model(options={"regress": True}).fit(frame).predict(frame).to_frame()["prediction"].tolist()
        == [450.5] * 2
    )


@pytest.mark.parametrize("of_table", [True, False])
def test_classify_refuses_an_unknown_feature_and_a_tuple(of_table):
    model = fitted(pd) if of_table else Model().fit([Case(features={"last": "x"}, class_="es")])
    with pytest.raises(InputError, match="Did you mean `last`"):
        model.classify(Case(features={"lats": "x"}))
    with pytest.raises(InputError, match="tuple"):
        model.classify(("x", "2"))
