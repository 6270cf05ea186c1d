import math
import random
import subprocess
import sys

import numpy as np
import pytest

from biasengine import BiasEngineError, Case, CaseBase, Model, evaluate, read_cases
from biasengine.plugin import Batch, Classes, Symbols
from biasengine.store import rows as row_store
from biasengine.store import segment

PLANS = [
    "base",
    "gain_ratio -> knn(k=3, prefer=a)",
    "info_gain -> knn(k=2, count=distances, vote=inverse, metric=mvdm)",
    "chi_square(numeric=n, bins=3) -> knn(k=4, metric=[mvdm(least=3), numeric(n)], vote=linear, prefer=b)",
    "shared_variance | memory(3) -> knn(k=5, metric=[jeffrey, levenshtein(w)], vote=exponential, decay=2)",
    "uniform -> knn(k=3, exact=true, metric=[mvdm(a, b), numeric(n)], ignore=w)",
]


def table(size, seed=0):
    draw, cases = random.Random(seed), []
    for _ in range(size):
        a, n = draw.choice("pqr"), draw.randrange(60)
        features = {
            "a": a,
            "b": str(int(draw.paretovariate(0.7)) % 40),
            "n": draw.choice([str(n / 4)] * 9 + [None]),
            "w": "".join(draw.choices("abé", k=draw.randint(1, 3))),
        }
        cases.append(Case(features=features, class_=draw.choice([a, a, "xy"[n > 30], draw.choice("pqz")])))
    return cases


def row(class_=None, **features):
    return Case(features=features, class_=class_)


def outcome(model, cases):
    answers = model.predict(cases)
    return [(answers.predictions[n], answers.votes(n)) for n in range(len(answers))]


def search_by(monkeypatch, index):
    monkeypatch.setattr(segment, "worth_indexing", lambda *_: index)
    monkeypatch.setattr(row_store, "INDEXED_AT_ONCE", 512 if index else 10**9)


@pytest.mark.parametrize("plan", [*PLANS, "gain_ratio -> knn(metric=mvdm, ties=timbl)"])
def test_the_index_the_scan_and_a_saved_model_agree(plan, monkeypatch, tmp_path):
    stored, problems = table(600), table(300, 1)
    search_by(monkeypatch, False)
    expected = outcome(Model(plan).fit(stored), problems)
    search_by(monkeypatch, True)
    model = Model(plan, jobs=2).fit(stored)
    model.save(tmp_path / "model")
    assert outcome(model, problems) == expected
    assert outcome(Model.load(tmp_path / "model"), problems) == expected
    one_by_one = [model.classify(case) for case in problems[:15]]
    assert [(answer.prediction, answer.votes) for answer in one_by_one] == expected[:15]


@pytest.mark.parametrize("plan", [*PLANS, "gain_ratio -> igtree"])
def test_the_order_of_rows_and_columns_changes_no_vote(plan):
    stored, problems = table(200), table(60, 1)
    turned = [
        Case(features=dict(reversed(case.features.items())), class_=case.class_) for case in stored[::-1]
    ]
    assert outcome(Model(plan).fit(turned), problems) == outcome(Model(plan).fit(stored), problems)


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("index", [False, True])
def test_leave_one_out_is_a_fit_without_each_case(plan, index, monkeypatch):
    cases = table(45, 2)
    search_by(monkeypatch, index)
    model = Model(plan).fit(cases)
    votes, found = model.consult(), evaluate(CaseBase.of(cases), plan, leave_one_out=True).results[0].answers
    for number, case in enumerate(cases):
        answer = Model(plan).fit(cases[:number] + cases[number + 1 :]).classify(case)
        assert found.predictions[number] == answer.prediction
        assert found.votes(number) == pytest.approx(answer.votes)
        assert votes.distance[number] == pytest.approx(answer.neighbours[0].distance)


@pytest.mark.parametrize(
    "plan", ["base", "uniform -> knn(k=3, metric=levenshtein(w), prefer=a, vote=inverse)"]
)
@pytest.mark.parametrize("index", [False, True])
def test_added_cases_count_at_once(plan, index, monkeypatch, tmp_path):
    search_by(monkeypatch, index)
    monkeypatch.setattr(row_store, "_LONGEST_TAIL", 40)
    cases, problems = (
        [*table(90), row("new", a="p", more="x"), *table(50, 3)],
        [*table(9, 1), row(a="p", more="x")],
    )
    model = Model(plan).fit(cases[:70])
    for count, case in enumerate(cases[70:], 71):
        model.add(case)
        if count % 14 == 1:
            whole = Model(plan).fit(cases[:count])
            assert outcome(model, problems) == outcome(whole, problems)
            assert model.classify(case).neighbours == whole.classify(case).neighbours
    model.save(tmp_path / "model")
    assert outcome(Model.load(tmp_path / "model").add(cases[0]), problems) == outcome(
        model.add(cases[0]), problems
    )


