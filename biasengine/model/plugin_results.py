"""Whether other packages' plugins still compute what they did when a model was saved.

The file holds a few numbers that sum up their results on some of the stored cases. These are compared with
a tolerance, since the last bits of a number differ between machines.
"""

import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Bools, Floats
from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.cases.hashing import hash_texts
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ModelError, without_notices
from biasengine.model.fitted import Fitted
from biasengine.plan.plan import Stage
from biasengine.plan.training import TrainingSet
from biasengine.plugin.offers import Offer
from biasengine.store.cases import take_cases

_CASES_WEIGHED, _CASES_ANSWERED = 2000, 200
_TOLERANCE = 1e-5
_Trial = Callable[[Fitted], Floats]


def plugin_results(fitted: Fitted, task: Offer) -> dict[str, Floats]:
    """What to store, by the name of each trial. One that fails or does not repeat itself is left out."""
    plan, results = fitted.plan, {}
    relabelling = _packages(plan.relabel)
    voting = _packages([*plan.case_biases, plan.learner, *plan.answer_stages], task)
    weighing = relabelling or _packages([*(term.stage for term in plan.weight), *plan.discard])
    wanted = {"rows": relabelling, "weights": weighing, "answers": voting, "refitted": voting}
    for name, trial in _TRIALS.items():
        first = _tried(trial, fitted) if wanted[name] else None
        if first is not None and _same(first, _tried(trial, fitted)):
            results[name] = first
    return results


def refuse_changed_plugins(
    fitted: Fitted, task: Offer, stored: Mapping[str, Floats] | None, file: str
) -> None:
    """Raise `ModelError` unless the results are those that were `stored` in the model's `file`.

    Formats 1 and 2 hold no such results, but do hold the relabelled cases.
    """
    plan = fitted.plan
    if stored is not None:
        same = all(_same(numbers, _tried(_TRIALS[trial], fitted)) for trial, numbers in stored.items())
    elif _packages(plan.relabel) and not any("apply_stored" in s.offer.methods for s in plan.relabel):
        rows = take_cases(fitted.store.whole().rows, _spread(fitted, _CASES_WEIGHED))[0]
        same = _same(_summed_values(rows), _tried(_rows, fitted))
    else:
        same = True
    if not same:
        packages = " or ".join(_packages(plan.stages(), task))
        files = dict.fromkeys(offer.plugin.file for offer in (task, *(s.offer for s in plan.stages())))
        flags = [word for path in files if path for word in ("--plugin", str(path))]
        raise ModelError(
            f"the plugin {packages} no longer computes what it did when this model was fitted",
            "Go back to its earlier version, or fit the stored cases again:\n"
            f"  {shlex.join(['biasengine', 'refit', file, *flags])}\n"
            'At the prompt, that is `load "MODEL" refit=true`; in Python, `Model.load(path, refit=True)`.',
            file=file,
        )


def _packages(stages: Iterable[Stage], *more: Offer) -> list[str]:
    offers = [*more, *(part.offer for stage in stages for part in (stage, *stage.inner))]
    return sorted({offer.plugin.package for offer in offers if not offer.is_built_in})


def _tried(trial: _Trial, fitted: Fitted) -> Floats | None:
    try:
        with without_notices():
            return trial(fitted)
    except Exception:  # a plugin may raise anything
        return None


def _same(before: Floats, now: Floats | None) -> bool:
    if now is None or before.shape != now.shape:
        return False
    rounding = 1e-12 * before.max(initial=0, where=np.isfinite(before))
    return np.allclose(before, now, _TOLERANCE, rounding, equal_nan=True)


def _spread(fitted: Fitted, most: int) -> Bools:
    """A mask of at `most` so many stored cases, evenly spread."""
    count = len(fitted.store)
    mask = np.zeros(count, bool)
    mask[np.arange(min(most, count)) * count // min(most, count)] = True
    return mask


def _some(fitted: Fitted, most: int) -> CaseBase:
    cases = fitted.store.whole().cases.take(_spread(fitted, most))
    return replace(cases, batch=cases.batch.replace(seed=fitted.seed))


def _factors(texts: Iterable[str]) -> Floats:
    """A number from 1 to 2 for each text."""
    return np.asarray(1 + hash_texts(texts) / 2.0**64)


def _as_numbers(values: Symbols) -> Floats:
    """Positive numbers that differ where `values` do, but hardly where two floats hardly do; 0 for nil."""
    texts, places = Symbols(values.codes.ravel(), values.vocabulary).distinct()
    numbers = Symbols.of(texts).numbers()
    is_float = np.isfinite(numbers) & [
        repr(number) == text for number, text in zip(numbers.tolist(), texts, strict=True)
    ]
    sizes = np.where(is_float, np.exp(np.arcsinh(np.arcsinh(numbers))), _factors(texts))
    return np.asarray(sizes[places].reshape(values.shape) * values.present)


def _summed_values(rows: Batch) -> Floats:
    sums = _as_numbers(rows.values) @ _factors(rows.names)
    return sums if rows.answers is None else sums + _as_numbers(rows.answers)


def _rows(fitted: Fitted) -> Floats:
    return _summed_values(fitted.relabeller.apply(_some(fitted, _CASES_WEIGHED).batch))


def _weights(fitted: Fitted) -> Floats:
    rows = fitted.relabeller.apply(_some(fitted, _CASES_WEIGHED).batch)
    return fitted.weigher(rows) @ _factors(rows.names)


def _answers(fitted: Fitted, cases: CaseBase | None = None) -> Floats:
    cases = _some(fitted, _CASES_ANSWERED) if cases is None else cases
    answers = fitted.predict(cases)
    votes = [answers.votes(case) for case in range(len(cases))]
    sums = [_as_numbers(Symbols.of(list(own))) @ list(own.values()) for own in votes]
    return np.concatenate([sums, _as_numbers(answers.predictions)])


def _refitted(fitted: Fitted) -> Floats:
    """A stored case finds itself, whatever the metric. So half of some cases answer the other half."""
    cases = _some(fitted, _CASES_ANSWERED)
    training = TrainingSet(cases.take(slice(0, None, 2)), fitted.seed, fitted.task)
    half, others = Fitted.on(training, fitted.plan, fitted.task), cases.take(slice(1, None, 2))
    distances = half.decide(others.batch).votes.distance
    return np.concatenate(
        [_answers(half, others), *half.case_weights, () if distances is None else distances]
    )


_TRIALS: dict[str, _Trial] = {"rows": _rows, "weights": _weights, "answers": _answers, "refitted": _refitted}
