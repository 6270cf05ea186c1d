import csv
import json
import random
import types
from dataclasses import replace

import numpy as np
import pytest

from biasengine import Case, CaseBase, InputError, PluginError, Registry, evaluate, search
from biasengine.cases.casebase import Provenance
from biasengine.evaluation import statistics
from biasengine.plugin import Estimate, Score, hookimpl
from biasengine_plugins.scores.classes import Accuracy, BalancedAccuracy, MacroF1
from biasengine_plugins.scores.numbers import R2, Rmse
from biasengine_plugins.scores.probabilities import Auc
from biasengine_plugins.tasks.table import Table
from noisy import noisy_rows, write_csv

ALL = "accuracy,balanced-accuracy,macro-f1,auc,log-loss,brier"
ROWS = noisy_rows(60, noise=0.2)


def read(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("classes", ["pq", "pqr"])
@pytest.mark.parametrize("plan", ["base", "gain_ratio -> knn(k=7)"])
def test_every_score_equals_scikit_learns_on_the_written_predictions(cli, tmp_path, classes, plan):
    metrics = pytest.importorskip("sklearn.metrics")
    rows = [replace(row, class_=classes[-1]) if row.features["b"] == "x" else row for row in ROWS]
    write_csv(tmp_path / "t.csv", rows)
    out = cli(
        "eval", "t.csv", "-e", plan, "--folds", 3, "--score", ALL, "--predictions", "p.csv", "--json"
    ).out
    written, (result,) = read(tmp_path / "p.csv"), json.loads(out)["results"]
    actual, said = ([row[key] for row in written] for key in ("class", "prediction"))
    shares = np.array([[float(row[f"p({name})"]) for name in classes] for row in written])
    own = np.array([[name == each for name in classes] for each in actual])
    expected = {
        "accuracy": metrics.accuracy_score(actual, said),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, said),
        "macro_f1": metrics.f1_score(actual, said, average="macro"),
        "auc": metrics.roc_auc_score(actual, shares[:, 1] if classes == "pq" else shares, multi_class="ovr"),
        "log_loss": metrics.log_loss(actual, shares),
        "brier": metrics.brier_score_loss(own[:, 1], shares[:, 1])
        if classes == "pq"
        else sum(map(metrics.brier_score_loss, own.T, shares.T)),
    }
    assert result["scores"] == pytest.approx(expected, abs=1e-12)
    assert all(low < expected[key] < high for key, (low, high) in result["score_intervals"].items())
    assert result["score_intervals"]["accuracy"] == result["interval"]
    assert {row["fold"] for row in written} == {"1", "2", "3"}


DICE = np.random.default_rng(0)
ACTUAL = DICE.choice(3, 600, p=[0.6, 0.3, 0.1]).astype(float)
SAID = np.where(DICE.random(600) < 0.6, ACTUAL, DICE.choice(3, 600))


@pytest.mark.parametrize(
    ("formula", "columns"),
    [
        (BalancedAccuracy().estimate, [ACTUAL, SAID]),
        (MacroF1().estimate, [ACTUAL, SAID]),
        (Auc().estimate, [ACTUAL, *((n == SAID) + DICE.integers(0, 3, 600) for n in range(3))]),
        (Rmse().estimate, [ACTUAL, SAID]),
        (R2().estimate, [ACTUAL, SAID]),
    ],
)
def test_a_cases_influence_is_what_leaving_it_out_changes(formula, columns):
    whole = formula(*columns)
    changes = [whole.value - formula(*(np.delete(c, case) for c in columns)).value for case in range(40)]
    assert whole.influence[:40] == pytest.approx(changes, rel=0.05, abs=2e-5)


def test_with_equal_groups_the_test_is_students_on_their_means():
    from scipy import stats

    values, groups = DICE.normal(0.3, size=60), np.repeat(np.arange(12), 5)
    expected = stats.ttest_1samp(values.reshape(12, 5).mean(axis=1), 0)
    interval, p = statistics.t_test(Estimate.of_mean(values), groups)
    assert (*interval, p) == pytest.approx((*expected.confidence_interval(), expected.pvalue))


def test_intervals_cover_the_truth_when_groups_are_few_and_unequal():
    dice, groups = np.random.default_rng(1), np.repeat(np.arange(10), np.arange(5, 55, 5))
    covered = np.zeros(2)
    for _ in range(500):
        values = dice.normal(0, 0.5, 10)[groups] + dice.normal(size=len(groups))
        shares, means = (
            statistics.interval(Accuracy(), Estimate.of_mean(1.0 * (values > 0)), groups),
            statistics.t_test(Estimate.of_mean(values), groups)[0],
        )
        covered += shares[0] <= 0.5 <= shares[1], means[0] <= 0 <= means[1]
    assert covered / 500 == pytest.approx([0.95, 0.95], abs=0.025)


