import csv
import json
from pathlib import Path

import pytest

from biasengine import Registry
from biasengine.core import limits, messages
from biasengine.language.lines import is_complete
from biasengine.operations.session import Session
from biasengine.script.interpreter import Interpreter

pytestmark = pytest.mark.usefixtures("examples")

LOAD = 'load "plurals.csv"\n'
STUDY = """let k = 1
for name in plurals, "copy" {
  load "{name}.csv"   # a comment with a brace }
  for n in {1..2} { compare base, memory(n) -> knn(k=k) }
}
report "all.csv" "all.md" "all.html" "all.tex" all=true
"""


@pytest.fixture
def run(cli):
    def lines(text, *more):
        return [json.loads(line) for line in cli("run", "--json", "-c", text, *more).out.splitlines()]

    return lines


@pytest.fixture
def study():
    Path("copy.csv").write_text("".join(Path("plurals.csv").read_text().splitlines(True)[:31]))
    return STUDY


def accuracies(record):
    return [result["accuracy"] for result in record["results"]]


def test_a_loop_gives_what_its_statements_give_written_out(run, study):
    looped = run(study, "k=3")
    rounds = [(name, n) for name in ("plurals", "copy") for n in (1, 2)]
    plain = run("\n".join(f'load "{name}.csv"\ncompare base, memory({n}) -> knn(k=3)' for name, n in rounds))
    assert [*map(accuracies, looped)] == [*map(accuracies, plain)] != [*map(accuracies, run(study))]
    assert [(r["data"], r["variables"]) for r in looped] == [
        ([f"{name}.csv"], {"name": name, "n": n}) for name, n in rounds
    ]


def test_the_terminal_and_the_reports_name_each_result(cli, run, study):
    assert "name = copy, n = 2: copy.csv\n30 cases" in cli("run", "-c", study).out
    found = run(study)
    rows = [
        row for row in csv.DictReader(Path("all.csv").read_text().splitlines()) if row["expression"] == "base"
    ]
    assert [(row["data"], row["n"]) for row in rows] == [
        (r["data"][0], str(r["variables"]["n"])) for r in found
    ]
    assert [float(row["accuracy"]) for row in rows] == pytest.approx([accuracies(r)[0] for r in found])
    means = (50 * (a + b) for a, b in zip(*map(accuracies, found[:2]), strict=True))
    assert "| mean | {:.1f} | {:.1f} |".format(*means) in Path("all.md").read_text()
    run(study + 'report "last.md" "last.csv"')
    for name in ("all.md", "all.html", "all.tex", "last.md"):
        assert "name = copy, n = 2: copy.csv" in Path(name).read_text()
    assert Path("last.csv").read_text().splitlines()[1].endswith(",copy.csv,copy,2")


def test_a_loop_takes_plans_features_and_options(run):
    found = run(
        LOAD
        + 'for p in uniform, "keep(last)" { p }\n'
        + "for f in last { keep(f) }\nfor n in 3 { compare base folds=n }"
    )
    assert [accuracies(r)[0] for r in found[:3]] == accuracies(
        run(LOAD + "compare uniform, keep(last), keep(last)")[0]
    )
    assert found[3]["method"].startswith("3 folds")


@pytest.mark.parametrize("values", ["[1, 2]", "{1..2}"])
def test_a_loop_takes_a_named_list(run, values):
    assert run(f"let ks = {values}\nfor k in ks {{ plan memory(k) }}") == run(
        "for k in 1, 2 { plan memory(k) }"
    )


def test_results_under_different_conditions_are_kept_apart(run):
    each = 'load "plurals.csv" where=last != "{}"\ncompare memory(n) score=brier\n'
    found = run(f'for n in 1, 2 {{\n{each.format("s")}{each.format("y")}}}\nreport "a.md" "a.csv" all=true')
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert (
        [row["where"] for row in rows if row["expression"] == "memory(n)"]
        == [r["where"] for r in found]
        == ['last != "s"', 'last != "y"'] * 2
    )
    for own in (found[::2], found[1::2]):
        mean = sum(record["results"][0]["scores"]["brier"] for record in own) / 2
        assert f"| mean | {mean:.3f} |" in Path("a.md").read_text()


