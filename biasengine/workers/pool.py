"""Running calls on one object, of which every worker builds its own copy: here, in processes, or on Dask."""

import operator
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import Any, Generic, Protocol, Self, TypeVar

from biasengine.plugin.offers import Plugin
from biasengine.plugin.registry import Registry
from biasengine.workers.calls import Reply, WorkerState, is_portable, pack_call, unpack_reply

STARTUP_SECONDS = 1.5
"""About the time that starting other processes takes."""
_CALLS_AHEAD = 4

_Target = TypeVar("_Target")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _Pool(Protocol):
    size: int

    def submit(self, call: bytes) -> Any: ...
    def wait(self, future: Any) -> Reply: ...
    def close(self) -> None: ...


class Workers(Generic[_Target]):
    """Work starts on `target`, in this process, and spreads over `jobs` cores once it has lasted.

    Each worker makes its own target with `build`, from the `needed` plugins. With the address of a
    `cluster`, all the work is done there. `most` is the number of calls, if known.
    """

    def __init__(
        self,
        target: _Target,
        build: Callable[..., _Target],
        registry: Registry,
        needed: Iterable[Plugin],
        *,
        jobs: int = 1,
        most: int | None = None,
        cluster: str | None = None,
    ) -> None:
        needed = list(needed)
        self._target, self._jobs, self._open_ended = target, jobs, most is None
        self._seconds_spent = self._last_call_seconds = 0.0
        self._recipe = build, registry, needed
        self._processes = min(jobs, most or jobs) if all(map(is_portable, needed)) else 1
        self._pool: _Pool | None = None
        if cluster is not None:
            from biasengine.workers.cluster import Cluster

            self._pool = Cluster(cluster, WorkerState(*self._recipe))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.close()

    @property
    def size(self) -> int:
        """How many workers there are now."""
        return self._pool.size if self._pool else 1

    def _worth_spreading(self, calls: int) -> bool:
        if min(self._processes, calls) < 2 or self._seconds_spent < STARTUP_SECONDS:
            return False
        has_lasted = self._open_ended and self._seconds_spent >= 3 * STARTUP_SECONDS
        return has_lasted or self._last_call_seconds * calls >= 4 * STARTUP_SECONDS

    def map(
        self, function: Callable[[_Target, _Item], _Result], items: Iterable[_Item]
    ) -> Generator[_Result, None, None]:
        """`function(target, item)` for each item, in order. Items are taken only a few calls ahead."""
        waiting, running = iter(items), deque[Any]()
        for item in waiting:
            if not self._pool and self._worth_spreading(1 + operator.length_hint(waiting)):
                from biasengine.workers.processes import Processes

                threads = self._jobs // self._processes
                self._pool = Processes(WorkerState(*self._recipe), self._processes, threads)
            if self._pool:
                running.append(self._pool.submit(pack_call(function, item)))
                if len(running) >= _CALLS_AHEAD * self._pool.size:
                    yield unpack_reply(self._pool.wait(running.popleft()))
            else:
                began = time.monotonic()
                result = function(self._target, item)
                self._last_call_seconds = time.monotonic() - began
                self._seconds_spent += self._last_call_seconds
                yield result
        while self._pool and running:
            yield unpack_reply(self._pool.wait(running.popleft()))
