"""Nothing that was released may disappear. `python -m tests.test_api` adds what is new to the list."""

import importlib
import inspect
from pathlib import Path

import click

import biasengine
from biasengine.cli.main import biasengine as commands
from biasengine.plugin.hooks import HOOK_OF
from biasengine.script.catalogue import STATEMENTS
from tools.api_reference import ESTIMATORS, MODULES

ROOT = Path(__file__).parent.parent
RELEASED = ROOT / "tests" / "fixtures" / "api.txt"


def public_names():
    for module in map(importlib.import_module, MODULES):
        for name in [*module.__all__, *ESTIMATORS * (module is biasengine)]:
            yield module.__name__, name, getattr(module, name)


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self" and name[0] != "_"]


def members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("biasengine")]
    for name in {name for base in own for name in [*vars(base), *vars(base).get("__annotations__", ())]}:
        member = getattr(cls, name, None)
        ours = str(getattr(member, "__module__", "")).partition(".")[0] not in ("sklearn", "typing", "enum")
        if ours and (name[0] != "_" or (name == "__init__" and inspect.isfunction(member))):
            yield name, parameters(member) if inspect.isroutine(member) and callable(member) else []


def flags(name, command, context):
    own = [flag for p in command.get_params(context) if isinstance(p, click.Option) for flag in p.opts]
    # click remembers the help flags of a command's first run, and `timbl` reads its `-h` itself.
    yield f"command {name}", list(dict.fromkeys([*own, *context.help_option_names]))
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {inner}", subcommand, context)


def surface():
    """Each public thing, with the names of its parameters in order."""
    for module, name, value in public_names():
        yield f"{module}.{name}", parameters(value) if inspect.isfunction(value) else []
        if inspect.isclass(value):
            yield from ((f"{module}.{name}.{member}", taken) for member, taken in members(value))
    registry = biasengine.Registry.installed()
    for offer in registry.offers(*HOOK_OF):
        if offer.plugin.package == "biasengine" and offer.kind != "command":
            yield f"{offer.kind} {offer.name}", [parameter.written for parameter in offer.parameters]
    context = click.Context(commands, obj=registry, **commands.context_settings)
    for name in commands.list_commands(context):
        yield from flags(name, commands.get_command(context, name), context)
    yield from ((f"statement {word}", list(entry.options)) for word, entry in STATEMENTS.items())


def released():
    lines = (line.partition(":") for line in RELEASED.read_text().splitlines())
    return {thing: taken.split() for thing, _, taken in lines}


def test_no_name_or_parameter_has_disappeared():
    now = dict(surface())
    assert not released().keys() - now.keys()
    for thing, taken in released().items():
        assert set(taken) <= set(now[thing]), thing
        if not thing.startswith(("command", "statement", "task", "format")):
            assert [name for name in now[thing] if name in taken] == taken, thing


def test_all_that_is_public_is_listed():
    listed = released()
    assert not [thing for thing, taken in surface() if thing not in listed or set(taken) - set(listed[thing])]


if __name__ == "__main__":
    merged = {**released(), **dict(surface())}
    for thing, taken in released().items():
        merged[thing] = merged[thing] + [name for name in taken if name not in merged[thing]]
    RELEASED.write_text(
        "".join(f"{thing}: {' '.join(taken)}".strip() + "\n" for thing, taken in sorted(merged.items()))
    )
