"""Weights, biases on stored cases, and removal."""

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasengine import Case, ExpressionError, InputError, Model, evaluate
from biasengine.store import rows as row_store
from biasengine.store import segment
from biasengine.testing import sample_clause, sample_row

SEEDS = st.integers(0, 2**32)
PLANS = [
    (sample_row, "base -> knn(k=3)"),
    (sample_row, "gain_ratio -> knn(k=4, metric=mvdm(least=2), vote=inverse)"),
    (sample_row, "chi_square -> knn(k=2, count=distances, metric=[jeffrey, numeric(v)])"),
    (sample_row, "info_gain | tree -> gcm(sensitivity=3)"),
    (sample_row, "gain_ratio -> knn(k=2, ties=timbl)"),
    (sample_row, "gain_ratio -> igtree"),
    (sample_clause, "r2l | recency | memory(4) -> knn(k=3)"),
    (sample_clause, "candidates | gain_ratio -> knn(k=5)"),
]


def row(text, class_=None, **more):
    return Case(features=dict(zip("abc", text, strict=False)), class_=class_, **more)


def votes(model, problems):
    answers = model.predict(problems)
    return [(answers.predictions[i], pytest.approx(answers.votes(i), rel=1e-9)) for i in range(len(problems))]


def assert_alike(first, second, problems):
    assert [(name, close.expected) for name, close in votes(first, problems)] == votes(second, problems)


@pytest.mark.parametrize(("sample", "plan"), PLANS)
@settings(max_examples=6)
@given(SEEDS)
def test_a_weight_of_n_equals_n_copies(sample, plan, seed):
    rng = random.Random(seed)
    cases = [replace(sample(rng), weight=rng.choice((0, 1, 1, 2, 5))) for _ in range(25)]
    copies = [replace(case, weight=1) for case in cases for _ in range(case.weight)]
    assert_alike(Model(plan).fit(cases), Model(plan).fit(copies), [sample(rng) for _ in range(12)])


@pytest.mark.parametrize(
    ("sample", "plan"),
    [
        *PLANS,
        (sample_clause, "r2l | uniform | memory(3) | forgetting(1) | capacity(9) -> gcm"),
        (sample_row, "edited(3)"),
    ],
)
@settings(max_examples=6)
@given(SEEDS)
def test_add_then_remove_equals_never_added(sample, plan, seed):
    rng = random.Random(seed)
    cases, problems = [sample(rng) for _ in range(20)], [sample(rng) for _ in range(12)]
    model, extra = Model(plan).fit(cases), [sample(rng) for _ in range(4)]
    extra[0] = replace(
        extra[0], weight=3, features={**extra[0].features, **({"new": "x"} if seed % 2 else {})}
    )
    ids = model.insert(extra)
    if seed % 3:
        model.predict(problems)
    assert_alike(model.remove(ids), Model(plan).fit(cases), problems)
    assert_alike(Model.from_bytes(model.to_bytes()), model, problems)
    assert list(model.cases) == list(Model(plan).fit(cases).cases)


