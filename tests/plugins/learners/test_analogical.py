import itertools
import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biasengine import BiasEngineError, Case, Model, evaluate

SKOUSEN = "a,b,c,class\n3,1,0,e\n0,3,2,r\n2,1,0,r\n2,1,2,r\n3,1,1,r\n"


def case(values, class_=None, **more):
    return Case(features={f"f{n}": v.strip() or None for n, v in enumerate(values)}, class_=class_, **more)


def by_the_book(stored, problem, linear, exclude_nulls, exclude_given):
    """Lists every supracontext, and counts disagreements as Skousen defines homogeneity."""
    known = {n for values, _ in stored for n, value in enumerate(values) if value != " " or not exclude_nulls}
    compared = [n for n, value in enumerate(problem) if value != " " or (not exclude_nulls and n in known)]
    cases = [(frozenset(n for n in compared if values[n] == problem[n]), c) for values, c in stored]
    cases = [(shared, c) for shared, c in cases if not (exclude_given and len(shared) == len(compared))]
    votes = Counter()
    for size in range(len(compared) + 1):
        for features in itertools.combinations(compared, size):
            members = [(shared, c) for shared, c in cases if shared >= set(features)]
            disagreeing = [(a, b) for (a, c), (b, d) in itertools.product(members, members) if c != d]
            if all(a == b for a, b in disagreeing):
                for _, class_ in members:
                    votes[class_] += 1 if linear else len(members)
    return dict(votes)


def test_skousens_example_with_its_analogical_set_and_gangs(cli, tmp_path):
    (tmp_path / "s.csv").write_text(SKOUSEN)
    (tmp_path / "p.csv").write_text("a,b,c\n3,1,2\n")
    cli("fit", "s.csv", "-e", "base -> analogical", "-o", "m")
    found = json.loads(cli("explain", "m", "p.csv", "--case", 1, "--json").out)
    assert found["votes"] == {"r": 9, "e": 4}
    assert {n["id"]: n["vote"] for n in found["rows"][0]["neighbours"]} == {"1": 4, "2": 2, "4": 3, "5": 4}
    assert [(g["matches"], g["class"], g["pointers"]) for g in found["details"]["gangs"]] == [
        ("a=3 b=1", "e", 4),
        ("a=3 b=1", "r", 4),
        ("b=1 c=2", "r", 3),
        ("c=2", "r", 2),
    ]


words = st.text("ab ", min_size=4, max_size=4).map(lambda text: "a" + text[1:] if text.isspace() else text)
tables = st.lists(st.tuples(words, st.sampled_from("xyz")), min_size=1, max_size=9)


@given(tables, words, st.booleans(), st.booleans(), st.booleans())
def test_the_votes_are_those_of_the_definition(stored, problem, linear, nulls, exclude_given):
    stored = [("abab", "x"), *stored]
    plan = f"base -> analogical(linear={linear}, exclude_nulls={nulls}, exclude_given={exclude_given})"
    model = Model(plan).fit(case(*each) for each in stored)
    assert model.classify(case(problem)).votes == by_the_book(stored, problem, linear, nulls, exclude_given)


@given(tables, words, st.data())
def test_a_weight_of_n_is_n_copies(stored, problem, data):
    weighted = [case(*each, weight=data.draw(st.integers(1, 3))) for each in stored]
    copies = [replace(each, weight=1) for each in weighted for _ in range(int(each.weight))]
    votes = [
        Model("base -> analogical").fit(cases).classify(case(problem)).votes for cases in (weighted, copies)
    ]
    assert votes[0] == votes[1]


def test_leaving_one_out_equals_fitting_without_it():
    cases = [case(values, "xy"[values.count("a") % 3 > 0]) for values in itertools.product("ab", repeat=4)]
    answers = evaluate(cases, "base -> analogical", leave_one_out=True, jobs=1).results[0].answers
    for number, left_out in enumerate(cases):
        others = Model("base -> analogical").fit(cases[:number] + cases[number + 1 :])
        assert answers.votes(number) == others.classify(left_out).votes


def test_too_many_features_are_refused_until_some_are_discarded():
    cases = [case("a" * 21, "x"), case("b" * 21, "y")]
    with pytest.raises(BiasEngineError, match="at most 20 features"):
        Model("base -> analogical").fit(cases).predict(cases)
    assert Model("uniform | memory(5) -> analogical").fit(cases).classify(cases[1]).prediction == "y"
