import random

import numpy as np
import pytest

from biasengine import Case, InputError, Model

VOTE = "knn(k=30, vote=exponential{})"


def table(count, seed):
    """The class is an exclusive or of a word and a threshold; the rest is noise."""
    draw = random.Random(seed)
    for _ in range(count):
        word, size = draw.choice("ab"), round(draw.random(), 3)
        noise = {f"n{i}": draw.choice("abc") for i in range(8)}
        yield Case(features={"word": word, "size": size, **noise}, class_=str((word == "a") == (size > 0.5)))


def clauses(count, seed):
    """The answer is the one human; six attributes are noise."""
    draw, names = random.Random(seed), ["s", "do", "do-pp1"]
    for answer in draw.choices(names, k=count):
        noise = {name: {f"n{i}": draw.choice("abc") for i in range(6)} for name in names}
        values = {name: "human" if name == answer else draw.choice(["place", "time"]) for name in names}
        yield Case(
            constituents={name: {"value": values[name], **noise[name]} for name in names}, class_=answer
        )


def accuracy(plan, make):
    problems = list(make(100, 1))
    said = Model(plan).fit(make(150, 0)).predict(problems).predictions
    return np.mean([one == case.class_ for one, case in zip(said, problems, strict=True)])


def test_it_sees_through_noise_in_a_table_under_the_given_metric():
    learner = VOTE.format(", metric=numeric(size)")
    assert accuracy(f"attention(metric=numeric(size)) -> {learner}", table) > 0.9
    assert accuracy(f"uniform -> {learner}", table) < 0.75


@pytest.mark.parametrize("relabel", ["r2l", "candidates(none=false)"])
def test_it_works_on_constituents_and_candidates(relabel):
    assert accuracy(f"{relabel} | attention -> {VOTE.format('')}", clauses) == 1


@pytest.mark.parametrize(
    ("plan", "make"), [("attention(metric=mvdm)", table), ("candidates(none=false) | attention", clauses)]
)
def test_the_order_of_the_cases_changes_nothing(plan, make):
    stored, problem = list(make(40, 0)), next(make(1, 1))
    one, other = (Model(f"{plan} -> {VOTE.format('')}").fit(each) for each in (stored, stored[::-1]))
    assert one.classify(problem).votes == pytest.approx(other.classify(problem).votes, abs=1e-12)


@pytest.mark.parametrize("count", [1, 2])
def test_the_fewest_cases(count):
    stored = list(table(count, 0))
    assert Model("attention").fit(stored).classify(stored[0]).prediction == stored[0].class_


def test_a_metric_that_places_no_values_is_refused():
    with pytest.raises(InputError, match="`size` under its metric"):
        Model("attention(metric=euclidean(size))").fit(table(20, 0))
