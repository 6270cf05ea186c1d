"""The space that is searched when none is given, made from what the plugins declare."""

import contextlib
from collections.abc import Iterable

from biasengine.cases.batch import Batch
from biasengine.core.errors import BiasEngineError
from biasengine.language.print import show_value
from biasengine.plan.compile import compile_plan
from biasengine.plan.needs import unmet
from biasengine.plan.plan import DEFAULT_LEARNER, DEFAULT_WEIGHTS, Plan
from biasengine.plugin.biases import Relabelled
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry

_FACTORS = (1.0, 3.0)
_COUNTS = (3, 5, 8, 12)
_AMOUNTS = (0.5, 1, 2)
_NEIGHBOURS = (1, 3, 7, 15)
_CASES_PROBED = 20


def suggested_space(start: Plan, cases: Batch) -> str:
    """The stages of `start`, each optional, and beside them every installed bias that suits the cases.

    Only the shape of the cases is looked at, and nothing is fitted.
    """
    if start.open_choices:  # its stages depend on the training cases, so it stands whole beside the rest
        return _choice([str(start), suggested_space(compile_plan(DEFAULT_WEIGHTS, start.registry), cases)])
    registry, probe = start.registry, cases.take(slice(_CASES_PROBED))
    used = {stage.offer for stage in start.stages()}

    def unused(kind: str, rows: Batch) -> dict[str, Offer]:
        suited = (offer for offer in registry.offers(kind) if offer not in used and not unmet(offer, rows))
        return {call: offer for offer in suited if (call := _call(offer, registry))}

    # A bias that turns cases into candidates comes after the others, and before those that need candidates.
    plain = unused("relabel", probe)
    makers = {call: rows for call in plain if (rows := _candidates(call, registry, probe))}
    own = [stage.text for stage in start.relabel]
    forms = [probe, *makers.values(), *filter(None, (_candidates(text, registry, probe) for text in own))]
    later = [call for rows in forms[1:] for call in unused("relabel", rows) if call not in plain]
    stages = [f"{call}?" for call in [*(call for call in plain if call not in makers), *own]]
    stages += [_optional(makers), *(f"{call}?" for call in dict.fromkeys(later))]

    terms = [(term.stage.text, term.factor) for term in start.weight if term.stage.key != DEFAULT_WEIGHTS]
    terms += dict.fromkeys((call, 1.0) for rows in forms for call in unused("weight", rows))
    scaled = [f"{call}*{_choice(map(show_value, sorted({*_FACTORS, factor})))}?" for call, factor in terms]
    has_base = [term.show() + "?" for term in start.weight if term.stage.key == DEFAULT_WEIGHTS]
    stages.append(" + ".join([*has_base, *scaled]))

    stages += [f"{stage.text}?" for stage in start.discard]
    discards = [_call(offer, registry) for offer in registry.offers("discard") if not unmet(offer, probe)]
    stages.append(_optional(filter(None, discards)))
    stages += [f"{stage.text}?" for stage in start.case_biases]
    return f"{' | '.join(filter(None, stages))} -> {_learners(start, forms)}"


def _choice(options: Iterable[str]) -> str:
    listed = list(dict.fromkeys(options))
    return listed[0] if len(listed) == 1 else f"{{{', '.join(listed)}}}"


def _optional(options: Iterable[str]) -> str:
    listed = list(options)
    return f"{_choice(listed)}?" if listed else ""


def usual_values(parameter: Parameter) -> list[object]:
    """Some values to try for a parameter that has no default; none if only a user could know."""
    if parameter.literals or bool in parameter.types:
        return parameter.literals or [False, True]
    if parameter.many or not {int, float} & set(parameter.types):
        return []
    least, most = parameter.bounds.least, parameter.bounds.most
    usual = _AMOUNTS if float in parameter.types else _COUNTS
    within = [n for n in usual if (least is None or n >= least) and (most is None or n <= most)]
    return [*within] or [bound for bound in (least, most) if bound is not None]


def _call(offer: Offer, registry: Registry) -> str | None:
    """How to call an offer, with a choice of values wherever it needs one."""
    arguments = []
    for parameter in offer.parameters:
        if parameter.default is REQUIRED and (parameter.names_features or not parameter.variadic):
            if not (values := usual_values(parameter)):
                return None
            name = f"{parameter.written}=" if parameter.keyword_only else ""
            arguments.append(name + _choice(map(show_value, values)))
    return registry.short_name(offer) + (f"({', '.join(arguments)})" if arguments else "")


def _candidates(call: str, registry: Registry, cases: Batch) -> Batch | None:
    """The candidates that a relabel bias makes of `cases`, if it makes any without learning."""
    with contextlib.suppress(BiasEngineError):  # the search itself will say what is wrong with it
        (stage,) = compile_plan(call, registry).relabel
        result = None if stage.offer.learns else stage.apply(None, cases)
        if isinstance(result, Relabelled) and result.answers is not None:
            return result.rows.replace(answers=result.answers)
    return None


def _learners(start: Plan, forms: list[Batch]) -> str:
    registry = start.registry
    knn = registry.find(DEFAULT_LEARNER, "learner")
    suited = (offer for offer in registry.offers("metric") if not all(unmet(offer, rows) for rows in forms))
    metrics = [call for offer in suited if (call := _call(offer, registry))]
    arguments = f"k={_choice(map(str, _NEIGHBOURS))}" + (f", metric={_optional(metrics)}" if metrics else "")
    own = [] if start.learner.key == DEFAULT_LEARNER else [start.learner.text]
    following = [stage.text for stage in start.after_arrow if stage is not start.learner]
    return " -> ".join([_choice([*own, f"{registry.short_name(knn)}({arguments})"]), *following])
