"""`recommended` is the plan that every face uses where none is given."""

import json
from pathlib import Path

import numpy as np
import pytest

from biasengine import Case, Model, evaluate, read_cases, search


@pytest.fixture
def tables(cli):
    """a.csv has too few different numbers to count as measurements; with b.csv it has enough."""
    numbers = np.random.default_rng(0).random(60).round(4)
    for name, some in {"a.csv": [0.25, 0.75] * 3, "b.csv": numbers}.items():
        Path(name).write_text("x,class\n" + "".join(f"{x},{'ab'[int(x > 0.5)]}\n" for x in some))


def test_commands_agree_with_and_without_the_name(cli, tables):
    plain, named = (json.loads(cli("eval", "b.csv", "--json", *e).out) for e in ([], ["-e", "recommended"]))
    assert plain["results"][0]["accuracy"] == named["results"][0]["accuracy"] > 0.9
    for command in ["apply", "b.csv"], ["explain", "b.csv", "--case", "1"]:
        assert cli(*command).out == cli(*command, "-e", "recommended").out
    found = json.loads(cli("search", "b.csv", "-e", "{recommended, base}", "--folds", "2", "--json").out)
    assert found["best"] == "auto"


def test_python_agrees_with_and_without_the_name(tables):
    cases = read_cases("b.csv")
    assert evaluate(cases, "recommended").results[0].accuracy == evaluate(cases).results[0].accuracy > 0.9
    assert Model("recommended").fit(cases).expression == Model().fit(cases).expression != "base"
    assert search(cases, "{recommended, base}", folds=2).best == "auto"


@pytest.mark.parametrize("plan", ["", "recommended", "recommended | top(1)", "base"])
def test_fit_and_add_is_one_fit(cli, tables, plan):
    flags = ["-e", plan] if plan else []
    cli("fit", "a.csv", "b.csv", *flags, "-o", "whole")
    cli("fit", "a.csv", *flags, "-o", "added")
    cli("add", "added", "b.csv")
    cli("run", "-", stdin=f'load "a.csv"\nsave {plan} "first"\nadd "b.csv"\nsave "typed"\n')
    cli("run", "-", stdin='load "first"\nadd "b.csv"\nsave "loaded"\n')
    expressions = {Model.load(name).expression for name in ("whole", "added", "typed", "loaded")}
    assert len(expressions) == 1
    assert ("numeric" in expressions.pop()) == (plan != "base")


def test_a_model_that_grows_comes_to_compare_numbers():
    model = Model()
    for x in 0.11, 0.93, 0.24, 0.85, 0.37:
        model.add(Case(features={"x": str(x)}, class_="ab"[x > 0.5]))
    assert "numeric" in model.expression


def test_regression_compares_whole_numbers_as_numbers(cli):
    Path("t.csv").write_text("x,y\n" + "".join(f"{x},{2 * x}\n" for x in range(60)))
    assert json.loads(cli("eval", "t.csv", "--regress", "--json").out)["results"][0]["scores"]["r2"] > 0.99
