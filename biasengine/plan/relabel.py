"""The relabel phase, for stored cases and for problem cases."""

import functools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from biasengine.cases.arrays import Floats, Ints, read_only
from biasengine.cases.batch import Batch
from biasengine.cases.classes import Classes
from biasengine.cases.copies import as_copies, counted_once
from biasengine.cases.symbols import Symbols
from biasengine.plan.naming import classes_of_rows
from biasengine.plan.needs import UnmetNeedError, require
from biasengine.plan.plan import Plan, Stage
from biasengine.plugin.biases import Relabelled, State
from biasengine.store.cases import take_cases

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Relabeller:
    """Fitted relabel stages. `attributes` are the training set's: before the first stage, and after each."""

    stages: tuple[Stage, ...]
    states: tuple[State, ...]
    attributes: tuple[tuple[str, ...], ...]
    _last: dict[Batch, tuple[Batch, bool]] = field(default_factory=dict, compare=False)
    """The last cases, their rows, and whether they had new attributes. The same cases often come again:
    from the next plan of a search, or to be added once they are solved."""

    @functools.cached_property
    def splitter(self) -> int | None:
        """The place of the stage that splits each case into parts with classes of their own, if one does."""
        return next((place for place, stage in enumerate(self.stages) if splits(stage)), None)

    def apply(self, cases: Batch) -> Batch:
        """Problem cases as the stages leave them, normalised."""
        if last := self._last.get(cases):
            return last[0]
        rows = _normalised(cases.with_tags_among(self.attributes[0]), self.attributes[0])
        novel = rows.trained is not None
        for stage, state, attributes in zip(self.stages, self.states, self.attributes[1:], strict=True):
            rows = _normalised(_rows_of(stage, stage.apply(state, rows), rows), attributes)
            novel |= rows.trained is not None
        self._last.clear()
        self._last[cases] = rows, novel
        return rows

    def extend(self, cases: Batch, classes: Classes) -> "Stored":
        """More cases to store, relabelled, under a relabeller that has their attributes too."""
        if (last := self._last.get(cases)) and not last[1] and self.splitter is None:
            return Stored(self, last[0], classes)
        rows = _widened(cases.with_tags_among(self.attributes[0]), self.attributes[0])
        grown, parts = [rows.names], None
        for stage, state, attributes in zip(self.stages, self.states, self.attributes[1:], strict=True):
            if splits(stage):
                result, parts = stage.call("split", state, rows, classes)
            else:
                result = stage.apply(state, rows)
            rows = _widened(_rows_of(stage, result, rows), attributes)
            grown.append(rows.names)
        return Stored(Relabeller(self.stages, self.states, tuple(grown)), rows, classes, parts=parts)

    def first(self, count: int) -> "Relabeller":
        """Just the first few stages."""
        return Relabeller(self.stages[:count], self.states[:count], self.attributes[: count + 1])

    def narrowed(self, cases: Batch, classes: Classes, last: Sequence[str]) -> "Relabeller":
        """This relabeller with just the attributes that `cases` have, and these after the `last` stage."""
        empty = Relabeller(self.stages, self.states, ((),) * len(self.attributes))
        fresh = empty.extend(cases, classes).relabeller
        return Relabeller(self.stages, self.states, (*fresh.attributes[:-1], tuple(last)))


