import json
from pathlib import Path

import pytest

from biasengine import BiasEngineError, Model, Registry, evaluate, read_cases, search

pytestmark = pytest.mark.usefixtures("examples")

MINE = """# This is no help.

# Remember only n things.
# Then ask k neighbours.
let short(n = 2, k = 3) = gain_ratio | memory(n) -> knn(k=k)
let rate = 0.5
let K = knn(k=15)
let hissing = last in ["s", "x"]
let half(x) = x * rate
let only(feature) = keep(feature)
"""


@pytest.fixture
def mine(cli):
    Path("mine.bias").write_text(MINE)
    return "mine.bias"


@pytest.mark.parametrize(
    ("definitions", "call", "meant"),
    [
        ("let f(n = 5) = memory(n)", "f", "memory(5)"),
        ("let f(a, b = 2) = subject*a | memory(b)", "f(b=3, a=4)", "subject*4 | memory(3)"),
        ("let f(x) = keep(x, '{x}-pp*')", "f(do)", "keep(do, 'do-pp*')"),
        ("let f(p) = r2l | p*2", "f(recency + subject)", "r2l | recency*2 + subject*2"),
        ("let f(c) = weigh(if(c, 2, 1) * 3)", "f(a > 1 or b > 1)", "weigh(if(a > 1 or b > 1, 2, 1) * 3)"),
        ("let gap(a, b) = a - b", "derive(d = 2 * gap(x, y + 1))", "derive(d = 2 * (x - (y + 1)))"),
        ("let near = recency*2\nlet c = log(x) > 1", "when(c, near)", "when(log(x) > 1, recency*2)"),
        ("let K = knn(k=15)", "base -> calibrated(K)", "base -> calibrated(knn(k=15))"),
        ("let M = mvdm\nlet K = knn(metric=M)", "base -> K", "base -> knn(metric=mvdm)"),
        ("let n = 1\nlet f(n) = memory(n)", "f(2)", "memory(2)"),
        ("let n = 1\nlet f = memory(n)\nlet n = 2", "f", "memory(1)"),
        ("let g(a) = keep(a, n)\nlet f(n) = g(n)", "f(x)", "keep(x, n)"),
        ("let near = r2l", "keep(near) | weigh(near)", "keep(near) | weigh(near)"),
        ("let f(n) = subject*n | memory(2 * n)", "f(1 + 2)", "subject*3 | memory(6)"),
        ("let n = 0.1\nlet m = n + 0.2", 'subject*m | keep("x{m}")', 'subject*0.3 | keep("x0.3")'),
        ("let p = r2l\nlet p = p | recency", "p", "r2l | recency"),
        ("let some = [a, b]", "weigh(x in [1]) -> knn(ignore=some)", "weigh(x in [1]) -> knn(ignore=[a, b])"),
    ],
)
def test_a_definition_stands_for_its_body(cli, definitions, call, meant):
    found, wanted = (
        cli("run", "-c", script).out for script in (f"{definitions}\nplan {call}", f"plan {meant}")
    )
    assert found == wanted


DOUBLING = "let f0(x) = x | x\n" + "".join(f"let f{n + 1}(x) = f{n}(f{n}(x))\n" for n in range(30))
LONG_TEXT = 'let t = "ab"\n' + 'let t = "{t}{t}"\n' * 60


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("let f(n) = memory(n) | f(n)", "cannot call itself"),
        ("let f(n, n) = base", "two parameters"),
        ("let f(3) = base", "cannot be a parameter"),
        ("let f(n) = memory(n)\nf", "needs `n`"),
        ("let f(n) = memory(n)\nf(1, 2)", "too many"),
        ("let f(n) = memory(n)\nf(m=1)", "no parameter `m`"),
        ("let f(n) = memory(n) -> knn(k=n)\nsearch f({1.0..2.0})", "twice"),
        ("let K = knn(kk=3)", "no parameter"),
        ("let nil = 2", "word of the language"),
        ("let before = accuracy(base)", "only `assert`"),
        ("let n = 0\nplan memory(1 / n)", "cannot be `1 / 0`"),
        ('let last = "s"\nload "plurals.csv" where=last == "s"', "both a variable and a column"),
        ("let p = recncy", "recency"),
        ('let last = 2\nload "plurals.csv"\nweigh(last)', "both a variable and a column"),
        ('let last = "x"\nlet p = drop(last)\nload "plurals.csv"\np', "both a variable and a column"),
        pytest.param(DOUBLING, "limits", id="doubling plans"),
        pytest.param(LONG_TEXT, "limits", id="doubling text"),
    ],
)
def test_a_wrong_definition_is_refused(cli, script, words):
    assert words in cli("run", "-c", script, code=2).err


