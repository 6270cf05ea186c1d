"""Problem cases that were not read as the stored ones were."""

import json
from pathlib import Path

import pytest

from biasengine import Case, InputError, Model, read_cases

PIPELINE = Path(__file__).parents[2] / "fixtures" / "models-2" / "pipeline" / "text.model"


@pytest.fixture
def words(cli):
    Path("verbs").write_text("w ɔ k\tw ɔ k t\tV;PST\nw ɔ k\tw ɔ k s\tV;PRS\n", "utf-8")
    return Model("r2l").fit(read_cases("verbs", task="inflect", segments="spaces"))


def test_a_file_is_read_as_the_stored_cases_were(cli, caplog):
    Path("stored.csv").write_text("a,b,y\np,u,A\np,v,B\n")
    Path("new.csv").write_text("a,b\np,u\np,v\n")
    model = Model("base").fit(read_cases("stored.csv"))
    assert model.predict("new.csv").predictions.tolist() == ["A", "B"]
    assert model.explain(Path("new.csv"), 1).prediction == "B"
    assert "no case has" not in caplog.text
    assert model.predict(read_cases("new.csv")).predictions.tolist() == ["A", "B"]
    model.predict([Case(features={"a": "p"})])
    assert "no case has the feature `b`" in caplog.text


def test_words_in_other_segments_are_refused(words):
    Path("new").write_text("t ɔ k\tV;PST\n", "utf-8")
    assert words.predict("new").predictions.tolist() == ["t ɔ k t"]
    with pytest.raises(InputError, match="segments=graphemes"):
        words.predict(read_cases("verbs", task="inflect", segments="graphemes"))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("t ɔ k\tV;PAST", "no stored word has the tag `PAST`"),
        ("t ɔ k\tV;PAST;FUT", "the tag `FUT` or `PAST`"),
        ("t ɔ k", "these have none"),
    ],
)
def test_tags_that_are_new_or_absent_get_a_notice(words, caplog, line, said):
    Path("new").write_text(line + "\n", "utf-8")
    words.predict("new")
    assert said in caplog.text


def test_a_pipeline_takes_no_single_cases(cli):
    model, case = Model.load(PIPELINE), Case(features={"word": "it"}, class_="PRON")
    for use in model.classify, model.add, model.explain, lambda one: model.predict([one]):
        with pytest.raises(InputError, match="annotate"):
            use(case)
    assert "loaded a pipeline" in cli("run", "-c", f'load "{PIPELINE.as_posix()}"').err


def test_the_prompt_counts_the_cases_of_a_saved_pipelines_steps(cli):
    said = cli("run", "--json", "-c", f'load "{PIPELINE.as_posix()}"\nsave "copy"').out
    saved = json.loads(said.splitlines()[-1])
    assert saved["cases"] == sum(saved["tasks"].values()) == 623


@pytest.mark.parametrize("command", [["eval"], ["fit", "-o", "new"], ["predict", "stored"]])
def test_a_model_given_as_data_is_called_a_model(cli, command):
    Model("base").fit([Case(features={"a": "x"}, class_="A")]).save("stored")
    assert "stored: this is a stored model, not data" in cli(*command, "stored", code=2).err


def test_a_pipeline_explains_a_words_link_by_its_words(cli):
    Path("story.txt").write_text("Maria bought the letter. She opened it.")
    short = cli("explain", PIPELINE, "story.txt", "--case", "2:1").out
    assert "(pronoun)" in short and "(Maria)" in short and len(short.splitlines()) <= 30
    assert "(pos)" in cli("explain", PIPELINE, "story.txt", "--case", "2:1", "--all").out
