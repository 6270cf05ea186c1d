from dataclasses import replace

import pytest

from biasengine import Case, CaseBase, Model

ROWS = ["a x P", "a x P", "a y Q", "b x R", "b y R", "c x P", "c y S"]
CASES = [Case(features={"first": r[0], "second": r[2]}, class_=r[4]) for r in ROWS]


def votes(plan, first, second):
    return Model(plan).fit(CASES).classify(Case(features={"first": first, "second": second})).votes


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a", "y", {"Q": 1}),
        ("a", "new", {"P": 2, "Q": 1}),
        ("a", "x", {"P": 2, "Q": 1}),  # this leaf says what its parent says, and was pruned
        ("c", "x", {"P": 1}),  # this one settles its parent's tie
        ("new", "y", {"P": 3, "Q": 1, "R": 2, "S": 1}),
    ],
)
def test_the_cases_that_matched_so_far_vote(first, second, expected):
    assert votes("2*focus(first) -> igtree", first, second) == expected


def test_the_heaviest_feature_comes_first_and_a_dropped_one_never():
    assert votes("2*focus(second) -> igtree", "new", "y") == {"Q": 1, "R": 1, "S": 1}
    assert votes("drop(first) -> igtree", "a", "y") == {"Q": 1, "R": 1, "S": 1}


def test_a_tree_takes_more_cases_and_is_saved(tmp_path):
    problem = Case(features={"first": "d", "second": "x"}, class_="T")
    Model("gain_ratio -> igtree").fit(CASES).add(problem).save(tmp_path / "model")
    assert Model.load(tmp_path / "model").classify(problem).votes == {"T": 1}


def test_a_weight_counts_as_so_many_copies():
    weights = [1, 1, 5, 2, 1, 1, 3]
    weighted = [replace(case, weight=weight) for case, weight in zip(CASES, weights, strict=True)]
    copies = [case for case, weight in zip(CASES, weights, strict=True) for _ in range(weight)]
    a, b = (Model("2*focus(first) -> igtree").fit(cases) for cases in (weighted, copies))
    assert a.classify(CASES[0]).votes == {"P": 2}
    assert [a.classify(case).votes for case in CASES] == [b.classify(case).votes for case in CASES]


def test_a_named_order_comes_before_the_weights():
    assert votes("2*focus(first) -> igtree(order=second)", "new", "y") == {"Q": 1, "R": 1, "S": 1}


@pytest.mark.parametrize(("ties", "kept"), [("hashed", 4), ("timbl", 3)])
def test_without_votes_only_the_leading_classes_are_given(ties, kept):
    model = Model(f"2*focus(first) -> igtree(ties={ties})").fit(CASES)
    problems = CaseBase.of([Case(features={"first": first, "second": "new"}) for first in "acz"])
    assert (len(model.consult(problems).row), len(model.consult(problems, votes=False).row)) == (8, kept)
    lean, full = (model.predict(problems, votes=wanted).predictions.tolist() for wanted in (False, True))
    assert lean == full
