import random

import pytest

from biasengine import BiasEngineError, Case, Model, evaluate, search
from biasengine.store import segment


def table(size, seed=0):
    draw = random.Random(seed)
    return [
        Case(features={"a": draw.choice("pqr"), "n": str(draw.randrange(11))}, class_=draw.choice("xy"))
        for _ in range(size)
    ]


def votes(plan, stored):
    answers = Model.from_bytes(Model(plan).fit(stored).to_bytes()).predict(table(20, 1))
    return [pytest.approx(answers.votes(number)) for number in range(20)]


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize(
    ("formula", "built_in"),
    [
        ("base | stored((1 + @age)**-0.5) -> knn(k=5)", "base | forgetting(0.5) -> knn(k=5)"),
        (
            "base -> knn(k=5, metric=cost(abs(@value - @stored) / 10, n))",
            "base -> knn(k=5, metric=numeric(n))",
        ),
        ("base -> knn(k=5, metric=cost(nil))", "base -> knn(k=5)"),
        ("base -> similarity(exp(-3 * @relative))", "base -> gcm(sensitivity=3)"),
        ("base -> similarity(1, k=4)", "base -> knn(k=4)"),
    ],
)
def test_formulas_give_the_votes_of_built_ins(monkeypatch, formula, built_in, index):
    expected = [each.expected for each in votes(built_in, table(200))]
    monkeypatch.setattr(segment, "worth_indexing", lambda *_: index)
    assert votes(formula, table(200)) == expected


def test_a_condition_keeps_cases():
    kept = [case for case in table(200) if case.features["a"] != "p" or case.class_ == "x"]
    expected = [each.expected for each in votes("base -> knn(k=5)", kept)]
    assert votes('base | stored(a != "p" or @class == "x") -> knn(k=5)', table(200)) == expected


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("base | stored(n - 5)", "weight cannot be negative"),
        ("base | stored(a)", "neither true nor false"),
        ("base -> knn(metric=cost(@value - @stored, n))", "cost cannot be negative"),
        ("base -> knn(metric=cost(abs(@value - @stored)))", "That is in `a`"),
        ("base -> knn(metric=cost(count(@stored)))", "cannot learn"),
        ("base -> similarity(1 - @distance)", "vote cannot be negative"),
    ],
)
def test_refusals(plan, message):
    with pytest.raises(BiasEngineError, match=message):
        votes(plan, table(50))


@pytest.mark.parametrize(
    "space",
    [
        "base | stored(n > {1, 5})",
        'base -> knn(k=5, metric=cost(if(@value == "p", {0.2, 3}, 1), a))',
        "base -> similarity((1 - @relative)**{1, 8})",
        "base -> knn(k=5, like={a, n})",
        "base -> knn(k=5, unlike={a, n})",
    ],
)
def test_in_a_search_space(space):
    result = search(table(60), space, folds=3, objective="brier", jobs=1)
    plans, values = zip(*result.ranking, strict=True)
    found = evaluate(table(60), *plans, folds=3, scores="brier", jobs=1).results
    assert [each.scores["brier"] for each in found] == pytest.approx(values) and values[0] < values[1]
