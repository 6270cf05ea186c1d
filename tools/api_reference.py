"""Prints docs/api-reference.md, from the docstrings of the public names. `make docs` runs it."""

import importlib
from pathlib import Path

import griffe

ROOT = Path(__file__).parent.parent
MODULES = (
    "biasengine",
    "biasengine.plugin",
    "biasengine.retrieval",
    "biasengine.server",
    "biasengine.store",
    "biasengine.testing",
    "biasengine_plugins.parser.task",
    "biasengine_plugins.timbl",
    "biasengine_plugins.treebank",
)
ESTIMATORS = ("BiasClassifier", "BiasRegressor")
"""Public too, though `__all__` leaves them out so that `import *` needs no scikit-learn."""

HEAD = """# API reference

Every public name, from its docstring. `make docs` writes this page; [Python](api.md) is the introduction.
"""


def signature(name, function):
    """The call as one would write it, with types and defaults."""
    written, starred = [], False
    for parameter in function.parameters:
        if parameter.name in ("self", "cls") or parameter.name.startswith("_"):
            continue
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(parameter.kind.value, "")
        if parameter.kind.value == "keyword-only" and not starred:
            written.append("*")
        starred = starred or stars == "*" or parameter.kind.value == "keyword-only"
        kind = f": {parameter.annotation}" if parameter.annotation else ""
        default = f" = {parameter.default}" if parameter.default is not None and not stars else ""
        written.append(f"{stars}{parameter.name}{kind}{default}")
    result = f" -> {function.returns}" if function.returns and function.name != "__init__" else ""
    return f"{name}({', '.join(written)}){result}"


def declaration(name, thing):
    if thing.is_function:
        return signature(name, thing)
    if thing.is_class:
        constructor = thing.all_members.get("__init__")
        return signature(name, constructor) if constructor else name
    return f"{name}: {thing.annotation}" if thing.annotation else name


def paragraphs(thing):
    """A docstring as Markdown. One in NumPy's layout has its sections set apart."""
    for section in thing.docstring.parse("numpy", warnings=False) if thing.docstring else ():
        if section.kind.value == "text":
            yield section.value
        elif section.kind.value == "examples":
            yield from (f"```pycon\n{text}\n```" if ">>>" in text else text for _, text in section.value)
        elif section.kind.value == "admonition":
            yield section.value.contents
        else:
            yield f"{section.kind.value.capitalize()}:"
            names_of = {}
            for entry in section.value:
                name = getattr(entry, "name", "") or entry.annotation
                names_of.setdefault(" ".join(entry.description.split()), []).append(f"`{name}`")
            yield "\n".join(f"- {', '.join(names)}: {text}" for text, names in names_of.items())


def entry(name, thing):
    yield f"### `{name}`"
    yield f"`{declaration(name, thing)}`"
    yield from paragraphs(thing)
    for own_name, member in thing.all_members.items() if thing.is_class else ():
        if not own_name.startswith("_") and member.docstring:
            yield f"**`{declaration(f'{name}.{own_name}', member)}`**"
            yield from paragraphs(member)


def page():
    loader = griffe.GriffeLoader(search_paths=[ROOT, ROOT / "plugins"], allow_inspection=False)
    for package in ("biasengine", "biasengine_plugins"):
        loader.load(package)
    parts, home_of = [HEAD.strip()], {}
    for path in MODULES:
        module = loader.modules_collection[path]
        parts += [f"## `{path}`", module.docstring.value]
        public = importlib.import_module(path).__all__
        for name in sorted([*public, *ESTIMATORS * (path == "biasengine")], key=str.lower):
            # By its import, since a submodule may have the same name.
            thing = loader.modules_collection[module.imports.get(name, f"{path}.{name}")]
            thing = thing.final_target if thing.is_alias else thing
            if home_of.setdefault(thing.path, path) == path:
                parts += entry(name, thing)
            else:
                parts += [f"### `{name}`", f"The same as `{home_of[thing.path]}.{name}`."]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(page(), end="")
