"""The hooks. Each returns a list of what the plugin offers; an offer is known by its name."""

import re
from collections.abc import Sequence
from typing import Any, Protocol

import pluggy

HOOK_VERSION = 3
"""Hooks only gain. A plugin module may set `biasengine_hook_version` to the least that it needs."""

hookimpl = pluggy.HookimplMarker("biasengine")
"""The decorator that marks a plugin's function as a hook."""
_hookspec = pluggy.HookspecMarker("biasengine")


def name_of(target: Any) -> str:
    """The name that users write for a function or a class that a hook offers."""
    name = getattr(target, "name", None)
    if isinstance(name, str):
        return name
    if isinstance(target, type):
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", target.__name__).lower()
    return str(target.__name__)


class Hooks(Protocol):
    """A bias is a function `(cases, **parameters)`, or a class whose constructor takes the parameters,
    with `fit(cases, classes) -> State` and `apply(state, cases)`. If `fit` reads `classes.weights`, the
    class says `uses_case_weights = True`; otherwise a case of weight n reaches it as n copies.
    """

    @_hookspec
    def biasengine_relabel_biases(self) -> Sequence[object]:
        """Biases that rename and add features. They return a `Batch` or a `Relabelled`.

        One that learns may have `apply_stored(state, cases, classes)`, which is used in place of `apply`
        for the cases that it was fitted on, to take statistics out of fold. Its
        `contributions(state, cases)` gives `explain` the `Contributions` of a linear model, one for each row.
        """

    @_hookspec
    def biasengine_weight_biases(self) -> Sequence[object]:
        """Biases that propose weights. They return a `Proposal`.

        One that learns may have `apply_left_out(cases, classes)`, which proposes for each training case the
        weights that all the others give. Leave-one-out then needs one fit, not one for each case.
        """

    @_hookspec
    def biasengine_discard_biases(self) -> Sequence[object]:
        """Biases that take `weights` after `cases`, and return lower weights, or True for those to keep.

        If the `fit` of one that learns has a parameter `weights`, it gets the training cases' weights so far.
        """

    @_hookspec
    def biasengine_case_biases(self) -> Sequence[object]:
        """Biases on the stored cases: functions that take `StoredCases`.

        They return each case's new weight, or True for the cases to keep. They run again whenever cases
        have been added or removed, and so learn nothing.
        """

    @_hookspec
    def biasengine_plans(self) -> Sequence[object]:
        """Named plans: functions that give an expression.

        One whose first parameter is `cases` gets the training cases of each fit and each fold, as a
        `CaseBase`, and so can choose the plan from them without seeing a test case.
        """

    @_hookspec
    def biasengine_functions(self) -> Sequence[object]:
        """Functions for formulas. They return a flat array of numbers or of truth values, or `Symbols`.

        A parameter annotated `Floats` (NaN is nil), `Bools` or `Symbols` gets a flat array, and any other a
        constant. One that learns is a class with `fit(weights, *arguments) -> State`, which gets those of the
        training cases, and `apply(state, *arguments)`. If it says `learns = False`, `fit` gets no cases, and
        may read a file; a model holds the result.
        """

    @_hookspec
    def biasengine_metrics(self) -> Sequence[object]:
        """Subclasses of `Metric`."""

    @_hookspec
    def biasengine_vote_rules(self) -> Sequence[object]:
        """Subclasses of `VoteRule`."""

    @_hookspec
    def biasengine_learners(self) -> Sequence[object]:
        """Subclasses of `Learner`."""

    @_hookspec
    def biasengine_answer_stages(self) -> Sequence[object]:
        """Stages that follow the learner, as in `-> knn -> spelling`, and add, change or reweigh its answers.

        One is a function `(poll, **parameters)`, or a class with `fit(memory) -> State` and
        `apply(state, poll)`. It returns a dictionary of each answer's vote for each case of the `Poll`.
        The state stays when cases are added or removed, and `poll.memory` follows them.
        """

    @_hookspec
    def biasengine_proposers(self) -> Sequence[object]:
        """Subclasses of `Proposer`, which find hypotheses for a search."""

    @_hookspec
    def biasengine_scores(self) -> Sequence[object]:
        """Subclasses of `Score`."""

    @_hookspec
    def biasengine_tasks(self) -> Sequence[object]:
        """Subclasses of `Task`."""

    @_hookspec
    def biasengine_formats(self) -> Sequence[object]:
        """Subclasses of `Format`."""

    @_hookspec
    def biasengine_commands(self) -> Sequence[object]:
        """Click commands."""


HOOK_OF = {
    "relabel": "biasengine_relabel_biases",
    "weight": "biasengine_weight_biases",
    "discard": "biasengine_discard_biases",
    "case": "biasengine_case_biases",
    "plan": "biasengine_plans",
    "function": "biasengine_functions",
    "metric": "biasengine_metrics",
    "vote": "biasengine_vote_rules",
    "learner": "biasengine_learners",
    "answer": "biasengine_answer_stages",
    "proposer": "biasengine_proposers",
    "score": "biasengine_scores",
    "task": "biasengine_tasks",
    "format": "biasengine_formats",
    "command": "biasengine_commands",
}
PHASES = ("relabel", "weight", "discard")
BIAS_KINDS = (*PHASES, "case")
STAGE_KINDS = (*BIAS_KINDS, "plan")
"""What may stand before `->`."""
LEARNER_KINDS = ("learner", "vote")
AFTER_ARROW_KINDS = (*LEARNER_KINDS, "answer")
"""What may stand after it."""
OPTIONAL_METHODS = {
    "relabel": ("apply_stored", "contributions"),
    "weight": ("apply_left_out",),
    "metric": ("search",),
}
"""The methods that an offer's class may have besides `fit`, `apply` and those of its base class."""
