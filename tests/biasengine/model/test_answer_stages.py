"""Stages on answers: how they are written, run, stored and explained."""

import pytest

from biasengine import BiasEngineError, Case, Model, evaluate
from biasengine.plan.compile import compile_plan
from biasengine.plugin.registry import Registry

PLUGIN = '''
from biasengine.plugin import hookimpl

def forbid(poll, answer: str):
    """Take away one answer."""
    for case, votes in enumerate(poll.votes):
        poll.note(case, "forbidden", answer=answer, vote=votes.pop(answer, 0.0))
    return poll.votes

class Sizes:
    """Answer with how many cases were stored at first, and how many are now."""
    def fit(self, memory):
        return len(memory.cases)
    def apply(self, state, poll):
        return [{f"{state} {len(poll.memory.cases)}": 1} for _ in poll.votes]

def asked_again(poll):
    """Give the votes that the earlier stages give."""
    return poll.ask(poll.cases)

def negative(poll):
    """Give a vote that is none."""
    return [{"a": -1} for _ in poll.votes]

@hookimpl
def biasengine_answer_stages():
    return [forbid, Sizes, asked_again, negative]
'''
CASES = [Case(features={"x": x}, class_=name) for x, name in zip("1112", "aabc", strict=True)]
PROBLEM = Case(features={"x": "1"})


@pytest.fixture
def registry(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    return Registry([tmp_path / "mine.py"])


@pytest.mark.parametrize(
    ("expression", "stages"),
    [
        ("base -> piecewise", "harmony spelling paradigms"),
        ("base -> piecewise(harmony=false, paradigms=0, scaling=2)", "spelling scaling(2)"),
        ("base -> piecewise -> spelling(1)", "harmony spelling(strength=1) paradigms"),
        ("base -> piecewise -> scaling(2) -> spelling", "harmony scaling(2) spelling paradigms"),
        ("(base -> scaling(2) -> spelling) -> scaling(3)", "scaling(3) spelling"),
        ("(base -> piecewise -> scaling(2)) -> knn", ""),
    ],
)
def test_a_written_stage_replaces_an_implied_or_earlier_one(expression, stages):
    plan = compile_plan(expression, Registry.installed())
    assert [stage.text for stage in plan.answer_stages] == stages.split()
    assert compile_plan(str(plan)).answer_stages == compile_plan(plan.key).answer_stages == plan.answer_stages


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("scaling(2)", "is a stage on answers, not a bias"),
        ("base -> scaling(2) -> knn", "a learner cannot follow"),
        ("base -> spelling", "needs words"),
        ("base -> negative", "gave 'a' the vote -1"),
    ],
)
def test_a_misplaced_or_faulty_stage_is_named(registry, expression, message):
    with pytest.raises(BiasEngineError, match=message):
        Model(expression, registry=registry).fit(CASES).classify(PROBLEM)


def test_explain_shows_what_each_stage_did(registry):
    explanation = Model("base -> forbid(a) -> asked_again", registry=registry).fit(CASES).explain(PROBLEM)
    assert explanation.prediction == "b"
    assert explanation.details["forbidden"] == [{"answer": "a", "vote": 2}]
    assert explanation.details["shares after each stage"] == [
        {"answer": "b", "learner": 1 / 3, "forbid(a)": 1, "asked_again": 1},
        {"answer": "a", "learner": 2 / 3, "forbid(a)": 0, "asked_again": 0},
    ]


def test_the_state_is_saved_and_the_memory_follows_the_cases(registry, tmp_path):
    model = Model("base -> sizes", registry=registry).fit(CASES)
    assert model.add(CASES[:2]).classify(PROBLEM).prediction == "4 6"
    assert model.remove(["1"]).classify(PROBLEM).prediction == "4 5"
    model.save(tmp_path / "model")
    assert Model.load(tmp_path / "model", registry=registry).classify(PROBLEM).prediction == "4 5"


def test_a_stage_never_sees_the_case_that_is_left_out(registry):
    cases = [Case(features={"x": str(x)}, class_="3 3") for x in range(4)]
    assert (
        evaluate(cases, "base -> sizes", leave_one_out=True, registry=registry, jobs=1).results[0].right.all()
    )
