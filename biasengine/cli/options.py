"""Commands made from declarations: an operation's options, and those of the tasks and formats."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import click

from biasengine.core.files import protecting_inputs
from biasengine.data.declared import RUN_OPTIONS
from biasengine.data.options import OWN_OPTIONS, declared_options, flag, option_value
from biasengine.data.reading_options import DEFAULT_TASK
from biasengine.operations.declaring import Operation
from biasengine.operations.workspace import Request, Workspace, WrittenPlan
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry

_READING, _EVERYWHERE, _LIST = "Reading files", "Running", "A,B,…"
_SPELLINGS = {"output": ["-o", "--output"], "c": ["-c"]}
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
        names, settings = [*_SPELLINGS.get(name, [flag(name)]), f"flag_{name}"], dict[str, Any]()
        opposite, about = flag(name[3:] if name.startswith("no_") else f"no_{name}"), parameter.help
        if parameter.types == [bool]:
            names[0] += f"/{opposite}" * (both_ways or parameter.default is True)
            settings = {"is_flag": True, "default": None}
        else:
            usual = _LIST if parameter.many else "N" if parameter.types == [int] else name.upper()
            listed = "" if parameter.types else "|".join(map(str, parameter.literals))
            metavar = getattr(parameter, "metavar", None) or listed or usual
            settings = {"metavar": metavar, "multiple": parameter.many}
        if not both_ways and parameter.default not in (REQUIRED, None, ()) and parameter.types != [bool]:
            about += f" Default: {parameter.default}."
        required = not both_ways and parameter.default is REQUIRED
        super().__init__(names, help=about, required=required, **settings)

    def value(self, given: Any) -> Any:
        """The value of what was `given`. Only a list that the help shows with commas is parted at them."""
        is_list = self.multiple and self.metavar == _LIST
        return option_value(self.parameter, ",".join(given) if is_list else given)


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


class OperationCommand(click.Command):
    """The command of an operation: the arguments that its usage names, and a flag for each of its options.

    It also takes the options for reading files, and those that every command takes.
    """

    _task: str | None = None
    _all: tuple[object, list[click.Parameter]] | None = None

    def __init__(self, operation: Operation) -> None:
        name, *parts = re.findall(r"\[.*?]\S*|\S+", operation.command)
        flags = (_Flag(option, option.heading) for option in operation.options.values())
        about_tasks = _ABOUT_TASKS if operation.reads_files else None
        super().__init__(
            name, params=[*map(_parameter, parts), *flags], help=operation.doc, epilog=about_tasks
        )
        self.operation = operation
        self.ignore_unknown_options = "EXPRESSION" in parts  # an expression may start with `->`

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [word for argument in args for word in argument.split("=", 1)]
        self._task = dict(itertools.pairwise(words)).get("--task")
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if self._all is None or self._all[0] != (ctx.obj, self._task):
            *own, help_ = super().get_params(ctx)
            taken = {name for parameter in own for name in parameter.opts}
            few = (_Flag(parameter, _READING) for parameter in OWN_OPTIONS[1:3])
            shared: list[click.Option] = [
                *(_reading_flags(ctx.obj, self._task) if self.operation.reads_files else few),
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
            if heading and isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                groups.setdefault(heading, []).append(row)
        for heading in sorted(groups, key=lambda heading: heading == _EVERYWHERE):
            with formatter.section(heading):
                formatter.write_dl(groups[heading])

    def invoke(self, ctx: click.Context) -> None:
        shared, own, listed = {}, {}, dict[str, list[str]]()
        for option in self.get_params(ctx):
            if (given := ctx.params.get(str(option.name))) in (None, ()) or option.name == "as_json":
                continue
            if not isinstance(option, _Flag):
                listed[str(option.name)] = [given] if isinstance(given, str) else given
            elif (name := option.parameter.written) in RUN_OPTIONS:
                shared[name] = option.value(given)
            elif name in self.operation.options:
                own[name] = option.value(given)
            else:  # the reader makes a value of it, by the parameter of the task or format that is used
                shared[name] = ",".join(given) if option.multiple else given
        with protecting_inputs([*ctx.obj.files, *ctx.obj.failures]):
            work = Workspace(ctx.obj, shared, as_json=ctx.params["as_json"])
            work.data = listed.pop("data", ())
            request = Request([*map(WrittenPlan.of, listed.pop("expression", ()))])
            request.cases = [(case, None) for case in listed.pop("case", ())]
            request.words = [word for argument in listed.values() for word in argument]
            self.operation.show(work, request, own)
