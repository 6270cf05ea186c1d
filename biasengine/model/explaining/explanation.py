"""What an explanation holds."""

from dataclasses import dataclass, field, is_dataclass
from typing import Any

from biasengine.cases.case import Case
from biasengine.core.display import Displayed
from biasengine.plugin.biases import Contributions


@dataclass(frozen=True)
class Neighbour:
    """A stored case that voted."""

    case: Case
    distance: float
    vote: float
    votes_for: str | None
    """Its class as adapted to the problem case; None if it could not be. For a candidate, `yes` or `no`."""
    features: dict[str, str]
    """Its features after relabelling."""
    matches: tuple[str, ...]
    """The weighted features on which it matches."""
    candidate: str | None = None
    """Under candidate ranking: the problem case's candidate that it is a neighbour of."""
    stands_for: str | None = None
    """Under candidate ranking: which of its own candidates is the near one."""
    weight: float = 1.0
    """How much the case counted, which its `vote` includes."""
    weighed_by: dict[str, float] = field(default_factory=dict)
    """Its weight after each of the plan's biases on stored cases; `case.weight` is that before them."""


@dataclass(frozen=True)
class WeightedFeature:
    """A feature of the problem case, with its final weight and where that came from."""

    name: str
    value: str | None
    weight: float
    shares: dict[str, float]
    """What each bias proposed."""
    discarded_by: str | None
    added_by: str | None = None
    """The relabel bias that brought this feature, if the case did not come with it."""
    factors: dict[str, float] = field(default_factory=dict)
    """What each factor proposed, where a share is a product of biases."""
    origin: str | None = None
    """The name that it had in the case as given, if it is a constituent."""


@dataclass(frozen=True)
class Reason:
    """How much a feature does for the answer against its rival. A negative amount speaks for the rival."""

    feature: str
    value: str | None
    model: str | None
    """The stage whose linear model gives `score`; None if the amounts come from leaving the feature out."""
    votes: float = 0.0
    """How much of the answer's lead, in shares of the vote, is lost if the feature has no weight."""
    distance: float = 0.0
    """How much of the lead of its nearest case over the rival's, in distance, is lost then."""
    score: float = 0.0
    """What the feature adds to the answer's lead in a linear model's score."""


@dataclass(frozen=True)
class ExplainedRow:
    """The problem case after relabelling, or one of its candidates."""

    candidate: str | None
    features: list[WeightedFeature]
    neighbours: list[Neighbour]
    """The nearest few."""
    neighbour_count: int
    contributions: dict[str, Contributions] = field(default_factory=dict)
    """For each stage that has a linear model: what the features add to its scores."""
    part: str | None = None
    """If the case was split: this row's part of it, such as a letter."""
    part_answer: str | None = None
    """What the answer gives that part."""


@dataclass(frozen=True)
class Explanation(Displayed):
    """Why a case got its answer under the plan `expression`. `rows` has the features and the neighbours."""

    expression: str
    case: Case
    prediction: str
    votes: dict[str, float]
    by_default: bool
    rows: list[ExplainedRow]
    details: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """Further tables, by title: the learner's own, and what each bias on stored cases left."""
    rival: str | None = None
    """The second answer; after a unanimous vote, that of the nearest case that disagrees."""
    rival_neighbour: Neighbour | None = None
    """The nearest stored case that speaks for the rival."""
    reasons: list[Reason] = field(default_factory=list)
    """What decided between the two, the weightiest first."""
    step: str | None = None
    """In a pipeline, the step that gave this answer, such as `pronoun`."""

    def to_json(self) -> dict[str, Any]:
        """The explanation as `explain --json` writes it."""
        record: dict[str, Any] = _as_json(self)
        return record | {"task": step} if (step := record.pop("step")) else record


def _as_json(value: Any) -> Any:
    """A record as a dictionary of its fields. Its case shows only as an id, a text and a class."""
    if isinstance(value, list):
        return list(map(_as_json, value))
    if not is_dataclass(value):
        return value
    fields = {name: _as_json(part) for name, part in vars(value).items() if name != "case"}
    if not (case := getattr(value, "case", None)):
        return fields
    options = None if case.options is None else list(case.options)
    return {"id": case.id, "text": case.text, "class": options} | fields
