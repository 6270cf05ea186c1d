"""Writes docs/api-reference.md and docs/plugin-reference.md from the docstrings. `make docs` runs it."""

import functools
import importlib
import inspect
import re
from pathlib import Path

import griffe

ROOT = Path(__file__).parent.parent
FOR_USERS = (
    "biasengine",
    "biasengine.server",
    "biasengine_plugins.timbl",
)
FOR_PLUGINS = (
    "biasengine.plugin",
    "biasengine.testing",
    "biasengine_plugins.parser.task",
    "biasengine_plugins.treebank",
    "biasengine.store",
    "biasengine.retrieval",
)
ESTIMATORS = ("BiasClassifier", "BiasRegressor")
"""Public too, though `__all__` leaves them out so that `import *` needs no scikit-learn."""
BASES = ("BiasEngineError", "InputError", "ModelError", "PluginError", "Source", "Task")
"""Public classes that others inherit from."""

SECTIONS = {
    "Hooks and biases": "plugin.hooks plugin.biases plugin.stored",
    "Cases as arrays": "cases.",
    "Metrics": "plugin.metrics",
    "Vote rules": "plugin.votes",
    "Learners": "plugin.learners",
    "Tasks": "plugin.tasks plugin.pipelines",
    "Formats": "plugin.formats",
    "Scores": "plugin.scores",
    "Errors, notices and files": "",
}
"""The parts of `biasengine.plugin`. A name goes in the first that has the start of its module."""

ENGINE_MEMBERS = """
    Answer.of CaseBase.trimmed
    Answers.averaged Batch.with_tags_among Vocabulary.of_numbers Vocabulary.holds_only_numbers
    Vocabulary.translate Vocabulary.hashes Vocabulary.hashes_of Vocabulary.numbers
    RowStore.main RowStore.segment RowStore.preferred RowStore.measuring
    Registry.short_name Registry.lookup Registry.find Registry.offers Metric.defines Index.suits
    Evaluation.records Evaluation.ladders SearchResult.records SearchResult.ladders
    SearchResult.experiment Result.estimates Result.closeness Result.is_plan Score.offer Ratings.measures
""".split()  # noqa: SIM905
"""Members that only the engine uses. They are in neither page, and may change."""
PLUGIN_MEMBERS = """
    Model.consult Model.rows Model.registry Model.task_state Answers.concatenate Answers.gather Answers.take
    Answers.class_type CaseBase.batch CaseBase.carried
    CaseBase.carry CaseBase.class_name CaseBase.provenance CaseBase.unsolved Case.is_word Case.refers
""".split()  # noqa: SIM905
"""Members of the users' classes that only a plugin needs. They are in the plugins' page alone."""

USERS_HEAD = """# API reference

What a program uses, from the docstrings. `make docs` writes this page. [Python](api.md) is the introduction,
and plugin authors have [a reference of their own](plugin-reference.md)."""
PLUGINS_HEAD = """# Plugin reference

What a plugin uses beside [the API](api-reference.md), from the docstrings. `make docs` writes this page, and
[Plugins](plugins.md) is the introduction. A bias needs only the first two sections."""


def signature(name, function, typed):
    """The call as one would write it, with its defaults, and if `typed` with the parameters' types."""
    written, starred = [], False
    for parameter in function.parameters:
        if parameter.name in ("self", "cls") or parameter.name.startswith("_"):
            continue
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(parameter.kind.value, "")
        if parameter.kind.value == "keyword-only" and not starred:
            written.append("*")
        starred = starred or stars == "*" or parameter.kind.value == "keyword-only"
        kind = f": {parameter.annotation}" if parameter.annotation and typed else ""
        equals = " = " if kind else "="
        default = f"{equals}{parameter.default}" if parameter.default is not None and not stars else ""
        written.append(f"{stars}{parameter.name}{kind}{default}")
    result = f" -> {function.returns}" if function.returns and function.name != "__init__" else ""
    return f"{name}({', '.join(written)}){result}"


def declaration(name, thing, typed):
    if thing.is_function:
        return signature(name, thing, typed)
    if thing.is_class:
        constructor = (thing.all_members if name in ESTIMATORS else thing.members).get("__init__")
        return signature(name, constructor, typed) if constructor else name
    return f"{name}: {thing.annotation}" if thing.annotation else name


