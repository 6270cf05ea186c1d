"""`biasengine.yaml`: named plans and defaults for a folder. It never names code to load."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biasengine.core.errors import InputError, choices, notice
from biasengine.core.files import Source
from biasengine.core.yaml_nodes import yaml_entries, yaml_root
from biasengine.data.declared import RUN_OPTIONS
from biasengine.data.options import declared_options, option_name, option_value
from biasengine.language.definitions import define
from biasengine.language.nodes import Arrow, Call, Node, Product, Stages, Sum
from biasengine.language.parse import parse
from biasengine.language.print import is_bare_name
from biasengine.plugin.hooks import AFTER_ARROW_KINDS, STAGE_KINDS
from biasengine.plugin.registry import Registry

FILE = "biasengine.yaml"
_SHAPE = "Write `plans:` or `defaults:`, and under it indented lines of `name: value`."


@dataclass
class Settings:
    plans: dict[str, Node] = field(default_factory=dict)
    run: dict[str, Any] = field(default_factory=dict)
    reading: dict[str, Any] = field(default_factory=dict)


def objection_to_plan_name(name: str, registry: Registry) -> str | None:
    """Why a plan cannot have this name, if it cannot. Hiding a built-in is allowed, with a notice."""
    if not is_bare_name(name) or "." in name:
        return f"`{name}` is not a plain name"
    for offer in registry.lookup(name, *STAGE_KINDS, *AFTER_ARROW_KINDS):
        if not offer.is_built_in:
            return f"`{name}` is the name of a {offer.title}"
        notice(f"`{name}` now means your plan; write `{offer.qualified}` for the built-in {offer.title}")
    return None


def load_settings(registry: Registry) -> Settings:
    """The settings of the current folder; empty ones if it has none."""
    settings = Settings()
    if not Path(FILE).is_file():
        return settings
    for section, name, value, line in _entries():
        try:
            if section == "defaults":
                _set_default(settings, option_name(name), value, registry)
            elif objection := objection_to_plan_name(name, registry):
                raise InputError(objection, "Give the plan another name.")
            else:
                _refuse_early_use(name, settings)
                body = parse(value, file=FILE, line=line)
                settings.plans[name] = define(Call(name=name), body, dict(settings.plans))
        except InputError as error:
            error.file, error.line = FILE, line
            raise
    return settings


def _refuse_early_use(name: str, settings: Settings) -> None:
    for user, tree in settings.plans.items():
        joints = (node for node, _ in tree.walk() if isinstance(node, Stages | Sum | Product | Arrow))
        if Call(name=name) in (*tree.parts, *(part for joint in joints for part in joint.parts)):
            raise InputError(f"`{user}` uses `{name}`, which is named only here", "Move this line above it.")


def _set_default(settings: Settings, name: str, value: str, registry: Registry) -> None:
    known = {**declared_options(registry), **RUN_OPTIONS}
    if name not in known:
        code = name.startswith("plugin")
        hint = "A settings file never names code: use --plugin." if code else choices(name, known, "defaults")
        raise InputError(f"there is no default `{name}`", hint)
    checked = option_value(known[name], value)
    if name in RUN_OPTIONS:
        settings.run[name] = checked
    else:
        settings.reading[name] = value


def _entries() -> Iterator[tuple[str, str, str, int]]:
    """The section, name, value and line of each setting. Every value stays text."""
    root = yaml_root("".join(Source(FILE).lines()), FILE)
    for section, (line, settings) in yaml_entries(root, FILE, _SHAPE).items():
        if section not in ("plans", "defaults"):
            hint = "A settings file never names code. " * section.startswith("plugin") + _SHAPE
            raise InputError(f"there is no section `{section}`", hint, file=FILE, line=line)
        for name, (line, value) in yaml_entries(settings, FILE, _SHAPE).items():
            items = value.value if value.id == "sequence" else [value]
            if any(item.id != "scalar" for item in items):
                hint = "Put an expression that starts with `{` in quotation marks."
                raise InputError("this does not belong in a settings file", hint, file=FILE, line=line)
            yield section, name, ",".join(item.value for item in items), value.start_mark.line + 1
