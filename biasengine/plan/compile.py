"""A syntax tree to a plan."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from biasengine.cases.casebase import CaseBase
from biasengine.core import limits
from biasengine.core.errors import ExpressionError, choices, notice, without_notices
from biasengine.formula.arithmetic import worked_out
from biasengine.language import nodes, spaces
from biasengine.language.nodes import Node
from biasengine.language.parse import parse
from biasengine.language.print import show
from biasengine.plan.arrows import in_order_of_running
from biasengine.plan.binding import bind_call
from biasengine.plan.plan import DEFAULT_LEARNER, DEFAULT_WEIGHTS, PRODUCT, RECOMMENDED, Plan, Stage, Term
from biasengine.plan.subplans import BoundPlan, in_each_phase, product_of
from biasengine.plugin.expanding import expand
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, BIAS_KINDS, PHASES, STAGE_KINDS
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task

_WHERE_IT_GOES = {
    "learner": "Name it last, after an arrow: `… -> {}`.",
    "vote": "Name it last, after an arrow: `… -> {}`.",
    "answer": "Name it after the learner and another arrow: `… -> knn -> {}`.",
    "metric": "Give it to the learner: `… -> knn(metric={})`.",
}


def resolved(tree: Node, registry: Registry, *, qualified: bool = False) -> Node:
    """A plan's `tree` with names that mean to everyone what they mean in `registry`.

    They are as short as the present plugins allow; or, if `qualified`, safe from any that come later.
    """

    def resolve(node: Node, kinds: tuple[str, ...] = STAGE_KINDS) -> Node:
        if isinstance(node, nodes.Arrow):
            following = (resolve(part, AFTER_ARROW_KINDS) for part in node.parts[1:])
            return replace(node, parts=(resolve(node.parts[0]), *following))
        if not isinstance(node, nodes.Call) or node.name == RECOMMENDED:
            return node.map(resolve)
        stage = bind_call(node, registry, _Compiler(registry, (), {}).subplan, *kinds)
        return replace(parse(stage.key if qualified else stage.text), span=node.span)

    return resolve(tree)


def written_by(packages: Sequence[str], expression: str, registry: Registry) -> str:
    """An `expression` that some `packages` wrote, so that its names mean their own offers first."""
    if len(registry.plugins) == 1:
        return expression
    offered = Counter(offer.name for offer in registry.offers(*STAGE_KINDS, *AFTER_ARROW_KINDS, "metric"))
    if all(offered[word] < 2 for word in re.findall(r"[\w-]+", expression)):
        return expression
    return show(resolved(parse(expression), registry.seen_by(packages), qualified=True))


def recommendation(task: Task, registry: Registry, cases: CaseBase | None = None) -> Node:
    """The task's plan, for the training `cases` if they are known. It means its package's offers first."""
    authors = [offer.plugin.package for offer in registry.offers("task") if offer.target is type(task)]
    with without_notices():  # the plan may never be used
        text = task.recommended_for(cases) if cases else task.recommended
    return parse(written_by(authors, text, registry))


def for_cases(plan: Plan, task: Task, cases: CaseBase) -> Plan:
    """`plan`, with any `recommended` in it standing for the task's plan for these training `cases`."""
    if plan.on_recommended is None or not len(cases):
        return plan
    named = {RECOMMENDED: recommendation(task, plan.registry, cases)}
    now = compile_plan(plan.on_recommended, plan.registry, named, quiet=True)
    return plan if now == plan else replace(now, on_recommended=plan.on_recommended)


def compile_plan(
    expression: str | Node | Plan,
    registry: Registry | None = None,
    named: Mapping[str, Node] | None = None,
    *,
    quiet: bool = False,
    chosen: Mapping[Stage, str] | None = None,
) -> Plan:
    """The plan that an expression stands for. Unless `quiet`, stages out of order get a notice.

    `chosen` gives the expression of each named plan that depends on the training cases.
    """
    if isinstance(expression, Plan):
        return expression
    if not isinstance(expression, str | Node):
        hint = 'Give each as text, and as an argument of its own: "base", "r2l | recency"'
        raise ExpressionError(f"an expression is needed here, not {type(expression).__name__}", hint)
    registry = registry or Registry.installed()
    tree = expand(parse(expression), registry, named) if isinstance(expression, str) else expression
    if choice := spaces.first_choice(tree):
        raise ExpressionError(
            "this is a choice among plans, and one plan is needed here",
            "Settle the choice, or give the whole space to `search`.",
            span=choice.span,
        )
    compiler = _Compiler(registry, named or (), chosen or {})
    terms = []
    for term in compiler.terms(tree):
        terms.append(term)
        if len(terms) > limits.STAGES:
            raise ExpressionError(
                f"a plan has at most {limits.STAGES:,} stages", "Use globs.", span=tree.span
            )
    terms = terms or [Term(compiler.stage(nodes.Call(name=DEFAULT_WEIGHTS), *PHASES))]
    relabel, weight, discard, on_cases = (
        [term for term in terms if term.stage.offer.kind == kind] for kind in BIAS_KINDS
    )
    written = [term.stage for term in relabel]
    weighing = (stage for term in weight for stage in (term.stage, *term.stage.inner))
    brought = {stage for own in weighing for stage in compiler.brought_by(own)} - {*written}
    learner = compiler.learner or compiler.stage(nodes.Call(name=DEFAULT_LEARNER), "learner")
    plan = Plan(
        (*written, *sorted(brought, key=lambda stage: stage.key)),
        tuple(weight),
        tuple(term.stage for term in discard),
        learner,
        registry,
        tuple(term.stage for term in on_cases),
        tuple(compiler.open_choices),
        answer_stages=tuple(_merged(compiler.implied_by(learner), compiler.answer_stages)),
    )
    if plan.open_choices:
        return replace(
            plan, tree=resolved(tree, registry, qualified=True), text=show(resolved(tree, registry))
        )
    if not quiet and _out_of_order(terms):
        called = f"`{tree.span.definition}`" if tree.span and tree.span.definition else "this plan"
        notice(f"the phases always run as relabel, weight, discard, so {called} is: {plan}")
    return plan


