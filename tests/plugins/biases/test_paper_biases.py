import pytest

from biasengine import Case, Model


def features(plan, case):
    explanation = Model(plan).fit([case]).explain(case)
    return {feature.name: feature.weight for feature in explanation.rows[0].features}


def test_r2l_counts_phrases_and_passes_over_verbs():
    names = ["pre-pp1", "s", "s-pp1", "v", "do"]
    case = Case(constituents=dict.fromkeys(names, "x"), class_="s")
    assert list(features("r2l", case)) == ["pp4", "s", "pp2", "v", "np1"]


def test_r2l_believes_the_long_form():
    case = Case(
        constituents={"a": {"value": "x", "type": "pp"}, "b": {"value": "x", "type": "adjp"}}, class_="a"
    )
    assert list(features("r2l", case)) == ["pp1", "b"]


@pytest.mark.parametrize(
    ("positions", "expected"),
    [([3, 3, 2, 2, 1, 1], [1, 1, 2, 2, 3, 3]), ([2, 1, 0, 1, 2], [1, 2, 3, 2, 1]), ([10, 1], [1, 2])],
)
def test_recency_on_a_table(positions, expected):
    placed = {f"f{n}": position for n, position in enumerate(positions)}
    case = Case(features=dict.fromkeys([*placed, "unplaced"], "x"), positions=placed, class_="a")
    assert list(features("recency", case).values()) == [*expected, 1]


def test_the_step_to_the_context_is_a_parameter():
    case = Case(constituents={"s": "x", "v": "x"}, context={"prev1": "comma"}, class_="s")
    assert features("recency(context=0)", case) == {"s": 1, "v": 2, "prev1": 2}


def test_subject_proposes_for_a_nil_subject_and_zero_is_a_proposal():
    stored = Case(constituents={"s": "x", "do": "x"}, class_="s")
    explained = Model("subject*3 + focus(do)*0").fit([stored]).explain(Case(constituents={"do": "x"}))
    assert {feature.name: feature.weight for feature in explained.rows[0].features} == {"do": 0, "s": 3}


def test_a_random_memory_limit_keeps_each_feature_in_some_cases():
    cases = [Case(features={"a": str(n), "b": "x", "c": "y"}, class_="k") for n in range(30)]
    kept = {
        name for case in cases for name, weight in features("uniform | memory(1)", case).items() if weight
    }
    assert kept == {"a", "b", "c"}


def test_each_discard_sees_what_the_last_one_left():
    case = Case(constituents={"s": "x", "v": "x", "do": "x"}, class_="s")
    assert features("recency | drop(do) | memory(1)", case) == {"s": 0, "v": 2, "do": 0}
    assert features('recency | memory(2) | keep("?")', case) == {"s": 0, "v": 2, "do": 0}
