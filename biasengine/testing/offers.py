"""`plugins check`: the rules that any offer is held to, and what could not be checked."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biasengine.cases.answers import Answers
from biasengine.cases.arrays import Floats
from biasengine.cases.batch import select
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import ExpressionError, InputError, PluginError, without_notices
from biasengine.evaluation.experiment import task_of
from biasengine.evaluation.scores import estimate_of, marks_of
from biasengine.formula.scope import column_names
from biasengine.language.definitions import Definition
from biasengine.language.parse import parse
from biasengine.language.spaces import first_choice
from biasengine.model.model import Model
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plugin.expanding import expand, is_formula
from biasengine.plugin.hooks import BIAS_KINDS, LEARNER_KINDS
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry
from biasengine.plugin.scores import Judged
from biasengine.testing.checks import DETERMINISTIC, INDEPENDENT, SPELT, STORABLE, check_bias
from biasengine.testing.samples import sample_call, sample_clause, sample_row, sample_word, with_numbers
from biasengine.testing.trial import Trial

_ANSWERS, _ON_SCALE = "gives answers", "gives a number on its scale"
_MOST_CASES, _ALONE = 400, 5


@dataclass(frozen=True)
class Checked:
    """The rules that an offer `passed`, and what was `not_checked`, with the reason."""

    passed: Sequence[str] = ()
    not_checked: str = ""


def check_offer(offer: Offer, call: str, cases: CaseBase | None, registry: Registry, seed: int) -> Checked:
    """Hold an offer to the rules of its kind, on `cases` or on generated ones; or raise `PluginError`.

    `call` is its name, perhaps with arguments.
    """
    if offer.kind in BIAS_KINDS:
        return Checked(check_bias(call, cases=cases, registry=registry, seed=seed))
    for method, meant in offer.misspelt.items():
        raise _breach(offer, SPELT, f"`{method}` is never called. Call it `{meant}`.")
    rng = random.Random(seed)
    samples = [cases.take(np.arange(min(len(cases), _MOST_CASES)))] if cases else [*_samples(rng)]
    with without_notices():
        if offer.kind == "score":
            return _check_score(offer, samples[0], registry)
        if offer.kind == "task":
            if not cases:
                return Checked(not_checked="any rule, since a task needs files of its own: give --data FILE")
            checked = _check_plan(offer, "recommended", samples, registry)
            return replace(checked, not_checked="what it writes, and whether a feature gives the class away")
        if offer.kind not in ("plan", "metric", *LEARNER_KINDS):
            return Checked(not_checked=f"any rule, since there are none for its kind ({offer.title})")
        if isinstance(offer.target, Definition):
            if "(" not in call and None in offer.target.parameters.values():
                return Checked(not_checked=f'any rule, since it needs arguments: "{offer.signature}"')
            if is_formula(parse(call), registry, {}):
                return Checked(not_checked="any rule, since it is no plan: check a plan that uses it")
            if first_choice(expand(parse(call), registry)):
                return Checked(not_checked="any rule, since it is a search space: check one of its plans")
        elif "(" not in call:
            call = sample_call(offer, rng)
        return _check_plan(offer, _plan_with(call, registry), samples, registry)


def _breach(offer: Offer, rule: str, evidence: str) -> PluginError:
    return PluginError(f"`{offer.name}` breaks the rule that a {offer.title} {rule}", evidence)


def _samples(rng: random.Random) -> Iterator[CaseBase]:
    rows = [sample_row(rng) for _ in range(80)]
    yield CaseBase.of(rows)
    yield CaseBase.of([with_numbers(row, rng) for row in rows])
    yield CaseBase.of([sample_clause(rng, ("lemma", "word")) for _ in rows])
    words = CaseBase.of([sample_word(rng) for _ in rows])
    yield replace(words, provenance=replace(words.provenance, options={"task": "inflect"}))


def _plan_with(call: str, registry: Registry) -> str:
    """A plan that uses `call` in the place for its kind."""
    name = getattr(expand(parse(call), registry), "name", "")
    if registry.lookup(name, *LEARNER_KINDS):
        return f"uniform -> knn(k=5, vote={call})" if registry.lookup(name, "vote") else f"uniform -> {call}"
    return f"uniform -> knn(k=5, metric={call})" if registry.lookup(name, "metric") else call


def _check_plan(offer: Offer, plan: str, samples: Sequence[CaseBase], registry: Registry) -> Checked:
    """Hold the models of `plan` to the rules, on each sample that it suits."""
    if offer.kind != "task":
        compile_plan(plan, registry)
    unsuited = []
    for cases in samples:
        try:
            _check_model(offer, plan, cases, registry)
        except (ExpressionError, InputError) as error:
            if len(samples) == 1:
                raise
            unsuited.append(error.message)
    if len(unsuited) == len(samples):
        reason = f"no generated cases suit it ({unsuited[0]})"
        return Checked(not_checked=f"any rule, since {reason}: give --data FILE")
    return Checked([_ANSWERS, DETERMINISTIC, *[INDEPENDENT] * (offer.kind != "task"), STORABLE])


def _check_model(offer: Offer, plan: str, cases: CaseBase, registry: Registry) -> None:
    training, problems = _halves(cases)
    model = Model(plan, registry=registry, jobs=1).fit(training)
    if offer.is_definition:
        _require_features(compile_plan(plan, registry), training)
    answers = _votes(model.predict(problems := problems.unsolved()))
    if answers != _votes(Model(plan, registry=registry, jobs=1).fit(training).predict(problems)):
        raise _breach(offer, DETERMINISTIC, "Two runs on the same cases differed.")
    if answers != _votes(Model.from_bytes(model.to_bytes(), registry=registry, jobs=1).predict(problems)):
        raise _breach(offer, STORABLE, "The model answered differently once it was stored and read back.")
    if offer.kind == "task":  # it may need a whole sentence at once
        return
    for place in range(min(len(problems), _ALONE)):
        afresh = Model.from_bytes(model.to_bytes(), registry=registry, jobs=1)
        if _votes(afresh.predict(problems.take(np.array([place])))) != [answers[place]]:
            evidence = f"This case came out differently alone than among others: {problems[place]}"
            raise _breach(offer, INDEPENDENT, evidence)


def _require_features(plan: Plan, cases: CaseBase) -> None:
    """Refuse cases that lack a feature which `plan` names, since they would not put it to the test."""
    known = (*column_names(cases.batch), cases.class_name, *Trial(plan, [*cases], 0).stored.rows.names)
    for stage in (stage for stage in plan.stages() if not stage.implied):
        for name in (*stage.features, *(name for formula in stage.formulas for name in formula.names)):
            if not select(known, (name,)).any():
                raise InputError(f"the cases have no feature `{name}`", "Give some that do: --data FILE")


def _halves(cases: CaseBase) -> tuple[CaseBase, CaseBase]:
    places = np.arange(len(cases))
    return cases.take(places[: (len(cases) + 1) // 2]), cases.take(places[len(cases) // 2 :])


def _votes(answers: Answers) -> list[tuple[str, dict[str, float]]]:
    """Each case's answer and votes, without the noise of rounding."""
    votes = [*zip(answers.voted, answers.amounts.round(9).tolist(), strict=True)]
    ends = zip(answers.predictions, answers.starts, answers.starts[1:], strict=False)
    return [(answer, dict(votes[start:end])) for answer, start, end in ends]


