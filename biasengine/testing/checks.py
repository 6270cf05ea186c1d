"""The rules of the phases, as checks that anyone can run on a bias."""

import inspect
import random
import sys
import types
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from biasengine.cases.case import NONE, Case
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import BiasEngineError, PluginError
from biasengine.data.reading import Reader
from biasengine.model.case_biases import case_weights
from biasengine.plan.compile import compile_plan
from biasengine.plan.needs import UnmetNeedError, unmet
from biasengine.plan.plan import Plan
from biasengine.plan.training import TrainingSet
from biasengine.plugin.hooks import BIAS_KINDS, HOOK_OF, hookimpl, name_of
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED
from biasengine.plugin.registry import Registry
from biasengine.testing.samples import sample_call, sample_clause, sample_row, sample_word, with_numbers
from biasengine.testing.trial import Trial, snapshot

RUNS = "returns what its phase expects"
DETERMINISTIC = "is deterministic"
UNTOUCHED = "leaves its input alone"
BLIND = "sees no problem case's class"
FINITE = "gives finite weights from 0 up"
LOWERS = "only lowers weights"
INDEPENDENT = "treats a case alike in any batch and order"
STORABLE = "learns only what a model can store"
ORDERLESS = "reads the order of storing only if it says so"
SPELT = "names its optional methods rightly"

_RUNS_DIFFERED = "Two runs on the same cases differed. For chance, use `cases.tiebreak()`."
_ROUNDS = 3
_TRAINING_CASES = 60
_ATTRIBUTES = ("lemma", "prep", "word", "upos", "number", "role")
_NUMERIC_ATTRIBUTES = ("length", "gap", "back", "mentions")
_MOST_CASES = 400
_RULE_BY_SYMPTOM = {
    "read-only": UNTOUCHED,
    "not finite": FINITE,
    "only lowers": LOWERS,
    "`age`": ORDERLESS,
    "'class": BLIND,
}


class BiasCheckError(PluginError, AssertionError):
    """A bias broke the `rule`."""

    def __init__(self, bias: str, rule: str, evidence: str = "") -> None:
        super().__init__(f"`{bias}` breaks the rule that a bias {rule}", evidence)
        self.rule, self._parts = rule, (bias, rule, evidence)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._parts


def check_bias(
    bias: str | Callable[..., object],
    *,
    phase: str | None = None,
    cases: Iterable[Case] | None = None,
    registry: Registry | None = None,
    seed: int = 0,
) -> list[str]:
    """Hold a bias to its phase's rules, and give the rules that it passed; or raise `BiasCheckError`.

    `bias` is a name in `registry`, a call such as `"memory(3)"`, or the function or class itself, whose
    `phase` is told from its signature unless given. It is tried on up to 400 of `cases`, or else on
    clauses and tables, with words and with numbers, or on words, that are generated from `seed`.
    """
    if not isinstance(bias, str):
        registry, bias = _offered(bias, phase, registry)
    registry = registry or Registry.installed()
    offer, rng = registry.find(bias.partition("(")[0].strip(), *BIAS_KINDS), random.Random(seed)
    if any(p.written in ("class", "classes") and p.default is REQUIRED for p in offer.parameters):
        raise BiasCheckError(offer.name, BLIND, "Only `fit` is given classes, and only the training cases'.")
    for method, meant in offer.misspelt.items():
        hint = f"`{method}` is never called. Call it `{meant}`, or start its name with an underscore."
        raise BiasCheckError(offer.name, SPELT, hint)
    every = cases if isinstance(cases, CaseBase) else list(cases or ())
    given = [every[place] for place in rng.sample(range(len(every)), min(len(every), _MOST_CASES))]
    unsuited: list[UnmetNeedError] = []
    samples = [given] if given else _samples(offer, rng)
    for sample in samples:
        features = sorted({name for case in sample for name in (*(case.constituents or ()), *case.features)})
        call = (
            bias if "(" in bias else sample_call(offer, rng, features) if given else sample_call(offer, rng)
        )
        try:
            _check(offer, _plan_for(call, offer, sample, registry), sample, rng)
        except UnmetNeedError as error:
            unsuited.append(error)
    if len(unsuited) == len(samples):
        raise unsuited[0]
    if offer.kind == "case":
        return [RUNS, DETERMINISTIC, UNTOUCHED, FINITE, ORDERLESS]
    own_rules = {"weight": [FINITE], "discard": [LOWERS], "relabel": []}[offer.kind]
    return [RUNS, DETERMINISTIC, UNTOUCHED, BLIND, INDEPENDENT, *own_rules, *[STORABLE] * offer.learns]


