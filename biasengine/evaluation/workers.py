"""Running calls on one object, of which every worker builds its own copy: here, in processes, or on Dask."""

import hashlib
import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

from biasengine.core.errors import BiasEngineError, PluginError, log
from biasengine.plugin.offers import Plugin
from biasengine.plugin.registry import Registry

PATIENCE = 1.5
"""About the seconds that starting other processes takes."""
_CALLS_AHEAD = 4

_Desk = TypeVar("_Desk")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
Reply: TypeAlias = tuple[Any, BiasEngineError | None, list[str]]
"""A call's result, or its error; and its notices."""


def edition(plugin: Plugin) -> str:
    """What tells one state of a plugin's code from another."""
    text = (plugin.source or _on_disk(plugin)).replace(b"\r", b"")
    return f"{plugin.version}+{hashlib.sha256(text).hexdigest()[:8]}"


def _on_disk(plugin: Plugin) -> bytes:
    source = Path(getattr(plugin.module, "__file__", None) or "")
    return source.read_bytes() if source.is_file() else b""


def _portable(plugin: Plugin) -> bool:
    """Whether another process would load the same: not if it was registered as an object, or edited since."""
    return plugin.source == _on_disk(plugin) if plugin.source else bool(plugin.version)


@dataclass(frozen=True)
class Brief(Generic[_Desk]):
    """All that a worker is sent, once. It names plugins and never holds their code."""

    build: Callable[[Registry, int], _Desk]
    """Makes the object from a registry and a number of threads."""
    files: Sequence[str]
    needed: dict[str, str]
    """The edition of each plugin that the work uses, by package."""

    def open(self, threads: int) -> _Desk:
        registry = Registry(file for file in self.files if Path(file).is_file())
        for package, wanted in self.needed.items():
            found = [edition(plugin) for plugin in registry.plugins if plugin.is_called(package)]
            if package in registry.failures:
                raise PluginError(f"the plugin {package} failed to load: {registry.failures[package]}")
            if wanted not in found:
                raise PluginError(
                    f"the plugin {package} is {'another version' if found else 'missing'}",
                    "Install the same plugins on every worker; a --plugin file must lie at the same path.",
                )
        return self.build(registry, threads)


class _Recorder(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if not record.exc_info:  # a plugin that fails to load was reported by the process that gives the work
            self.notices.append(record.getMessage())


def reply(call: Callable[[], Any]) -> Reply:
    """Make a call in a worker, keeping what the user should hear of it."""
    recorder = _Recorder()
    log.addHandler(recorder)
    try:
        return call(), None, recorder.notices
    except BiasEngineError as error:
        return None, error, recorder.notices
    finally:
        log.removeHandler(recorder)


def received(answer: Reply) -> Any:
    result, error, notices = answer
    for message in notices:
        log.warning("%s", message)
    if error:
        raise error
    return result


class Pool(Protocol):
    size: int

    def submit(self, method: Callable[[Any, Any], Any], item: Any) -> Any: ...
    def wait(self, future: Any) -> Reply: ...
    def close(self) -> None: ...


class Post:
    """A worker's side: the brief as it was sent, and the object that is built at the first call."""

    def __init__(self, brief: Brief[Any]) -> None:
        self.sent = pickle.dumps(brief, pickle.HIGHEST_PROTOCOL)
        self._desk: Any = None

    def desk(self, threads: int) -> Any:
        if self._desk is None:
            self._desk, self.sent = pickle.loads(self.sent).open(threads), b""
        return self._desk


class Workers(Generic[_Desk]):
    """Work starts on `desk`, in this process, and spreads over `jobs` cores once it has lasted.

    With the address of a `cluster`, all of it is done there. `most` is the number of calls, if known.
    """

    def __init__(
        self,
        desk: _Desk,
        build: Callable[[Registry, int], _Desk],
        registry: Registry,
        needed: Iterable[Plugin],
        *,
        jobs: int = 1,
        most: int | None = None,
        cluster: str | None = None,
    ) -> None:
        needed = list(needed)
        self._desk, self._jobs, self._open_ended = desk, jobs, most is None
        self._spent = self._pace = 0.0
        self._brief = Brief(build, registry.files, {plugin.package: edition(plugin) for plugin in needed})
        self._processes = min(jobs, most or jobs) if all(map(_portable, needed)) else 1
        self._pool: Pool | None = None
        if cluster is not None:
            from biasengine.evaluation.cluster import Cluster

            self._pool = Cluster(cluster, self._brief)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.close()

    @property
    def size(self) -> int:
        return self._pool.size if self._pool else 1

    def _worth_spreading(self, calls: int) -> bool:
        if min(self._processes, calls) < 2 or self._spent < PATIENCE:
            return False
        return self._pace * calls >= 4 * PATIENCE or (self._open_ended and self._spent >= 3 * PATIENCE)

    def map(
        self, method: Callable[[_Desk, _Item], _Result], items: Sequence[_Item]
    ) -> Generator[_Result, None, None]:
        """The results, in the order of the items."""
        waiting = deque(items)
        while waiting and not self._pool:
            if self._worth_spreading(len(waiting)):
                from biasengine.evaluation.processes import Processes

                self._pool = Processes(self._brief, self._processes, self._jobs // self._processes)
                break
            began = time.monotonic()
            result = method(self._desk, waiting.popleft())
            self._pace = time.monotonic() - began
            self._spent += self._pace
            yield result
        running: deque[Any] = deque()
        while self._pool and (waiting or running):
            while waiting and len(running) < _CALLS_AHEAD * self._pool.size:
                running.append(self._pool.submit(method, waiting.popleft()))
            yield received(self._pool.wait(running.popleft()))