def _check_score(offer: Offer, cases: CaseBase, registry: Registry) -> Checked:
    with offer.guard():
        score = offer.target()
    score.name, score.offer = offer.name, offer
    if score.judges != ("numbers" if cases.classes.numeric else "classes"):
        how = "try it with `eval --ratings`" if score.judges == "ratings" else "give such cases as --data"
        return Checked(not_checked=f"any rule, since it judges {score.judges}: {how}")
    training, scored = _halves(cases)
    model = Model("uniform -> knn(k=5)", registry=registry, jobs=1).fit(training)
    with offer.guard():
        score.prepare(training, scored)

    def marks(part: CaseBase) -> Floats:
        return marks_of(score, Judged(task_of(cases, registry), part, model.predict(part.unsolved())))

    whole, places = marks(scored), np.arange(len(scored))
    value, again = (estimate_of(score, each, lambda: places).value for each in (whole, marks(scored)))
    if value != again:
        raise _breach(offer, DETERMINISTIC, "Two runs on the same answers differed.")
    if not np.allclose(whole[::-2], marks(scored.take(places[::-2])), equal_nan=True):
        raise _breach(offer, INDEPENDENT, "A case's marks changed with the other cases of its fold.")
    return Checked([_ON_SCALE, DETERMINISTIC, INDEPENDENT], "whether its intervals hold")
