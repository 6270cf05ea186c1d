import random

import pytest

from biasengine import Case, CaseBase, Model

PLAN = 'candidates(none=false) | shortlist(pairs=["focus&value"], margin=1, keep=[value]) -> knn(k=5)'


def cases(count, seed):
    """The right one of five constituents is that whose value is the focus."""
    draw = random.Random(seed)
    for _ in range(count):
        values, focus = draw.sample("abcde", 5), draw.choice("abcde")
        names = {f"np{place}": value for place, value in enumerate(values)}
        yield Case(constituents=names, features={"focus": focus}, class_=f"np{values.index(focus)}")


@pytest.fixture(scope="module")
def model():
    return Model(PLAN).fit(cases(150, 0))


def test_it_learns_a_conjunction_and_stores_few_rows_and_columns(model):
    new = list(cases(40, 1))
    assert list(model.predict(new).predictions) == [case.class_ for case in new]
    assert model.rows.names == ("value", "lead")
    assert 2 * 150 <= len(model.rows) < 3 * 150


def test_the_order_of_the_cases_and_the_batch_change_nothing(model):
    other, new = Model(PLAN).fit(list(cases(150, 0))[::-1]), list(cases(5, 2))
    votes = model.predict(new)
    assert [other.classify(case).votes for case in new] == [votes.votes(n) for n in range(5)]


def test_a_stored_case_is_ranked_by_a_model_that_never_saw_it():
    unique = [Case(constituents={"s": f"x{n}", "do": f"y{n}"}, class_="s") for n in range(30)]
    rows = Model("candidates(none=false) | shortlist(features=[value])").fit(CaseBase.of(unique)).rows
    assert not rows.column("lead").numbers().any()


def test_an_explanation_has_the_rankers_contributions(model):
    explanation = model.explain(next(cases(1, 3)))
    (best,) = [row for row in explanation.rows if row.candidate == explanation.prediction]
    assert "focus&value" in str(best.contributions)
