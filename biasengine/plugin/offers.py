"""A bias, metric, learner, task, format or command, and the plugin that offers it."""

import contextlib
import difflib
import functools
import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from biasengine.core.errors import BiasEngineError, PluginError, Span
from biasengine.language.definitions import Definition
from biasengine.language.print import show, show_value
from biasengine.plugin.hooks import OPTIONAL_METHODS, PHASES, name_of

if TYPE_CHECKING:
    from biasengine.plugin.parameters import Parameter

DEBUG_HINT = "Run again with --debug to see its traceback."
TITLES = {
    "function": "function",
    "case": "bias on stored cases",
    "plan": "named plan",
    "vote": "vote rule",
    "answer": "stage on answers",
}


@dataclass(eq=False)
class Plugin:
    package: str
    """The distribution's name, or the stem of the file."""
    version: str
    module: ModuleType | object
    file: Path | None = None
    """The file that the user named, if any; `reload` reads it again."""
    source: bytes = b""
    """That file's content when it was loaded."""

    def is_called(self, name: str) -> bool:
        names = [self.package, *([self.file.stem] if self.file else [])]
        return canonical(name) in map(canonical, names)


def canonical(package: str) -> str:
    """A package's name as it stands before the dot in an expression."""
    name = re.sub(r"\W+", "_", package).lower()
    return f"_{name}" if name[:1].isdigit() else name


def _is_engines(base: type) -> bool:
    return base.__module__.startswith("biasengine.")


def _is_method(name: str, member: object) -> bool:
    return name[0] != "_" and (inspect.isroutine(member) or isinstance(member, property))


