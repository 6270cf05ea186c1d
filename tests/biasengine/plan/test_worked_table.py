"""The case `hardliners` under each plan of the manual's worked table."""

import json

import pytest

CASES = """\
format: 1
cases:
  - id: hardliners
    constituents: {s: entity, v: exists, do: human, do-pp1: entity}
    context: {prev1: comma}
    class: do
  - id: sponsor
    constituents: {s: human, v: exists, do: entity, do-np1: name}
    context: {prev1: comma}
    class: [do-np1, do]
  - id: message
    constituents: {s: entity, v: exists, do: entity, do-pp1: human, do-pp2: entity}
    context: {prev1: comma}
    class: do-pp1
  - id: from
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: entity}
    context: {prev1: comma}
    class: v-pp1
"""


@pytest.fixture
def apply(cli, tmp_path):
    (tmp_path / "cases.yaml").write_text(CASES)
    return lambda plan: {r["id"]: r for r in json.loads(cli("apply", "cases.yaml", "-e", plan, "--json").out)}


@pytest.mark.parametrize(
    ("plan", "weights", "missing", "answer"),
    [
        ("base", {"s": 1, "v": 1, "do": 1, "do-pp1": 1, "prev1": 1}, 0.2, "do"),
        ("r2l", {"s": 1, "v": 1, "np2": 1, "pp1": 1, "prev1": 1}, 0.2, "np2"),
        ("subject*2", {"s": 2, "v": 1, "do": 1, "do-pp1": 1, "prev1": 1}, 0.2, "do"),
        ("r2l | recency", {"s": 1, "v": 2, "np2": 3, "pp1": 4, "prev1": 5}, 1, "np2"),
        ("r2l | recency + subject*2 | memory(5)", {"s": 3, "v": 2, "np2": 3, "pp1": 4, "prev1": 5}, 0, "np2"),
    ],
)
def test_hardliners(apply, plan, weights, missing, answer):
    found = apply(plan)["hardliners"]
    present = {name for name, value in found["features"].items() if value is not None}
    assert {name: found["weights"][name] for name in present} == weights
    assert {weight for name, weight in found["weights"].items() if name not in present} == {missing}
    assert found["class"] == [answer]


def test_r2l_gives_two_structures_one_class(apply):
    found = apply("r2l")
    assert found["message"]["class"] == found["from"]["class"] == ["pp2"]
    assert found["sponsor"]["class"] == ["np1", "np2"]
