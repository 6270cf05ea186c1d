"""Finding plugins, and looking up what they offer."""

import copy
import functools
import importlib.metadata
import itertools
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType

import pluggy

from biasengine.core.errors import (
    ExpressionError,
    InputError,
    PluginError,
    Span,
    choices,
    log,
    notice,
    visible,
)
from biasengine.plugin.bias_files import SUFFIX, BiasFile
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, BIAS_KINDS, HOOK_OF, HOOK_VERSION, STAGE_KINDS, Hooks
from biasengine.plugin.offers import TITLES, Offer, Plugin, canonical, checked_offer

_serial = itertools.count()


class Registry:
    """The installed plugins, and those in `files`. A plugin that fails is left out, with one warning."""

    def __init__(self, files: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._manager = _new_manager()
        self._offers: dict[str, list[Offer]] = {}
        self.plugins: list[Plugin] = []
        self.failures: dict[str, str] = {}
        self._authors: Sequence[str] = ()
        points = importlib.metadata.entry_points(group="biasengine")
        # By package, since two packages may give their entry points one name.
        found = {(point.dist.name, point.value): point for point in points if point.dist}
        for (package, _), point in sorted(found.items()):
            try:
                self.register(_plugin_at(point), package, point.dist.version if point.dist else "")
            except (Exception, SystemExit) as error:
                self._leave_out(package, error)
        for file in [files] if isinstance(files, str | os.PathLike) else files:
            try:
                self.load(file)
            except PluginError as error:
                self._leave_out(str(file), error.__cause__ or error)

    @staticmethod
    @functools.cache
    def installed() -> "Registry":
        """The registry that is used where none is passed."""
        return Registry()

    @property
    def files(self) -> list[str]:
        """The plugin files, from which a worker can build the same registry."""
        return [str(plugin.file) for plugin in self.plugins if plugin.file]

    def copy(self) -> "Registry":
        """A registry with the same plugins, to which more can be added without changing this one."""
        other = copy.copy(self)
        other._manager, other._offers, other.failures = (
            _new_manager(),
            dict(self._offers),
            dict(self.failures),
        )
        other.plugins = [*self.plugins]
        for plugin in self.plugins:
            other._manager.register(plugin.module, name=self._manager.get_name(plugin.module))
        return other

    def register(self, module: object, package: str, version: str = "") -> Plugin:
        """Add a `module`, or any object, that implements hooks, under this `package` name and `version`."""
        for plugin in self.plugins:
            if plugin.module is module:
                return plugin
        if (needed := getattr(module, "biasengine_hook_version", 1)) > HOOK_VERSION:
            raise PluginError(
                f"it needs version {needed} of the hooks, not {HOOK_VERSION}; upgrade biasengine"
            )
        try:
            self._manager.register(module, name=f"{package}#{next(_serial)}")
            self._manager.check_pending()
            if not self._manager.get_hookcallers(module):
                raise PluginError("it implements no hook; mark one with @hookimpl")
        except Exception:
            if self._manager.is_registered(module):
                self._manager.unregister(module)
            raise
        self.plugins.append(Plugin(package, version, module))
        self._offers.clear()
        return self.plugins[-1]

    def load(self, file: str | os.PathLike[str]) -> Plugin:
        """Load a plugin from a Python file or a `.bias` file, unless the same code is loaded already."""
        path = Path(file).expanduser().resolve()
        source = _source_of(path, str(file))
        for plugin in self.plugins:
            if plugin.file == path:
                return plugin
            own = getattr(plugin.module, "__file__", None)
            if not plugin.file and own and Path(own).is_file() and Path(own).read_bytes() == source:
                plugin.file, plugin.source = path, source
                return plugin
        package = path.parent.name if path.stem == "__init__" else path.stem
        for plugin in self.plugins:
            if plugin.file and not plugin.version and plugin.is_called(package):
                message = f"a plugin called `{package}` is loaded already, from {plugin.file}"
                raise InputError(message, "Rename one of the two files.", file=str(file))
        return self._execute(path, source, package, "")

    def reload(self, plugin: Plugin) -> Plugin:
        """Read a plugin's file again. If the new code fails, the old stays."""
        if not plugin.file:
            return plugin
        fresh = self._execute(
            plugin.file, _source_of(plugin.file, str(plugin.file)), plugin.package, plugin.version
        )
        self._manager.unregister(plugin.module)
        self.plugins.remove(plugin)
        self.failures = {
            what: why for what, why in self.failures.items() if what.partition(".")[0] != plugin.package
        }
        return fresh

    def _execute(self, path: Path, source: bytes, package: str, version: str) -> Plugin:
        if path.suffix.lower() == SUFFIX:
            plugin = self.register(BiasFile(str(path)), package, version)
            plugin.file, plugin.source = path, source
            return plugin
        module = ModuleType(f"_biasengine_file_{next(_serial)}_{canonical(path.stem)}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        try:
            # Compiled afresh, since cached bytecode can miss an edit made within a second.
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
            plugin = self.register(module, package, version)
        except (Exception, SystemExit) as error:
            del sys.modules[module.__name__]
            message = f"the plugin failed to load: {_describe(error)}"
            raise PluginError(message, "Correct it, and load it again.", file=str(path)) from error
        plugin.file, plugin.source = path, source
        return plugin

    def _leave_out(self, what: str, error: BaseException) -> None:
        if what not in self.failures:
            self.failures[what] = _describe(error)
            log.warning("%s", visible(f"the plugin {what} is left out: {_describe(error)}"), exc_info=error)

    def offers(self, *kinds: str) -> list[Offer]:
        """All that is offered of some kinds, each kind in order of name."""
        for kind in kinds:
            if kind not in self._offers:
                self._offers[kind] = sorted(
                    self._gather(kind), key=lambda offer: (offer.name, offer.qualified)
                )
        return [offer for kind in kinds for offer in self._offers[kind]]

    def _gather(self, kind: str) -> list[Offer]:
        found = []
        # Each implementation is called by itself, so that one that raises takes no other with it.
        for implementation in getattr(self._manager.hook, HOOK_OF[kind]).get_hookimpls():
            plugin = next(plugin for plugin in self.plugins if plugin.module is implementation.plugin)
            try:
                targets = implementation.function()
                if not isinstance(targets, list | tuple):
                    raise TypeError(f"{HOOK_OF[kind]} must return a list, not {type(targets).__name__}")
            except (Exception, SystemExit) as error:
                self._leave_out(plugin.package, error)
                continue
            for target in dict(zip(map(id, targets), targets, strict=True)).values():
                try:
                    found.append(checked_offer(kind, target, plugin))
                except Exception as error:
                    self._leave_out(f"{plugin.package}.{getattr(target, '__name__', repr(target))}", error)
        return found

    def _called(self, name: str, *kinds: str) -> list[Offer]:
        package, _, own = name.rpartition(".")
        return [
            o for o in self.offers(*kinds) if o.name == own and (not package or o.plugin.is_called(package))
        ]

    def lookup(self, name: str, *kinds: str) -> list[Offer]:
        """The offers of some `kinds` that `name` or `package.name` could mean.

        Another plugin's offer wins over a built-in, except that the names of commands are taken.
        """
        found = self._called(name, *kinds)
        return [offer for offer in found if offer.is_built_in == (offer.kind == "command")] or found

    def seen_by(self, packages: Sequence[str]) -> "Registry":
        """This registry for text that some `packages` wrote, in which `find` takes their own offers first."""
        view = copy.copy(self)
        view._authors = packages
        return view

    def find(self, name: str, *kinds: str, span: Span | None = None) -> Offer:
        """The one offer of some `kinds` that `name` means. An error underlines `span`."""
        called = self._called(name, *kinds)
        for package in self._authors:
            if own := [offer for offer in called if offer.plugin.is_called(package)]:
                return own[0]
        found = self.lookup(name, *kinds)
        what = "bias" if kinds[0] in BIAS_KINDS else TITLES.get(kinds[0], kinds[0])
        plural = "biases" if what == "bias" else f"{what}s"
        if kinds == AFTER_ARROW_KINDS:
            plural = "learners and stages on answers"
        if len(found) > 1:
            raise ExpressionError(
                f"`{name}` is offered by {' and by '.join(offer.plugin.package for offer in found)}",
                f"Choose one: {' or '.join(f'`{offer.qualified}`' for offer in found)}.",
                span=span,
            )
        if not found:
            hint = choices(name.rpartition(".")[2], (offer.name for offer in self.offers(*kinds)), plural)
            failed = f"\nThese plugins failed to load: {', '.join(self.failures)}." if self.failures else ""
            raise ExpressionError(f"there is no {what} called `{name}`", hint + failed, span=span)
        for hidden in called:
            if hidden is not found[0] and hidden.is_built_in:
                notice(
                    f"`{name}` means the {found[0].title} of {found[0].plugin.package};"
                    f" write `{hidden.qualified}` for the built-in {hidden.title}"
                )
        for method, meant in found[0].misspelt.items():
            notice(f"`{name}` has a method `{method}`, which is never called. Did its author mean `{meant}`?")
        return found[0]

    def short_name(self, offer: Offer) -> str:
        """The offer's own name, or its qualified one where that would be ambiguous."""
        kinds = next(
            (kinds for kinds in (STAGE_KINDS, AFTER_ARROW_KINDS) if offer.kind in kinds), (offer.kind,)
        )
        return offer.name if self.lookup(offer.name, *kinds) == [offer] else offer.qualified


def _new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("biasengine")
    manager.add_hookspecs(Hooks)
    return manager


def _plugin_at(point: importlib.metadata.EntryPoint) -> object:
    """The module that an entry point names; or the definitions, if it is `package:name.bias`."""
    if point.attr and point.attr.endswith(SUFFIX):
        package = importlib.import_module(point.module)
        return BiasFile(str(Path(next(iter(package.__path__)), point.attr)))
    return point.load()


def _source_of(path: Path, shown: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"cannot be read: {error.strerror}", "Name a plugin's .py or .bias file.", file=shown
        ) from error


def _describe(error: BaseException) -> str:
    return error.message if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
