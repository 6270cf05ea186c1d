import json
from pathlib import Path

import pytest

from biasengine import ExpressionError, Model, Registry
from biasengine.operations.session import Session
from biasengine.script.catalogue import STATEMENTS
from biasengine.script.interpreter import Interpreter

pytestmark = pytest.mark.usefixtures("examples")

SCRIPT = 'load "who.yaml"\nlet near = r2l | recency\ncompare base, near, near | subject*2 | memory(5)\n'
BIAS = """from biasengine.plugin import Proposal, hookimpl
def mine(cases): return Proposal({}, where=cases.order == 0)
@hookimpl
def biasengine_weight_biases(): return [mine]
"""


@pytest.fixture
def run(cli):
    return lambda text: [json.loads(line) for line in cli("run", "--json", "-c", text).out.splitlines()]


@pytest.fixture
def three_ways(cli, examples):
    def ways(script, code=0):
        (examples / "s.bias").write_bytes(b"\xef\xbb\xbf" + script.replace("\n", "\r\n").encode())
        by_input = [cli(*arguments, stdin=script, code=code) for arguments in (["run", "-"], ["repl"])]
        return [cli("run", "s.bias", code=code), cli("run", "-c", script, code=code), *by_input]

    return ways


def test_a_file_a_flag_and_standard_input_give_one_output(three_ways):
    (out,) = {outcome.out for outcome in three_ways(SCRIPT)}
    assert "near | subject*2 | memory(5)" in out
    assert "\x1b" not in out


def test_the_first_error_stops_a_script(three_ways):
    for outcome in three_ways(SCRIPT + "compare recncy, base\nhelp\n", code=2):
        assert "line 4" in outcome.err
        assert "  compare recncy, base\n          ^^^^^^\nDid you mean `recency`?" in outcome.err
        assert "quit" not in outcome.out


def test_compare_agrees_with_eval(cli, run):
    (found,) = run('load "who.yaml" seed=3 folds=4\ncompare base, r2l | recency')
    expected = json.loads(
        cli("eval", "who.yaml", "--seed", 3, "--folds", 4, "-e", "base", "-e", "r2l | recency", "--json").out
    )
    assert found == {"statement": "compare", "data": ["who.yaml"], "variables": {}, **expected}


def test_errors_diff_and_explain_tell_one_story(run):
    scores, errors, diff = run(SCRIPT + "errors near\ndiff base, near")
    base, near, _ = (result["correct"] for result in scores["results"])
    assert len(errors["errors"]) == scores["cases"] - near > 0
    assert len(diff["fixed"]) - len(diff["broke"]) == near - base
    for wrong in errors["errors"]:
        _, by_number, by_id = run(SCRIPT + f'explain {wrong["number"]} near\nexplain "{wrong["id"]}"')
        assert by_number == by_id
        assert by_number["prediction"] == wrong["prediction"] not in wrong["class"]


def test_lines_continue_and_comments_are_passed_over(run):
    (found,) = run(
        'let a = r2l |  # so far\n\n  # (\n recency +\n focus(s,\n "#(")*\n2 ->\n knn(k=3)\nplan a'
    )
    assert found["expression"] == 'r2l | recency + focus(s, "#(")*2 -> knn(k=3)'


def test_a_named_plan_is_bracketed_and_fixed_when_named(run):
    (found,) = run("let a = recency + subject\nlet b = a*2\nlet a = r2l\nplan a | b")
    assert found["expression"] == "r2l | recency*2 + subject*2"


def test_statement_words_are_reserved_only_first_on_a_line(run):
    assert run("plan keep(load, let, plan)")[0]["expression"] == "keep(load, let, plan)"
    assert run("let planned = r2l\nlet load-x = r2l\nplan load-x")[0]["expression"] == "r2l"


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("let load = r2l", "`load` is a statement"),
        ("near = r2l", "let near = "),
        ('lod "who.yaml"', "Did you mean `load`?"),
        ("r2l", "no cases are loaded"),
        ('\nload "absent.yaml"', "From -c, line 2"),
        ('load "who.yaml" sed=1', "Did you mean `seed`?"),
        ('load "who.yaml" seed=x', "a whole number"),
        ('load "who.yaml"\nexplain 99', "line 2: there is no case `99`"),
        ('load "who.yaml"\nsave base "who.yaml"', "is an input"),
        ('let a = r2l\nload "plurals.csv"\nerrors a', "From -c, line 3"),
        ("plan (r2l", "something is missing after `r2l`"),
        ("diff base", "`,`"),
        ("help recncy", "Did you mean `recency`?"),
        ("reload", "no plugin file"),
    ],
)
def test_a_mistake_is_explained(cli, script, said):
    assert said in cli("run", "-c", script, code=2).err


def test_history_replays(cli, examples):
    (examples / "more.bias").write_text("let short = near | memory(2)\n")
    first = cli(
        "run", "--seed", 5, "-c", SCRIPT + 'include "more.bias"\nerrors short\nhistory "h.bias"\nquit\nhelp'
    )
    assert cli("run", "h.bias").out == first.out
    assert "seed 5" in first.out


