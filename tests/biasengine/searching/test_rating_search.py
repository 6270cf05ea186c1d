import json

import numpy as np
import pytest

from biasengine import InputError, Model, evaluate_ratings, rate, read_cases, search, search_ratings
from biasengine.searching import score_cache
from biasengine.searching.parameters import Regression
from biasengine.workers import pool
from biasengine_plugins.scores.correlations import Pearson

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


def test_a_journal_spares_all_the_work_and_is_refused_for_other_ratings(experiment, tmp_path, monkeypatch):
    cases, rated = experiment
    how = {"space": "base -> gcm({1.0..30.0})", "folds": 2, "journal": tmp_path / "j.jsonl"}
    whole = search_ratings(cases, path := rated("base -> gcm(6)"), **how).to_json()
    monkeypatch.setattr(score_cache, "score_plans", None)
    assert search_ratings(cases, path, **how).to_json() == whole
    with pytest.raises(InputError, match="journal of other"):
        search_ratings(cases, rated("base -> gcm(7)"), **how)


def test_other_processes_give_the_same(experiment, monkeypatch):
    cases, rated = experiment
    path, space = rated("recency -> gcm(6)"), "{base, recency} -> gcm({1.0..30.0})"
    alone = search_ratings(cases, path, space, nested=False, jobs=1).to_json()
    monkeypatch.setattr(pool, "STARTUP_SECONDS", 0)
    assert search_ratings(cases, path, space, nested=False, jobs=2).to_json() == alone


def test_a_range_is_fitted_to_the_end_when_time_is_up(experiment):
    cases, rated = experiment
    path, space = rated("base -> gcm(6)"), "base -> gcm({1.0..30.0})"
    hurried = search_ratings(cases, path, space, folds=2, budget="0.0001s")
    assert hurried.to_json() == search_ratings(cases, path, space, folds=2).to_json()


def test_another_score_of_ratings_can_be_the_objective(experiment):
    cases, rated = experiment
    path, plans = (
        rated("recency -> gcm(6)", noise=1),
        ["base -> gcm(sensitivity=6)", "recency -> gcm(sensitivity=6)"],
    )
    compared = evaluate_ratings(cases, path, *plans, scores="spearman")
    found = search_ratings(cases, path, "{base, recency} -> gcm(6)", objective="spearman", nested=False)
    first, second = (result.spearman for result in compared.results)
    assert dict(found.ranking) == pytest.approx(dict(zip(plans, [first, second], strict=True)))
    assert compared.differences[1].value == pytest.approx(second - first)


def test_an_interval_spans_the_values_that_score_alike():
    ratings = np.arange(30.0) + np.random.default_rng(0).normal(size=30)

    def residuals(point):
        return Pearson().residuals(np.arange(30.0) % (30 if 0.4 < point[0] < 0.7 else 7), ratings)

    regression = Regression(lambda point: np.sum(residuals(point) ** 2), residuals)
    best = regression.best_near(np.array([0.3]))
    slack = 4 * regression.error(best) / 27
    assert regression.interval(best, 0, slack) == pytest.approx((0.4, 0.7), abs=0.005)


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
        (["eval", "--score", "auc"], "`auc` cannot go with --ratings"),
        (["search"], "needs a space"),
        (["eval", "--loo"], "--loo does not go with --ratings"),
        (["eval", "--report", "items.csv"], "is an input"),
    ],
)
def test_a_mistake_is_explained(cli, experiment, flags, said):
    experiment[1]("base")
    assert said in cli(*flags, "stored.csv", "--positions", "4,3,2,1", "--ratings", "items.csv", code=2).err
