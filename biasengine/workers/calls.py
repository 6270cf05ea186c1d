"""What passes between the process that gives out work and its workers: the setup, calls and replies."""

import functools
import hashlib
import io
import logging.handlers
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from biasengine.core.errors import BiasEngineError, PluginError, log
from biasengine.plan.compile import compile_plan
from biasengine.plan.plan import Plan
from biasengine.plugin.offers import Plugin
from biasengine.plugin.registry import Registry

Reply: TypeAlias = tuple[Any, BiasEngineError | None, list[str]]
"""A call's result, or its error; and its notices."""


def code_version(plugin: Plugin) -> str:
    """A plugin's version, with a digest of its main file, so that an edit changes it."""
    text = (plugin.source or _on_disk(plugin)).replace(b"\r", b"")
    return f"{plugin.version}+{hashlib.sha256(text).hexdigest()[:8]}"


def _on_disk(plugin: Plugin) -> bytes:
    source = Path(getattr(plugin.module, "__file__", None) or "")
    return source.read_bytes() if source.is_file() else b""


def is_portable(plugin: Plugin) -> bool:
    """Whether another process would load the same: not if it was registered as an object, or edited since."""
    return plugin.source == _on_disk(plugin) if plugin.source else bool(plugin.version)


class _CallPickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return value.key if isinstance(value, Plan) else None


def pack_call(function: Callable[[Any, Any], Any], item: Any) -> bytes:
    """A call as bytes. A plan holds plugins' code, so it is sent as its key and compiled by the worker."""
    _CallPickler(packed := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump((function, item))
    return packed.getvalue()


class WorkerState:
    """What each worker is sent once: how to build the object that calls are made on, and from which plugins.

    It names the plugins and never holds their code. `build` takes the keywords `registry` and `jobs`.
    """

    def __init__(self, build: Callable[..., Any], registry: Registry, needed: Iterable[Plugin]) -> None:
        self._build, self._files = pickle.dumps(build, pickle.HIGHEST_PROTOCOL), registry.files
        self._needed = {plugin.package: code_version(plugin) for plugin in needed}
        self._target: Any = None

    def _load_plugins(self, worker: str) -> Registry:
        registry = Registry(file for file in self._files if Path(file).is_file())
        for package, wanted in self._needed.items():
            found = [code_version(plugin) for plugin in registry.plugins if plugin.is_called(package)]
            subject = f"on {worker}, the plugin {package}"
            if package in registry.failures:
                raise PluginError(f"{subject} failed to load: {registry.failures[package]}")
            if wanted not in found:
                raise PluginError(
                    f"{subject} is {'another version' if found else 'missing'}",
                    "Install the same plugins on every worker; a --plugin file must lie at the same path.",
                )
        return registry

    def reply(self, call: bytes, threads: int, worker: str = "a worker") -> Reply:
        """Make a packed call, and keep its error and notices for the user. `worker` is this one's name."""
        log.addHandler(recorder := logging.handlers.BufferingHandler(sys.maxsize))
        try:
            if self._target is None:
                registry = self._load_plugins(worker)
                self._plan = functools.cache(lambda key: compile_plan(key, registry, quiet=True))
                self._target, self._build = pickle.loads(self._build)(registry=registry, jobs=threads), b""
            function, item = _CallUnpickler(call, self._plan).load()
            result, error = function(self._target, item), None
        except BiasEngineError as raised:
            result, error = None, raised
        finally:
            log.removeHandler(recorder)
        # A plugin that fails to load was reported by the process that gives the work.
        return result, error, [record.getMessage() for record in recorder.buffer if not record.exc_info]


class _CallUnpickler(pickle.Unpickler):
    def __init__(self, call: bytes, plan_of: Callable[[str], Plan]) -> None:
        super().__init__(io.BytesIO(call))
        self._plan_of = plan_of

    def persistent_load(self, key: str) -> Plan:
        return self._plan_of(key)


def unpack_reply(reply: Reply) -> Any:
    """Give a reply's notices in this process, then raise its error or return its result."""
    result, error, notices = reply
    for message in notices:
        log.warning("%s", message)
    if error:
        raise error
    return result
