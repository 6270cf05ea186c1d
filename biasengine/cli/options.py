"""The options that commands share, and those that tasks and formats declare."""

import functools
from collections.abc import Callable
from typing import Any

import click

from biasengine.core.files import protecting_inputs
from biasengine.data.options import OWN_OPTIONS, declared_options, flag, option_value
from biasengine.data.settings import RUN_OPTIONS
from biasengine.model.session import Session
from biasengine.plugin.parameters import Parameter

_PREFIX = "shared_"


def _option(parameter: Parameter) -> click.Option:
    names = [flag(parameter.written), _PREFIX + parameter.written]
    if parameter.types == [bool]:
        opposite = flag(
            parameter.written[3:] if parameter.written.startswith("no_") else f"no_{parameter.written}"
        )
        return click.Option([f"{names[0]}/{opposite}", names[1]], default=None, help=parameter.help)
    metavar = "A,B,…" if parameter.many else "N" if parameter.types == [int] else parameter.written.upper()
    if not parameter.many:
        return click.Option(names, metavar=metavar, help=parameter.help)
    return click.Option(names, metavar=metavar, help=parameter.help, multiple=True, callback=_added_up)


def _added_up(context: object, option: object, lists: tuple[str, ...]) -> str | None:
    return ",".join(lists) if lists else None


class _Command(click.Command):
    reads_files = True
    _all: tuple[object, list[click.Parameter]] | None = None

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if self._all is None or self._all[0] is not ctx.obj:
            reading = declared_options(ctx.obj).values() if self.reads_files else OWN_OPTIONS[1:]
            own = super().get_params(ctx)
            taken = {name for parameter in own for name in parameter.opts}
            shared = [_option(p) for p in (*reading, RUN_OPTIONS["seed"], RUN_OPTIONS["jobs"])]
            shared += [
                click.Option(["--json", "as_json"], is_flag=True, help="Write JSON."),
                # `main` has dealt with these two; they stand here for the help.
                click.Option(["--plugin"], metavar="FILE", expose_value=False, help="Load a plugin's file."),
                click.Option(["--debug"], is_flag=True, expose_value=False, help="Show tracebacks."),
            ]
            self._all = (
                ctx.obj,
                [*own[:-1], *(option for option in shared if option.opts[0] not in taken), own[-1]],
            )
        return self._all[1]


def engine_command(name: str, *, reads_files: bool = True) -> Callable[[Callable[..., Any]], click.Command]:
    """Makes a command of a function that takes a `Session`, and then its own options."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        @functools.wraps(function)
        def callback(as_json: bool, **given: Any) -> Any:
            shared = {
                key.removeprefix(_PREFIX): given.pop(key) for key in list(given) if key.startswith(_PREFIX)
            }
            for key, parameter in RUN_OPTIONS.items():
                if shared.get(key) is not None:
                    shared[key] = option_value(parameter, shared[key])
            registry = click.get_current_context().obj
            with protecting_inputs([*registry.files, *registry.failures]):
                return function(Session(registry, shared, as_json=as_json), **given)

        command = click.command(name, cls=_Command)(callback)
        command.reads_files = reads_files
        return command

    return decorate


data = click.argument("data", nargs=-1, required=True)
expression = click.option(
    "-e", "--expression", metavar="EXPR", help="The biases; by default, the task's own."
)
folds = click.option("--folds", f"{_PREFIX}folds", metavar="N", help="How many folds; by default, 10.")
