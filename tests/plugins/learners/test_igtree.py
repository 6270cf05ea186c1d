import pytest

from biasengine import Case, Model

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
