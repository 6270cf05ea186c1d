"""The costs of the problem values met so far, within a bound on memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from biasengine.cases.arrays import Ints
from biasengine.retrieval.layout import LANES, TABLE, Array, Blocks, damaged
from biasengine.retrieval.search import Search, Table

BUDGET = 160 << 20
"""Bytes, for each index. Only what is used is taken from the system."""
_COSTS_AT_ONCE = 1 << 19
_INFINITY = 0x7F80

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""`map`, or that of a pool of threads."""


class Tables:
    """A cache with two rows for each problem value of each table.

    One, in `costs`, has its cost against each stored value. The other, in `floors`, has its least cost in
    each block and group.
    """

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._columns: list[int] = np.flatnonzero(blocks.kind == TABLE).tolist()
        self._widths = np.diff(blocks.value_start)[self._columns]
        self._lanes = blocks.holds.shape[1] * LANES
        self._bytes = 8 * self._widths + 2 * self._lanes
        self._budget = max(BUDGET, int(self._bytes.sum())) if self._columns else 0
        self.costs, self.floors = np.empty(self._budget // 8), np.empty(self._budget // 2, np.uint16)
        self._held = [self._values_by_block(table) for table in range(len(self._columns))]
        self._forget()

    def _forget(self) -> None:
        self._at = [np.empty((0, 2), np.int64) for _ in self._columns]
        self._costs_used = self._floors_used = 0

    def _values_by_block(self, table: int) -> tuple[Array, Array]:
        ranks = np.sort(self._blocks.ranks[:, table * LANES : (table + 1) * LANES].view(np.int32), axis=1)
        new = np.diff(ranks, axis=1, prepend=-1) > 0
        return ranks[new].astype(np.uint32), np.concatenate([[0], new.sum(axis=1).cumsum()])

    def _measures(self, search: Search) -> list[Table]:
        return [measure for c in self._columns if isinstance(measure := search.measures[c], Table)]

    def _needs(self, problems: list[Ints]) -> Array:
        return np.asarray(self._bytes * [np.count_nonzero(np.bincount(values)) for values in problems])

    def portions(self, search: Search) -> Iterator[Ints | None]:
        """The problem rows, in portions whose values fit the budget; None for all at once."""
        problems = [measure.problem for measure in self._measures(search)]
        tight = bool(problems) and len(search) * self._bytes.sum() > self._budget
        if not tight or (needs := self._needs(problems)).sum() <= self._budget:
            yield None
            return
        # Rows with the same value in the dearest table stay together, so that it is worked out once.
        pending = [np.argsort(problems[needs.argmax()], kind="stable")]
        while pending:
            rows = pending.pop()
            if self._needs([values[rows] for values in problems]).sum() <= self._budget:
                yield rows
            else:
                pending += np.array_split(rows, 2)

    def locate(self, search: Search, mapper: Mapper) -> Array:
        """Compute what a portion lacks, and give rows × tables × (start in `costs`, start in `floors`)."""
        measures = self._measures(search)
        if not measures:
            return np.empty((len(search), 0, 2), np.int64)
        missing = [self._missing(table, measure.problem) for table, measure in enumerate(measures)]
        used = 8 * self._costs_used + 2 * self._floors_used
        if used and used + self._bytes @ [len(values) for values in missing] > self._budget:
            self._forget()
            return self.locate(search, mapper)
        work = []
        for table, values in enumerate(missing):
            step = max(16, _COSTS_AT_ONCE // max(int(self._widths[table]), self._lanes))
            for start in range(0, len(values), step):
                some = values[start : start + step]
                work.append((table, measures[table], some, self._costs_used, self._floors_used))
                self._costs_used += len(some) * int(self._widths[table])
                self._floors_used += len(some) * self._lanes
        list(mapper(lambda piece: self._compute(*piece), work))
        located = np.empty((len(search), len(measures), 2), np.int64)
        for table, measure in enumerate(measures):
            located[:, table] = self._at[table][measure.problem]
        return located

    def _missing(self, table: int, values: Ints) -> Ints:
        at = self._at[table]
        if (size := int(values.max()) + 1) > len(at):
            at = self._at[table] = np.concatenate([at, np.full((size, 2), -1)])
        missing = values[at[values, 0] < 0]
        return np.flatnonzero(np.bincount(missing)) if len(missing) else missing

    def _compute(self, table: int, measure: Table, values: Ints, costs_at: int, floors_at: int) -> None:
        from biasengine.retrieval.arrange import find_floors, find_halves

        costs = measure.costs(values)
        if costs.shape != (len(values), self._widths[table]):
            raise damaged()
        self.costs[costs_at : costs_at + costs.size] = costs.ravel()
        halves = np.empty(costs.shape[::-1], np.uint16)
        find_halves(self.costs[costs_at : costs_at + costs.size].reshape(costs.shape), halves)
        floors = np.full((self._lanes, len(values)), _INFINITY, np.uint16)
        groups = -(-len(self._blocks.cells) // LANES)
        find_floors(halves, *self._held[table], groups, floors)
        self.floors[floors_at : floors_at + floors.size].reshape(len(values), -1)[:] = floors.T
        steps = np.arange(len(values))[:, None] * [costs.shape[1], self._lanes]
        self._at[table][values] = steps + [costs_at, floors_at]  # noqa: RUF005
