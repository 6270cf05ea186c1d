"""Features that count only together, and features that count only under a condition."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from biasengine.plugin import Ints
from biasengine_plugins.proposers._groupings import Grouping, Target, best_condition, best_grouping, cell_bits
from biasengine_plugins.proposers._variables import Variable

_CONDITIONS_REFINED = 6
_ROUNDS = 2
_MOST_IN_TRIPLES = 20


@dataclass(frozen=True)
class Finding:
    """Some groupings that together describe the classes in so many `bits`, their own cost included.

    Those of the kind `condition` are the condition, what counts if it holds, and what counts if not.
    """

    kind: str
    parts: Sequence[Grouping]
    bits: float

    @property
    def columns(self) -> set[str]:
        """The columns that it reads."""
        return {column for part in self.parts if part.size > 1 for column in part.variable.columns}


def conjunctions(variables: Sequence[Variable], target: Target) -> Iterator[Finding]:
    """Each two columns of words, each three of the first few, and the best of those with one more."""
    whole = [Grouping(each, np.arange(each.size), each.bits) for each in variables if each.words]
    few = *itertools.combinations(whole, 2), *itertools.combinations(whole[:_MOST_IN_TRIPLES], 3)
    yield from (found := list(_joined(few, target)))
    for best in sorted(found, key=lambda finding: finding.bits)[:1]:
        yield from _joined(((*best.parts, more) for more in whole if more not in best.parts), target)


def _joined(combinations: Iterable[Sequence[Grouping]], target: Target) -> Iterator[Finding]:
    for parts in combinations:
        sizes = [part.size for part in parts]
        if np.prod(sizes) < len(target.labels):
            cells = np.ravel_multi_index([part.variable.levels for part in parts], sizes)
            yield Finding("conjunction", parts, target.bits(cells) + sum(part.bits for part in parts))


def under_conditions(variables: Sequence[Variable], target: Target) -> Iterator[Finding]:
    """Conditions that change which variable counts, or how. Rough ones are found first, and then refined."""
    rough = [found for variable in variables for found in _rough_condition(variable, variables, target)]
    for _, variable, holds, sides in sorted(rough, key=lambda found: found[0])[:_CONDITIONS_REFINED]:
        for other in dict.fromkeys(sides):
            yield from _refined_pair(variable, holds, other, target)
        yield from _refined_condition(variable, holds, sides, target)


def _rough_condition(
    variable: Variable, variables: Sequence[Variable], target: Target
) -> Iterator[tuple[float, Variable, Ints, list[Variable]]]:
    """The bits of the best condition on coarse levels, where it holds, and the best variable on each side."""
    others = [other for other in variables if set(other.columns).isdisjoint(variable.columns)]
    size = int(variable.coarse.max()) + 1
    if not others or size < 2:
        return
    conditions = np.eye(size) if variable.words else np.triu(np.ones((size, size)), 1)[:-1]
    both = np.concatenate([conditions, 1 - conditions])
    bits = np.empty((len(others), len(both)))
    for place, other in enumerate(others):
        counts = np.tensordot(both, target.given(other.coarse).counts(variable.coarse), 1)
        bits[place] = cell_bits(counts).sum(axis=1) + other.bits
    totals = np.minimum(bits.min(axis=0), cell_bits(counts.sum(axis=1))).reshape(2, -1).sum(axis=0)
    best = int(totals.argmin())
    sides = [others[place] for place in bits.argmin(axis=0).reshape(2, -1)[:, best]]
    yield totals[best] + variable.bits, variable, conditions[best].astype(np.int64)[variable.coarse], sides


def _refined_pair(variable: Variable, holds: Ints, other: Variable, target: Target) -> Iterator[Finding]:
    for _ in range(_ROUNDS):
        second = best_grouping(other, target.given(holds))
        first = best_condition(variable, target.given(second.cells), target.given(second.cells))
        holds = first.cells
    if first.size > 1 and second.size > 1:
        parts = sorted([first, second], key=lambda part: part.variable.text)
        yield Finding("conjunction", parts, target.given(holds).bits(second.cells) + first.bits + second.bits)
        second = best_condition(other, target.given(holds), target.given(holds))
        parts = sorted([first, second], key=lambda part: part.variable.text)
        if second.size > 1:
            yield Finding("exclusive or", parts, target.bits(holds ^ second.cells) + first.bits + second.bits)


def _refined_condition(
    variable: Variable, holds: Ints, sides: Sequence[Variable], target: Target
) -> Iterator[Finding]:
    for _ in range(_ROUNDS):
        true, false = (best_grouping(v, target.among(holds == n)) for v, n in zip(sides, (1, 0), strict=True))
        condition = best_condition(variable, target.given(true.cells), target.given(false.cells))
        holds = condition.cells
    counting = [part.variable for part in (true, false) if part.size > 1]
    if condition.size > 1 and 0 < len(counting) == len(set(counting)):
        bits = condition.bits + sum(part.bits for part in (true, false) if part.size > 1)
        bits += target.given(holds).bits(np.where(holds, true.cells, false.cells))
        yield Finding("condition", [condition, true, false], bits)
