"""A plan: biases bound to their arguments, phase by phase."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from biasengine.core.display import Displayed
from biasengine.core.errors import Span
from biasengine.formula.formula import Formula
from biasengine.language.nodes import Node
from biasengine.language.print import show, show_value
from biasengine.plugin.hooks import PHASES
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry

DEFAULT_WEIGHTS = "biasengine.base"
RECOMMENDED = "recommended"
"""The name of the plan that the task at hand recommends."""
DEFAULT_LEARNER = "biasengine.knn"
PRODUCT = "biasengine.product"
"""The weight bias that `A * B` stands for."""


@dataclass(frozen=True)
class Stage:
    """One bias, metric or learner with its arguments."""

    key: str
    """As text, with qualified names: equal for equal stages."""
    text: str = field(compare=False)
    offer: Offer = field(compare=False)
    arguments: tuple[Any, ...] = field(compare=False)
    keywords: Mapping[str, Any] = field(compare=False)
    span: Span | None = field(compare=False)
    features: tuple[str, ...] = field(compare=False)
    """The feature names and globs among its arguments."""
    inner: tuple["Stage", ...] = field(compare=False)
    """The metrics, vote rules, learners and biases among its arguments, and among theirs."""
    implied: bool = field(default=False, compare=False)
    """Whether it came with a plugin's named plan or another bias, so that the user did not write it."""
    formulas: tuple[Formula, ...] = field(default=(), compare=False)
    """The formulas among its arguments."""

    @functools.cached_property
    def instance(self) -> Any:
        """The object of an offer that is a class."""
        with self.offer.guard(self.span):
            return self.offer.target(*self.arguments, **self.keywords)

    @property
    def inner_biases(self) -> list["Stage"]:
        """The biases of the plans among its arguments."""
        return [stage for stage in self.inner if stage.offer.kind in PHASES]

    @property
    def learns(self) -> bool:
        """Whether its result depends on the training cases. A class may leave that to its arguments."""
        own = self.offer.learns and getattr(self.instance, "learns", True)
        return own or any(part.learns for part in self.formulas) or any(s.learns for s in self.inner_biases)

    @property
    def uses_case_weights(self) -> bool:
        """Whether it may be given weighted cases: it reads their weights, or it learns nothing."""
        own = not self.offer.learns or bool(getattr(self.instance, "uses_case_weights", False))
        return own and all(stage.uses_case_weights for stage in self.inner_biases)

    def call(self, method: str, *given: Any) -> Any:
        """Call a method of the instance, naming the plugin if it fails."""
        try:
            return getattr(self.instance, method)(*given)
        except (Exception, SystemExit) as error:
            raise self.offer.blame(error, self.span)  # noqa: B904 (`blame` sets the cause)

    def fit(self, *given: Any) -> Any:
        before = set(getattr(self.instance, "__dict__", ()))
        state = self.call("fit", *given)
        if state is self.instance or (
            state is None and set(getattr(self.instance, "__dict__", ())) != before
        ):
            hint = "Return it from `fit`; `apply` gets it as `state`. One instance serves all the folds."
            raise self.offer.fault("keeps what it learns on `self`", self.span, hint=hint)
        return state

    def apply(self, state: Any, *given: Any) -> Any:
        if self.offer.learns:
            return self.call("apply", state, *given)
        try:
            return self.offer.target(*given, *self.arguments, **self.keywords)
        except (Exception, SystemExit) as error:
            raise self.offer.blame(error, self.span)  # noqa: B904


@dataclass(frozen=True)
class Term:
    stage: Stage
    factor: float = 1.0

    def show(self, qualified: bool = False) -> str:
        name = self.stage.key if qualified else self.stage.text
        return name if self.factor == 1 else f"{name}*{show_value(self.factor)}"


@dataclass(frozen=True, eq=False)
class Plan(Displayed):
    """Plans are equal whatever their spans and the order of their weight terms."""

    relabel: tuple[Stage, ...]
    weight: tuple[Term, ...]
    discard: tuple[Stage, ...]
    learner: Stage
    registry: Registry = field(repr=False)
    case_biases: tuple[Stage, ...] = ()
    """Those on the stored cases, which run after the relabelling."""
    open_choices: tuple[Stage, ...] = ()
    """The named plans in it that are chosen from the training cases, such as `auto`. The phases above lack
    their stages until `TrainingSet.settled` has made the choice."""
    tree: Node | None = field(default=None, repr=False)
    """The expression with qualified names, while there are open choices."""
    text: str = field(default="", repr=False)
    """The same as users would write it."""
    on_recommended: str | None = field(default=None, repr=False)
    """The expression, if it names `recommended`, which may stand for another plan on other cases."""
    answer_stages: tuple[Stage, ...] = ()
    """The stages on answers, in the order of running. Those that are `implied` came with the learner."""

    def __str__(self) -> str:
        if self.tree:
            return self.text
        return " -> ".join([self.before_arrow(), *(stage.text for stage in self.after_arrow)])

    def before_arrow(self, qualified: bool = False) -> str:
        """The biases as an expression. One that both weighs and discards stands once, among the discards."""
        discards = set(self.discard)
        terms = (term for term in (self.terms if qualified else self.weight) if term.stage not in discards)
        first, last = ([Term(stage).show(qualified) for stage in part] for part in (self.relabel, self._last))
        return " | ".join(filter(None, [*first, " + ".join(term.show(qualified) for term in terms), *last]))

    @property
    def after_arrow(self) -> tuple[Stage, ...]:
        """The learner and the stages on answers, as far as an expression must name them."""
        written = (stage for stage in self.answer_stages if not stage.implied)
        return *[self.learner] * (self.learner.key != DEFAULT_LEARNER), *written

    @property
    def _last(self) -> tuple[Stage, ...]:
        return *self.discard, *self.case_biases

    def __repr__(self) -> str:
        return f"<Plan {self}>"

    @functools.cached_property
    def key(self) -> str:
        """The plan as an expression that means the same whatever else is installed."""
        if self.tree:
            return show(self.tree)
        written = (stage.key for stage in self.answer_stages if not stage.implied)
        return " -> ".join([self.before_arrow(qualified=True), self.learner.key, *written])

    @functools.cached_property
    def terms(self) -> tuple[Term, ...]:
        """The weight terms in one order however they were written, so that sums agree to the last bit."""
        return tuple(sorted(self.weight, key=lambda term: (term.stage.key, term.factor)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def stages(self) -> Iterator[Stage]:
        """Every bias, the learner and its metrics, and every stage on answers."""
        weight = (term.stage for term in self.weight)
        biases = *self.open_choices, *self.relabel, *weight, *self._last
        for stage in (*biases, self.learner, *self.answer_stages):
            yield stage
            yield from stage.inner
