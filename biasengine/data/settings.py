"""`biasengine.yaml`: named plans and defaults for a folder. It never names code to load."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biasengine.core.errors import InputError, choices, notice
from biasengine.core.files import Source
from biasengine.data.options import declared_options, option_name, option_value
from biasengine.language.nodes import Arrow, Call, Node, Product, Stages, Sum
from biasengine.language.parse import parse
from biasengine.language.print import is_bare_name
from biasengine.plugin.biases import Between
from biasengine.plugin.hooks import LEARNER_KINDS, STAGE_KINDS
from biasengine.plugin.parameters import Parameter
from biasengine.plugin.registry import Registry

FILE = "biasengine.yaml"
RUN_OPTIONS = {
    "seed": Parameter("seed", 0, [int], help="The seed of every tie and fold."),
    "jobs": Parameter(
        "jobs", None, [int], bounds=Between(1, 4096), help="How many cores to use; by default, all."
    ),
    "folds": Parameter("folds", 10, [int], bounds=Between(2), help="How many folds to cross-validate on."),
}
_SHAPE = "Write `plans:` or `defaults:`, and under it indented lines of `name: value`."


@dataclass
class Settings:
    plans: dict[str, Node] = field(default_factory=dict)
    run: dict[str, Any] = field(default_factory=dict)
    reading: dict[str, Any] = field(default_factory=dict)


def objection_to_plan_name(name: str, registry: Registry) -> str | None:
    """Why a plan cannot have this name, if it cannot. Hiding a newer built-in is allowed, with a notice."""
    if not is_bare_name(name) or "." in name:
        return f"`{name}` is not a plain name"
    for offer in registry.lookup(name, *STAGE_KINDS, *LEARNER_KINDS):
        if not offer.gives_way:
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
                settings.plans[name] = parse(value, settings.plans, file=FILE, line=line)
        except InputError as error:
            error.file, error.line = FILE, line
            raise
    return settings


def _refuse_early_use(name: str, settings: Settings) -> None:
    for user, tree in settings.plans.items():
        joints = (node for node, _ in tree.walk() if isinstance(node, Stages | Sum | Product | Arrow))
        if Call(name=name) in (tree, *(part for joint in joints for part in joint.parts)):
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
    """Section, name, value and line. Reading events, not objects, keeps text as text and aliases out."""
    import yaml

    path: list[str] = []
    seen: set[tuple[str, ...]] = set()
    items: list[str] | None = None
    depth = 0
    try:
        for event in yaml.parse("".join(Source(FILE).lines()), yaml.BaseLoader):
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.MappingStartEvent) and depth == len(path) < 2:
                depth += 1
            elif isinstance(event, yaml.MappingEndEvent):
                depth -= 1
                del path[max(0, depth - 1) :]
            elif isinstance(event, yaml.SequenceStartEvent) and len(path) == 2 and items is None:
                items = []
            elif isinstance(event, yaml.SequenceEndEvent):
                yield path[0], path.pop(), ",".join(items or ()), line
                items = None
            elif isinstance(event, yaml.ScalarEvent) and items is not None:
                items.append(event.value)
            elif isinstance(event, yaml.ScalarEvent) and len(path) < depth:
                path.append(event.value)
                if path[0] not in ("plans", "defaults"):
                    hint = "A settings file never names code. " * path[0].startswith("plugin") + _SHAPE
                    raise InputError(f"there is no section `{path[0]}`", hint, file=FILE, line=line)
                if tuple(path) in seen:
                    raise InputError(f"`{path[-1]}` is given twice", "Keep one.", file=FILE, line=line)
                seen.add(tuple(path))
            elif isinstance(event, yaml.ScalarEvent) and len(path) == 2:
                yield path[0], path.pop(), event.value, line
            elif isinstance(event, yaml.ScalarEvent) and not event.value:
                path.clear()  # an empty section
            elif isinstance(event, yaml.NodeEvent):
                hint = "Put an expression that starts with `{` in quotation marks." if path[1:] else _SHAPE
                raise InputError("this does not belong in a settings file", hint, file=FILE, line=line)
    except yaml.YAMLError as error:
        mark, problem = (
            getattr(error, "problem_mark", None),
            getattr(error, "problem", None) or "it has a control character",
        )
        hint = "Put an expression in quotation marks if it starts with a sign or holds `: `."
        raise InputError(f"is not YAML: {problem}", hint, file=FILE, line=mark and mark.line + 1) from None
