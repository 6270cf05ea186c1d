import copy
import logging
import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

from biasengine import Case, ExpressionError, InputError, Model
from biasengine.model import fitted
from biasengine.testing import case_bases, plans, sample_clause


def row(class_=None, **features):
    return Case(features=features, class_=class_)


def clause(names, class_=None, **rest):
    return Case(constituents=dict.fromkeys(names.split(), "x"), class_=class_, **rest)


def test_a_tied_vote_goes_each_way_about_half_the_time():
    cases = [row("a", f="1"), row("b", f="1")]
    wins = Counter(Model("base", seed=seed).fit(cases).classify(row(f="1")).prediction for seed in range(200))
    assert 70 < wins["a"] < 130


def test_a_tie_ignores_class_id_and_text():
    model = Model("base").fit([row("a", f="1"), row("b", f="1")])
    problems = [replace(row(c, f="1"), id=f"{c}{n}", text=str(n)) for c in "ab" for n in range(10)]
    assert len(set(model.predict(problems).predictions)) == 1


def test_one_match_at_one_ties_with_five_at_a_fifth():
    others = {f"m{n}": "x" for n in range(5)}
    model = Model("base").fit([row("heavy", f="1", **others), row("light", f="2")])
    assert model.classify(row(f="1")).votes == {"heavy": 1, "light": 1}


def test_unseen_values_and_features_match_nothing():
    model = Model("base").fit([row("a", f="1", g="1"), row("b", f="2", g="2")])
    answer = model.classify(row(f="new", g="2", h="own"))
    assert (answer.prediction, answer.neighbours[0].distance, answer.neighbours[0].matches) == (
        "b",
        2,
        ("g",),
    )


def test_composed_and_decomposed_letters_match():
    model = Model("base").fit([row("a", é="é"), row("b", é="e")])
    assert model.classify(Case(features={"e\u0301": "e\u0301"})).votes == {"a": 1}


@pytest.mark.parametrize(
    ("stored", "answer", "problem", "expected"),
    [
        ("s do do-np1", ["do-np1", "do"], "s do", "do"),
        ("s do do-np1", ["do+do-np1", "s"], "s do", "s"),
        ("s do do-np1", "do+do-np1", "s do", "do"),
        ("s do do-np1", "do-np1+do", "s do do-np1", "do+do-np1"),
        ("s do do-np1", "do-np1", "s do do-pp1", "do-pp1"),
        ("s do", "none", "s", "none"),
    ],
)
def test_a_class_is_adapted_before_it_votes(stored, answer, problem, expected):
    assert Model("base").fit([clause(stored, answer)]).classify(clause(problem)).votes == {expected: 1}


def test_without_adaptation_a_class_votes_as_it_is():
    model = Model("base -> knn(adapt=false)").fit([clause("s do do-np1", "do-np1")])
    assert model.classify(clause("s do")).prediction == "do-np1"


def test_with_no_vote_the_most_recent_phrase_answers():
    answer = Model("base").fit([clause("s v do", "do")]).classify(clause("s s-pp1 v"))
    assert (answer.prediction, answer.votes, answer.by_default) == ("s-pp1", {}, True)
    assert answer.neighbours[0].votes_for is None


def test_a_class_is_mapped_back_from_its_new_name():
    model = Model("r2l").fit([clause("s v do do-pp1 do-pp2", "do-pp1")])
    assert model.classify(clause("s v v-pp1 v-pp2")).prediction == "v-pp1"


def test_one_weightless_case_gets_the_default_rule_and_all_weightless_is_an_error():
    cases = [row("a", f="1"), row("b", f="2"), row("b", f="3")]
    answer = Model("base(missing=0)").fit(cases).classify(row())
    assert (answer.prediction, answer.by_default, answer.neighbours) == ("b", True, [])
    with pytest.raises(ExpressionError, match="no case any weight"):
        Model('drop("*")').fit(cases)


def test_a_case_with_no_right_answer_never_votes():
    model = Model("base").fit([clause("s do", []), clause("s", "s")])
    assert (len(model), model.classify(clause("s do")).votes) == (1, {"s": 1})


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("subject", "`subject` changes nothing"),
        ("memory(9)", "changes nothing"),
        ("focus(od)*2", "no feature is called `od`"),
    ],
)
def test_an_idle_stage_gets_a_notice(caplog, expression, said):
    with caplog.at_level(logging.WARNING):
        Model(expression).fit([clause("s do", "s")])
        assert said in caplog.text
        caplog.clear()
        Model("r2l | recency + subject | memory(1)").fit([clause("s do", "s")])
        assert not caplog.text


def test_a_collision_of_names_is_an_error():
    with pytest.raises(InputError, match="`np1`"):
        Model("r2l").fit([clause("s do", "do", context={"np1": "x"})])


@given(plans(("r2l", "base", "recency", "subject", "memory")), case_bases(min_size=2), case_bases())
def test_adding_one_by_one_answers_as_fitting_at_once(plan, stored, problems):
    grown = Model(plan)
    for case in stored:
        grown.add(case)
    whole = Model(plan).fit([*stored])
    for problem in problems:
        ours, theirs = grown.classify(problem), whole.classify(problem)
        assert (ours.prediction, ours.votes) == (theirs.prediction, theirs.votes)
        assert sorted(n.case.id for n in ours.neighbours) == sorted(n.case.id for n in theirs.neighbours)


def test_neighbours_are_those_of_the_moment_of_classifying():
    model = Model("base").fit([row("a", f="1")])
    answer = model.classify(row(f="2"))
    model.add(row("b", f="2"))
    assert model.classify(row(f="2")).prediction == "b"
    assert [neighbour.case.class_ for neighbour in answer.neighbours] == ["a"]