def test_backticks_choose_the_column(cli):
    cli("run", "-c", 'let last = 2\nload "plurals.csv"\nweigh(if(`last` == "s", 2, 1))')


def test_a_notice_calls_a_named_plan_by_its_name(cli):
    notes = cli("run", "-c", 'load "plurals.csv"\nlet wide = memory(99) | gain_ratio\nwide').err
    assert (
        "so `wide` is: gain_ratio | memory(99)" in notes and "`memory(99)` in `wide` changes nothing" in notes
    )


def test_the_comment_above_is_the_help(cli, mine):
    for shown in (cli("run", "-c", MINE + "help short"), cli("plugins", "show", "short", "--plugin", mine)):
        assert "short(n=2, k=3)" in shown.out and "Remember only n things.\nThen ask" in shown.out
        assert "no help" not in shown.out
    listed = json.loads(cli("plugins", "--json", "--plugin", mine).out)["plugins"][-1]
    assert listed["offers"] == {"plan": ["K", "half", "hissing", "only", "short"]}


def test_a_file_of_definitions_works_in_python(mine):
    registry, cases = Registry([mine]), read_cases("plurals.csv")
    short = "short(1)", "weigh(if(hissing, half(8), 1)) -> K", "mine.only(last)"
    long = (
        "gain_ratio | memory(1) -> knn(k=3)",
        'weigh(if(last in ["s", "x"], 8 * 0.5, 1)) -> knn(k=15)',
        "keep(last)",
    )
    plans = [result.plan for result in evaluate(cases, *short, *long, registry=registry, jobs=1).results]
    assert plans[:3] == plans[3:]
    assert search(cases, "only({first, last})", registry=registry, jobs=1).best == "keep(last)"


@pytest.mark.parametrize("plan", ["short(1)", "recommended | only(last)"])
def test_a_model_needs_no_file_of_definitions(cli, mine, plan):
    cli("fit", "plurals.csv", "-e", plan, "--plugin", mine, "-o", "by-command.model")
    Model(plan, registry=Registry([mine])).fit(read_cases("plurals.csv")).save("by-python.model")
    Path(mine).unlink()
    for model in ("by-command.model", "by-python.model"):
        cli("refit", model)
    assert (
        cli("predict", "by-command.model", "plurals.csv").out
        == cli("predict", "by-python.model", "plurals.csv").out
    )


def test_a_condition_on_reading_takes_definitions_and_is_stored_without_them(cli, mine):
    cli("fit", "plurals.csv", "--where", "hissing", "--plugin", mine, "-o", "m.model")
    assert Model.load("m.model").options["where"] == 'last in ["s", "x"]'


def test_a_plugins_formula_never_hides_a_column_in_python(cli):
    Path("own.bias").write_text("let last = 1 + 1\n")
    with pytest.raises(BiasEngineError, match="both a variable and a column"):
        Model("weigh(last)", registry=Registry(["own.bias"])).fit(read_cases("plurals.csv"))


def test_a_definition_with_a_built_ins_name_changes_no_stored_model(cli):
    Path("own.bias").write_text("let gain_ratio = biasengine.gain_ratio*2 | keep(first)\nlet last = 1 + 1\n")
    cli("fit", "plurals.csv", "-e", "gain_ratio + weigh(length(last))", "-o", "m.model")
    before = cli("predict", "m.model", "plurals.csv", "--json").out
    cli("refit", "m.model", "--plugin", "own.bias")
    assert cli("predict", "m.model", "plurals.csv", "--json", "--plugin", "own.bias").out == before
    assert "keep(first)" in cli("plan", "gain_ratio", "--plugin", "own.bias").out


@pytest.mark.parametrize(
    ("text", "words"),
    [('load "x"', "only `let`"), ("let a = b\nlet b = a", "itself"), ("let a = base\nlet a = base", "twice")],
)
def test_a_wrong_file_is_named_with_its_line(cli, text, words):
    Path("bad.bias").write_text(text)
    error = cli("plan", "a", "--plugin", "bad.bias", code=2).err
    assert words in error and "bad.bias, line" in error


def test_a_package_ships_a_file_of_definitions(cli, monkeypatch):
    cli("plugins", "new", "shipped", "--kind", "definitions")
    assert 'shipped = "biasengine_shipped:shipped.bias"' in Path("shipped/pyproject.toml").read_text()
    Path("shipped/shipped-1.dist-info").mkdir()
    Path("shipped/shipped-1.dist-info/METADATA").write_text("Name: shipped\nVersion: 1\n")
    Path("shipped/shipped-1.dist-info/entry_points.txt").write_text(
        "[biasengine]\nshipped = biasengine_shipped:shipped.bias\n"
    )
    monkeypatch.syspath_prepend(Path("shipped").absolute())
    assert "gain_ratio | memory(3)" in cli("plan", "shipped(3)", "--json").out