def test_scores_do_not_depend_on_the_order_of_rows():
    shuffled = random.Random(0).sample(ROWS, len(ROWS))
    found = [evaluate(rows, "base", "keep(a)", folds=3, scores=ALL).to_json() for rows in (ROWS, shuffled)]
    assert found[0] == found[1]


def test_repeats_average_every_score():
    alone = [evaluate(ROWS, folds=3, seed=seed, scores="auc").results[0].scores["auc"] for seed in (0, 1)]
    assert alone[0] != alone[1]
    together = evaluate(ROWS, folds=3, repeats=2, scores=["auc"]).results[0]
    assert together.scores == {"auc": pytest.approx(np.mean(alone))}


def test_a_plan_does_not_differ_from_itself():
    same = evaluate(ROWS, "base", "again=base", folds=3, scores=ALL).to_json()["results"][1]
    assert (set(same["score_differences"].values()), set(same["score_p"].values())) == ({0}, {1})


def test_any_of_several_right_answers_counts_towards_the_probability():
    training = [Case(features={"f": "x"}, class_=name) for name in "abcc"]
    test = [Case(features={"f": "x"}, class_=["a", "b"])]
    found = evaluate(training, test=test, scores="log-loss,brier").results[0].scores
    assert found == pytest.approx({"log_loss": np.log(2), "brier": 0.5})


@pytest.mark.parametrize(
    ("scores", "message"),
    [("logloss", "Did you mean `log-loss`"), ("auc,", "no score ``"), ("rmse", "needs --regress")],
)
def test_a_wrong_score_is_refused(scores, message):
    with pytest.raises(InputError, match=message):
        evaluate(ROWS, scores=scores)


def test_auc_needs_two_classes_and_not_too_many():
    with pytest.raises(InputError, match="two classes"):
        evaluate(ROWS, test=[row for row in ROWS if row.class_ == "p"], scores="auc")
    with pytest.raises(InputError, match="200 classes at most"):
        evaluate([Case(features={"f": "x"}, class_=str(n)) for n in range(201)], scores="auc")


def test_a_task_brings_scores_of_its_own_and_error_rates_for_curves():
    class Recall(Table):
        """A table, scored by the recall of `p`."""

        name = "recall"

        def scores(self, training, cases, predictions):
            wanted = np.array([case.class_ == "p" for case in cases], float)
            return {"p_recall": (wanted * (predictions == "p"), wanted)}

        def error_rates(self, training, cases, predictions):
            return {"Said-q": (1.0 * (predictions == "q"), np.ones(len(cases)))}

    registry = Registry()
    registry.register(types.SimpleNamespace(biasengine_tasks=hookimpl(lambda: [Recall])), "stranger")
    cases = replace(CaseBase.of(ROWS), provenance=Provenance({"task": "recall"}))
    (result,) = evaluate(cases, folds=3, registry=registry).results
    recall = np.mean([right for right, row in zip(result.right, ROWS, strict=True) if row.class_ == "p"])
    assert result.scores == pytest.approx({"accuracy": result.accuracy, "p_recall": recall})
    (point,) = evaluate(cases, folds=3, sizes=[5], registry=registry).curve[5].results
    assert point.scores["Said-q"] == np.mean(point.answers.predictions == "q")
    assert search(cases, "base", folds=3, objective="p-recall", registry=registry).best_score == recall


class TestObjective:
    SPACE = "keep(a, b?) -> knn(k={1,25})"

    @pytest.mark.parametrize("objective", ALL.split(",")[1:])
    def test_every_plan_scores_as_in_eval_and_the_best_comes_first(self, objective):
        result = search(ROWS, self.SPACE, folds=3, nested=False, objective=objective, jobs=1)
        texts, values = zip(*result.ranking, strict=True)
        found = [
            r.scores[result.objective] for r in evaluate(ROWS, *texts, folds=3, scores=objective).results
        ]
        assert found == pytest.approx(values)
        assert values[0] == pytest.approx((min if objective in ("log-loss", "brier") else max)(found))

    def test_the_nested_estimate_is_of_the_plans_that_the_outer_folds_chose(self):
        result = search(ROWS, "keep({a, b}, c?) -> knn(k={1,25})", folds=3, objective="brier", jobs=1)
        cases, total = CaseBase.of(ROWS), 0
        for fold, plan in enumerate(result.chosen):
            held = result.experiment.fold_of == fold
            scored = evaluate(cases.take(~held), str(plan), test=cases.take(held), scores="brier")
            total += scored.results[0].scores["brier"] * held.sum()
        found = result.to_json()
        assert found["nested_score"] == found["nested"]["scores"]["brier"] == pytest.approx(total / len(ROWS))

    def test_a_journal_keeps_the_objective_and_serves_no_other(self, tmp_path):
        def run(objective):
            return search(ROWS, self.SPACE, folds=2, objective=objective, journal=tmp_path / "j", jobs=1)

        whole, size = run("auc").to_json(), (tmp_path / "j").stat().st_size
        assert (run("auc").to_json(), (tmp_path / "j").stat().st_size) == (whole, size)
        with pytest.raises(InputError, match="another objective"):
            run("brier")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames_go_in_and_come_out(library):
    frame = pytest.importorskip(library).DataFrame([{**row.features, "class": row.class_} for row in ROWS])
    evaluation = evaluate(frame, "plain=base", "keep(a)", groups="b", scores="auc")
    table = evaluation.to_frame(library)
    assert list(table["label"]) == ["plain", "keep(a)"]
    assert list(table["auc"]) == [result.scores["auc"] for result in evaluation.results]
    result = search(frame, "keep({a, c})", groups=frame["b"])
    table = result.to_frame(library)
    assert list(zip(table["expression"], table["accuracy"], strict=True)) == result.ranking


