"""The indexed search: it prepares the problem rows, and shares them among threads of the compiled kernel."""

import contextlib
import functools
import itertools
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Ints, read_only, unbroadcast
from biasengine.cases.hashing import mix
from biasengine.retrieval.layout import LANES, LINE, Array, Blocks, ProblemRows, Scratch, check, damaged
from biasengine.retrieval.reference import scan
from biasengine.retrieval.search import Found, Line, Search
from biasengine.retrieval.tables import Mapper, Tables

_GREATEST_K = 2000
"""Beyond this, keeping the k best in order costs more than skipping saves."""
_ROWS_FOR_A_THREAD = 64
_ROWS_TO_SORT = 256
_SPARE_ROWS, _SPARE_ROOM = 32, 4096
"""Small searches reuse one scratch, whose making would take longer than they do."""


def _for_kernel(array: Array, dtype: type) -> Array:
    """Numba compiles once for each type of argument, and being writable is part of the type."""
    return read_only(np.ascontiguousarray(array, dtype))


class Index:
    """Finds what `scan` finds, but opens only the blocks of rows that may hold a neighbour.

    Parameters
    ----------
    arrays : the result of `build`, perhaps by way of a file. If they are damaged, it raises `ModelError`.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._blocks = Blocks(*(read_only(np.asarray(arrays[name])) for name in Blocks._fields))
        check(self._blocks)
        self._columns = np.arange(len(self._blocks.kind), dtype=np.uint32)
        self._lines: list[int] = np.flatnonzero(self._blocks.kind == LINE).tolist()
        self._idle = np.asarray(arrays["idle"])
        self._tables = Tables(self._blocks)
        self._lock = threading.Lock()
        self._no_tail = self._blocks.codes[:0], self._blocks.label[:0]
        greatest_key = 2 * int(self._blocks.label.max(initial=0)) + 1
        self._key_places = 1 << min(17, max(10, greatest_key.bit_length()))
        """The size of the table that finds an earlier hit with the same label."""
        self._spare = self._scratch(_SPARE_ROWS, _SPARE_ROOM)

    def suits(self, search: Search) -> bool:
        """Whether this index can do `search`: that is, whether it uses no column that was built as `idle`."""
        idle = self._idle
        return not len(idle) or not (
            unbroadcast(search.weights)[:, idle].any() or (search.prefer[:, None] == idle).any()
        )

    def search(self, search: Search, jobs: int = 1, tail: tuple[Ints, Ints] | None = None) -> Found:
        """Find the neighbours.

        Parameters
        ----------
        search : the problem rows, and how far to look.
        jobs : the most threads to use.
        tail : the codes and labels of a few more stored rows, for a search without measures.
        """
        blocks, tail = self._blocks, tail or self._no_tail
        widths = {search.codes.shape[1], search.weights.shape[1], tail[0].shape[1], len(self._columns)}
        if len(widths) > 1 or len(search.order) > len(self._columns) or len(tail[0]) != len(tail[1]):
            raise damaged()
        if search.k > _GREATEST_K or not len(search):
            labels = np.concatenate([blocks.label[blocks.slot], tail[1]])
            return scan(np.concatenate([blocks.codes, tail[0]]), labels, search)
        jobs = max(1, min(jobs, len(search) // _ROWS_FOR_A_THREAD))
        parts = []
        with self._lock, ThreadPoolExecutor(jobs) if jobs > 1 else contextlib.nullcontext() as pool:
            mapper: Mapper = pool.map if pool else map
            for rows in self._tables.portions(search):
                portion = search if rows is None else search.take(rows)
                found = self._search(portion, self._problem_rows(portion, tail, mapper), mapper, jobs)
                if rows is None:
                    return found
                parts.append(replace(found, row=rows[found.row]))
        return Found.merge(parts)

    def _search(self, search: Search, problems: ProblemRows, mapper: Mapper, jobs: int) -> Found:
        sequence = self._sequence(search)
        # Rows differ much in their cost, so each thread takes several short stretches.
        pieces = min(16 * jobs, len(search) // _ROWS_FOR_A_THREAD)
        stretches = np.array_split(sequence, pieces) if jobs > 1 and pieces > 1 else [sequence]
        parts = list(itertools.chain(*mapper(functools.partial(self._run, search, problems), stretches)))
        sizes, distance, key, count = map(np.concatenate, zip(*parts, strict=True))
        if len(search) >= _ROWS_TO_SORT:
            turn = np.empty_like(sequence)
            turn[sequence] = np.arange(len(sequence))
            ends, sizes = sizes.cumsum()[turn], sizes[turn]
            entries = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(len(key))
            distance, key, count = distance[entries], key[entries], count[entries]
        return Found(np.arange(len(search)).repeat(sizes), distance, key >> 1, count, (key & 1).astype(bool))

    def _sequence(self, search: Search) -> Ints:
        """An order for the problem rows in which like ones follow each other.

        Those open the same blocks, which are then in the processor's cache, and equal ones are searched once.
        """
        if len(search) < _ROWS_TO_SORT:
            return np.arange(len(search))
        codes = search.codes.astype(np.int32, copy=False).view(np.uint32)
        weighed = unbroadcast(search.weights) > 0
        codes = codes if weighed.all() else codes * weighed
        factors = mix(np.arange(1, codes.shape[1] + 1, dtype=np.uint64)).astype(np.uint32)
        keys: Array = (np.einsum("rc,c->r", codes, factors) >> 12).astype(np.uint64)
        for column, shift in zip(self._blocks.heaviest.tolist(), (53, 42, 31, 20), strict=False):
            keys |= (codes[:, column] & 0x7FF).astype(np.uint64) << np.uint64(shift)
        return keys.argsort()

    def _problem_rows(self, search: Search, tail: tuple[Ints, Ints], mapper: Mapper) -> ProblemRows:
        lines = [line for column in self._lines if isinstance(line := search.measures[column], Line)]
        rows_with_spans = len(search) if any(np.ndim(line.span) for line in lines) else 1
        points, spans = np.empty((len(search), len(lines))), np.empty((rows_with_spans, len(lines)))
        for place, line in enumerate(lines):
            points[:, place], spans[:, place] = line.problem, line.span
        leave_out = np.empty(len(search), np.int32)
        leave_out[:] = -1 if search.leave_out is None else search.leave_out
        return ProblemRows(
            _for_kernel(search.codes, np.int32),
            _for_kernel(unbroadcast(search.weights), np.float64),
            _for_kernel(search.tolerance, np.float64),
            self._columns[search.order],
            self._columns[search.prefer],
            leave_out,
            _for_kernel(tail[0], np.int32),
            _for_kernel(tail[1], np.int32),
            points,
            spans,
            np.array([line.offset for line in lines], np.float64),
            self._tables.locate(search, mapper),
            self._tables.costs,
            self._tables.floors,
        )

    def _scratch(self, rows: int, room: int) -> Scratch:
        blocks, width = self._blocks, len(self._blocks.kind)
        return Scratch(
            np.empty((3, width, 3), np.int64),
            np.empty((3, width, 3), np.float32),
            np.empty(width, np.uint32),
            np.empty(len(blocks.start), np.float32),
            np.empty(LANES, np.float32),
            np.empty(-(-len(blocks.cells) // LANES), bool),
            np.empty(_GREATEST_K),
            np.zeros(self._key_places, np.int64),
            np.zeros(rows + 1, np.int64),
            np.empty(room),
            np.empty(room, np.int64),
            np.empty(room, np.int64),
        )

    def _run(self, search: Search, problems: ProblemRows, rows: Ints) -> list[tuple[Array, ...]]:
        """Run the kernel on `rows`, with more room each time that it runs out.

        Each run gives how many entries each of its rows has, and the entries' distances, keys and counts.
        """
        from biasengine.retrieval import kernel

        room = _SPARE_ROOM + 2 * len(rows) * search.k
        parts: list[tuple[Array, ...]] = []
        work = self._spare if len(search) <= _SPARE_ROWS else self._scratch(len(rows), room)
        asked = search.k, float(search.radius), search.rings, search.by_row
        while True:
            done = kernel.search(self._blocks, problems, rows, *asked, work)
            used, sizes = work.ends[done], work.ends[1 : done + 1] - work.ends[:done]
            parts.append((sizes, work.distance[:used], work.key[:used], work.tally[:used]))
            if done == len(rows):
                return parts
            rows, room = rows[done:], 2 * room
            work = self._scratch(len(rows), room)