def plain_votes(stored, problem, k, rate, capacity):
    """What `uniform | forgetting(rate) | capacity(n) -> knn(k)` is defined to give."""
    weights = [case.weight * (len(stored) - place) ** -rate for place, case in enumerate(stored)]
    kept = sorted(zip(weights, stored, strict=True), key=lambda pair: -pair[0])[:capacity]
    near = sorted(
        (sum(case.features[name] != value for name, value in problem.features.items()), weight, case.class_)
        for weight, case in kept
    )
    found, counted, reach = {}, 0, math.inf
    for distance, weight, class_ in near:
        if distance <= reach:
            found[class_] = found.get(class_, 0) + weight
            counted += math.ceil(weight)
            reach = distance if counted >= k else reach
    return found


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(("rate", "capacity", "weighted"), [(0, 999, False), (0, 999, True), (0.5, 12, True)])
@settings(max_examples=5)
@given(SEEDS, st.sampled_from([1, 3, 8]))
def test_any_interleaving_equals_a_plain_reference(indexed, rate, capacity, weighted, seed, k):
    rng = random.Random(seed)

    def fresh():
        weight = rng.uniform(0.1, 3) if weighted else 1
        return row([rng.choice("xyz") for _ in "abc"], rng.choice("pqr"), weight=weight)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segment, "worth_indexing", lambda *_: indexed)
        patch.setattr(row_store, "_LONGEST_TAIL", 6)
        stored = {str(number): fresh() for number in range(1, 16)}
        biases = f"| forgetting({rate}) | capacity({capacity})" if rate else ""
        model, used = Model(f"uniform {biases} -> knn(k={k})").fit(stored.values()), set(stored)
        for _ in range(40):
            step = rng.choice(["add", "add", "remove", "remove", "classify", "classify", "reopen"])
            if step == "add":
                (name,) = model.insert(case := fresh())
                assert name not in used
                stored[name], used = case, used | {name}
            elif step == "remove" and stored:
                model.remove(name := rng.choice(sorted(stored)))
                del stored[name]
            elif step == "reopen":
                model = Model.from_bytes(model.to_bytes())
            else:
                answer = model.classify(problem := fresh())
                expected = plain_votes(list(stored.values()), problem, k, rate, capacity)
                assert answer.votes == pytest.approx(expected)
                assert all(stored[n.case.id].features == n.case.features for n in answer.neighbours)
        assert model.cases.ids() == list(stored)


def test_gcm_equals_its_formula():
    cases = [row("xxx", "p", weight=2), row("xxy", "q"), row("yyy", "q", weight=0.5)]
    answer = Model("uniform + 2*focus(c) -> gcm(sensitivity=4, power=2)").fit(cases).classify(row("xxx"))
    assert answer.votes == pytest.approx({"p": 2, "q": math.exp(-4 * (3 / 5) ** 2) + 0.5 * math.exp(-4)})


def test_a_rule_after_the_arrow_is_stored_as_it_was_written():
    model = Model("-> gcm(metric=mvdm, k=1, sensitivity=5)").fit([row("x", "p"), row("y", "q")])
    assert Model.from_bytes(model.to_bytes()).expression == "base -> gcm(sensitivity=5, k=1, metric=mvdm)"
    assert list(Model.from_bytes(model.to_bytes()).classify(row("x")).votes) == ["p"]


def test_gcm_answers_where_every_vote_would_underflow():
    answer = Model("-> gcm(sensitivity=1e6)").fit([row("xy", "p"), row("yy", "q")]).classify(row("xz"))
    assert (answer.prediction, answer.by_default) == ("p", False)


def test_every_case_votes_however_the_problems_are_parted(monkeypatch):
    rng = random.Random(0)
    cases, model = [sample_row(rng) for _ in range(30)], Model("base -> knn(k=all)")
    assert sum(model.fit(cases).classify(cases[0]).votes.values()) == 30
    whole = votes(model := Model("-> gcm").fit(cases), cases)
    monkeypatch.setattr("biasengine_plugins.learners.knn._MANY", 1)
    monkeypatch.setattr("biasengine_plugins.learners.knn._PAIRS_AT_ONCE", 200)
    assert [(name, close.expected) for name, close in votes(model, cases)] == whole


@pytest.mark.parametrize(
    ("biases", "expected"),
    [
        ("frequency(0)", {"p": 1, "q": 2}),
        ("frequency(0.5)", {"p": 3, "q": 3}),
        ("forgetting(1)", {"p": 3, "q": 3}),
        ("capacity(2)", {"p": 9, "q": 4}),
        ("capacity(2) | forgetting(1)", {"p": 4.5, "q": 4}),
        ("forgetting(1) | capacity(1)", {"p": 3}),
    ],
)
def test_the_biases_on_stored_cases_worked(biases, expected):
    cases = [row("x", "p", weight=9), row("x", "r", weight=0), row("x", "q", weight=4), row("x", "q")]
    assert Model(biases).fit(cases).classify(row("x")).votes == pytest.approx(expected)