STAIRS = [row("A", a="1", b="1", c="1"), row("B", a="1", b="1", c="0"), *[row("C", a="1", b="0", c="0")] * 2]


@pytest.mark.parametrize(
    ("arguments", "votes"),
    [
        ("k=1", {"A": 1}),
        ("k=3", {"A": 1, "B": 1, "C": 2}),
        ("k=2, count=distances", {"A": 1, "B": 1}),
        ("k=3, vote=inverse", {"A": 1, "B": 1 / 2, "C": 2 / 3}),
        ("k=3, vote=linear", {"A": 1, "B": 0.5}),
        ("k=3, vote=exponential, decay=0.5, power=2", {"A": 1, "B": math.exp(-1.5), "C": 2 * math.exp(-4)}),
        ("k=3, vote=exponential, decay=1e6", {"A": 1}),
        ("k=3, prefer=b", {"A": 1, "B": 1}),
        ("ignore=c", {"A": 1, "B": 1}),
    ],
)
def test_votes(arguments, votes):
    """The feature `own` matches nothing, so that the distances are 1, 2, 3 and 3."""
    answer = Model(f"uniform -> knn({arguments})").fit(STAIRS).classify(row(a="1", b="1", c="1", own="x"))
    assert answer.votes == pytest.approx(votes)


def test_a_preferred_feature_needs_no_weight_and_no_match():
    model = Model("drop(c) -> knn(prefer=c)").fit(STAIRS)
    assert model.classify(row(a="1", b="1", c="0")).votes == {"B": 1}
    assert model.classify(row(a="1", b="1", c="new")).votes == {"A": 1, "B": 1}


@pytest.mark.parametrize("arguments", ["decay=2", "exact=true, prefer=a"])
def test_parameters_that_clash_are_refused(arguments):
    with pytest.raises(BiasEngineError, match=r"decay|exact"):
        Model(f"base -> knn({arguments})")


@pytest.mark.parametrize("metric", ["overlap", "mvdm"])
def test_many_values_and_many_classes(metric):
    numbers = np.arange(70_000)
    batch = Batch.from_columns({"id": numbers, "rest": numbers % 7})
    cases = CaseBase(batch, Classes.plain(Symbols.of(numbers % 300)))
    answers = Model(f"uniform -> knn(metric={metric})").fit(cases).predict(cases.take(slice(65_530, 65_800)))
    assert answers.predictions.tolist() == [str(number % 300) for number in range(65_530, 65_800)]


@pytest.mark.parametrize(
    "plan", ["keep(a) -> knn(k=9)", "keep(a, b) -> knn(metric=mvdm, prefer=w)", "recency | memory(2)"]
)
def test_rows_that_differ_only_where_there_is_no_weight(plan, monkeypatch):
    """`recency` weighs `w` only in the last problem case."""

    def placed(case, near):
        return Case(
            features=case.features, positions={n: 1 + (n not in near) for n in "abw"}, class_=case.class_
        )

    stored = [placed(case, "ab") for case in table(600)]
    problems = [*stored[:40], placed(stored[0], "aw")]
    found = []
    for index in False, True:
        search_by(monkeypatch, index)
        model = Model(plan).fit(stored)
        found.append(
            [outcome(model, problems[:40]), outcome(model, problems), model.classify(stored[1]).neighbours]
        )
    assert found[0] == found[1]


@pytest.mark.parametrize("width", ["narrow", "wide"])
def test_the_index_and_the_scan_agree_on_real_windows(width, shared, tmp_path, monkeypatch):
    files = [next(shared.glob(f"corpora/ewt/*{part}.conllu")) for part in ("dev", "test")]
    subprocess.run([sys.executable, shared / "windows.py", width, *files, tmp_path / "w"], check=True)
    stored = read_cases(tmp_path / "w.train", format="columns")
    problems = read_cases(tmp_path / "w.test", like=stored, format="columns").take(slice(0, None, 500))
    for plan in "gain_ratio", "gain_ratio -> knn(k=5, metric=mvdm, count=distances)":
        found = []
        for index in False, True:
            search_by(monkeypatch, index)
            near = Model(plan).fit(stored).consult(problems, neighbours=True).neighbours
            found.append([near.row.tolist(), near.stored.tolist(), near.distance.tolist()])
        assert found[0] == found[1]
