"""Commands made from declarations: an operation's options, and those of the tasks and formats."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import click

from biasengine.core.files import protecting_inputs
from biasengine.data.options import OWN_OPTIONS, declared_options, flag, option_value
from biasengine.data.reading_options import DEFAULT_TASK
from biasengine.data.settings import RUN_OPTIONS
from biasengine.operations.declaring import OPERATIONS
from biasengine.operations.session import Session
from biasengine.operations.workspace import Request, Workspace, WrittenPlan
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry

_READING, _EVERYWHERE = "Reading files", "Running"
_ABOUT_PARTS = {
    "EXPR": "A plan; by default, the task's own.",
    "SPACE": "The plans to choose from.",
    "ID": "A case's id or number.",
}
_ABOUT_TASKS = "With --task NAME, --help lists that task's options, and those of the formats that it reads."


class _Flag(click.Option):
    """A declared option as a flag, which gives None if it is not used."""

    def __init__(self, parameter: Parameter, heading: str | None, *, both_ways: bool = False) -> None:
        self.parameter, self.heading, name = parameter, heading, parameter.written
        names, settings = [*["-o"] * (name == "output"), flag(name), f"flag_{name}"], dict[str, Any]()
        opposite, about = flag(name[3:] if name.startswith("no_") else f"no_{name}"), parameter.help
        if parameter.types == [bool]:
            names[0] += f"/{opposite}" * (both_ways or parameter.default is True)
            settings = {"is_flag": True, "default": None}
        else:
            usual = "A,B,…" if parameter.many else "N" if parameter.types == [int] else name.upper()
            listed = "" if parameter.types else "|".join(map(str, parameter.literals))
            metavar = getattr(parameter, "metavar", None) or listed or usual
            settings = {"metavar": metavar, "multiple": parameter.many}
        if not both_ways and parameter.default not in (REQUIRED, None, (), False):
            about += f" Default: {str(parameter.default).lower()}."
        required = not both_ways and parameter.default is REQUIRED
        super().__init__(names, help=about, required=required, **settings)

    def written(self, given: Any) -> Any:
        """What was `given`, with the lists of a repeated flag added up. Files' names may hold commas."""
        if self.multiple and not getattr(self.parameter, "names_files", False):
            return ",".join(given)
        return given


def _reading_flags(registry: Registry, task: str | None) -> Iterator[_Flag]:
    """Every option for reading files. Only those that mean something under `task` have a heading."""
    offers = registry.offers("task", "format")
    headings: dict[str, str | None] = {p.written: None for offer in offers for p in offer.parameters}
    for chosen in registry.lookup(task or DEFAULT_TASK, "task"):
        for offer in offers:
            if offer.kind == "format" and offer.target.holds == chosen.target.reads:
                headings |= {p.written: "Options of the formats" for p in offer.parameters}
        headings |= {p.written: f"Options of the task {chosen.name}" for p in chosen.parameters}
    for name, parameter in declared_options(registry).items():
        yield _Flag(parameter, headings.get(name, _READING), both_ways=True)