def test_edited_drops_the_exception_and_explain_says_so():
    cases = [row("xx", "p"), row("xy", "p"), row("xz", "p"), row("xw", "q"), row("vv", "q"), row("vu", "q")]
    explanation = Model("edited(1) | frequency(2)").fit(cases).explain(row("xw"))
    assert explanation.votes == {"p": 3}
    assert [step["cases"] for step in explanation.details["stored cases"]] == [6, 5, 5]
    assert explanation.rows[0].neighbours[0].weighed_by == {"edited(k=1)": 1, "frequency(2)": 1}


def test_discarding_does_not_depend_on_the_order_of_the_cases():
    rng = random.Random(3)
    cases = [sample_row(rng) for _ in range(40)]
    assert_alike(*(Model("capacity(25) | edited(3)").fit(order) for order in (cases, cases[::-1])), cases)


@pytest.mark.parametrize("plan", ["base -> knn(k=2)", "gain_ratio -> knn(metric=mvdm)", "forgetting(1)"])
def test_leaving_out_a_weighted_case_leaves_out_all_of_it(plan):
    rng = random.Random(5)
    cases = [replace(sample_row(rng), weight=rng.choice((0, 1, 3))) for _ in range(15)]
    answers = evaluate(cases, plan, leave_one_out=True, jobs=1).results[0].answers
    for place, case in enumerate(cases):
        others = Model(plan).fit(cases[:place] + cases[place + 1 :])
        assert answers.votes(place) == pytest.approx(others.classify(case).votes)


@pytest.mark.parametrize("expression", ["frequency(0)*2", "recency + capacity(3)"])
def test_they_take_no_arithmetic(expression):
    with pytest.raises(ExpressionError, match="is a bias on stored cases, and only weight biases take"):
        Model(expression)


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf, "2"])
def test_a_weight_is_a_finite_number_from_zero_up(weight):
    with pytest.raises(InputError, match="weight"):
        row("x", "p", weight=weight)


def test_a_repeated_id_removes_all_its_cases_and_an_unknown_one_nothing():
    model = Model("base").fit([row("x", "p", id="a"), row("y", "q", id="a"), row("z", "r", id="7")])
    with pytest.raises(InputError, match="no stored case has the id `b`"):
        model.remove(["a", "b"])
    assert (len(model), len(model.remove("a")), model.classes) == (3, 1, ["r"])
    with pytest.raises(InputError, match="`a`"):
        model.remove("a")
    assert model.remove(7).insert(row("x", "p")) == ["8"]


def test_the_command_gives_the_model_of_the_remaining_cases(cli, tmp_path):
    (tmp_path / "all.csv").write_text("a,b,class\nx,u,p\nsecret,v,private\ny,v,q\nx,v,q\n")
    (tmp_path / "rest.csv").write_text("a,b,class\nx,u,p\ny,v,q\nx,v,q\n")
    for name in ("all", "rest"):
        cli("fit", f"{name}.csv", "-e", "gain_ratio -> gcm", "-o", name)
    before = (tmp_path / "all").read_bytes()
    assert "`9`" in cli("remove", "all", "2", "9", code=2).err
    assert (tmp_path / "all").read_bytes() == before
    cli("remove", "all", "2")
    assert cli("predict", "all", "all.csv", "--json").out == cli("predict", "rest", "all.csv", "--json").out
    assert not [word for word in (b"secret", b"private") if word in (tmp_path / "all").read_bytes()]
    cli("remove", "all", "4")
    cli("add", "all", "rest.csv")
    assert Model.load(tmp_path / "all").cases.ids() == ["1", "3", "5", "6", "7"]
