import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from biasengine import Case, CaseBase, Model
from biasengine.plugin import Batch, Classes, Symbols
from biasengine_plugins.linear.model import Examples, Trainer
from biasengine_plugins.metrics.learned import Learned

RANK = "candidates(none=false) | uniform -> knn(k=15, metric=learned, vote=exponential, decay=0.5)"


def clauses(count, seed):
    """The answer is the one human; eight attributes are noise."""
    draw = random.Random(seed)
    for _ in range(count):
        names = ["s", "do", "do-pp1", "do-pp2"]
        answer = draw.choice(names)
        noise = [{f"n{i}": draw.choice("abc") for i in range(8)} for _ in names]
        long = {
            name: {"value": "human" if name == answer else draw.choice(["place", "time"]), **more}
            for name, more in zip(names, noise, strict=True)
        }
        yield Case(constituents=long, class_=answer)


def table(count, seed, classes):
    draw = random.Random(seed)
    for _ in range(count):
        word = draw.randrange(12)
        noise = {f"n{i}": draw.choice("abc") for i in range(8)}
        yield Case(features={"word": f"w{word}", **noise}, class_=f"c{word % classes}")


def accuracy(expression, stored, problems):
    predictions = Model(expression).fit(stored).predict(problems).predictions
    return np.mean([said == case.class_ for said, case in zip(predictions, problems, strict=True)])


def test_it_ranks_candidates_through_noise_that_defeats_overlap():
    stored, problems = list(clauses(80, 0)), list(clauses(100, 1))
    assert accuracy(RANK, stored, problems) == 1
    assert accuracy("candidates(none=false) | uniform", stored, problems) < 0.9


@pytest.mark.parametrize("classes", [2, 4])
def test_it_works_on_tables(classes):
    stored, problems = list(table(200, 0, classes)), list(table(100, 1, classes))
    assert accuracy("uniform -> knn(k=5, metric=learned)", stored, problems) >= 0.98
    assert accuracy("uniform -> knn(k=5)", stored, problems) < 0.85


def test_a_dropped_feature_does_not_count_through_the_log_odds():
    assert accuracy(f"drop(value) | {RANK}", list(clauses(80, 0)), list(clauses(100, 1))) < 0.5


def test_votes_do_not_depend_on_row_order_batch_or_a_model_file(tmp_path):
    stored, problems = list(clauses(40, 0)), list(clauses(6, 1))
    plan = f"drop(value) | {RANK}"
    answers = Model(plan).fit(stored).predict(problems)
    Model(plan).fit(stored[::-1]).save(tmp_path / "m")
    other = Model.load(tmp_path / "m")
    for number, case in enumerate(problems):
        assert other.classify(case).votes == pytest.approx(answers.votes(number), abs=1e-12)


def test_stored_log_odds_are_out_of_fold():
    cases = CaseBase.of(Case(features={"id": str(i)}, class_="ab"[i % 2]) for i in range(50))
    metric, classes = Learned(), cases.classes.tidied()
    state = metric.fit(cases.batch, classes, ["id"])
    assert not metric.row_coordinates(state, cases.batch, True).any()
    assert ((metric.row_coordinates(state, cases.batch, False)[:, 0] > 0) == classes.codes).all()


def test_a_single_class_and_a_case_without_constituents():
    one = Model("uniform -> knn(metric=learned)").fit([Case(features={"x": "a"}, class_="c")])
    assert one.classify(Case(features={"x": "b"})).prediction == "c"
    assert Model(RANK).fit(clauses(5, 0)).classify(Case(constituents={})).prediction == "none"


def test_the_coefficients_come_near_the_optimum_of_the_penalised_loss():
    draw = np.random.default_rng(0)
    values = (draw.integers(0, 5, (1200, 3)) + 5 * np.arange(3)).astype(np.int32)
    scores = draw.normal(size=15)[values].sum(axis=1).reshape(-1, 4) + draw.gumbel(size=(300, 4))
    right = scores == scores.max(axis=1, keepdims=True)

    def loss(weights):
        mass = np.exp(weights[values].sum(axis=1).reshape(-1, 4))
        return -np.log(mass[right] / mass.sum(axis=1)).sum() + weights @ weights / 2

    rows = Batch.from_columns(dict(zip("abc", values.T, strict=True))).replace(source=np.arange(1200) // 4)
    classes = Classes.plain(Symbols.of(np.where(right.ravel(), "yes", "no").tolist()))
    examples, found = Examples(["a", "b", "c"], rows, classes, ranks=True), np.zeros(15)
    found[values] = Trainer(penalty=1).fit(examples, np.arange(300))[examples.places, 0] / 1024
    assert loss(found) < 1.03 * minimize(loss, np.zeros(15)).fun < 0.9 * loss(np.zeros(15))


def test_a_weight_of_n_gives_the_coefficients_of_n_copies():
    cases, weights = CaseBase.of(table(40, 0, 3)), np.arange(40) % 3 + 1
    classes, copies = cases.classes.tidied(), np.arange(40).repeat(weights)
    weighted = Learned().fit(cases.batch, replace(classes, weights=weights.astype(float)), ["word", "n0"])
    copied = Learned().fit(cases.batch.take(copies), classes.take(copies), ["word", "n0"])
    assert np.array_equal(weighted["coefficients"], copied["coefficients"])


def test_stored_log_odds_come_from_other_groups():
    cases = CaseBase.of(
        Case(features={"id": str(i // 5), "n": str(i)}, class_="ab"[i // 5 % 2]) for i in range(50)
    )
    classes = cases.classes.tidied()
    assert Learned().fit(cases.batch, classes, ["id"])["stored"].all()
    assert not Learned().fit(cases.batch, replace(classes, groups=np.arange(50) // 5), ["id"])["stored"].any()


@pytest.mark.parametrize(
    ("plan", "cases", "telling"),
    [
        (RANK, list(clauses(80, 0)), "value"),
        ("uniform -> knn(metric=learned)", list(table(200, 0, 3)), "word"),
    ],
    ids=["candidates", "classes"],
)
def test_an_explanation_names_the_feature_that_contributes_most(plan, cases, telling):
    explanation = Model(plan).fit(cases).explain(cases[0])
    (contributions,) = explanation.rows[0].contributions.values()
    parts = contributions.get("yes") or contributions[explanation.prediction]
    assert max(parts, key=parts.get) == telling