class _Command(click.Command):
    """A command that also takes the options for reading files, and those that every command takes."""

    reads_files = True
    _task: str | None = None
    _all: tuple[object, list[click.Parameter]] | None = None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [word for argument in args for word in argument.split("=", 1)]
        self._task = dict(itertools.pairwise(words)).get("--task")
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if self._all is None or self._all[0] != (ctx.obj, self._task):
            *own, help_ = super().get_params(ctx)
            taken = {name for parameter in own for name in parameter.opts}
            few = (_Flag(parameter, _READING) for parameter in OWN_OPTIONS[1:])
            shared: list[click.Option] = [
                *(_reading_flags(ctx.obj, self._task) if self.reads_files else few),
                *(_Flag(RUN_OPTIONS[name], _EVERYWHERE) for name in ("seed", "jobs")),
                click.Option(["--json", "as_json"], is_flag=True, help="Write JSON."),
                # `main` has dealt with these two; they stand here for the help.
                click.Option(["--plugin"], metavar="FILE", expose_value=False, help="Load a plugin's file."),
                click.Option(["--debug"], is_flag=True, expose_value=False, help="Show tracebacks."),
            ]
            self._all = (ctx.obj, self._task), [*own, *(o for o in shared if o.opts[0] not in taken), help_]
        return self._all[1]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            heading = getattr(option, "heading", "Options" if option in self.params else _EVERYWHERE)
            if heading and (row := option.get_help_record(ctx)):
                groups.setdefault(heading, []).append(row)
        for heading in sorted(groups, key=lambda heading: heading == _EVERYWHERE):
            with formatter.section(heading):
                formatter.write_dl(groups[heading])

    def session_and_options(
        self, given: dict[str, Any], own: Iterable[str]
    ) -> tuple[Session, dict[str, Any]]:
        """The session that the flags in `given` describe, and the values of the command's `own` options."""
        context, shared, values = click.get_current_context(), {}, {}
        for option in self.get_params(context):
            if isinstance(option, _Flag) and (value := given.pop(str(option.name))) not in (None, ()):
                name, value = option.parameter.written, option.written(value)
                if name in RUN_OPTIONS or name not in own:
                    shared[name] = option_value(RUN_OPTIONS[name], value) if name in RUN_OPTIONS else value
                else:
                    values[name] = option_value(option.parameter, value)
        return Session(context.obj, shared, as_json=given.pop("as_json")), values


def engine_command(name: str, *, reads_files: bool = True) -> Callable[[Callable[..., Any]], click.Command]:
    """Makes a command of a function that takes a `Session`, and then its own options."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        @functools.wraps(function)
        def callback(**given: Any) -> Any:
            registry = click.get_current_context().obj
            own = [option.parameter.written for option in command.params if isinstance(option, _Flag)]
            with protecting_inputs([*registry.files, *registry.failures]):
                session, values = command.session_and_options(given, own)
                return function(session, **given, **({"values": values} if values else {}))

        command = click.command(name, cls=_Command, epilog=_ABOUT_TASKS * reads_files)(callback)
        command.reads_files = reads_files
        return command

    return decorate


def _parameter(part: str) -> click.Parameter:
    """What a part of an operation's usage stands for, such as `DATA...` or `[-e EXPR]`."""
    *short, metavar = part.strip("[].").split()
    several = part.endswith("...")
    if not short:
        return click.Argument([metavar], nargs=-1 if several else 1, required=not part.startswith("["))
    about = _ABOUT_PARTS[metavar] + " It may be repeated." * several
    return click.Option(
        [*short, *["--expression"] * (short == ["-e"])], metavar=metavar, multiple=several, help=about
    )


def command_of(name: str) -> click.Command:
    """The command of an operation, with the arguments that its usage names and a flag for each option."""
    operation = OPERATIONS[name]
    parts = re.findall(r"\[.*?]\S*|\S+", operation.command)[1:]
    parameters = {str(parameter.name): parameter for parameter in map(_parameter, parts)}

    def run(session: Session, values: dict[str, Any] | None = None, **given: Any) -> None:
        listed = {
            key: [given[key]] if isinstance(given[key], str) else given[key] or () for key in parameters
        }
        work, cases = Workspace(session, listed.pop("data", ())), listed.pop("case", ())
        plans = [*map(WrittenPlan.of, listed.pop("expression", ()))]
        words = [word for argument in listed.values() for word in argument]
        operation.show(work, Request(plans, words, [(case, None) for case in cases]), values or {})

    run.__doc__ = operation.doc
    command = engine_command(name, reads_files=operation.reads_files)(run)
    command.params += [*parameters.values(), *(_Flag(o, o.heading) for o in operation.options.values())]
    command.ignore_unknown_options = "EXPRESSION" in parts  # an expression may start with `->`
    return command


def folds(command: click.Command) -> click.Command:
    """Give a command the session's `--folds`."""
    command.params.append(_Flag(RUN_OPTIONS["folds"], "Options"))
    return command
