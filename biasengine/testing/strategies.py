"""Hypothesis strategies for cases and plans."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from biasengine.cases.case import Case
from biasengine.core.errors import import_extra
from biasengine.plugin.hooks import BIAS_KINDS
from biasengine.plugin.registry import Registry
from biasengine.testing.samples import sample_call, sample_clause, sample_row

if TYPE_CHECKING:
    from hypothesis import strategies as st
else:
    st = import_extra("hypothesis.strategies", "testing")

PAPER_BIASES = ("r2l", "base", "uniform", "recency", "subject", "focus", "memory", "keep", "drop")


def _generators() -> st.SearchStrategy[random.Random]:
    return st.integers(0, 2**32).map(random.Random)


def clause_cases(attributes: Sequence[str] = ()) -> st.SearchStrategy[Case]:
    """Solved cases with constituents, which have `attributes` in their long form."""
    return _generators().map(lambda rng: sample_clause(rng, attributes))


def table_cases() -> st.SearchStrategy[Case]:
    """Solved table rows with positions."""
    return _generators().map(sample_row)


def case_bases(
    cases: st.SearchStrategy[Case] | None = None, *, min_size: int = 1, max_size: int = 30
) -> st.SearchStrategy[list[Case]]:
    """Lists of `min_size` to `max_size` `cases` of one kind; by default, with constituents."""
    return st.lists(clause_cases() if cases is None else cases, min_size=min_size, max_size=max_size)


def plans(
    biases: Sequence[str] = PAPER_BIASES, *, registry: Registry | None = None, max_stages: int = 5
) -> st.SearchStrategy[str]:
    """Expressions of up to `max_stages` of these `biases` of `registry`, in any order, some scaled."""
    offers = [(registry or Registry.installed()).find(name, *BIAS_KINDS) for name in biases]

    def stage(rng: random.Random) -> str:
        offer = rng.choice(offers)
        return sample_call(offer, rng) + (
            rng.choice(("", "*0.2", "*2", "*7")) if offer.kind == "weight" else ""
        )

    return st.lists(_generators().map(stage), min_size=1, max_size=max_stages).map(" | ".join)
