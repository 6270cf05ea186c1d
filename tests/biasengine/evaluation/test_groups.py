import csv
import json
import random
from dataclasses import replace

import numpy as np
import pytest

from biasengine import Case, CaseBase, InputError, Registry, evaluate, read_cases, search
from biasengine.evaluation.folds import deal, sample
from biasengine.evaluation.groups import with_groups
from biasengine.plugin import Proposal
from biasengine_plugins.maths.folds import folds as inner_folds
from noisy import noisy_rows, registry_with, write_csv


def told_by_the_speaker(speakers=40, each=5):
    """A speaker's class is a coin's toss, and `voice` gives the speaker away."""
    dice = random.Random(0)
    classes = dice.sample("pq" * (speakers // 2), speakers)
    return [
        Case(features={"speaker": f"s{n}", "voice": f"v{n}", "word": f"w{dice.randrange(99)}"}, class_=class_)
        for n, class_ in enumerate(classes)
        for _ in range(each)
    ]


ROWS = told_by_the_speaker()


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--folds", 2],
        ["--loo"],
        ["--stratify"],
        ["--repeats", 2],
        ["--sizes", 50],
        ["--loo", "--sizes", 50],
    ],
)
def test_a_class_that_only_the_group_tells_stays_at_chance(cli, tmp_path, options):
    write_csv(tmp_path / "t.csv", ROWS)
    found = json.loads(cli("eval", "t.csv", "-e", "base", "--group", "speaker", *options, "--json").out)
    assert "speaker" in found["method"]
    assert all(point["results"][0]["accuracy"] < 0.6 for point in [found, *found.get("curve", [])])


def test_without_its_groups_the_same_table_seems_solved():
    assert evaluate(ROWS, "base").results[0].accuracy > 0.95


@pytest.mark.parametrize("folds", [2, 3])
@pytest.mark.parametrize("stratify", [False, True])
def test_no_fit_of_a_search_meets_a_group_that_it_is_scored_on(folds, stratify):
    overlaps = []

    class Spy:
        def fit(self, cases, classes):
            assert "speaker" not in cases.names
            assert len(set(classes.groups.tolist())) == len(set(cases.column("voice")))
            return set(cases.column("voice"))

        def apply(self, stored, cases):
            met = set(cases.column("voice"))
            overlaps.append(met & stored if met != stored else set())  # a learner weighs its own cases too
            return Proposal(1)

    how = {"folds": folds, "stratify": stratify, "jobs": 1, "registry": registry_with(Spy)}
    result = search(ROWS, "spy*{1,2}", groups="speaker", **how)
    assert overlaps and not any(overlaps)
    assert max(result.nested_accuracy, result.best_accuracy) < 0.65


def test_out_of_fold_biases_get_folds_that_keep_groups_whole():
    batch, groups = CaseBase.of(ROWS).batch, np.arange(len(ROWS)) // 5
    fold = inner_folds(batch, groups=groups)
    assert np.bincount(fold).tolist() == [40] * 5
    assert len(set(zip(groups, fold, strict=True))) == 40
    assert inner_folds(batch.take(slice(None, None, -1)), groups=groups).tolist() == fold[::-1].tolist()


def test_a_column_and_its_values_are_the_same_groups(tmp_path):
    by_name = evaluate(ROWS, groups="speaker").to_json()
    assert evaluate(ROWS, groups=[row.features["speaker"] for row in ROWS]).to_json() == by_name
    assert evaluate(read_cases(write_csv(tmp_path / "t.csv", ROWS), group="speaker")).to_json() == by_name
    assert evaluate(ROWS[::-1], groups="speaker").to_json() == by_name


def test_few_groups_make_few_folds_and_the_intervals_go_by_them():
    evaluation = evaluate(told_by_the_speaker(4, 20), groups="speaker")
    assert (evaluation.folds, evaluation.experiment.groups.max()) == (4, 3)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("speakr", "Did you mean `speaker`"),
        (5, "cannot be 5"),
        ([1, 2], "2 values, for 200 cases"),
        ([0] * 200, "the same `group`"),
    ],
)
def test_wrong_groups_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        evaluate(ROWS, groups=groups)


def test_cases_whose_group_is_missing_are_not_kept_together(cli, tmp_path):
    rows = [replace(row, features={**row.features, "speaker": "?"}) for row in ROWS[:20]]
    write_csv(tmp_path / "t.csv", rows + ROWS[20:])
    outcome = cli("eval", "t.csv", "--group", "speaker", "--missing", "?", "--predictions", "p.csv")
    assert "`speaker` is missing in 20 of 200 cases" in outcome.err
    with (tmp_path / "p.csv").open() as file:
        assert len({row["fold"] for row in csv.DictReader(file) if not row["speaker"]}) > 1


@pytest.mark.parametrize("group_size", [1, 2])
def test_stratified_folds_each_get_their_share_of_a_rare_class(group_size):
    rows = [replace(row, class_="rare" if n < 10 else "usual") for n, row in enumerate(noisy_rows(100))]
    groups = np.arange(100) // group_size
    fold_of = deal(CaseBase.of(rows), groups, 5, 0, stratify=True)
    assert (np.bincount(fold_of[:10]).tolist(), np.bincount(fold_of).tolist()) == ([2] * 5, [20] * 5)
    assert deal(CaseBase.of(rows[::-1]), groups, 5, 0, stratify=True).tolist() == fold_of[::-1].tolist()


def test_a_learning_curve_adds_whole_groups():
    drawn = sample(with_groups(CaseBase.of(ROWS), None, "speaker")[0], 17, 0)
    assert sorted(np.bincount(drawn.carried["group"].distinct()[1])) == [2, 5, 5, 5]


def test_an_order_has_the_most_frequent_cases_learned_first(tmp_path):
    rows = [replace(row, features={**row.features, "count": str(n)}) for n, row in enumerate(noisy_rows(30))]
    cases = read_cases(write_csv(tmp_path / "t.csv", rows), order="count")
    assert sample(cases, 3, 0).carried["order"].tolist() == ["27", "28", "29"]


@pytest.mark.parametrize("how", [{"leave_one_out": True}, {"folds": 30}])
def test_a_weighted_case_is_learned_as_its_copies_and_held_out_whole(how):
    rows = [
        replace(row, weight=n % 4 * (3 if row.class_ == "p" else 1)) for n, row in enumerate(noisy_rows(30))
    ]
    plan = "gain_ratio -> knn(k=5)"
    found = evaluate(rows, plan, **how)
    for n, row in enumerate(rows):
        copies = [
            replace(other, weight=1) for other in rows if other is not row for _ in range(int(other.weight))
        ]
        alone = evaluate(copies, plan, test=[row], registry=Registry.installed())
        assert found.results[0].answers.votes(n) == pytest.approx(alone.results[0].answers.votes(0))
        assert found.rules["default"].right[n] == alone.rules["default"].right[0]


def test_the_first_line_says_whether_a_lemmas_forms_stay_together(cli, tmp_path):
    words = [
        (lemma, lemma + end, tags)
        for lemma in ["ab", "cd", "ef", "gh"]
        for end, tags in (("s", "PL"), ("ed", "PST"))
    ]
    (tmp_path / "w.csv").write_text(
        "".join(",".join(word) + "\n" for word in [("lemma", "form", "tags"), *words])
    )
    command = "eval", "w.csv", "--task", "inflect", "-e", "r2l", "--folds", 2
    assert "forms not kept together" in cli(*command).out.splitlines()[0]
    assert "forms kept together" in cli(*command, "--group", "lemma").out.splitlines()[0]