def test_learned_weights_stay_until_refit():
    def weights(model):
        return {f.name: f.weight for f in model.explain(row(f="1", g="1")).rows[0].features}

    model = Model("info_gain").fit([row("a", f="1", g="1"), row("b", f="2", g="1")])
    model.add([row("b", f="1", g="2"), row("a", f="2", g="3")])
    assert weights(model) == {"f": 1, "g": 0}
    assert weights(model.refit()) == {"f": 0, "g": 0.5}


def test_an_empty_model_answers_by_the_default_rule():
    assert Model("r2l | recency").classify(clause("s v do")).prediction == "do"


def test_an_explanation_gives_each_biass_share():
    case = clause("s v do", "do")
    explanation = Model("r2l | recency + subject*2 | memory(2)").fit([case]).explain(case)
    s, v, _ = explanation.rows[0].features
    assert (s.weight, s.shares, s.discarded_by) == (3, {"recency": 1, "subject": 2}, None)
    assert (v.weight, v.discarded_by) == (0, "memory(2)")


def test_a_large_batch_is_answered_in_pieces_alike(monkeypatch):
    rng = random.Random(0)
    cases = [sample_clause(rng) for _ in range(200)]
    model = Model("r2l | recency | memory(4)").fit(cases[:100])
    whole = model.predict(cases)
    monkeypatch.setattr("biasengine.model.fitted._CELLS_AT_ONCE", 100)
    pieces = model.predict(cases)
    assert [(pieces.predictions[i], pieces.votes(i)) for i in range(200)] == [
        (whole.predictions[i], whole.votes(i)) for i in range(200)
    ]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"constituents": {"s": "x"}, "class_": "do"}, "no constituent of this case"),
        ({"constituents": {"s": "x"}, "context": {"s": "y"}}, "given twice"),
        ({"constituents": {"none": "x"}}, "cannot be called"),
        ({"constituents": {"s": {"lemma": "x"}}}, "has no value"),
        ({"features": {"f": "x"}, "positions": {"f": -1}}, "position"),
    ],
)
def test_a_malformed_case_is_refused(fields, said):
    with pytest.raises(InputError, match=said):
        Case(**fields)


def test_the_two_kinds_of_case_do_not_mix():
    with pytest.raises(InputError, match="only plain features"):
        Model("base").fit([row("a", f="1"), clause("s", "s")])
    with pytest.raises(InputError, match="only plain features"):
        Model("base").fit([row("a", f="1")]).classify(clause("s"))
    with pytest.raises(InputError, match="only plain features"):
        Model("base").fit([clause("s", "s")]).classify(row(s="x"))


@pytest.mark.parametrize("plan", ["gain_ratio", "gain_ratio | top(1)", "uniform -> knn(metric=mvdm)"])
def test_a_model_that_only_grows_fits_itself(plan):
    cases = [Case(features={"a": str(n % 3), "b": "x"}, class_="XYZ"[n % 3]) for n in range(100)]
    model = Model(plan)
    for number, case in enumerate(cases):
        answer = model.add(case).classify(case)
        assert answer.prediction == case.class_ and (not number or not answer.by_default)


def test_recommended_names_the_tasks_plan():
    whole = Model(task="relpron").expression
    assert Model("recommended | top(9)", task="relpron").expression == whole.replace(" ->", " | top(9) ->")


def test_a_model_can_be_pickled_and_copied():
    cases = [Case(features={"a": "x"}, class_="X", id="one"), Case(features={"a": "y"}, class_="Y", id="two")]
    model = Model("gain_ratio").fit(cases)
    for twin in pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert twin.add(Case(features={"a": "x"}, class_="X")).explain(cases, "two").prediction == "Y"
    assert len(model) == 2


def test_slips_are_named():
    with pytest.raises(InputError, match="read_cases"):
        Model().fit("who.yaml")
    with pytest.raises(ExpressionError, match="not list"):
        Model(["base", "r2l"])


def test_cases_with_many_votes_are_answered_a_few_at_a_time(monkeypatch):
    model = Model("base").fit(row(f"c{min(n, 50)}", f=f"v{n}") for n in range(52))
    problems = [row(f="v1" if n % 5 == 0 else "new") for n in range(300)]
    whole, sizes, decide = model.predict(problems), [], fitted.Fitted.decide
    monkeypatch.setattr(fitted, "_VOTES_AT_ONCE", 50)
    monkeypatch.setattr(
        fitted.Fitted,
        "decide",
        lambda self, cases, **how: sizes.append(len(cases)) or decide(self, cases, **how),
    )
    pieces, brief = model.predict(problems), model.predict(problems, votes=False)
    assert max(sizes) * 51 <= 32 * 50 and sum(sizes) == 2 * 300
    assert [*map(pieces.votes, range(300))] == [*map(whole.votes, range(300))]
    assert brief.predictions.tolist() == whole.predictions.tolist()
    assert [brief.votes(0), brief.votes(299), len(whole.votes(299))] == [{"c1": 1}, {"c50": 2}, 51]


def test_a_later_piece_with_room_for_all_cases_takes_only_the_rest(monkeypatch):
    model = Model("base").fit(row(f"c{n}", f=f"v{n}") for n in range(50))
    monkeypatch.setattr(fitted, "_VOTES_AT_ONCE", 64)
    answers = model.predict([row(f=f"v{n}") for n in range(50)])
    assert answers.predictions.tolist() == [f"c{n}" for n in range(50)]
