"""The options that say how to read files, as commands, scripts and settings give them."""

import os
from pathlib import Path
from typing import Any

from biasengine.core.errors import InputError
from biasengine.plugin.parameters import Parameter
from biasengine.plugin.registry import Registry

OWN_OPTIONS = (
    Parameter("task", None, [str], help="The task: what to find in a treebank."),
    Parameter("format", None, [str], help="The files' format, if their names do not tell."),
    Parameter("encoding", None, [str], help="The files' encoding, if it is not UTF-8."),
    Parameter("where", None, [str], help="A formula: only the cases for which it holds are kept."),
)
ROLE_OPTIONS = (
    Parameter("group", None, [str], help="A column, such as the speaker, whose groups no fold may split."),
    Parameter("weight", None, [str], help="A column that says how often each case was met."),
    Parameter("order", None, [str], help="A column of numbers that orders the cases of a learning curve."),
)
"""These name a column, which is then no feature."""


def option_name(written: str) -> str:
    """The name of an option as it is recorded: `no_header` for `no-header`, and `class` for `class_`."""
    return written.replace("-", "_").removesuffix("_")


def flag(name: str) -> str:
    """An option as it is written on the command line."""
    return "--" + name.replace("_", "-")


def declared_options(registry: Registry) -> dict[str, Parameter]:
    """Every option that says how to read files. Of two with one name, the built-in declaration stands."""
    offers = sorted(registry.offers("task", "format"), key=lambda offer: not offer.is_built_in)
    found: dict[str, Parameter] = {}
    for parameter in (*OWN_OPTIONS, *ROLE_OPTIONS, *(p for offer in offers for p in offer.parameters)):
        found.setdefault(parameter.written, parameter)
    return found


def option_value(parameter: Parameter, given: object) -> Any:
    """An option as its plugin wants it, from text as on the command line or from a Python value."""
    items = given if isinstance(given, list | tuple) else [given]
    if parameter.many and isinstance(given, str):
        items = [item.strip() for item in given.split(",")]
    try:
        if len(items) != 1 and not parameter.many:
            raise ValueError
        values = [parameter.read(str(item)) for item in items]
    except ValueError:
        hint = f"It must be {parameter.describe()}" + (
            ", or several with commas between." if parameter.many else "."
        )
        raise InputError(f"{flag(parameter.written)} cannot be `{given}`", hint) from None
    values = [value.expanduser().absolute() if isinstance(value, Path) else value for value in values]
    return tuple(values) if parameter.many else values[0]


def plain(value: object) -> object:
    """An option's value as JSON can hold it."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, os.PathLike) else value
