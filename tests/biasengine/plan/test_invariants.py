"""The ordering invariants, over generated plans and case bases."""

import random
import types
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from biasengine import Case, CaseBase, Registry
from biasengine.plan.compile import compile_plan
from biasengine.plan.naming import layouts_of
from biasengine.plan.training import TrainingSet
from biasengine.plugin import Proposal, hookimpl
from biasengine.store import segment
from biasengine.testing import case_bases, plans, table_cases
from fitting import fit, outcome, weights

ON_TABLES = ("base", "uniform", "recency", "focus", "memory", "keep", "drop", "gain_ratio")
bases = case_bases(min_size=3)
terms = plans(("base", "uniform", "recency", "subject", "focus"), max_stages=1)
discards = plans(("memory", "keep", "drop"), max_stages=2)
generators = st.integers(0, 2**32).map(random.Random)


@given(plans(), bases, bases, generators)
def test_a_shuffle_that_keeps_relabel_and_discard_order_changes_nothing(plan, stored, problems, rng):
    stages = plan.split(" | ")
    kinds = [
        Registry.installed().find(s.split("*")[0].split("(")[0], "relabel", "weight", "discard").kind
        for s in stages
    ]
    queues = {kind: [s for s, k in zip(stages, kinds, strict=True) if k == kind] for kind in kinds}
    rng.shuffle(queues.get("weight", []))
    shuffled = " | ".join(queues[kind].pop(0) for kind in rng.sample(kinds, len(kinds)))
    assert compile_plan(shuffled, quiet=True) == compile_plan(plan, quiet=True)
    assert outcome(fit(shuffled, stored), problems) == outcome(fit(plan, stored), problems)


@given(terms, terms, terms, st.sampled_from([0, 0.1, 3]), bases)
def test_sums_commute_associate_and_distribute(a, b, c, factor, cases):
    expected = weights(f"({a} + {b}) + {c}", cases)
    for same in (f"{a} + ({b} + {c})", f"{c} + {b} + {a}", f"{a} | {b} | {c}"):
        assert weights(same, cases) == pytest.approx(expected, abs=1e-9)
    spread = weights(f"{a}*{factor} + {factor}*{b}", cases)
    assert weights(f"({a} + {b})*{factor}", cases) == pytest.approx(spread, abs=1e-9)
    both = weights(f"uniform*0 + {a}", cases) + weights(f"uniform*0 + {b}", cases)
    assert weights(f"uniform*0 + {a} + {b}", cases) == pytest.approx(both, abs=1e-9)


@given(terms, discards, st.sampled_from([1e-12, 0.1, 3, 1e9]), st.integers(1, 4), bases, bases)
def test_scaling_changes_no_neighbour_and_no_vote(term, discard, factor, k, stored, problems):
    def decide(scale):
        fitted = fit(f"r2l | (base + {term})*{scale} | {discard} -> knn(k={k})", stored)
        found = fitted.decide(CaseBase.of(problems).batch, want_neighbours=True).votes.neighbours
        return sorted(zip(found.row.tolist(), found.stored.tolist(), strict=True)), outcome(fitted, problems)

    assert decide(factor) == decide(1)


@given(terms, discards, st.integers(1, 6), bases)
def test_discards_only_lower_and_memory_keeps_the_heaviest(term, discard, n, cases):
    assert (weights(f"{term} | {discard}", cases) <= weights(term, cases)).all()
    for before, after in zip(weights(term, cases), weights(f"{term} | memory({n})", cases), strict=True):
        assert np.count_nonzero(after) == min(n, np.count_nonzero(before))
        assert before[after > 0].min(initial=np.inf) >= before[after == 0].max(initial=0)


@given(bases)
def test_r2l_is_idempotent_one_to_one_and_reversible(cases):
    bench = TrainingSet(CaseBase.of(cases), 0)
    once, twice = (bench.stored(compile_plan(plan)) for plan in ("r2l", "r2l | r2l"))
    assert (once.rows.values == twice.rows.with_columns(once.rows.names).values).all()
    assert sorted(once.rows.names) == sorted(twice.rows.names)
    layouts, places = layouts_of(once.rows)
    for number, case in enumerate(cases):
        layout = layouts[places[number]]
        assert list(layout.origins.values()) == list(case.constituents)
        assert tuple(map(layout.restore, once.classes[number])) == case.options


names = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\n"), min_size=1, max_size=6)


