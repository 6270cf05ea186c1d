import json
import random
import types

import pytest

from biasengine import Case, CaseBase, Model, Registry, read_cases, search
from biasengine.plugin import Proposer, hookimpl
from biasengine_plugins.proposers.formulas import Formulas

NOISE = {
    "n1": lambda dice: dice.choice("pq"),
    "n 2": lambda dice: round(dice.gauss(0, 9), 2),
    "n3": lambda dice: f"w{dice.randrange(30)}",
}
COLUMNS = {
    "the theme": lambda dice: dice.randint(1, 12),
    "goal": lambda dice: dice.randint(1, 12),
    "verb": lambda dice: dice.choice(["deny", "doubt", "know", 'say "so"']),
    "form": lambda dice: dice.choice(["pronoun", "noun"]),
    "left": lambda dice: dice.choice("abc"),
    "right": lambda dice: dice.choice("abc"),
}
PLANTED = {
    "`the theme` - goal > 2": lambda row: row["the theme"] - row["goal"] > 2,
    "`the theme` / goal > 2": lambda row: row["the theme"] / row["goal"] > 2,
    "goal + `the theme` > 11": lambda row: row["the theme"] + row["goal"] > 11,
    "bin(goal, [3, 8])": lambda row: (row["goal"] > 3) + (row["goal"] > 8),
    "left == right": lambda row: row["left"] == row["right"],
    'verb == "know"': lambda row: row["verb"] == "know",
    '(form == "noun") != (goal > 6)': lambda row: (row["form"] == "noun") != (row["goal"] > 6),
    "join(left, right)": lambda row: (ord(row["left"]) + ord(row["right"])) % 3,
    'when(form == "noun", keep(form, left), keep(form, verb))': lambda row: row[
        "left" if row["form"] == "noun" else "verb"
    ],
}
QUICK = {"folds": 3, "jobs": 1, "start": "gain_ratio"}


def table(rule, size=400, seed=0, errors=0):
    dice = random.Random(seed)
    rows = [{name: draw(dice) for name, draw in (COLUMNS | NOISE).items()} for _ in range(size)]
    answers = [rule(dice.choice(rows) if dice.random() < errors else row) for row in rows]
    return [
        Case(features={name: str(value) for name, value in row.items()}, class_=str(answer))
        for row, answer in zip(rows, answers, strict=True)
    ]


def proposed(cases):
    cases = CaseBase.of(cases)
    return Formulas().propose(cases.batch, cases.classes)


@pytest.mark.parametrize(("formula", "rule"), PLANTED.items(), ids=range(len(PLANTED)))
def test_a_planted_formula_is_proposed_first_in_any_order_of_rows(formula, rule):
    cases, new = table(rule, errors=0.03), table(rule, 100, seed=1)
    first, *_ = found = proposed(cases)
    assert formula in first.alone
    assert found == proposed(cases[::-1])
    model = Model.from_bytes(Model(first.alone).fit(cases).to_bytes())
    assert model.predict(new).predictions.tolist() == [str(case.class_) for case in new]


def test_noise_suggests_nothing():
    assert not any(proposed(table(PLANTED["left == right"], 200, seed, errors=1)) for seed in range(10))


def test_the_command_states_the_formula_and_what_it_adds(cli, tmp_path):
    lines = [f"{a},{b},{a - b > 2}" for a in range(12) for b in range(12)]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,class", *lines]))
    flags = "search", "t.csv", "--folds", "3", "--start", "gain_ratio", "--budget", "6", "--jobs", "1"
    assert "best plan: derive(gap = a - b > 2) | keep(gap)" in cli(*flags, "--report", "r.md").out
    assert "3 of 3" in (tmp_path / "r.md").read_text()
    found, without = (json.loads(cli(*flags, *more, "--json").out) for more in ([], ["--no-formulas"]))
    assert found["nested_accuracy"] == 1 > without["nested_accuracy"]
    assert found["hypotheses"][0]["adds"] > 0 and without["hypotheses"] is None


def test_the_shorter_plan_wins_among_errors_and_hopeless_plans_are_dropped_early():
    cases = table(PLANTED['(form == "noun") != (goal > 6)'], 300, errors=0.1)
    result = search(cases, nested=False, **QUICK)
    assert result.best.endswith("(goal > 6)) | keep(either)")
    assert len(result.values) < result.evaluated - 20 and result.work < 3 * result.evaluated


def test_a_proposer_never_sees_its_outer_fold():
    seen = []

    class Spy(Proposer):
        """Note the cases."""

        def propose(self, rows, classes):
            seen.append(set(rows.column("row").tolist()))
            return []

    registry = Registry()
    registry.register(types.SimpleNamespace(biasengine_proposers=hookimpl(lambda: [Spy])), "spy")
    cases = [Case(features={"row": str(n), "a": str(n % 3)}, class_=str(n % 2)) for n in range(30)]
    fold_of = search(cases, budget=6, registry=registry, **QUICK).experiment.fold_of
    assert seen == [{str(n) for n in range(30) if fold_of[n] != fold} for fold in (None, 0, 1, 2)]


def test_a_number_is_predicted_from_the_difference_itself(tmp_path):
    lines = [f"{a},{b},{3 * (a - b)}" for a in range(12) for b in range(12)]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,time", *lines]))
    result = search(read_cases(tmp_path / "t.csv", regress=True), budget=6, nested=False, **QUICK)
    assert result.best.startswith(("derive(gap = a - b) | keep(gap)", "derive(gap = b - a) | keep(gap)"))
