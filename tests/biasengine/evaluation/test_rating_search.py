import json

import numpy as np
import pytest

from biasengine import Model, rate, read_cases, search, search_ratings
from biasengine.searching.parameters import Regression

SPACE = "decay({0.1..3.0}) -> gcm(sensitivity={1.0..30.0})"


@pytest.fixture
def experiment(tmp_path):
    """Stored cases, and a function that writes items rated by a plan, with noise."""
    generator = np.random.default_rng(0)

    def rows(count):
        return [",".join(row) for row in generator.choice(list("abc"), (count, 4))]

    stored = [f"{row},{'x' if row[-1] == 'a' or generator.random() < 0.3 else 'y'}\n" for row in rows(60)]
    (tmp_path / "stored.csv").write_text("a,b,c,d,class\n" + "".join(stored))
    cases = read_cases(tmp_path / "stored.csv", positions="4,3,2,1")
    items, path = (
        [f"{row},{class_}" for row in sorted(set(rows(60))) for class_ in "xy"],
        tmp_path / "items.csv",
    )

    def rated(plan, noise=0.1):
        path.write_text("a,b,c,d,class\n" + "\n".join(items))
        ratings = (
            1 + 6 * rate(Model(plan).fit(cases), path).scores + noise * generator.normal(size=len(items))
        )
        path.write_text("a,b,c,d,class,rating\n" + "".join(map("{},{}\n".format, items, ratings)))
        return path

    return cases, rated


def test_the_intervals_hold_the_parameters_that_made_the_ratings(cli, experiment):
    experiment[1]("decay(0.8) -> gcm(sensitivity=9)")
    flags = "--positions", "4,3,2,1", "--ratings", "items.csv", "--folds", 3, "--json"
    found = json.loads(cli("search", "stored.csv", "-e", SPACE, *flags).out)
    assert [parameter["name"] for parameter in found["parameters"]] == ["decay", "gcm.sensitivity"]
    for parameter, true in zip(found["parameters"], [0.8, 9], strict=True):
        low, high = parameter["interval"]
        assert true * 0.7 < low < true < high < true * 1.3
    assert 0.98 < found["held_out"]["pearson"] < found["pearson"]


def test_choices_are_settled_beside_the_ranges_and_unsuited_ones_passed_over(experiment):
    cases, rated = experiment
    space = "{r2l, uniform, recency} -> gcm(sensitivity={1.0..30.0})"
    assert search_ratings(cases, rated("recency -> gcm(6)"), space, nested=False).best.startswith("recency")


def test_a_space_without_ranges_is_ranked_as_eval_would(cli, experiment):
    experiment[1]("recency -> gcm(6)")
    flags = "stored.csv", "--positions", "4,3,2,1", "--ratings", "items.csv"
    found = json.loads(cli("search", *flags, "-e", "recency -> gcm({2, 6})", "--json").out)
    plans = [flag for result in found["results"] for flag in ("-e", result["expression"])]
    expected = [
        result["pearson"] for result in json.loads(cli("eval", *flags, *plans, "--json").out)["results"]
    ]
    assert [result["pearson"] for result in found["results"]] == pytest.approx(expected)
    assert (found["best"], found["parameters"]) == ("recency -> gcm(sensitivity=6)", [])
    assert found["held_out"]["pearson"] == pytest.approx(expected[0])
    assert "1 plan fitted" in cli("search", *flags, "-e", "recency -> gcm({2, 6})", "--budget", 1).out


def test_a_held_out_lemmas_rating_has_no_say_in_its_plan(experiment):
    cases, rated = experiment
    path, space = rated("base -> gcm(6)", noise=2), "base -> gcm(sensitivity={1.0..30.0})"
    before = search_ratings(cases, path, space, folds=3)
    header, first, *rest = path.read_text().splitlines()
    path.write_text("\n".join([header, first.rpartition(",")[0] + ",100", *rest]))
    after = search_ratings(cases, path, space, folds=3)
    assert after.best != before.best
    assert after.held_out.scores[0] == before.held_out.scores[0]


def test_an_interval_spans_the_values_that_score_alike():
    ratings = np.arange(30.0) + np.random.default_rng(0).normal(size=30)
    regression = Regression(lambda point: np.arange(30.0) % (30 if 0.4 < point[0] < 0.7 else 7), ratings)
    best = regression.best_near(np.array([0.3]))
    assert regression.intervals(best, np.arange(30), best[None]) == [pytest.approx((0.4, 0.7), abs=0.005)]


def test_without_ratings_a_range_is_optimised_by_cross_validation(experiment):
    found = search(
        experiment[0], "decay({0.1..3.0}) -> gcm(3)", objective="brier", nested=False, folds=2, jobs=1
    )
    listed = search(
        experiment[0],
        "decay({0.1, 0.5, 1, 2, 3}) -> gcm(3)",
        objective="brier",
        nested=False,
        folds=2,
        jobs=1,
    )
    assert found.evaluated < 100
    assert (
        found.to_json()["results"][0]["scores"]["brier"] <= listed.to_json()["results"][0]["scores"]["brier"]
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["search", "-e", "decay({-1.0..1.0})"], "cannot be `-1`"),
        (["search", "-e", " + ".join(["recency*{0.1..2.0}"] * 13)], "at most 12"),
        (["search", "-e", SPACE, "--strategy", "greedy"], "--strategy does not go with --ratings"),
        (["search"], "needs a space"),
        (["eval", "--loo"], "--loo does not go with --ratings"),
        (["eval", "--report", "items.csv"], "is an input"),
    ],
)
def test_a_mistake_is_explained(cli, experiment, flags, said):
    experiment[1]("base")
    assert said in cli(*flags, "stored.csv", "--positions", "4,3,2,1", "--ratings", "items.csv", code=2).err
