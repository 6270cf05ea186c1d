"""The entry point: finds the command, and turns errors into messages and exit codes."""

import copy
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import cast

import click

from biasengine.core import messages, progress
from biasengine.core.errors import BiasEngineError, FalseAssertion, choices
from biasengine.plugin.registry import Registry

# Each command's module and summary, which stand here so that `--help` need not import the modules.
COMMANDS = {
    "demo": ("cli.demo", "Show the ladder of biases on English verbs, and explained decisions."),
    "explore": ("cli.explore", "Change a plan in the browser, and see its score and neighbours."),
    "plan": ("operations.inspecting", "Show an expression's plan, phase by phase."),
    "apply": ("operations.inspecting", "Show each case as a plan leaves it."),
    "eval": ("operations.scoring", "Score expressions by cross-validation or on a test file."),
    "errors": ("operations.mistakes", "List the cases that a plan gets wrong."),
    "diff": ("operations.mistakes", "List the cases that a change of plan fixed and broke."),
    "search": ("operations.scoring", "Choose the biases, with an honest estimate of the result."),
    "fit": ("operations.models", "Store a model."),
    "add": ("operations.models", "Add cases to a model, and fit it again."),
    "remove": ("operations.models", "Remove cases from a model by id, and fit it again."),
    "refit": ("operations.models", "Fit a model again, after a plugin, lexicon or tagger has changed."),
    "predict": ("operations.models", "Answer new input with a model."),
    "annotate": ("operations.annotating", "Tag plain text, and link its pronouns and prepositions."),
    "rate": ("operations.scoring", "Score given forms or classes, and correlate them with ratings."),
    "explain": ("operations.inspecting", "Show why a case gets its answer."),
    "serve": ("cli.serve", "Answer over HTTP with a model."),
    "cases": ("operations.models", "Extract cases, or convert them to another format."),
    "repl": ("cli.scripts", "Try plans at a prompt."),
    "run": ("cli.scripts", "Run a script of the prompt's statements."),
    "plugins": ("cli.plugins", "List the plugins; write a new one; check one."),
    "data": ("cli.data", "Download public treebanks."),
}
_VALUED_FLAGS = ("--seed", "--jobs", "--format", "--encoding")
BAD_INPUT = 2


def _own_command(name: str) -> click.Command:
    """A built-in command: that of an operation, or a group of several."""
    module = importlib.import_module(f"biasengine.{COMMANDS[name][0]}")
    if isinstance(declared := getattr(module, name, None), click.Group):
        return declared
    from biasengine.cli.options import OperationCommand
    from biasengine.operations.declaring import OPERATIONS

    return OperationCommand(OPERATIONS[name])


def _refuse_second_values(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Click keeps only the last value of an option that is given twice, so read each one as a list first."""
    context = command.context_class(command, parent, command.name, **command.context_settings)
    single = [copy.copy(p) for p in command.get_params(context) if isinstance(p, click.Option)]
    checked = [option for option in single if not option.multiple and not option.count]
    for option in checked:
        option.multiple = True
    parser = click.Command(command.name, params=[*single], add_help_option=False).make_parser(context)
    try:
        given, rest, _ = parser.parse_args([*arguments])
    except click.UsageError:  # which the command itself will report
        return
    for option in checked:
        if len({*map(str, given.get(option.name or "", ()))}) > 1:
            name = "/".join([option.opts[-1], *option.secondary_opts])
            hint = " Folds keep one column whole; leave the other out with --ignore." * (name == "--group")
            raise BiasEngineError(f"{name} is given twice", f"It takes one value: keep one.{hint}")
    if isinstance(command, click.Group) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_second_values(inner, rest[1:], context)


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_second_values(command, rest, ctx)
        return name, command, rest

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *(o.name for o in ctx.obj.offers("command") if o.name not in COMMANDS)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name in COMMANDS:
            return _own_command(cmd_name)
        if not ctx.obj.lookup(cmd_name, "command"):
            hint = choices(cmd_name, self.list_commands(ctx), "commands")
            raise BiasEngineError(f"there is no command `{cmd_name}`", hint)
        return cast(click.Command, ctx.obj.find(cmd_name, "command").target)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, OSError, MemoryError):
            raise
        except Exception as error:
            name = ctx.invoked_subcommand
            offers = ctx.obj.lookup(name, "command") if name and name not in COMMANDS else []
            raise offers[0].blame(error) if offers else error  # noqa: B904 (`blame` sets the cause)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        offered = {offer.name: offer.target.get_short_help_str(70) for offer in ctx.obj.offers("command")}
        own = {name: summary for name, (_, summary) in COMMANDS.items()}
        with formatter.section("Commands"):
            formatter.write_dl(list({**own, **offered, **own}.items()))


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="biasengine", message="biasengine %(version)s")
def biasengine() -> None:
    """Memory-based learning for language, shaped by declared biases. Start with `biasengine demo`.

    Every command takes --plugin FILE, to load a plugin, and --debug, to show tracebacks.
    """


def _sort_out(arguments: Sequence[str]) -> tuple[list[str], list[str], bool]:
    """The arguments for click, the plugin files, and whether to debug.

    Plugins bring options and commands, so they must be loaded before click reads the rest.
    """
    rest: list[str] = []
    early: list[str] = []
    files, debug, waiting = [], False, iter(arguments)
    for argument in waiting:
        name, equals, value = argument.partition("=")
        if argument == "--":
            rest += [argument, *waiting]
        elif name == "--plugin":
            files.append(value if equals else next(waiting, ""))
        elif argument == "--debug":
            debug = True
        elif not rest and (name in _VALUED_FLAGS or name == "--json"):  # written before the command
            early += [argument] if equals or name == "--json" else [argument, next(waiting, "")]
        else:
            rest.append(argument)
    if not all(files):
        raise BiasEngineError("--plugin needs a file", "Write it as: --plugin my_bias.py")
    return rest[:1] + early + rest[1:], files, debug


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit code."""
    with messages.to_standard_error(debug="--debug" in arguments) as messenger, progress.shown():
        try:
            rest, files, messenger.debug = _sort_out(arguments)
            code = biasengine.main(
                rest or ["--help"], "biasengine", standalone_mode=False, obj=Registry(files)
            )
            sys.stdout.flush()
        except click.ClickException as error:
            error.show()
            return error.exit_code
        except (click.Abort, KeyboardInterrupt):
            return 130
        except BrokenPipeError:
            return 141
        except Exception as error:
            messenger.report(error)
            is_bad_input = isinstance(error, messages.USERS_FAULTS) and not isinstance(error, FalseAssertion)
            return BAD_INPUT if is_bad_input else 1
    return code if isinstance(code, int) else 0


def main() -> None:
    # Results must not depend on how many threads BLAS has, and starting them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading makes many small objects and few cycles, so the collector would only go over them in vain.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = run(sys.argv[1:])
    if code:
        try:
            sys.stdout.flush()
        except OSError:  # or Python would complain again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # or a last collection would go through all that Numba has made
    sys.exit(code)