@given(plans(), names, st.floats(0, 1e30), st.sampled_from(["", "-> knn(3, metric=[mvdm, numeric(v)])"]))
def test_a_printed_plan_parses_to_an_equal_one(plan, name, factor, learner):
    quoted = name.replace("\\", "\\\\").replace('"', '\\"')
    compiled = compile_plan(f'{plan} | focus("{quoted}", "2nd")*{factor!r} {learner}', quiet=True)
    for text in (str(compiled), compiled.key):
        again = compile_plan(text)
        assert again == compiled
        assert [(t.factor, t.stage.arguments) for t in again.terms] == [
            (t.factor, t.stage.arguments) for t in compiled.terms
        ]


@given(plans(), bases, bases, generators)
def test_the_order_of_rows_and_batches_changes_no_answer(plan, stored, problems, rng):
    expected = outcome(fit(plan, stored), problems)
    shuffled = fit(plan, rng.sample(stored, len(stored)))
    assert outcome(shuffled, problems[::-1])[::-1] == expected
    assert [outcome(shuffled, [problem])[0] for problem in problems] == expected


@given(plans(ON_TABLES), case_bases(table_cases(), min_size=3), case_bases(table_cases()))
def test_the_order_of_named_columns_changes_no_answer(plan, stored, problems):
    swapped = [replace(case, features=dict(reversed(case.features.items()))) for case in stored]
    assert outcome(fit(plan, swapped), problems) == outcome(fit(plan, stored), problems)


def offering(name, order):
    def bias(cases):
        return Proposal(0.7 + order, where=cases.order == order)

    bias.__name__ = name
    return types.SimpleNamespace(biasengine_weight_biases=hookimpl(lambda: [bias]))


def registered(*packages):
    registry = Registry()
    for package in packages:
        registry.register(offering("mine", "ab".index(package)), package)
    return registry


@pytest.fixture(scope="module")
def registries():
    return registered("a", "b"), registered("b", "a")


@given(plan=plans(), stored=bases, problems=bases)
def test_the_order_of_registration_changes_no_answer(registries, plan, stored, problems):
    assume(len(stored) > 5)
    first, second = (outcome(fit(f"a.mine*9 + b.mine | {plan}", stored, r), problems) for r in registries)
    assert first == second


@given(plans(), st.integers(1, 5), case_bases(min_size=3, max_size=150), bases)
def test_the_engine_retrieves_what_the_definition_says(plan, k, stored, problems):
    fitted = fit(f"{plan} -> knn(k={k})", stored)
    decision = fitted.decide(CaseBase.of(problems).batch, want_neighbours=True)
    rows = decision.problems.rows
    memory, found = fitted.store.whole().rows.with_columns(rows.names), decision.votes.neighbours
    known = np.isin(rows.names, fitted.relabeller.attributes[-1])
    for row, weight in enumerate(decision.problems.weights):
        if weight.any():
            scores = ((np.asarray(memory.values) == np.asarray(rows.values[row])) & known) @ weight
            bar = np.sort(scores)[-min(k, len(scores))] - 1e-9 * weight.sum()
            assert sorted(found.stored[found.row == row]) == np.flatnonzero(scores >= bar).tolist()


def _row(values, class_=None):
    return Case(features=dict(zip("abcdef", values, strict=False)), class_=class_)


@given(st.integers(1, 99), st.integers(1, 99), st.sampled_from([0.1, 0.01, 1 / 3, 1e-7]))
def test_weights_that_add_up_alike_tie_whatever_their_last_bits(a, b, unit):
    plan = f"focus(a)*{a * unit!r} + focus(b)*{b * unit!r} + focus(c)*{(a + b) * unit!r}"
    fitted = fit(plan, [_row("xxo", "two"), _row("oox", "one")])
    assert outcome(fitted, [_row("xxx")])[0][1] == {"one": 1, "two": 1}


@given(
    st.integers(1, 99),
    st.integers(1, 99),
    st.sampled_from([0.1, 0.01, 1 / 3]),
    case_bases(table_cases(), min_size=8),
)
def test_memory_breaks_a_tie_alike_whatever_the_last_bits(a, b, unit, cases):
    def kept(unit):
        terms = f"focus(s)*{a * unit!r} + focus(s)*{b * unit!r} + focus(prev1)*{(a + b) * unit!r}"
        return (weights(f"uniform*0 + {terms} | memory(1)", cases) > 0).tolist()

    assert kept(unit) == kept(1)


@settings(max_examples=8)
@given(plans(), st.integers(1, 5), case_bases(min_size=70, max_size=150), bases)
def test_the_index_and_the_plain_search_give_the_same_answers(plan, k, stored, problems):
    outcomes = []
    for indexed in (False, True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(segment, "worth_indexing", lambda *_, indexed=indexed: indexed)
            if indexed:
                patch.delattr(segment, "scan")  # so that only the index can answer
            outcomes.append(outcome(fit(f"{plan} -> knn(k={k})", stored), problems))
    assert outcomes[0] == outcomes[1]