def test_a_loop_at_the_prompt_waits_for_its_end_and_restores_its_variable(capsys):
    assert not is_complete("for k in 1, 2 {\n base") and is_complete("for k in 1, 2 {\n base\n}")
    interpreter = Interpreter(Session(Registry.installed(), {}))
    with messages.to_standard_error(debug=False):
        interpreter.run_lines(["let k = 7", "for k in 1, 2 {", "plan memory(k)", "}", "plan memory(k)"], None)
    shown = capsys.readouterr().out
    assert shown.index("memory(1)") < shown.index("memory(2)") < shown.index("memory(7)")
    assert len(interpreter.history) == 3


def test_only_braces_around_a_defined_name_are_replaced(cli):
    cli("run", "-c", LOAD + 'let n = 2\nlet name = "a{n}"\nreport "{name}-{other}.md" base')
    assert Path("a2-{other}.md").exists()


def test_a_false_assertion_exits_with_1_and_shows_both_sides(cli, run):
    better, worse = accuracies(run(LOAD + "compare keep(last), keep(first)")[0])
    held = run(LOAD + "let gain = 0.01\nassert accuracy(keep(last)) > accuracy(keep(first)) + gain")
    assert held[0]["values"]["accuracy(keep(last))"] == better
    failed = cli("run", "-c", LOAD + "assert accuracy(keep(last)) < accuracy(keep(first))\nbase", code=1)
    assert f"(last)) is {better}" in failed.err and f"(first)) is {worse}" in failed.err
    assert not failed.out
    assert "size is low" in cli("run", "-c", 'let size = "low"\nassert size == "high"', code=1).err


def test_an_assertion_takes_any_score_and_whole_plans(run):
    plan = "gain_ratio | memory(2) -> knn(k=3)"
    scores = run(LOAD + f"compare {plan} score=macro-f1,log-loss")[0]["results"][0]["scores"]
    run(
        LOAD + f"assert macro-f1({plan}) == {scores['macro_f1']} and log_loss({plan}) == {scores['log_loss']}"
    )


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("compare base, recncy", "recency"),
        ("for k in 1, x {\n plan base -> knn(k=k)\n}", "line 4"),
        ("for k in 1, 2 {\n base", "never closed"),
        ("for k in 1, 2\n base", "in braces"),
        ("for k in 1..3 { base }", "{1..3}"),
        ("for k in 1 { base } base", "must end"),
        ("for k in 1 { for k in 2 { base } }", "already"),
        ("for k in {0.5..1.0} { base }", "every number"),
        ("for k in {1..999999999999} { base }", f"{limits.STATEMENTS_IN_A_LOOP:,}"),
        ("for a in {1..200} { for b in {1..200} { } }", f"{limits.STATEMENTS_IN_A_LOOP:,}"),
        ("compare base scor=auc", "score"),
        ("compare base score=acuracy", "accuracy"),
        ('load "x" task=inflekt', "inflect"),
        ("search memory({1..3}) | {base, subjct}", "subject"),
        ("assert acuracy(base) > 0", "accuracy"),
        ("assert accuracy(bse) > 0", "base"),
        ("assert accuracy(base) > least", "no variable"),
        ("assert accuracy(base)", "no condition"),
        ('report "all.png" all=true', ".csv"),
        ('compare base report="a.docx"', ".html"),
        ('load "x" where=lg(a) > 1', "log"),
        ("let f(n) = recncy | memory(n)", "recency"),
        ("let f = weigh(lg({1, 2}))", "log"),
        ("compare recomended", "`recommended`"),
        ("let none = []\nfor k in none { base }", "empty"),
        ('include "other.bias"', "other.bias, line 1"),
    ],
)
def test_a_mistake_is_found_before_any_data_is_opened(cli, mistake, words):
    Path("other.bias").write_text("memroy(3)\n")
    for flags in ([], ["--check"]):
        error = cli("run", *flags, "-c", f'load "absent.csv"\nbase\n{mistake}', code=2).err
        assert words in error and "absent.csv" not in error