@dataclass(frozen=True, eq=False)
class Offer:
    """One named thing that a plugin offers: its `kind`, and the function or class (`target`) behind it."""

    kind: str
    name: str
    target: Any
    plugin: Plugin

    @functools.cached_property
    def qualified(self) -> str:
        return f"{canonical(self.plugin.package)}.{self.name}"

    @property
    def title(self) -> str:
        """What it is, for messages: `weight bias`, `learner`."""
        return f"{self.kind} bias" if self.kind in PHASES else TITLES.get(self.kind, self.kind)

    @property
    def doc(self) -> str:
        return inspect.cleandoc(getattr(self.target, "help", None) or self._docstring)

    @property
    def _docstring(self) -> str:
        return show(self.target.body) if self.is_definition else self.target.__doc__ or ""

    @property
    def is_definition(self) -> bool:
        """Whether it is a `let` of a `.bias` file."""
        return isinstance(self.target, Definition)

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    @functools.cached_property
    def learns(self) -> bool:
        return isinstance(self.target, type)

    @functools.cached_property
    def methods(self) -> frozenset[str]:
        """The public methods and properties that the plugin's own classes define."""
        own = [base for base in getattr(self.target, "__mro__", ()) if not _is_engines(base)]
        return frozenset(
            name for base in own for name, member in vars(base).items() if _is_method(name, member)
        )

    @functools.cached_property
    def misspelt(self) -> dict[str, str]:
        """Methods that the engine never calls, each with the nearly equal name of one that it would."""
        bases = filter(_is_engines, getattr(self.target, "__mro__", ()))
        known = {name for base in bases for name, member in vars(base).items() if _is_method(name, member)}
        known.update(OPTIONAL_METHODS.get(self.kind, ()))
        return {
            name: near
            for name in sorted(self.methods - known)
            for near in difflib.get_close_matches(name, known - self.methods, 1, 0.82)
            if not name.startswith(f"{near}_")  # that is a helper's name
        }

    @property
    def is_built_in(self) -> bool:
        """Whether it comes with biasengine."""
        return self.plugin.package == "biasengine"

    @property
    def _declared_needs(self) -> tuple[str, ...]:
        declared = getattr(self.target, "needs", ())
        return (declared,) if isinstance(declared, str) else tuple(declared)

    @property
    def reads_order(self) -> bool:
        """Whether this is a bias on stored cases that says that it reads the order of storing."""
        return self.kind == "case" and "order" in self._declared_needs

    @property
    def needs(self) -> tuple[str, ...]:
        """What it needs of the cases."""
        return tuple(need for need in self._declared_needs if not (need == "order" and self.reads_order))

    @functools.cached_property
    def parameters(self) -> list["Parameter"]:
        from biasengine.plugin.parameters import parameters_of

        if self.kind == "command" or self.is_definition:
            return []
        if self.kind == "function":
            return parameters_of(self.target().apply, 1) if self.learns else parameters_of(self.target, 0)
        if self.kind == "plan":
            return parameters_of(self.target, int(self.chooses))
        return parameters_of(self.target, 0 if self.learns else 2 if self.kind == "discard" else 1)

    @functools.cached_property
    def chooses(self) -> bool:
        """Whether this is a named plan that is chosen from the training cases."""
        return (
            self.kind == "plan"
            and not self.is_definition
            and list(inspect.signature(self.target).parameters)[:1] == ["cases"]
        )

    @property
    def features_place(self) -> int:
        """Where a metric's features stand among its arguments: after a formula that it needs, else first."""
        from biasengine.formula.formula import Formula
        from biasengine.plugin.parameters import REQUIRED

        return sum(Formula in p.types and p.default is REQUIRED for p in self.parameters[:1])

    @property
    def signature(self) -> str:
        """How to call it in an expression, with the defaults."""
        from biasengine.plugin.parameters import REQUIRED

        if self.is_definition:
            return str(self.target.signature)
        shown = []
        for parameter in self.parameters:
            default = "" if parameter.default is REQUIRED else f"={show_value(parameter.default)}"
            written = parameter.written + ("…" if parameter.variadic else default)
            shown.append("name = formula, …" if parameter.any_keyword else written)
        if self.kind == "metric":
            shown.insert(self.features_place, "features…")
        return f"{self.name}({', '.join(shown)})" if shown else self.name

    def fault(self, what: str, span: Span | None = None, hint: str = "") -> PluginError:
        message = f"the {self.title} `{self.name}` of {self.plugin.package} {what}"
        return PluginError(message, hint or "Correct the plugin, or tell its author.", span=span)

    def blame(self, error: BaseException, span: Span | None = None) -> BaseException:
        """What to raise when this offer's code has raised `error`."""
        if isinstance(error, BrokenPipeError | MemoryError):
            return error
        if isinstance(error, BiasEngineError):
            if error.span is None and error.file is None:
                error.span = span
            return error
        fault = self.fault(f"failed: {type(error).__name__}: {error}", span, DEBUG_HINT)
        fault.__cause__ = error
        return fault

    @contextlib.contextmanager
    def guard(self, span: Span | None = None) -> Iterator[None]:
        """Turns whatever this offer's code raises into an error that names it."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self.blame(error, span)  # noqa: B904 (`blame` sets the cause)


def checked_offer(kind: str, target: Any, plugin: Plugin) -> Offer:
    """The offer of `target`. Raises TypeError unless it is what a hook of this `kind` may give."""
    if kind == "plan" and isinstance(target, Definition):
        return Offer(kind, target.name, target, plugin)
    if kind == "command":
        import click

        if not isinstance(target, click.Command):
            raise TypeError("a command must be a click.Command")
        return Offer(kind, name_of(target), target, plugin)
    if kind in ("case", "plan"):
        if not callable(target) or isinstance(target, type):
            raise TypeError(f"a {TITLES[kind]} must be a function")
    elif kind not in (*PHASES, "answer", "function"):
        base = getattr(sys.modules["biasengine.plugin"], "VoteRule" if kind == "vote" else kind.title())
        if not (isinstance(target, type) and issubclass(target, base)):
            raise TypeError(f"a {kind} must be a subclass of {base.__name__}")
    elif not callable(target) or (isinstance(target, type) and not {"fit", "apply"} <= set(dir(target))):
        raise TypeError(f"a {TITLES.get(kind, 'bias')} must be a function, or a class with `fit` and `apply`")
    offer = Offer(kind, name_of(target), target, plugin)
    if not offer.name.replace("-", "_").replace(".", "_" if kind == "format" else ".").isidentifier():
        raise TypeError(f"`{offer.name}` is no name that a user could write")
    _ = offer.parameters
    return offer
