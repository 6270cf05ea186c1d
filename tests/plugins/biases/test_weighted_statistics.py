"""Biases that describe stored cases out of fold count a case of weight n as n cases."""

import random
from dataclasses import replace

import pytest

from biasengine import Case, Model


def cases():
    draw = random.Random(0)
    for number in range(60):
        sites = {
            name: {"value": "x", "lemma": draw.choice("abcdef"), "focus": "of"} for name in ("s", "v", "do")
        }
        yield Case(
            constituents=sites,
            context={"word": draw.choice("pqrs"), "number": str(number)},
            class_=draw.choice(list(sites)),
            weight=draw.choice([1, 1, 7]),
        )


@pytest.mark.parametrize(
    "plan",
    ["rates(word)", "candidates | rates(lemma)", "candidates | lexical_preference", "candidates | shortlist"],
)
def test_a_weight_is_so_many_copies(plan, caplog):
    def described(stored):
        rows = Model(plan).fit(stored).rows
        return set(rows.fingerprint.tolist())

    once = [replace(case, weight=1) for case in cases()]
    copies = [plain for plain, case in zip(once, cases(), strict=True) for _ in range(int(case.weight))]
    assert described(list(cases())) == described(copies) != described(once)
    assert "whatever its weight" not in caplog.text