def test_a_check_runs_nothing_and_knows_the_scripts_plugins(cli):
    Path("mine.bias").write_text("let near = r2l | recency\n")
    script = 'load "absent.csv"\nplugin "mine.bias"\ncompare near, recommended\nsave "m.model"'
    assert not cli("run", "--check", "-c", script).out
    assert "near" in cli("run", "-c", 'plan near\nplugin "mine.bias"', code=2).err


@pytest.mark.parametrize(
    ("argument", "words"), [("kk=3", "`k`"), ("k=many", "is a number"), ("p=base", "no `let p")]
)
def test_an_argument_must_suit_a_variable(cli, argument, words):
    assert words in cli("run", "-c", "let k = 1\nlet p = base", argument, code=2).err


def test_compare_and_eval_list_each_choice(cli, run):
    script = LOAD + "let short(n) = memory(n) -> knn(k=n)\ncompare short({1, 2}), uniform | keep(last)?"
    listed = ["short(1)", "short(2)", "uniform", "uniform | keep(last)"]
    (found,), (plain,) = run(script), run(script.rpartition("\n")[0] + f"\ncompare {', '.join(listed)}")
    assert found == plain
    shown = json.loads(cli("eval", "plurals.csv", "--json", "-e", "memory({1..3})").out)
    assert [r["expression"] for r in shown["results"]] == ["memory(1)", "memory(2)", "memory(3)"]
    assert "limit" in cli("eval", "plurals.csv", "-e", "memory({1..5000})", code=2).err


def test_ask_changes_a_stored_case_and_tells_of_an_unseen_value(cli, run):
    case = run(LOAD + "show 3")[0]["case"]["features"] | {"last": "zz"}
    lines = Path("plurals.csv").read_text().splitlines(True)
    Path("others.csv").write_text("".join(lines[:3] + lines[4:]))
    typed = " ".join(f'{name}="{value}"' for name, value in case.items())
    (changed,), (asked,) = (
        run('load "plurals.csv" loo=true\nask 3 with last=zz'),
        run(f'load "others.csv"\nask {typed}'),
    )
    assert changed["cases"][0]["votes"] == asked["cases"][0]["votes"]
    (same,), (explained,) = run(LOAD + f"ask 3 with first={case['first']}"), run(LOAD + "explain 3")
    assert same["cases"][0]["votes"] == explained["votes"]
    assert "no loaded case has `zz` for `last`" in cli("run", "-c", LOAD + "ask 3 with last=zz").err
    assert "no loaded case" not in cli("run", "-c", LOAD + "ask last=s").err


def test_an_unknown_name_gets_only_names_that_are_near(cli):
    assert cli("plan", "recncy", code=2).err.splitlines()[-1].count(",") < 5
    assert "nearest" not in cli("run", "-c", LOAD + "ask last=zz").err


def test_a_tables_case_is_shown_with_its_columns(cli):
    assert " last=" in cli("errors", "plurals.csv", "-e", "keep(first)").out


def test_the_example_gives_the_ladder_of_each_language(cli):
    script = Path(__file__).parents[3] / "examples" / "inflection.bias"
    assert len(script.read_text().splitlines()) <= 15
    cli("run", "--check", script, "size=medium", "files=absent/")


def test_a_report_of_all_results_holds_a_search(run):
    (found,) = run(LOAD + 'search memory({1..2})\nreport "all.csv" all=true')
    assert found["best"] in [
        row["expression"] for row in csv.DictReader(Path("all.csv").read_text().splitlines())
    ]
