"""Every spelling of a conjunction means the same."""

import pytest

from biasengine.plugin import Batch, InputError, Symbols
from biasengine_plugins.conjunctions import crossed, written

CASES = Batch.from_columns({name: Symbols.of(["x"]) for name in ("a", "b1", "b2", "left word")})


@pytest.mark.parametrize("texts", [["a&b1", "a&b2"], ["a & b1 b2"], ["a&b*"], ["a & a b2 b1"]])
def test_pairs_name_what_cross_does(texts):
    assert written(CASES, texts) == crossed(CASES, [["a"], ["b1", "b2"]]) == [("a", "b1"), ("a", "b2")]


def test_a_name_may_hold_a_space():
    assert written(CASES, ["left word & a"]) == [("left word", "a")]


def test_too_many_are_refused():
    with pytest.raises(InputError, match="limit of 1,000"):
        written(CASES, ["&".join(["b*"] * 10)])