@pytest.mark.parametrize("options", [["--folds", 3, "--stratify"], ["--loo"]])
def test_numbers_are_scored_as_by_scikit_learn_beside_the_mean(cli, tmp_path, options):
    metrics = pytest.importorskip("sklearn.metrics")
    actual = np.array([300 + 90 * (row.features["a"] == "p") + n % 17 * 2.5 for n, row in enumerate(ROWS)])
    write_csv(tmp_path / "t.csv", [replace(row, class_=str(y)) for row, y in zip(ROWS, actual, strict=True)])
    command = "eval", "t.csv", "--regress", "-e", "keep(a)", *options, "--predictions", "p.csv"
    found, written = json.loads(cli(*command, "--json").out), read(tmp_path / "p.csv")
    said, means = [float(row["prediction"]) for row in written], np.full(len(actual), actual.mean())
    for scores, answers in (
        (found["results"][0]["scores"], said),
        (found["baseline_scores"]["default"], means),
    ):
        rmse = metrics.mean_squared_error(actual, answers) ** 0.5
        assert scores == pytest.approx({"rmse": rmse, "r2": metrics.r2_score(actual, answers)})
    assert found["results"][0]["accuracy"] is None
    assert "cannot go with --regress" in cli(*command, "--score", "auc", code=2).err
    searched = json.loads(
        cli("search", "t.csv", "--regress", "-e", "keep({b, a})", "--folds", 3, "--json").out
    )
    assert (searched["objective"], searched["best"]) == ("rmse", "keep(a)")


def with_score(**members):
    registry, score = Registry(), type("Mine", (Score,), members)
    registry.register(types.SimpleNamespace(biasengine_scores=hookimpl(lambda: [score])), "stranger")
    return {"registry": registry, "folds": 3, "jobs": 1}


def test_a_score_that_gives_only_a_number_gets_the_interval_and_test_of_its_exact_twin():
    exact, plain = (
        evaluate(ROWS, "keep(b)", "keep(a)", test=ROWS, scores="mine", **with_score(**members)).ladder(
            "mine"
        )[1]
        for members in ({}, {"estimate": lambda self, right: right.mean()})
    )
    assert plain.interval == pytest.approx(exact.interval)
    assert (*plain.difference_interval, plain.p) == pytest.approx((*exact.difference_interval, exact.p))


def test_such_a_scores_interval_does_not_depend_on_the_order_of_many_rows():
    rows, how = noisy_rows(300, noise=0.3), with_score(estimate=lambda self, right: right.mean())
    first, second = (evaluate(r, scores="mine", **how).ladder("mine")[0].interval for r in (rows, rows[::-1]))
    assert first == pytest.approx(second)


def test_a_search_goes_by_a_strangers_score():
    assert search(ROWS, "keep({a, b})", objective="mine", **with_score()).best == "keep(a)"
    assert (
        search(ROWS, "keep({a, b})", objective="mine", **with_score(lower_is_better=True)).best == "keep(b)"
    )


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"marks": lambda self, judged: judged.right}, "a list of columns"),
        ({"marks": lambda self, judged: 1 / 0}, "ZeroDivisionError"),
        ({"estimate": lambda self, right: None}, "TypeError"),
        ({"estimate": lambda self, right: np.nan}, "gave nan"),
        ({"estimate": lambda self, right: 75, "scale": "percent"}, "not on its scale"),
    ],
)
def test_a_faulty_score_is_named(members, said):
    with pytest.raises(PluginError, match=f"score `mine` of stranger .*{said}"):
        evaluate(ROWS, scores="mine", **with_score(**members))