def test_a_script_cannot_include_itself(cli, examples):
    (examples / "loop.bias").write_text('include "loop.bias"\n')
    assert "includes itself" in cli("run", "loop.bias", code=2).err


def test_save_and_predict(cli, run):
    _, *by_plan = run('load "plurals.csv"\nsave gain_ratio "m"\npredict "plurals.csv"')
    assert [line | {"data": ["m", "plurals.csv"]} for line in by_plan] == run('predict "m" "plurals.csv"')
    assert by_plan == [
        {"statement": "predict", "data": ["plurals.csv"] * 2, "variables": {}, **json.loads(line)}
        for line in cli("predict", "m", "plurals.csv", "--json").out.splitlines()
    ]


def test_load_takes_the_options_of_the_commands(run):
    (found,) = run(
        'load "plur*.csv" class=last ignore=first,third positions=2,1 test="plurals.csv"\napply 1 recency'
    )
    assert found["cases"][0]["weights"] == {"second": 1, "plural": 2}


def test_ask_takes_a_row_of_a_table(run):
    (found,) = run('load "plurals.csv"\nask gain_ratio second=t last=y')
    assert found["cases"][0]["prediction"] == "ies"


def test_reload_takes_up_an_edit_and_keeps_the_data(examples, capsys, monkeypatch):
    from biasengine import PluginError, Registry
    from biasengine.operations.session import Session
    from biasengine.script.interpreter import Interpreter

    monkeypatch.chdir(examples)
    interpreter = Interpreter(Session(Registry(), {}, as_json=True))

    def weight(*lines):
        interpreter.run_lines([*lines, "apply 1 mine"], None)
        return json.loads(capsys.readouterr().out)["cases"][0]["weights"]["s"]

    (examples / "p.py").write_text(BIAS.format(3))
    assert weight('load "who.yaml"', 'plugin "p.py"') == 3
    (examples / "who.yaml").unlink()
    (examples / "p.py").write_text(BIAS.format(4))
    assert weight("reload") == 4
    (examples / "p.py").write_text("def (")
    with pytest.raises(PluginError):
        weight("reload")
    assert weight() == 4


def test_a_changed_weight_fits_no_bias_again(run, monkeypatch):
    from biasengine.plan.plan import Stage

    fits, original = [], Stage.fit
    monkeypatch.setattr(Stage, "fit", lambda self, *given: fits.append(self.text) or original(self, *given))
    run('load "who.yaml"\nr2l | gain_ratio\nr2l | gain_ratio + subject*2\nr2l | gain_ratio*3 + subject')
    assert fits.count("gain_ratio") == 11  # ten folds, and once on all the cases for the notices


@pytest.mark.parametrize("word", STATEMENTS)
def test_every_statement_has_help_and_is_in_the_manual(cli, request, word):
    assert STATEMENTS[word].summary in cli("repl", stdin=f"help {word}").out
    assert f"`{word}" in (request.config.rootpath / "docs" / "repl.md").read_text()


def test_show_and_set(run):
    data, classes, features, case, settings = run(
        'load "plurals.csv"\nshow\nshow classes\nshow features\nshow 1\nset seed 2\nset'
    )
    assert (data["cases"], classes["classes"]["ves"], features["features"]["last"]["cases"]) == (49, 7, 49)
    assert (case["case"]["class"], settings["seed"]) == ("ies", 2)


def test_a_failed_statement_does_not_become_the_last_plan(examples, monkeypatch):
    monkeypatch.chdir(examples)
    interpreter = Interpreter(Session(Registry.installed(), {}))
    interpreter.run_lines(['load "plurals.csv"\n', "keep(last)\n"], None)
    with pytest.raises(ExpressionError):
        interpreter.run_lines(["compare r2l, base\n"], None)
    interpreter.run_lines(['save "m"\n'], None)
    assert Model.load("m").expression == "keep(last)"


def test_the_recommended_plan_follows_the_task(run):
    load = f'load "{Path(__file__).parents[3] / "examples/sentences.conllu"}" task={{}}\nplan\n'
    plans = [found["expression"] for found in run(load.format("relpron") + load.format("pos"))]
    assert plans == [Model(task="relpron").expression, Model(task="pos").expression]


def test_set_says_that_the_loaded_cases_stay(cli):
    assert "next `load`" in cli("run", "-c", 'load "plurals.csv"\nset ignore=last').err


def test_numbers_and_ids_are_kept_apart(cli, run, examples):
    (examples / "n.csv").write_text("id,w,c\n3,a,X\n1,b,Y\n2,c,X\n7,d,Z\n")
    assert [found["id"] for found in run('load "n.csv" id=id\nexplain 3\nexplain "3"')] == ["2", "3"]
    assert "no case `4`" in cli("run", "-c", 'load "n.csv" id=id\nexplain "4"', code=2).err
    assert "case id class" in " ".join(cli("run", "-c", 'load "n.csv" id=id\nerrors').out.split())


def test_ask_takes_a_clause_as_values(run):
    (found,) = run('load "who.yaml"\nr2l | recency\nask s=human v=exists do=human prev1=comma')[1:]
    assert found["cases"][0]["prediction"] == "do"