@dataclass(frozen=True, eq=False)
class Stored:
    """Training cases after some relabel stages, and all that was learned from them in that form."""

    relabeller: Relabeller
    rows: Batch
    case_classes: Classes
    places: Ints | None = None
    """If these are some of the stored rows, or copies: each one's place among all of them."""
    _row_classes: Classes | None = None
    parts: Symbols | None = None
    """If a stage has split the cases: the part of its case's class that each row has."""
    _learned: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, cases: Batch, classes: Classes) -> "Stored":
        rows = _widened(cases, ())
        return cls(Relabeller((), (), (rows.names,)), rows, classes)

    @functools.cached_property
    def classes(self) -> Classes:
        """The classes of the rows."""
        if self._row_classes is not None:
            return self._row_classes
        classes = classes_of_rows(self.rows, self.case_classes)
        if self.parts is None:
            return classes
        return replace(Classes.plain(self.parts), weights=classes.weights, groups=classes.groups)

    def with_weights(self, weights: Floats) -> "Stored":
        """The same cases with other weights, and without those of weight 0."""
        kept = weights > 0
        rows, of_rows = (self.rows, None) if kept.all() else take_cases(self.rows, kept)
        classes = replace(
            self.case_classes.take(kept), weights=None if (weights[kept] == 1).all() else weights[kept]
        )
        if of_rows is None:
            return Stored(self.relabeller, rows, classes, parts=self.parts)
        parts = None if self.parts is None else self.parts[of_rows]
        return Stored(self.relabeller, rows, classes, np.flatnonzero(of_rows), parts=parts)

    def for_stage(self, stage: Stage) -> "Stored":
        """These cases as `stage` can learn from them: weighted if it reads weights, and else as copies."""
        if self.case_classes.weights is None or stage.uses_case_weights:
            return self
        if "apply_stored" in stage.offer.methods:
            once = counted_once(self.classes, stage.offer.name, "it treats each stored case apart")
            return Stored(self.relabeller, self.rows, self.case_classes, self.places, once)
        rows, classes, copied = as_copies(self.rows, self.classes, stage.offer.name)
        places = copied if self.places is None else self.places[copied]
        return Stored(self.relabeller, rows, self.case_classes, places, classes)

    def shared(self, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        if key not in self._learned:
            self._learned[key] = compute()
        result: _Result = self._learned[key]
        return result

    def fit(self, stage: Stage, plan: Plan) -> State:
        """What a bias learns from these rows."""

        def learn() -> State:
            require(stage, self.rows, plan.registry)
            given = self.for_stage(stage)
            classes = self.case_classes if splits(stage) else given.classes
            return (
                stage.fit(self.rows if splits(stage) else given.rows, classes) if stage.offer.learns else None
            )

        return self.shared((stage.offer.kind, stage.key), learn)  # `when` is fitted for two phases

    def then(self, stage: Stage, plan: Plan) -> "Stored":
        """These cases after one more relabel stage."""
        state, old, parts = self.fit(stage, plan), self.relabeller, self.parts
        if splits(stage):
            result, parts = stage.call("split", state, self.rows, self.case_classes)
        elif "apply_stored" in stage.offer.methods:
            result = stage.call("apply_stored", state, self.rows, self.classes)
        else:
            result = stage.apply(state, self.rows)
        rows = _widened(_rows_of(stage, result, self.rows), ())
        if parts is not None and (rows.answers is not None or len(rows) != len(parts)):
            message = f"`{stage.offer.name}` makes new rows, and each row here has a class of its own"
            raise UnmetNeedError(message, "Leave it out.", span=stage.span)
        relabeller = Relabeller((*old.stages, stage), (*old.states, state), (*old.attributes, rows.names))
        return Stored(relabeller, rows, self.case_classes, parts=parts)


def splits(stage: Stage) -> bool:
    """Whether a relabel stage splits a case into parts, each with a part of the class."""
    return "split" in stage.offer.methods


def _extras(rows: Batch, attributes: Sequence[str]) -> list[str]:
    """The features that some row has and that are no attribute of the training set."""
    if rows.names == attributes:
        return []
    known = set(attributes)
    if known.issuperset(rows.names):
        return []
    held = rows.codes | rows.slots if rows.refers else rows.codes  # a constituent may be recoded to nil
    used = np.logical_or.reduce(held, axis=0).tolist()
    return [name for name, present in zip(rows.names, used, strict=True) if present and name not in known]


def _normalised(rows: Batch, attributes: tuple[str, ...]) -> Batch:
    extras = _extras(rows, attributes)
    return rows.with_columns((*attributes, *extras), trained=len(attributes) if extras else None)


def _widened(rows: Batch, attributes: tuple[str, ...]) -> Batch:
    return rows.with_columns((*attributes, *_extras(rows, attributes)))


def _rows_of(stage: Stage, result: object, before: Batch) -> Batch:
    """The rows that a relabel bias returned, renamed, each knowing its case."""
    if isinstance(result, Batch):
        result = Relabelled(result)
    if not isinstance(result, Relabelled) or not isinstance(result.rows, Batch):
        raise stage.offer.fault(f"returned {type(result).__name__}, not a Batch or a Relabelled", stage.span)
    with stage.offer.guard(stage.span):
        rows = result.rows if result.names is None else result.rows.renamed(result.names)
        source, answers, carried = before.source, before.answers, before.carried
        if result.source is not None:
            parents = np.asarray(result.source)
            in_range = parents.shape == (len(rows),) and ((parents >= 0) & (parents < len(before))).all()
            if not in_range or (np.diff(parents) < 0).any():
                raise stage.offer.fault(
                    "gave a `source` that is not each row's input row, never falling", stage.span
                )
            source = parents if source is None else source[parents]
            answers = None if answers is None else answers[parents]
            carried = {key: column[parents] for key, column in carried.items()}
        elif len(rows) != len(before):
            raise stage.offer.fault(
                f"made {len(rows)} rows of {len(before)}, and gave no `source`", stage.span
            )
        if result.answers is not None:
            given = Symbols.of(result.answers)
            answers = Symbols(read_only(given.codes), given.vocabulary)
            if answers.shape != (len(rows),) or not answers.present.all():
                raise stage.offer.fault("gave `answers` that are not one answer for each row", stage.span)
    same_settings = (rows.seed, rows.refers) == (before.seed, before.refers)
    if same_settings and rows.source is source and rows.answers is answers and rows.carried is carried:
        return rows
    settings = {name: getattr(before, name) for name in ("seed", "refers", "group_name", "class_columns")}
    return rows.replace(source=source, answers=answers, carried=carried, **settings)