def _offered(
    bias: Callable[..., object], phase: str | None, registry: Registry | None
) -> tuple[Registry, str]:
    """A registry that offers `bias`, and its name there."""
    module = sys.modules.get(bias.__module__)
    hooked = (name for name in BIAS_KINDS if bias in getattr(module, HOOK_OF[name], list)())
    phase = phase or next(hooked, None) or _phase_by_signature(bias)
    own = Registry(registry.files if registry else ())
    own.register(types.SimpleNamespace(**{HOOK_OF[phase]: hookimpl(lambda: [bias])}), "checked")
    if not own.lookup(name := f"checked.{name_of(bias)}", phase):
        raise BiasCheckError(name_of(bias), RUNS, "; ".join(own.failures.values()))
    return own, name


def _phase_by_signature(bias: Any) -> str:
    signature = inspect.signature(getattr(bias, "apply", bias))
    if "StoredCases" in str(signature):
        return "case"
    if "weights" in signature.parameters:
        return "discard"
    result = str(signature.return_annotation)
    return "relabel" if "Relabelled" in result or "Batch" in result else "weight"


def _samples(offer: Offer, rng: random.Random) -> list[list[Case]]:
    count = range(_TRAINING_CASES + 20)
    if {"words", "letters", "words or letters"} & {*offer.needs}:
        words = [[sample_word(rng) for _ in count] for _ in range(_ROUNDS)]
        if "letters" in offer.needs:
            return [[replace(word, class_=" ".join(str(word.class_))) for word in own] for own in words]
        return words
    needed = [need for need in offer.needs if need not in ("constituents", "positions", "candidates")]
    clauses = [[sample_clause(rng, [*_ATTRIBUTES, *needed]) for _ in count] for _ in range(_ROUNDS)]
    rows = [sample_row(rng) for _ in count]
    numeric = [*_NUMERIC_ATTRIBUTES, *(need for need in needed if need != "word")]
    with_values = [[with_numbers(case, rng, numeric) for case in own] for own in (clauses[0], rows)]
    return [*clauses, rows, *with_values]


def _plan_for(call: str, offer: Offer, cases: Sequence[Case], registry: Registry) -> Plan:
    """The bias alone; or, if it needs candidates or letters, after whichever bias makes them."""
    for maker in registry.offers("relabel") if {"candidates", "letters"} & {*offer.needs} else ():
        try:
            if not unmet(offer, Trial(compile_plan(maker.qualified, registry), cases, 0).stored.rows):
                return compile_plan(f"{maker.qualified} | {call}", registry)
        except BiasEngineError:
            continue
    return compile_plan(call, registry)


