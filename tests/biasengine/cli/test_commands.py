import json
import subprocess
import sys

import pytest

from biasengine.cli.main import COMMANDS
from biasengine.report.blocks import Table
from biasengine.report.terminal import show

pytestmark = pytest.mark.usefixtures("examples")


def records(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_the_demo_says_what_its_corpus_is_worth(cli):
    out = cli("demo").out
    assert "model-labelled" in out
    assert "r2l | recency + subject*2 | memory(5)" in out
    assert "neighbour" in out


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(cli, name):
    assert f"\n  {name} " in cli("--help").out
    assert f"Usage: biasengine {name}" in cli(name, "--help").out


def test_help_imports_nothing_heavy():
    code = "import sys; from biasengine.cli.main import run; run(['--help']); print(*sys.modules)"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "timbl" in out
    assert not {"numpy", "lark", "rich", "numba"} & set(out.split())


def test_an_unknown_command_gets_a_suggestion(cli):
    assert "Did you mean `eval`?" in cli("evl", code=2).err


def test_plan_as_json(cli):
    assert records(cli("--json", "plan", "memory(2) | subject*2 | r2l"))[0] == {
        "expression": "r2l | subject*2 | memory(2)",
        "relabel": ["r2l"],
        "weight": [{"bias": "subject", "factor": 2}],
        "discard": ["memory(2)"],
        "learner": "knn",
    }
    assert "knn(k=3)" in cli("plan", "-> knn(k=3)").out


def test_predict_needs_no_flag_and_matches_columns_by_name(cli, examples):
    (examples / "train.csv").write_text("n,kind,colour,size\n1,cat,black,small\n2,cow,brown,big\n")
    (examples / "new.csv").write_text("size,n,colour\nbig,7,brown\nsmall,8,white\n")
    cli("fit", "train.csv", "--class", "kind", "--id", "n", "-o", "m")
    assert cli("predict", "m", "new.csv").out.splitlines() == [
        "size,n,colour,prediction",
        "big,7,brown,cow",
        "small,8,white,cat",
    ]
    assert records(cli("predict", "m", "new.csv", "--json"))[0] == {
        "id": "7",
        "prediction": "cow",
        "votes": {"cow": 1},
    }
    assert cli("predict", "m", "new.csv", "--proba").out.splitlines()[1] == "big,7,brown,cow,0,1"


def test_later_files_are_read_in_the_training_files_format(cli, examples):
    text = "a b,c,class\nx y,z,p\nu v,w,q\n"
    (examples / "t.txt").write_text(text)
    assert records(cli("eval", "t.txt", "--format", "csv", "--test", "t.txt", "--json"))[0]["cases"] == 2
    cli("fit", "t.txt", "--format", "csv", "-o", "m")
    assert cli("predict", "m", "t.txt").out == cli("predict", "m", "-", stdin=text).out
    assert cli("predict", "m", "t.txt").out.endswith("u v,w,q,q\n")


def test_fit_then_add_answers_as_fitting_both(cli, examples):
    header, *rows = (examples / "plurals.csv").read_text().splitlines(keepends=True)
    (examples / "a.csv").write_text(header + "".join(rows[:10]))
    (examples / "b.csv").write_text(header + "".join(rows[10:]))
    plan = "gain_ratio -> knn(k=5, metric=mvdm, vote=exponential)"
    cli("fit", "a.csv", "-e", plan, "-o", "grown")
    before = cli("predict", "grown", "plurals.csv", "--json").out
    cli("add", "grown", "b.csv")
    cli("fit", "a.csv", "b.csv", "-e", plan, "-o", "whole")
    assert (
        before
        != cli("predict", "grown", "plurals.csv", "--json").out
        == cli("predict", "whole", "plurals.csv", "--json").out
    )


@pytest.mark.parametrize(
    "arguments", [("fit", "who.yaml", "-o", "./who.yaml"), ("cases", "who.yaml", "-o", "who.yaml")]
)
def test_no_command_overwrites_its_input(cli, examples, arguments):
    before = (examples / "who.yaml").read_bytes()
    assert "is an input" in cli(*arguments, code=2).err
    assert (examples / "who.yaml").read_bytes() == before


def test_explain_with_a_model_and_without(cli):
    cli("fit", "who.yaml", "-e", "r2l | recency", "-o", "m")
    (stored,) = records(cli("explain", "m", "who.yaml", "--case", "boy", "--json"))
    (held_out,) = records(cli("explain", "who.yaml", "-e", "r2l | recency", "--case", "5", "--json"))
    assert stored["id"] == held_out["id"] == "boy"
    assert "boy" in [neighbour["id"] for neighbour in stored["rows"][0]["neighbours"]]
    assert "boy" not in [neighbour["id"] for neighbour in held_out["rows"][0]["neighbours"]]
    assert "Did you mean `boy`?" in cli("explain", "who.yaml", "--case", "boyy", code=2).err


def test_escapes_and_markup_in_data_are_shown_not_obeyed(cli, examples):
    case = r'- {id: "N\e[2J", text: "[bold]x\e]0;t\a\x9b", features: {"f\e": "\e[31m"}, class: "k\e"}'
    (examples / "odd.yaml").write_text("\n".join(["format: 1", "cases:", case, case.replace("N", "M")]))
    for arguments in (["explain"], ["apply"], ["explain", "--json"], ["eval", "-e", "keep(g)"]):
        outcome = cli(*arguments, "odd.yaml", code=2 * ("eval" in arguments))
        assert not set("\x1b\x07\x9b") & set(outcome.out + outcome.err)
    assert "[bold]x\\x1b]0;t" in cli("explain", "odd.yaml").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["eval", "absent.csv"], "absent.csv: cannot be read"),
        (["eval", "who.yaml", "--words", "who"], "--words means nothing"),
        (["eval", "who.yaml", "--seed", "x"], "--seed cannot be `x`"),
        (["eval", "who.yaml", "--task", "relpon"], "Did you mean `relpron`?"),
        (["eval", "x.conllu"], "Give --task"),
        (["predict", "who.yaml", "who.yaml"], "not a biasengine model"),
        (["fit", "who.yaml", "-o", "no/such/folder"], "cannot be written"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, said):
    message = cli(*arguments, code=2).err
    assert said in message
    assert "Traceback" not in message
    assert "Traceback" in cli(*arguments, "--debug", code=2).err


