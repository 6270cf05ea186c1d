"""The search that users get."""

import contextlib
import functools
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints, read_only
from biasengine.cases.hashing import mix
from biasengine.retrieval.layout import LANES, LINE, Array, Blocks, Probes, Scratch
from biasengine.retrieval.reference import scan
from biasengine.retrieval.search import Found, Line, Search
from biasengine.retrieval.tables import Mapper, Tables

_GREATEST_K = 2000
"""Beyond this, keeping the k best in order costs more than skipping saves."""
_ROWS_FOR_A_THREAD = 64
_ROWS_TO_SORT = 256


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
        probes, sequence = self._probes(search, spread), self._sequence(search)
        # Rows differ much in their cost, so each thread takes several short stretches.
        pieces = min(16 * jobs, len(search) // _ROWS_FOR_A_THREAD) if jobs > 1 else 1
        stretches = np.array_split(sequence, pieces) if pieces > 1 else [sequence]
        parts = [
            part
            for parts in spread(lambda rows: self._run(search, probes, rows), stretches)
            for part in parts
        ]
        sizes, distance, key, count = (
            parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        )
        if len(search) >= _ROWS_TO_SORT:
            turn = np.empty_like(sequence)
            turn[sequence] = np.arange(len(sequence))
            ends, sizes = sizes.cumsum()[turn], sizes[turn]
            entries = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(len(key))
            distance, key, count = distance[entries], key[entries], count[entries]
        found = Found(np.arange(len(search)).repeat(sizes), distance, key >> 1, count, (key & 1).astype(bool))
        return self._members(found, search.leave_out) if search.by_row else found

    def _sequence(self, search: Search) -> Ints:
        """The rows, with like ones together: they open the same blocks, and equal ones are searched once."""
        if len(search) < _ROWS_TO_SORT:
            return np.arange(len(search))
        codes = ((search.codes + 1) * (_one_if_same(search.weights) > 0)).astype(np.uint32)
        keys = (
            codes @ mix(np.arange(1, codes.shape[1] + 1, dtype=np.uint64)).astype(np.uint32) >> 12
        ).astype(np.uint64)
        for column, shift in zip(self._blocks.heaviest.tolist(), (53, 42, 31, 20), strict=False):
            keys |= (codes[:, column] & 0x7FF).astype(np.uint64) << np.uint64(shift)
        return keys.argsort()

    def _probes(self, search: Search, spread: Mapper) -> Probes:
        lines = [line for column in self._lines if isinstance(line := search.measures[column], Line)]
        rows_with_spans = len(search) if any(np.ndim(line.span) for line in lines) else 1
        points, spans = np.empty((len(search), len(lines))), np.empty((rows_with_spans, len(lines)))
        for place, line in enumerate(lines):
            points[:, place], spans[:, place] = line.problem, line.span
        leave_out = np.full(len(search), -1, np.int32)
        if search.leave_out is not None:
            np.copyto(leave_out, self._arrays["slot"][search.leave_out], where=search.leave_out >= 0)
        return Probes(
            _frozen(search.codes, np.int32),
            _frozen(_one_if_same(search.weights), np.float64),
            _frozen(search.tolerance, np.float64),
            search.order.astype(np.uint32),
            search.prefer.astype(np.uint32),
            leave_out,
            points,
            spans,
            np.array([line.offset for line in lines], np.float64),
            self._tables.locate(search, spread),
            self._tables.costs,
            self._tables.floors,
        )

    def _run(self, search: Search, probes: Probes, rows: Ints) -> list[tuple[Array, ...]]:
        """In parts: how many entries each row has, and the entries' distances, keys and counts."""
        from biasengine.retrieval import kernel

        blocks, width = self._blocks, len(self._blocks.kind)
        keys = self._slots if search.by_row else self._arrays["label"]
        room, parts = 16 * LANES + 2 * len(rows) * search.k, []
        while len(rows):
            work = Scratch(
                np.empty((3, width, 3), np.int64),
                np.empty((3, width, 3), np.float32),
                np.empty(width, np.uint32),
                np.empty(len(blocks.start), np.float32),
                np.empty(LANES, np.float32),
                np.empty(-(-len(blocks.cells) // LANES), bool),
                np.empty(search.k),
                np.empty(2 * (len(keys) if search.by_row else self._labels), np.int64),
                np.empty(room),
                np.empty(room, np.int64),
                np.empty(room, np.int64),
            )
            ends = np.zeros(len(rows) + 1, np.int64)
            done = kernel.search(blocks, keys, probes, rows, search.k, search.rings, work, ends[1:])
            used = ends[done]
            parts.append(
                (ends[1 : done + 1] - ends[:done], work.distance[:used], work.key[:used], work.count[:used])
            )
            rows, room = rows[done:], 2 * room
        return parts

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
