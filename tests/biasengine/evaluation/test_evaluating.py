import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from biasengine import CaseBase, InputError, Model, Registry, evaluate, read_cases, search
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.options import EvalOptions, FoldOptions
from biasengine.evaluation.protocol import run_evaluation
from biasengine.plan.compile import compile_plan
from noisy import noisy_rows, write_csv

ROWS = noisy_rows(40)
PLAN = "gain_ratio | top(2)"


def by_hand(training, problems):
    return Model(PLAN).fit(training).predict(problems).predictions.tolist()


def test_each_fold_is_answered_by_a_model_of_the_others():
    experiment = Experiment(CaseBase.of(ROWS), FoldOptions(folds=4), Registry.installed(), remember=True)
    plan = compile_plan(PLAN)
    answers = (
        run_evaluation(experiment.training, [(PLAN, plan)], EvalOptions(), plan.registry, experiment)
        .results[0]
        .answers.predictions
    )
    for fold in range(4):
        held = experiment.fold_of == fold
        assert answers[held].tolist() == by_hand(experiment.cases.take(~held), experiment.cases.take(held))
    assert [found.prediction for found in experiment.explanations(plan, [7, 0, 3], 1)] == list(
        answers[[7, 0, 3]]
    )


@pytest.mark.parametrize("count_features", [False, True])
def test_leave_one_out_equals_a_model_for_each_case(count_features):
    rows = ROWS[:15]
    found = evaluate(rows, PLAN, leave_one_out=True, count_features=count_features).results[0]
    expected = [by_hand(rows[:n] + rows[n + 1 :], [row])[0] for n, row in enumerate(rows)]
    assert found.answers.predictions.tolist() == expected


def test_a_test_set_is_answered_by_a_model_of_all_training_cases():
    test = noisy_rows(20, seed=5)
    found = evaluate(ROWS, PLAN, test=test).results[0]
    assert found.correct == sum(a == row.class_ for a, row in zip(by_hand(ROWS, test), test, strict=True))


def test_repeats_average_the_runs_of_successive_seeds():
    alone = [evaluate(ROWS, "base", "keep(b)", folds=4, seed=seed) for seed in (3, 4, 5)]
    together = evaluate(ROWS, "base", "keep(b)", folds=4, seed=3, repeats=3)
    runs = [run.results[1].accuracy for run in alone]
    assert len(set(runs)) > 1
    assert together.to_json()["results"][1]["runs"] == runs
    assert together.results[1].accuracy == pytest.approx(np.mean(runs))
    assert together.baselines["default"] == pytest.approx(np.mean([r.baselines["default"] for r in alone]))
    assert together.method == "4 folds by case, mean of seeds 3 to 5"


def test_a_learning_curve_stores_so_many_cases(caplog):
    # With k past every size, all stored cases vote.
    found = evaluate(ROWS, "base -> knn(k=99)", folds=4, sizes="5,50%,31")
    stored = {size: set(point.results[0].answers.votes(0).values()) for size, point in found.curve.items()}
    assert {size: sum(votes) for size, votes in stored.items()} == {5: 5, 15: 15}
    assert "only 30 cases to learn from" in caplog.text


def test_p_is_corrected_for_the_number_of_plans():
    results = evaluate(ROWS, "keep(a)", "keep(b)", "keep(c)", "keep(d)", folds=4).to_json()["results"]
    surest = min(results[1:], key=lambda result: result["p_uncorrected"])
    assert surest["p"] == pytest.approx(3 * surest["p_uncorrected"])
    assert surest["difference_interval"][0] < surest["difference"] < surest["difference_interval"][1] < 0
    assert results[0]["p"] is None


def test_an_unknown_test_is_refused():
    with pytest.raises(InputError, match="chi-square"):
        evaluate(ROWS, significance="chi")


def test_the_command_gives_the_contracts_json_and_each_answer(cli, tmp_path):
    write_csv(tmp_path / "t.csv", ROWS)
    found = json.loads(cli("eval", "t.csv", "-e", PLAN, "--json", "--predictions", "p.csv").out)
    (result,) = found["results"]
    assert (found["cases"], result["expression"], result["accuracy"]) == (40, PLAN, result["correct"] / 40)
    with (tmp_path / "p.csv").open() as file:
        assert sum(row["correct"] == "true" for row in csv.DictReader(file)) == result["correct"]


def test_the_command_shows_curves_and_names_its_test(cli, tmp_path):
    write_csv(tmp_path / "t.csv", ROWS)
    options = ["--folds", 4, "--sizes", "5,10", "--significance", "chi-square"]
    out = cli("eval", "t.csv", "-e", "base", "-e", PLAN, *options).out
    assert "p is by the chi-square test." in out
    assert ["training", "cases", "5", "10", "30"] in [line.split() for line in out.splitlines()]


def test_a_long_expression_is_given_in_full_below_the_table(cli, tmp_path):
    write_csv(tmp_path / "t.csv", ROWS)
    long = " + ".join(["focus(a)"] * 30)
    *table, last = cli("eval", "t.csv", "-e", long, "--folds", 2).out.splitlines()
    assert last == f"[1] {long}"
    assert max(map(len, table)) < 120


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sizes", "ten"], "a size cannot be `ten`"),
        (["--sizes", "0"], "a size cannot be `0`"),
        (["--sizes", "5", "--loo"], "--sizes needs folds"),
        (["--repeats", "99999999"], "cannot have 99,999,999 runs"),
        (["--loo", "--test", "t.csv"], "two ways to evaluate"),
        (["--report", "out.doc"], "The endings are"),
        (["--predictions", "p.xlsx"], "writes no workbook"),
        (["--report", "t.csv"], "would be overwritten"),
        (["--report", "nowhere/r.html"], "folder does not exist"),
        (["--report", "r.csv", "--predictions", "r.csv"], "two outputs"),
    ],
)
def test_bad_options_are_refused_before_any_result(cli, tmp_path, options, message):
    write_csv(tmp_path / "t.csv", ROWS)
    outcome = cli("eval", "t.csv", *options, code=2)
    assert message in outcome.err
    assert not outcome.out


def test_neighbours_without_ids_go_by_their_rows_in_the_file():
    rows = [replace(row, id="") for row in ROWS]
    experiment = Experiment(CaseBase.of(rows), FoldOptions(folds=2), Registry.installed())
    neighbours = experiment.explain(compile_plan("base -> knn(k=5)"), 0, None).rows[0].neighbours
    assert len(neighbours) >= 5
    for neighbour in neighbours:
        assert experiment.fold_of[int(neighbour.case.id) - 1] != experiment.fold_of[0]


def test_an_empty_test_set_is_refused():
    with pytest.raises(InputError, match="no test case"):
        evaluate(ROWS, test=[])


def test_the_python_api_knows_the_tasks_recommended_plan(tmp_path):
    verbs = "walk talk jump kick play look call wash".split()  # noqa: SIM905
    (tmp_path / "verbs.tsv").write_text("lemma\tform\n" + "".join(f"{verb}\t{verb}ed\n" for verb in verbs))
    cases = read_cases(tmp_path / "verbs.tsv", task="inflect")
    named, by_default = evaluate(cases, "recommended", folds=2), evaluate(cases, folds=2)
    assert named.results[0].plan.key == by_default.results[0].plan.key
    assert "piecewise" in search(cases, "recommended", folds=2, nested=False).best