def _out_of_order(terms: list[Term]) -> bool:
    """Whether some stage runs before one that was written before it."""
    kinds = [term.stage.offer.kind for term in terms if not term.stage.inner_biases]
    on_features = [kind for kind in kinds if kind != "case"]
    after_case_bias = kinds[kinds.index("case") :] if "case" in kinds else []
    return on_features != sorted(on_features, key=PHASES.index) or "relabel" in after_case_bias


def _merged(earlier: Sequence[Stage], written: Sequence[Stage]) -> list[Stage]:
    """The `written` stages on answers, and among them each `earlier` one that they do not replace.

    An earlier stage stays right after the one that it followed.
    """
    merged, place = list(written), 0
    for stage in earlier:
        offers = [own.offer for own in merged]
        if stage.offer in offers:
            place = offers.index(stage.offer)
        else:
            merged.insert(place, stage)
        place += 1
    return merged


class _Compiler:
    def __init__(self, registry: Registry, named: Iterable[str], chosen: Mapping[Stage, str]) -> None:
        self.registry, self.named, self.chosen = registry, named, chosen
        self.open_choices: list[Stage] = []
        self._within: list[Stage] = []
        self.learner: Stage | None = None
        self.answer_stages: list[Stage] = []

    def terms(self, node: Node, operator: str = "") -> Iterator[Term]:
        """The stages under `node`, in written order. Under an `operator`, only weight biases may stand."""
        match node:
            case nodes.Call() if any(o.is_definition for o in self.registry.lookup(node.name, "plan")):
                yield from self.terms(expand(node, self.registry), operator)  # in a plugin's own plan
            case nodes.Call():
                stage = self.stage(node, *STAGE_KINDS)
                if stage.offer.kind == "plan":
                    yield from self._named(stage, operator)
                    return
                for own in in_each_phase(stage):
                    if operator and own.offer.kind != "weight":
                        raise self._no_arithmetic(f"`{node.name}` is a {own.offer.title}", operator, node)
                    yield Term(replace(own, implied=True) if self._within else own)
            case nodes.Stages() | nodes.Sum():
                for part in node.parts:
                    yield from self.terms(part, "+" if isinstance(node, nodes.Sum) else operator)
            case nodes.Product():
                yield from self._scaled(node)
            case nodes.Arrow():
                if operator:
                    raise self._no_arithmetic("this plan names a learner", operator, node)
                yield from self.terms(node.parts[0])
                self._follow_arrows([*in_order_of_running(node.parts[1:], self.registry)])
            case _:
                hint = "A number scales a weight bias, as in `subject*2`."
                raise ExpressionError(f"`{show(node)[:40]}` is not a bias", hint, span=node.span)

    def subplan(self, node: Node, owner: Offer) -> BoundPlan:
        """A plan that is an argument of the offer `owner`."""
        inner = _Compiler(self.registry, self.named, {})
        inner._within = self._within
        terms = list(inner.terms(node, "*" if owner.qualified == PRODUCT else ""))
        kinds = ("weight", "discard") if hasattr(owner.target, "discarding") else ("weight",)
        stages = [*(term.stage for term in terms), *inner.open_choices, *inner.answer_stages, inner.learner]
        for stage in stages:
            if stage and stage.offer.kind not in kinds:
                taken = f"`{owner.name}` takes only {' and '.join(kinds)} biases"
                raise ExpressionError(
                    f"`{stage.text}` is a {stage.offer.title}, and {taken}",
                    "Put it outside. A feature under a condition is derive(x = if(condition, value, nil)).",
                    span=node.span if stage.implied else stage.span,
                )
        weight = tuple(term for term in terms if term.stage.offer.kind == "weight")
        discard = tuple(term.stage for term in terms if term.stage.offer.kind == "discard")
        learner = self.stage(nodes.Call(name=DEFAULT_LEARNER), "learner")
        return BoundPlan(Plan((), weight, discard, learner, self.registry))

    def _follow_arrows(self, parts: Sequence[Node]) -> None:
        """A learner replaces any earlier one, together with the stages on answers that followed that."""
        written: list[Stage] = []
        for part in parts:
            if not isinstance(part, nodes.Call):
                hint = "Put the biases before the arrow: `r2l | recency -> knn(k=3)`."
                message = "only a learner may follow `->`, and then stages on answers, one after each arrow"
                raise ExpressionError(message, hint, span=part.span)
            stage = self.stage(part, *AFTER_ARROW_KINDS)
            if stage.offer.kind == "answer":
                written = [*(own for own in written if own.offer is not stage.offer), stage]
            elif written:
                hint = f"Name the learner first: `… -> {stage.text} -> {written[0].text}`."
                raise ExpressionError("a learner cannot follow a stage on answers", hint, span=part.span)
            else:
                self.learner, self.answer_stages = stage, []
        self.answer_stages = _merged(self.answer_stages, written)

    def implied_by(self, learner: Stage) -> list[Stage]:
        """The stages on answers that a learner, or one among its arguments, says it `implies`."""
        implied = []
        for stage in (*learner.inner, learner):
            with stage.offer.guard(stage.span):
                if stage.offer.kind == "learner" and (text := stage.instance.implies):
                    for part in self._own(f"-> {text}", stage).parts[1:]:
                        if not isinstance(part, nodes.Call):
                            raise stage.offer.fault(
                                f"implies `{text}`, which is no row of stages", stage.span
                            )
                        implied.append(replace(self.stage(part, "answer"), implied=True, span=stage.span))
        return implied

    def brought_by(self, stage: Stage) -> list[Stage]:
        """The relabel stages that a weight bias says it `brings`."""
        if (brings := getattr(stage.offer.target, "biasengine_brings", None)) is None:
            return []
        with stage.offer.guard(stage.span):
            terms = self.terms(self._own(brings(*stage.arguments, **stage.keywords), stage))
            return [replace(term.stage, implied=True) for term in terms]

    def _own(self, expression: str, author: Stage) -> Node:
        return parse(written_by([author.offer.plugin.package], expression, self.registry))

    def _named(self, stage: Stage, operator: str) -> Iterator[Term]:
        """The stages of a plan that a plugin has named."""
        if stage.offer.chooses and stage not in self.chosen:
            self.open_choices.append(stage)
            return
        text = self.chosen[stage] if stage.offer.chooses else stage.apply(None)
        if not isinstance(text, str) or stage in self._within:
            raise stage.offer.fault("gave no expression, or one that names this plan itself", stage.span)
        self._within.append(stage)
        yield from self.terms(self._own(text, stage), operator)
        self._within.pop()

    def _scaled(self, product: nodes.Product) -> Iterator[Term]:
        parts = [*map(worked_out, product.parts)]
        numbers = [part for part in parts if isinstance(part, nodes.Number)]
        others = [part for part in parts if not isinstance(part, nodes.Number)]
        if not others:
            hint = "Write `subject*2` or `2*subject`."
            raise ExpressionError("`*` needs a weight bias", hint, span=product.span)
        terms: Iterable[Term] = self.terms(others[0], "*")
        if len(others) > 1:
            stage = self.stage(nodes.Call(tuple(others), name=PRODUCT, span=product.span), "weight")
            terms = [Term(replace(product_of(stage), implied=bool(self._within)))]
        for term in terms:
            factor = term.factor
            for number in numbers:
                factor = abs(factor * number.value)
                if number.value < 0 or not math.isfinite(factor):
                    hint = "Scale by a number from 0 up; `drop(name)` takes a feature out."
                    raise ExpressionError("weights are finite and not negative", hint, span=number.span)
            yield Term(term.stage, factor)

    def stage(self, call: nodes.Call, *kinds: str) -> Stage:
        if kinds == STAGE_KINDS and not self.registry.lookup(call.name, *kinds):
            for other in self.registry.lookup(call.name, *_WHERE_IT_GOES):
                hint = _WHERE_IT_GOES[other.kind].format(call.name)
                raise ExpressionError(f"`{call.name}` is a {other.title}, not a bias", hint, span=call.span)
            if self.named:
                known = [*self.named, *(offer.name for offer in self.registry.offers(*kinds))]
                hint = choices(call.name, known, "biases and named plans")
                raise ExpressionError(f"there is no bias or plan called `{call.name}`", hint, span=call.span)
        return bind_call(call, self.registry, self.subplan, *kinds)

    def _no_arithmetic(self, cause: str, operator: str, node: Node) -> ExpressionError:
        names = ", ".join(offer.name for offer in self.registry.offers("weight"))
        return ExpressionError(
            f"{cause}, and only weight biases take `{operator}`",
            "`+` and `*` are for the weights of features. Join it to the rest with `|`, as in"
            f" `r2l | recency*2`. The weight biases are: {names}.",
            span=node.span,
        )