def paragraphs(thing):
    """A docstring as Markdown. In NumPy's sections, a name's text follows a colon or lies below it."""
    text, *sections = re.split(r"\n+(\w+)\n-{3,}\n", thing.docstring.value if thing.docstring else "")
    yield text
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            yield f"```pycon\n{body}\n```"
        elif title in ("Parameters", "Attributes"):
            entries = (re.split(r" : |\n", entry + "\n", maxsplit=1) for entry in re.split(r"\n(?=\S)", body))
            yield "\n".join(f"- `{names}`: {' '.join(about.split())}" for names, about in entries)
        else:
            yield f"{title}: " + " ".join(re.sub(r"\A(\S+)\n    ", r"`\1`. ", body).split())


def indented(text):
    return "\n".join(line and f"    {line}" for line in text.split("\n")).lstrip()


def member_list(name, thing, wanted, typed):
    """A list of the `wanted` members of a class that have a docstring. Inherited ones are listed once."""
    if not thing.is_class:
        return ""
    listed_elsewhere = name == ESTIMATORS[1] or any(str(base) in BASES for base in thing.bases)
    members = thing.members if listed_elsewhere else thing.all_members
    return "\n".join(
        f"- `{declaration(own_name, member, typed)}`: " + indented("\n\n".join(paragraphs(member)))
        for own_name, member in members.items()
        if own_name[0] != "_" and member.docstring and wanted(f"{name}.{own_name}")
    )


def entry(name, thing, hidden, typed):
    yield f"### `{name}`"
    if not typed and "dataclass" in thing.labels and name != "Case":  # users are given these, and make none
        fields = (own for own, member in thing.all_members.items() if not member.docstring and own[0] != "_")
        plain = ", ".join(f"`{own}`" for own in fields if f"{name}.{own}" not in hidden)
        yield from paragraphs(thing)
        yield f"It has {plain}." if plain and "Attributes\n" not in thing.docstring.value else ""
    else:
        yield f"`{declaration(name, thing, typed)}`" * (declaration(name, thing, typed) != name)
        yield from paragraphs(thing)
    bases = [str(base) for base in thing.bases if str(base) in BASES] if thing.is_class else []
    yield from (f"It is a kind of `{base}`." for base in bases)
    yield member_list(name, thing, lambda member: member not in hidden, typed)


@functools.cache
def modules():
    loader = griffe.GriffeLoader(search_paths=[ROOT, ROOT / "plugins"], allow_inspection=False)
    for package in ("biasengine", "biasengine_plugins"):
        loader.load(package)
    return loader.modules_collection


def public(path):
    """The public names of a module, each with what it stands for."""
    names = [*importlib.import_module(path).__all__, *ESTIMATORS * (path == "biasengine")]
    for name in sorted(names, key=str.lower):
        # By its import, since a submodule may have the same name.
        thing = modules()[modules()[path].imports.get(name, f"{path}.{name}")]
        thing = thing.final_target if thing.is_alias else thing
        if thing.is_function:  # an operation's options are added to the docstring on import
            thing.docstring.value = inspect.getdoc(getattr(importlib.import_module(path), name))
        yield name, thing


def section_of(thing):
    module = thing.path.removeprefix("biasengine.")
    return next(title for title, starts in SECTIONS.items() if module.startswith(tuple(starts.split(" "))))


def users_page():
    yield USERS_HEAD
    for path in FOR_USERS:
        yield from (f"## `{path}`", modules()[path].docstring.value)
        for name, thing in public(path):
            yield from entry(name, thing, ENGINE_MEMBERS + PLUGIN_MEMBERS, typed=False)


def plugins_page():
    yield PLUGINS_HEAD
    of_users = dict(public("biasengine"))
    own = [(name, thing) for name, thing in public(FOR_PLUGINS[0]) if name not in of_users]
    for title in SECTIONS:
        if within := [(name, thing) for name, thing in own if section_of(thing) == title]:
            yield from (f"## {title}", f"These are in `{FOR_PLUGINS[0]}`.")
        for name, thing in within:
            yield from entry(name, thing, ENGINE_MEMBERS, typed=True)
    yield "## More members of the API's classes"
    for name, thing in of_users.items():
        if members := member_list(name, thing, PLUGIN_MEMBERS.__contains__, typed=True):
            yield from (f"### `{name}`", members)
    for path in FOR_PLUGINS[1:]:
        yield from (f"## `{path}`", modules()[path].docstring.value)
        for name, thing in public(path):
            yield from entry(name, thing, ENGINE_MEMBERS, typed=True)


def pages():
    """The text of each page, by its file."""
    made = {"api-reference.md": users_page(), "plugin-reference.md": plugins_page()}
    return {ROOT / "docs" / name: "\n\n".join(filter(None, parts)) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for file, text in pages().items():
        file.write_text(text, "utf-8")