def _check(offer: Offer, plan: Plan, cases: Sequence[Case], rng: random.Random) -> None:
    training = cases[: max(1, len(cases) * 3 // 4)]
    try:
        if offer.kind == "case":
            breach = _first_breach_on_stored(plan, cases, rng)
        else:
            problems = [replace(case, class_=None) for case in cases[len(training) :] or cases]
            breach = _first_breach(plan, training, problems, rng)
    except PluginError as error:
        rule = next((rule for symptom, rule in _RULE_BY_SYMPTOM.items() if symptom in error.message), RUNS)
        raise BiasCheckError(offer.name, rule, f"{error.message[0].upper()}{error.message[1:]}.") from error
    if breach:
        raise BiasCheckError(offer.name, *breach)


def _first_breach(
    plan: Plan, training: Sequence[Case], problems: Sequence[Case], rng: random.Random
) -> tuple[str, str] | None:
    seed = rng.randrange(1000)
    trial = Trial(plan, training, seed)
    batch = trial.batch(problems)
    before = snapshot(batch)
    effects = trial.effects(batch)
    if snapshot(batch) != before or snapshot(trial.input) != trial.input_before:
        return UNTOUCHED, "The batch was different after the bias had run. Work on a copy."
    again = Trial(plan, training, seed)
    if effects != trial.effects(trial.batch(problems)) or effects != again.effects(again.batch(problems)):
        return DETERMINISTIC, _RUNS_DIFFERED
    if _gives_class_away(plan, training, rng):
        evidence = "With classes assigned at random, its output for a training case told that case's class."
        return BLIND, evidence
    for case, effect in zip(problems, effects, strict=True):
        if trial.effects(trial.batch([case])) != [effect]:
            return INDEPENDENT, f"This case came out differently alone than among others: {case}"
    reordered = [
        replace(case, features=dict(reversed(list(case.features.items())))) for case in training[::-1]
    ]
    shuffled = Trial(plan, reordered, seed)
    if effects != shuffled.effects(shuffled.batch(problems[::-1]))[::-1]:
        return INDEPENDENT, "The result changed with the order of the rows or columns. Find features by name."
    try:
        again.store_and_open()
    except TypeError as error:
        return STORABLE, f"Its state holds {error}."
    if effects != again.effects(again.batch(problems)):
        return STORABLE, "It behaved differently once its state had been stored and read back."
    return None


def _final_weights(plan: Plan, cases: Sequence[Case], seed: int) -> list[tuple[str, float]]:
    """Each case's content with its final weight, sorted, since equal cases may stand in for each other."""
    training = TrainingSet(CaseBase.of(cases), seed)
    given, task = training.stored_classes.weights_or_ones(), Reader(plan.registry, {}).task
    weights = case_weights(plan, training.stored(plan), given, task, 1)[-1].round(9)
    return sorted(zip(map(repr, (case for case in cases if case.weight)), weights.tolist(), strict=True))


def _first_breach_on_stored(plan: Plan, cases: Sequence[Case], rng: random.Random) -> tuple[str, str] | None:
    """The first rule that the plan's one bias on stored cases breaks, and the evidence."""
    if all(case.weight == 1 for case in cases):
        cases = [replace(case, weight=rng.choice((1, 1, 1, 0.5, 2, 40))) for case in cases]
    cases = list({repr(replace(case, weight=1, id="", text="")): case for case in cases}.values())
    seed = rng.randrange(1000)
    outcome = _final_weights(plan, cases, seed)
    if outcome != _final_weights(plan, cases, seed):
        return DETERMINISTIC, _RUNS_DIFFERED
    shuffled = rng.sample(cases, len(cases))
    if not plan.case_biases[0].offer.reads_order and outcome != _final_weights(plan, shuffled, seed):
        hint = 'Break ties with `cases.tiebreak()`, or declare @needs("order").'
        return ORDERLESS, f"The result changed with the order of the cases. {hint}"
    return None


def _gives_class_away(plan: Plan, training: Sequence[Case], rng: random.Random) -> bool:
    """Whether some feature or weight of the stored cases tells two random classes apart without fail."""
    sides = ("s", NONE) if training[0].refers else ("x", "y")
    usable = {
        repr(replace(c, class_=None)): c for c in training if not c.refers or "s" in (c.constituents or ())
    }
    if len(usable) < _TRAINING_CASES // 2:
        return False
    trial = Trial(plan, [replace(case, class_=rng.choice(sides)) for case in usable.values()], 0)
    rows, classes = trial.stored.rows, trial.stored.classes.codes.tolist()
    if rows.source is not None:
        return False  # a candidate's own features rightly tell whether it is `s`
    weights = trial.weigher(rows)
    for column in (*rows.codes.T.tolist(), *weights.T.tolist()):
        if 1 < len(set(column)) == len(set(zip(column, classes, strict=True))) <= len(column) // 5:
            return True
    return False
