"""Fitting to people's choices, against Nosofsky's model written out."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq, minimize

from biasengine import Model, evaluate, rate, read_cases, search

STORED, ITEMS = np.random.default_rng(0).normal(size=(2, 12, 2)).round(2)
IS_A = STORED.sum(axis=1) > 0
GCM = "gcm(2, metric=euclidean)"
SUFFIX = 'suffix(@answer, lemma, "e", "en/n", "s")'


def chance_of_a(attention=1.0, sensitivity=2.0, bias=1.0, gamma=1.0, lapse=0.0):
    weights = np.array([attention, 1]) / (attention + 1)
    votes = np.exp(-sensitivity * np.sqrt((ITEMS[:, None] - STORED) ** 2 @ weights))
    a, b = bias * (votes @ IS_A) ** gamma, (votes @ ~IS_A) ** gamma
    return (1 - lapse) * a / (a + b) + lapse / 2


def trials(*people):
    """Ten choices of each item by each person, given their chances of choosing A."""
    chances = np.repeat(people, 10, axis=0)
    rows = pd.DataFrame(np.tile(ITEMS, (len(chances), 1)), columns=["x", "y"])
    rows["participant"] = [f"p{n}" for n in np.arange(len(people)).repeat(10 * len(ITEMS))]
    chosen = np.random.default_rng(1).random(chances.shape) < chances
    return rows.assign(category=np.where(chosen.ravel(), "A", "B"))


def log_likelihood(rows, chance):
    chance = np.resize(chance, len(rows))
    return np.log(np.where(rows.category == "A", chance, 1 - chance)).sum()


@pytest.fixture
def stored(tmp_path):
    frame = pd.DataFrame(STORED, columns=["x", "y"]).assign(category=np.where(IS_A, "A", "B"))
    frame.to_csv(tmp_path / "stored.csv", index=False)
    return read_cases(tmp_path / "stored.csv")


@pytest.fixture
def nouns(tmp_path):
    (tmp_path / "nouns.csv").write_text("lemma,form\nbal,bale\nfal,fäle\ntal,tale\nmal,malen\nkal,kals\n")
    (tmp_path / "said.csv").write_text("lemma,form,count\nzal,zale,4\nzal,zäle,2\nzal,zalen,3\nzal,zals,1\n")
    return read_cases(tmp_path / "nouns.csv", task="inflect"), tmp_path / "said.csv"


def test_the_fit_and_its_intervals_equal_scipys_on_the_formula(stored):
    rows = trials(*[chance_of_a(2, 2, 1.5)] * 5).drop(columns="participant")
    space = "focus(x)*{0.1..10.0} -> choice(gcm({0.1..10.0}, metric=euclidean), bias=fit)"
    found = search(stored, space, responses=rows, nested=False, jobs=1)

    def loss(logs):
        return -log_likelihood(rows, chance_of_a(*np.exp(logs)))

    best, fit = minimize(loss, np.zeros(3)), found.to_json()["fit"]
    assert [p.value for p in found.parameters] == pytest.approx(np.exp(best.x), rel=0.005)
    assert fit["log_likelihood"] == pytest.approx(-best.fun, abs=0.001)
    assert (fit["aic"], fit["bic"]) == pytest.approx(
        2 * best.fun + 3 * np.array([2, math.log(600)]), abs=0.01
    )

    def excess(bias):
        return minimize(lambda rest: loss([*rest, math.log(bias)]), best.x[:2]).fun - best.fun - 1.92

    bias = found.parameters[2]
    assert bias.interval == pytest.approx([brentq(excess, bias.value, end) for end in (0.1, 10)], rel=0.01)


def test_choice_is_its_formula_in_a_stored_model_too(stored, tmp_path):
    Model(f'base -> choice({GCM}, gamma=2, lapse=0.1, bias=if(@answer == "A", 3, 1))').fit(stored).save(
        tmp_path / "m.model"
    )
    items = pd.DataFrame(ITEMS, columns=["x", "y"]).assign(category="A")
    scores = rate(Model.load(tmp_path / "m.model"), items).scores
    assert scores == pytest.approx(chance_of_a(bias=3, gamma=2, lapse=0.1))


def test_trials_counts_and_proportions_agree_with_the_null_model_and_the_ceiling(stored):
    rows = trials(*[chance_of_a(lapse=0.5)] * 4)
    counts = rows.value_counts(["x", "y", "category"]).reset_index()
    shares = counts[counts.category == "A"].rename(columns={"count": "proportion"})
    by_trial, by_count, by_share = (
        evaluate(stored, f"base -> {GCM}", responses=given).to_json()["results"][0]["fit"]
        for given in (rows, counts, shares.assign(proportion=shares.proportion / 40))
    )
    observed = (rows.category == "A").to_numpy().reshape(-1, len(ITEMS)).mean(axis=0)
    for fit in by_trial, by_count:
        assert [own["log_likelihood"] for own in (fit, fit["null"], fit["ceiling"])] == pytest.approx(
            [log_likelihood(rows, chance) for chance in (chance_of_a(), observed.mean(), observed)]
        )
    rmse = math.sqrt(np.mean((observed - chance_of_a()) ** 2))
    assert [fit["rmse"] for fit in (by_trial, by_count, by_share)] == pytest.approx([rmse] * 3)
    assert 0.8 < by_trial["ceiling"]["pearson"] < 1
    assert by_count["ceiling"]["pearson"] is None


def test_people_who_differ_widen_the_interval_and_can_be_fitted_apart(stored):
    biases, space = [0.2, 0.2, 5, 5], f"base -> choice({GCM}, bias=fit)"
    rows = trials(*(chance_of_a(bias=bias) for bias in biases))
    apart = search(stored, space, responses=rows, each="participant", jobs=1)
    unnamed = search(stored, space, responses=rows.drop(columns="participant"), nested=False, jobs=1)
    assert np.ptp(apart.parameters[0].interval) > 3 * np.ptp(unnamed.parameters[0].interval)
    own = [person.parameters[0].value for person in apart.participants.values()]
    assert np.log(own) == pytest.approx(np.log(biases), abs=0.7)


def test_each_persons_values_are_written_as_numbers(cli, stored):
    trials(chance_of_a(), chance_of_a()).to_csv("said.csv", index=False)
    flags = "--responses", "said.csv", "--each", "participant", "--report", "each.csv", "--jobs", "1"
    cli("search", "stored.csv", *flags, "-e", "base -> gcm({0.1..0.2}, metric=euclidean)")
    assert pd.read_csv("each.csv")[["gcm", "in doubt"]].values.tolist() == [[0.2, "gcm"]] * 2


def test_doubtful_parameters_are_marked(stored):
    space = "base*{0.5..2.0} -> gcm({0.1..1.0}, metric=euclidean)"
    found = search(stored, space, responses=trials(*[chance_of_a()] * 5), nested=False, jobs=1)
    assert [p.remark for p in found.parameters] == ["not determined", "at the end of its range"]


def test_each_condition_is_answered_from_its_own_cases():
    stored = pd.DataFrame({"list": [*"uuuvvv"], "shape": "o", "category": [*"AABABB"]})
    said = pd.DataFrame({"list": [*"uv"], "shape": "o", "category": "A", "proportion": [0.7, 0.3]})
    (result,) = evaluate(stored, "base", responses=said, condition="list").results
    pairs = sorted(zip(result.items.ratings, result.scores, strict=True))
    assert np.array(pairs) == pytest.approx(np.array([[0.3, 1 / 3], [0.7, 2 / 3]]))


def test_pools_add_up_their_forms_and_gamma_may_act_on_them(nouns):
    plans = "base -> gcm(0)", f"base -> gcm(0) -> choice(gamma=2, pool={SUFFIX})"
    plain, squared = evaluate(nouns[0], *plans, responses=nouns[1], pool=SUFFIX).results
    assert (plain.items.pools.tolist(), plain.items.ratings.tolist()) == (["e", "en/n", "s"], [0.6, 0.3, 0.1])
    assert [*plain.scores, *squared.scores] == pytest.approx([0.6, 0.2, 0.2, 9 / 11, 1 / 11, 1 / 11])


def test_fitted_biases_of_pools_give_a_plan_that_stands_alone(nouns):
    how = {"responses": nouns[1], "pool": SUFFIX, "jobs": 1}
    found = search(nouns[0], "base -> gcm(0) -> choice(gamma=2, bias=fit)", nested=False, **how)
    assert found.biases == pytest.approx({"e": 1 / 7, "en/n": 4.5 / 7, "s": 1.5 / 7}, abs=0.005)
    assert evaluate(nouns[0], found.best, **how).results[0].scores == pytest.approx(
        [0.6, 0.3, 0.1], abs=0.005
    )


def test_an_answer_that_the_model_cannot_give_is_counted_and_gets_its_part_of_a_lapse(cli, nouns):
    nouns[1].write_text("lemma,form,count\nzal,zale,4\nzal,zulu,2\n")
    flags = "eval", "nouns.csv", "--task", "inflect", "--responses", "said.csv", "--json", "-e"
    assert "2 of 6 choices are of answers that" in cli(*flags, "base -> gcm(0)").err
    lapsing = cli(*flags, "base -> choice(gcm(0), lapse=0.5)")
    assert "cannot give" not in lapsing.err
    assert sorted(json.loads(lapsing.out)["results"][0]["scores"]) == pytest.approx([0.1, 0.5 * 0.4 + 0.1])


def test_the_prompt_writes_the_table_and_the_figure(cli, stored):
    trials(chance_of_a(), chance_of_a()).to_csv("said.csv", index=False)
    lines = (
        'load "stored.csv"',
        f'search base -> choice({GCM}, gamma={{0.1..3.0}}) responses="said.csv" folds=3',
    )
    Path("s.bias").write_text("\n".join([*lines, 'report "fit.csv"', 'report "fit.svg"']))
    assert "240 choices by 2 participants" in cli("run", "s.bias").out
    table = pd.read_csv("fit.csv")
    assert [name.strip() for name in table.expression[1:]] == [
        "held out",
        "(null model)",
        "held out",
        "(ceiling)",
    ]
    assert table["ln L"][3] < table["ln L"][2] < table["ln L"][1] < table["ln L"][0] < table["ln L"][4]
    assert "observed share" in Path("fit.svg").read_text()


def test_shares_under_the_name_rating_get_a_notice_and_proportions_are_fitted_as_such(cli, stored):
    for name in "rating", "proportion":
        Path("said.csv").write_text(f"x,y,category,{name}\n0,1,A,0.8\n0,-1,A,0.1\n1,1,A,0.9\n")
        done = cli("eval", "stored.csv", "--ratings", "said.csv", "-e", f"base -> {GCM}", "--json")
        assert json.loads(done.out)["results"][0]["responses"] == f"{name}s"
        assert ("call the column `proportion`" in done.err) == (name == "rating")


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        ("x,y,category\n0,0,A\n0,0,C", [], "line 3: there is no answer `C`"),
        ("x,y,category,count\n0,0,A,1\n0,0,B,-1", [], "line 3: the count cannot be `-1`"),
        ("x,y,category,count\n0,0,A,3\n0,1,A,5", [], "only the answer `A` is counted"),
        ("x,y,category\n0,0,NA", [], "every answer is `NA`"),
        ("x,y,category,count\n0,0,A,0.5", [], "line 2: the count cannot be `0.5`"),
        ("x,y,category,proportion\n0,0,A,0.1\n0,1,A,25", [], "line 3: the proportion cannot be `25`"),
        ("x,y,category,proportion\n0,0,A,0.7\n0,0,B,0.6", [], "line 2: the proportions of this case add"),
        ("x,y,category\n0,0,A", ["--condition", "list"], "no column `list`"),
        ("x,y,category\n9,0,A", ["--condition", "x"], "line 2: no stored case has the x `9`"),
        ("x,y,category,cuont\n0,0,A,5\n0,0,B,2", [], "`cuont`"),
        ("x,category\n0,A\n1,B", [], "`y`"),
        ("x,y,category\n0,0,A", ["--pool", "join(@answer, z)"], "`z`"),
        ("x,y,category\n0,0,A", ["-e", "base -> choice(bias=fit)"], "must be fitted"),
    ],
)
def test_a_faulty_response_is_refused_with_its_line(cli, stored, text, flags, said):
    Path("said.csv").write_text(text)
    assert said in cli("eval", "stored.csv", "--responses", "said.csv", *flags, code=2).err


def test_a_trial_without_an_answer_is_left_out(cli, stored):
    def run(more):
        Path("said.csv").write_text("x,y,category\n0,1,A\n0,1,B\n1,0,A\n" + more)
        return cli("eval", "stored.csv", "--responses", "said.csv", "-e", f"base -> {GCM}")

    assert (done := run("0,1,NA\n1,1,NA\n")).out == run("").out
    assert "2 of 5 responses have the answer `NA`" in done.err


def test_nosofskys_chips(cli, shared):
    folder = shared / "corpora" / "people"
    flags = "--weight", "shown", "--responses", folder / "chips-choices.tsv", "--condition", "condition"
    space = "focus(x1)*{0.1..10.0} -> choice(gcm({0.1..5.0}, metric=euclidean), bias=fit)"
    found = json.loads(cli("search", folder / "chips.tsv", *flags, "-e", space, "--no-nested", "--json").out)
    figures = found["parameters"][1]["value"], found["attention"]["x1"], found["biases"]["A"]
    assert [*figures, found["fit"]["rmse"]] == pytest.approx([0.923, 0.671, 0.639, 0.058], abs=0.001)
