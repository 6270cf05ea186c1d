import json

import pytest

from biasengine import Model, read_cases

TABLE = "mode,n,answer\nspoken,1,x\nspoken,2,y\nspoken,3,y\nspoken,4,x\nwritten,5,z\nwritten,6,z\n"


@pytest.fixture
def said(tmp_path):
    (tmp_path / "said.csv").write_text(TABLE)
    return tmp_path / "said.csv"


@pytest.mark.parametrize("where", ['mode == "spoken"', "n < 5", 'answer != "z"', '@class in ["x", "y"]'])
def test_commands_and_python_keep_the_same_cases(cli, said, where):
    assert list(read_cases(said, where=where, ignore="mode").classes.names) == ["x", "y"]
    found = json.loads(cli("eval", said, "--test", said, "--where", where, "--json").out)
    assert (found["cases"], found["method"]) == (4, "fitted on 4 training cases")


def test_the_prompt(cli, said):
    assert "4 cases" in cli("run", "-", stdin='load "said.csv" where="n < 5"\nshow data').out


def test_a_model_answers_every_problem_case(cli, said):
    cli("fit", said, "--where", "n < 5", "-o", "m")
    assert len(Model.load("m")) == 4 and len(Model.load("m").predict(said)) == 6
    assert len(cli("predict", "m", said).out.splitlines()) == 7
    assert "--where" in cli("predict", "m", said, "--where", "n < 5", code=2).err


@pytest.mark.parametrize(
    ("where", "message"), [("n > 9", "no case is left"), ("mdoe == 1", "no column `mdoe`")]
)
def test_refusals(cli, said, where, message):
    assert message in cli("eval", said, "--where", where, code=2).err
