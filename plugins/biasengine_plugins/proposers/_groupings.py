"""Grouping a variable's levels so that the classes take the fewest bits to describe (Rissanen 1978)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import gammaln

from biasengine.plugin import Bools, Floats, Ints, show_value
from biasengine_plugins.proposers._variables import Variable

_DEEPEST = 4
_BITS_OF_A_DIGIT = 2


def cell_bits(counts: Floats) -> Floats:
    """The bits for the classes in each cell, given cells × classes (Krichevsky and Trofimov 1981).

    A cell costs some bits even if it is pure, so more cells are better only if they tell more.
    """
    half = counts.shape[-1] / 2
    each = (gammaln(counts + 0.5) - gammaln(0.5)).sum(axis=-1)
    bits: Floats = (gammaln(counts.sum(axis=-1) + half) - gammaln(half) - each) / math.log(2)
    return bits.round(6)  # so that no machine's last digit settles a tie


@dataclass(frozen=True, eq=False)
class Target:
    """The classes to describe, with their cases' weights. They are described apart in each stratum."""

    labels: Ints
    weights: Floats
    strata: Ints

    def among(self, cases: Bools) -> "Target":
        """The same, with no weight for any but these `cases`."""
        return replace(self, weights=self.weights * cases)

    def given(self, strata: Ints) -> "Target":
        """The same in other `strata`."""
        return replace(self, strata=strata)

    def counts(self, levels: Ints) -> Floats:
        """Levels × strata × classes: the weight of the cases."""
        shape = int(levels.max()) + 1, int(self.strata.max()) + 1, int(self.labels.max()) + 1
        cells = (levels.astype(np.int64) * shape[1] + self.strata) * shape[2] + self.labels
        return (
            np.bincount(cells, self.weights, math.prod(shape)).reshape(shape).astype(np.float64, copy=False)
        )

    def bits(self, cells: Ints | None = None) -> float:
        """The bits for all the classes, where each case's cell is known."""
        return float(cell_bits(self.counts(np.zeros_like(self.labels) if cells is None else cells)).sum())


@dataclass(frozen=True, eq=False)
class Grouping:
    """A variable's levels in groups. As a condition it has two, and holds for group 1."""

    variable: Variable
    groups: Ints
    """Each level's group."""
    bits: float
    """What it costs to state, the variable's name included."""
    cuts: Sequence[float] = ()

    @property
    def cells(self) -> Ints:
        """Each case's group."""
        return self.groups[self.variable.levels]

    @property
    def size(self) -> int:
        """How many groups it has."""
        return int(self.groups.max()) + 1

    @property
    def is_column(self) -> bool:
        """Whether it tells all the words of a column apart, and so needs no formula."""
        return self.variable.kind == "column" and self.size == len(self.variable.words)

    @property
    def text(self) -> str:
        """A formula that gives each group a value of its own; of two groups, true for the second."""
        if self.size == 2:
            return self.condition(1)
        if self.cuts:
            return f"bin({self.variable.text}, {show_value(list(self.cuts))})"
        if self.is_column:
            return self.variable.text
        _, *others = dict.fromkeys(self.groups.tolist())  # the first level may be that of all other words
        text = '"(other)"'
        for group in reversed(others):
            text = f"if({self.condition(group)}, {_quoted('|'.join(self._words(group)))}, {text})"
        return text

    def _words(self, group: int) -> list[str]:
        return [word for word, own in zip(self.variable.words, self.groups, strict=True) if own == group]

    def condition(self, group: int) -> str:
        """A formula that holds for the cases of a group; of numbers, for those above the only cut."""
        if self.cuts:
            return f"{self.variable.text} > {show_value(self.cuts[0])}"
        if self.variable.kind == "agreement":
            return self.variable.text if self._words(group) == ["true"] else f"not({self.variable.text})"
        if "" in (words := self._words(group)):
            return f"not({self.condition(1 - group)})"
        listed = ", ".join(map(_quoted, words))
        return (
            f"{self.variable.text} in [{listed}]" if len(words) > 1 else f"{self.variable.text} == {listed}"
        )


def _quoted(word: str) -> str:
    return f'"{word}"' if show_value(word) == word else show_value(word)


def best_condition(variable: Variable, if_true: Target, if_false: Target) -> Grouping:
    """The condition under which one target, and otherwise the other, takes the fewest bits."""
    true, false = if_true.counts(variable.levels), if_false.counts(variable.levels)
    if variable.numbers is not None:
        below = false.cumsum(axis=0)
        bits = cell_bits(true.sum(axis=0) - true.cumsum(axis=0)).sum(axis=1) + cell_bits(below).sum(axis=1)
        cut = _roundest_cut(variable.numbers, bits)
        groups = (variable.numbers > cut).astype(np.int64)
        return Grouping(variable, groups, variable.bits + math.log2(variable.size), [cut])
    if variable.kind == "agreement":
        return Grouping(variable, np.arange(2), variable.bits)
    chosen, least = np.zeros(variable.size, bool), math.inf
    while chosen.sum() < variable.size - 1:  # add the word that saves most, while any does
        bits = cell_bits(true[chosen].sum(axis=0) + true).sum(axis=1)
        bits += cell_bits((false[~chosen].sum(axis=0) - false).clip(0)).sum(axis=1)
        best = int(np.where(chosen, math.inf, bits).argmin())
        if bits[best] >= least:
            break
        chosen[best], least = True, bits[best]
    return Grouping(variable, chosen.astype(np.int64), variable.bits + variable.size - 2)


def _roundest_cut(numbers: Floats, bits: Floats) -> float:
    """A cut near the best, given the `bits` of one just above each of the `numbers`. Digits cost too."""
    best = int(bits[: max(1, len(bits) - 1)].argmin())
    low, high = numbers[best], numbers[min(best + 1, len(numbers) - 1)]
    if high == -math.inf:
        return 0.0
    middle = (low + high) / 2 if low > -math.inf else high - abs(high) / 2 - 1
    cuts = np.array(
        [0.0, *(float(f"{end:.{n}g}") for n in range(1, 18) for end in (middle, max(low, -1e300)))]
    )
    # A cut below all the numbers finds the last place, which parts nothing, as that cut does.
    costs = bits[numbers.searchsorted(cuts, "right") - 1] + _BITS_OF_A_DIGIT * (np.arange(1, 36) // 2)
    return float(cuts[costs.argmin()])


def best_grouping(variable: Variable, target: Target, depth: int = _DEEPEST) -> Grouping:
    """The levels, parted in two again and again while that saves bits (after Fayyad and Irani 1993)."""
    split = best_condition(variable, target, target)
    if not depth or split.size < 2 or target.bits(split.cells) + split.bits - variable.bits >= target.bits():
        return Grouping(variable, np.zeros(variable.size, np.int64), variable.bits)
    low, high = (best_grouping(variable, target.among(split.cells == side), depth - 1) for side in (0, 1))
    groups = np.unique(np.where(split.groups, low.size + high.groups, low.groups), return_inverse=True)[1]
    bits = split.bits + low.bits + high.bits - 2 * variable.bits
    found = Grouping(variable, groups, bits, sorted([*low.cuts, *split.cuts, *high.cuts]))
    whole = Grouping(variable, np.arange(variable.size), variable.bits)
    if variable.words and target.bits(whole.cells) + whole.bits < target.bits(found.cells) + found.bits:
        return whole
    return found
