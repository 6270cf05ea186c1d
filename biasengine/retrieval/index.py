"""The search that users get."""

import contextlib
import functools
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints, read_only
from biasengine.retrieval.layout import LANES, LINE, Array, Blocks, Probes, Scratch
from biasengine.retrieval.reference import scan
from biasengine.retrieval.search import Found, Line, Search
from biasengine.retrieval.tables import Mapper, Tables

_GREATEST_K = 2000
"""Beyond this, keeping the k best in order costs more than skipping saves."""
_ROWS_FOR_A_THREAD = 64


def _frozen(array: Array, dtype: type) -> Array:
    """Numba compiles once for each type of argument, and being writable is part of the type."""
    return read_only(np.ascontiguousarray(array, dtype))


def _one_if_same(array: Array) -> Array:
    return array if array.strides[0] else array[:1]


class Index:
    """Finds what `scan` finds, but opens only the blocks of rows that may hold a neighbour.

    `arrays` come from `build`, perhaps by way of a file.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = {name: read_only(np.asarray(array)) for name, array in arrays.items()}
        self._blocks = Blocks(*(self._arrays[name] for name in Blocks._fields))
        self._lines: list[int] = np.flatnonzero(self._blocks.kind == LINE).tolist()
        self._labels = int(self._arrays["label"].max()) + 1
        self._tables = Tables(self._blocks)
        self._lock = threading.Lock()

    def search(self, search: Search, jobs: int = 1) -> Found:
        if search.k > _GREATEST_K or not len(search):
            return scan(self._blocks.codes, self._arrays["label"][self._arrays["slot"]], search)
        jobs = max(1, min(jobs, len(search) // _ROWS_FOR_A_THREAD))
        parts = []
        with self._lock, ThreadPoolExecutor(jobs) if jobs > 1 else contextlib.nullcontext() as pool:
            for rows in self._tables.portions(search):
                portion = search if rows is None else search.take(rows)
                found = self._search(portion, pool.map if pool else map, jobs)
                if rows is None:
                    return found
                parts.append(replace(found, row=rows[found.row]))
        found = Found.concatenate(parts)
        return found.take(np.argsort(found.row, kind="stable"))

    def _search(self, search: Search, spread: Mapper, jobs: int) -> Found:
        probes = self._probes(search, spread)
        # Rows differ much in their cost, so each thread takes several short stretches.
        pieces = 1 if jobs == 1 else min(16 * jobs, len(search) // _ROWS_FOR_A_THREAD)
        stretches = [(len(search) * i // pieces, len(search) * (i + 1) // pieces) for i in range(pieces)]
        found = Found.concatenate(list(spread(lambda ends: self._run(search, probes, *ends), stretches)))
        return self._members(found, search.leave_out) if search.by_row else found

    def _probes(self, search: Search, spread: Mapper) -> Probes:
        lines = [line for column in self._lines if isinstance(line := search.measures[column], Line)]
        rows_with_spans = len(search) if any(np.ndim(line.span) for line in lines) else 1
        points, spans = np.empty((len(search), len(lines))), np.empty((rows_with_spans, len(lines)))
        for place, line in enumerate(lines):
            points[:, place], spans[:, place] = line.problem, line.span
        leave_out = np.array([-1]) if search.leave_out is None else search.leave_out
        return Probes(
            _frozen(search.codes, np.int32),
            _frozen(_one_if_same(search.weights), np.float64),
            _frozen(search.tolerance, np.float64),
            search.order.astype(np.uint32),
            search.prefer.astype(np.uint32),
            np.where(leave_out < 0, -1, self._arrays["slot"][leave_out]),
            points,
            spans,
            np.array([line.offset for line in lines], np.float64),
            self._tables.locate(search, spread),
            self._tables.costs,
            self._tables.floors,
        )

    def _run(self, search: Search, probes: Probes, first: int, last: int) -> Found:
        from biasengine.retrieval import kernel

        blocks, width = self._blocks, len(self._blocks.kind)
        keys = self._slots if search.by_row else self._arrays["label"]
        room, parts = 8 * LANES + 2 * (last - first) * search.k, []
        while first < last:
            work = Scratch(
                np.empty((3, width, 3), np.int64),
                np.empty((3, width, 3), np.float32),
                np.empty(width, np.uint32),
                np.empty(len(blocks.start), np.float32),
                np.empty(-(-len(blocks.cells) // LANES), bool),
                np.empty(search.k),
                np.empty(2 * (len(keys) if search.by_row else self._labels), np.int64),
                *(np.empty(room, dtype) for dtype in (np.int64, np.float64, np.int64, np.int64)),
            )
            first, used = kernel.search(blocks, keys, probes, first, last, search.k, search.rings, work)
            row, distance, key, count = (array[:used] for array in work[-4:])
            parts.append(Found(row, distance, key >> 1, count, (key & 1).astype(bool)))
            room *= 2
        return Found.concatenate(parts)

    @functools.cached_property
    def _slots(self) -> Array:
        return read_only(np.arange(len(self._blocks.row), dtype=np.int32))

    @functools.cached_property
    def _rows_by_slot(self) -> tuple[Ints, Ints]:
        return np.argsort(self._arrays["slot"], kind="stable"), self._blocks.count.cumsum()

    def _members(self, found: Found, leave_out: Ints | None) -> Found:
        """In place of each slot, its rows."""
        rows, ends = self._rows_by_slot
        sizes = self._blocks.count[found.key]
        stored = rows[np.repeat(ends[found.key] - sizes.cumsum(), sizes) + np.arange(sizes.sum())]
        found = found.take(np.repeat(np.arange(len(sizes)), sizes))
        found = replace(found, key=stored, count=np.ones(len(stored), np.int64))
        if leave_out is not None:
            found = found.take(found.key != leave_out[found.row])
        return found.take(np.lexsort((found.key, found.distance, found.row)))