def test_recommended_names_the_tasks_own_plan(cli):
    cli("fit", "plurals.csv", "-e", "recommended + focus(last)", "-o", "m")
    assert records(cli("add", "m", "plurals.csv", "--json"))[0]["expression"] == "base + focus(last)"


def test_a_settings_file_gives_plans_and_defaults(cli, examples):
    expected = records(cli("eval", "who.yaml", "-e", "r2l | recency | memory(2)", "--seed", "4", "--json"))[0]
    (examples / "biasengine.yaml").write_text(
        "plans:\n  near: r2l | recency\n  short: near | memory(2)\n"
        "defaults:\n  seed: 4\n  task: relpron\n  words: [who, which]\n"
    )
    found = records(cli("eval", "who.yaml", "-e", "short", "--json"))[0]
    assert found["results"][0] == {**expected["results"][0], "expression": "short"}
    assert "seed 5" in cli("eval", "who.yaml", "--seed", "5").out
    assert "base" in cli("eval", "plurals.csv").out


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("plugins:\n  - evil.py\n", "line 1: there is no section `plugins`"),
        ("defaults:\n  plugin: evil.py\n", "never names code"),
        ("plans:\n  a: base\n  a: r2l\n", "line 3: `a` is given twice"),
        ("plans:\n  a.b: base\n", "line 2: `a.b` is not a plain name"),
        ("plans:\n\n  a: base +\n", "line 3: something is missing"),
        ("plans: &x\n  a: *x\n", "line 2"),
        ("defaults:\n  seed: !!python/object/apply:os.getpid []\n", "line 2"),
        ("plans:\n  a: " + "[" * 10_000, "nested too deeply"),
        ("- base\n", "line 1"),
        ("plans: {a\n", "is not YAML"),
    ],
)
def test_a_wrong_settings_file_is_named(cli, examples, text, said):
    (examples / "biasengine.yaml").write_text(text)
    message = cli("plan", "base", code=2).err
    assert "biasengine.yaml" in message
    assert said in message


def test_a_repeated_flag_drops_nothing_in_silence(cli, examples):
    evaluation = "eval", "plurals.csv", "--folds", 2
    assert " 2 features" in cli(*evaluation, "--ignore", "first", "--ignore", "third").err
    assert "twice" in cli(*evaluation, "--seed", 1, "--seed", 2, code=2).err
    assert "twice" in cli(*evaluation, "--group", "first", "--group", "third", code=2).err


def test_a_narrow_terminal_cuts_no_number(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    show([Table(("plan", "a", "b", "p"), [("base", "0.18 to 0.89", "-0.16 to 0.91", "0.108")], (1, 2, 3))])
    assert "base  0.18 to 0.89  -0.16 to 0.91  0.108" in capsys.readouterr().out


def test_an_estimate_is_a_number_in_json_and_the_score_of_an_item(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a,rt\np,400\np,500\nq,900\n")
    cli("fit", "t.csv", "--regress", "-e", "base", "-o", "m")
    assert json.loads(cli("predict", "m", "t.csv", "--json").out.splitlines()[0])["prediction"] == 450
    assert json.loads(cli("rate", "m", "t.csv", "--json").out)["scores"] == [450, 450, 900]
    cli("predict", "m", "t.csv", "--top", 2, code=2)
