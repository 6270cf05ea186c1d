"""The language in IPython, results as plots and frames, and the colouring of scripts."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from pygments import token
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from traitlets.config import Config

from biasengine import Evaluation, evaluate, read_cases
from biasengine.language.lexer import GRAMMAR
from biasengine.report.files.grid import heat_map
from biasengine.script.catalogue import STATEMENTS

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    made = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    made.run_line_magic("load_ext", "biasengine")
    made.user_ns["table"] = pd.read_csv(EXAMPLES / "datives.csv")
    yield made
    made.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_magics_take_frames_by_name_and_give_results_back(shell, capsys):
    table = shell.user_ns["table"]
    shell.run_cell_magic("bias", "found", "load table group=verb\nshow classes\ncompare base, top({1, 2})")
    cases, found = read_cases(table, group="verb"), shell.user_ns["found"]
    assert isinstance(found, Evaluation)
    assert found.to_frame().equals(evaluate(cases, "base", "top(1)", "top(2)").to_frame())
    assert "NP" in capsys.readouterr().out  # the earlier result of the cell was displayed

    assert shell.run_cell("wrong = %bias errors base").success
    wrong = shell.user_ns["wrong"]
    assert len(wrong["errors"]) == len(cases) - found.results[0].correct
    assert "<table" in wrong._repr_html_()

    shell.user_ns["few"] = table[5:8]
    assert shell.run_line_magic("bias", 'predict base "few"').index.tolist() == [5, 6, 7]
    assert len(shell.run_line_magic("bias", "compare base test=few").cases) == 3
    assert [*shell.run_line_magic("bias", "apply 3 base")] != []


def test_a_mistake_has_its_place_and_loses_nothing(shell):
    shell.run_line_magic("bias", "load table")
    with pytest.raises(UsageError, match=r"\^\^\^\^\n.*`base`"):
        shell.run_line_magic("bias", "compare bsae")
    assert shell.run_line_magic("bias", "show data")["cases"] == 293


def test_an_evaluation_is_plotted(tmp_path):
    evaluation = evaluate(read_cases(EXAMPLES / "plurals.csv"), "base", "top(1)", folds=2)
    figure = evaluation.plot(tmp_path / "ladder.svg")
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()][:2] == ["base", "top(1)"]
    assert "top(1)" in (tmp_path / "ladder.svg").read_text()
    assert evaluation.plot()._repr_png_().startswith(b"\x89PNG")
    assert heat_map({result.plan: result.accuracy for result in evaluation.results}) is None


def test_a_reports_ticks_are_round(cli):
    cli("eval", EXAMPLES / "datives.csv", "-e", "base", "--sizes", "20,50", "--report", "curve.html")
    ticks = [*map(float, re.findall(r'text-anchor="end">([\d.]+)', Path("curve.html").read_text()))]
    assert len(ticks) > 3 and all(tick % 5 == 0 for tick in ticks)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_cases_become_a_frame_that_reads_back(tmp_path, library):
    (tmp_path / "t.csv").write_text("code,n,who,count,class\n007,1.5,a,2,x\n12,,b,1,y\n")
    cases = read_cases(tmp_path / "t.csv", group="who", weight="count")
    frame = cases.to_frame(library)
    assert [*frame.columns] == ["code", "n", "who", "weight", "class"]
    assert [*frame["code"]] == ["007", "12"] and frame["n"][0] == 1.5
    assert [*read_cases(frame, group="who", weight="weight")] == [*cases]
    assert read_cases(EXAMPLES / "who.yaml").to_frame(library).columns[-1] == "class"


def test_scripts_are_coloured():
    lexer = get_lexer_by_name("bias")
    line = 'compare r2l | weigh(@länge * 2) -> knn(like="in") # no\n  show do-pp1\n'
    found = [(kind, text.strip()) for kind, text in lexer.get_tokens(line) if kind is not token.Whitespace]
    assert {text: kind for kind, text in found if kind is not token.Punctuation} == {
        **dict.fromkeys(("compare", "show"), token.Keyword),
        **dict.fromkeys(("r2l", "like", "do-pp1"), token.Name.Variable),
        **dict.fromkeys(("|", "*", "->", "="), token.Operator),
        **dict.fromkeys(("weigh", "knn"), token.Name.Function),
        **{"@länge": token.Name.Decorator, "2": token.Number, '"in"': token.String},
        "# no": token.Comment.Single,
    }
    assert get_lexer_for_filename("study.bias").name == lexer.name
    words = next(rule for rule in json.loads(GRAMMAR.read_text())["patterns"] if "control" in rule["name"])
    assert set(re.search(r"\(\?:([a-z|]+)\)", words["match"])[1].split("|")) == {*STATEMENTS, "for"}
