"""What is particular to a language, from a small YAML file."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib import resources
from pathlib import Path
from typing import Any

from biasengine.plugin import InputError, Source, choices, yaml_entries, yaml_root
from biasengine_plugins.treebank import lowered

_SHIPPED = resources.files("biasengine_plugins.parser") / "languages"


@dataclass(frozen=True, eq=False)
class Language:
    """Word lists, all in lower case. A mapping gives each word the name of the list that it stands in."""

    wh_words: frozenset[str] = frozenset()
    """The words that `relpron` resolves."""
    relatives: frozenset[str] = frozenset()
    """Other words that may open a relative clause."""
    pronouns: Mapping[str, str] = field(default_factory=dict)
    """The words that `pronoun` resolves, by the kind of thing that they stand for, such as `masc-sing`."""
    may_be_relative: frozenset[str] = frozenset()
    """Words that the pipeline resolves as `relpron` does, where it finds them to be relative pronouns."""
    may_be_empty: frozenset[str] = frozenset()
    """Pronouns that the pipeline may find to stand for nothing, as in "it seems that"."""
    weather: frozenset[str] = frozenset()
    """Lemmas of verbs whose subject is empty, if it is one of `may_be_empty`."""
    possessives: frozenset[str] = frozenset()
    """Determiners and pronouns that are the possessor of the noun after them."""
    genitives: frozenset[str] = frozenset()
    """Words that make the noun before them the possessor of the noun after."""
    elisions: frozenset[str] = frozenset()
    """Words that keep the apostrophe after them when plain text is split, as in `qu'il`."""
    enclitics: frozenset[str] = frozenset()
    """Words that keep the hyphen before them when plain text is split, as in `vient-il`."""
    abbreviations: frozenset[str] = frozenset()
    """Words with a dot that end no sentence of plain text, besides those that the splitter knows."""
    determiners: Mapping[str, str] = field(default_factory=dict)
    copulas: frozenset[str] = frozenset()
    partitives: frozenset[str] = frozenset()
    """Prepositions that mostly belong to the noun just before them."""
    classes: Mapping[str, str] = field(default_factory=dict)
    """Lemmas by semantic class. `-ist` stands for an ending."""
    genders: Mapping[str, str] = field(default_factory=dict)
    """Nouns, titles and given names by natural gender: `masc` or `fem`."""
    verbs: Mapping[str, str] = field(default_factory=dict)
    """Lemmas of verbs, by class."""
    wants: Mapping[str, str] = field(default_factory=dict)
    """Wh-words by the antecedent that they take: `human` or `thing`."""
    head: str = "last"
    """Which of several nouns in a row is the head: `first` or `last`."""
    adjectives: str = "before"
    """Where most adjectives stand: `before` or `after` their noun."""


_SHAPE = "Write one `name: words` on each line."
_SETTINGS = {"head": ("first", "last"), "adjectives": ("before", "after")}
_KINDS = {"wants": ("human", "thing"), "genders": ("masc", "fem")}


def load_language(name: str) -> Language:
    """A shipped language by its code, or a language file by its path."""
    shipped = sorted(file.name.removesuffix(".yaml") for file in _SHIPPED.iterdir())
    if name in shipped:
        return _parse(name, (_SHIPPED / f"{name}.yaml").read_text("utf-8"))
    if not Path(name).is_file():
        raise InputError(
            f"`{name}` is neither a language nor a file",
            f"{choices(name, shipped, 'languages')} For another, give the path of a language file.",
        )
    return _parse(name, "".join(Source(name).lines()))


@functools.lru_cache(maxsize=8)
def _parse(file: str, text: str) -> Language:
    def fail(node: Any, message: str, hint: str) -> InputError:
        return InputError(message, hint, file=file, line=node.start_mark.line + 1)

    def words(node: Any) -> list[str]:
        if node.id == "scalar":
            return [lowered(word) for word in node.value.replace(",", " ").split()]
        if node.id == "mapping" or any(item.id != "scalar" for item in node.value):
            raise fail(node, "a list of words should come here", "Write `who which` or `[who, which]`.")
        return [lowered(item.value) for item in node.value]

    if (root := yaml_root(text, file)) is None:
        raise InputError("the language file is empty", "Give it at least `wh_words: …`.", file=file)
    defaults, given = Language(), dict[str, Any]()
    for key, (_, node) in yaml_entries(root, file, _SHAPE).items():
        known = [one.name for one in fields(Language)]
        if key not in known:
            raise fail(node, f"a language file has no key `{key}`", choices(key, known, "keys"))
        if key in _SETTINGS:
            if node.value not in _SETTINGS[key]:
                raise fail(node, f"`{key}` cannot have this value", choices("", _SETTINGS[key], "values"))
            given[key] = node.value
        elif isinstance(getattr(defaults, key), frozenset):
            given[key] = frozenset(words(node))
        else:
            given[key] = {}
            for kind, (_, listed) in yaml_entries(node, file, _SHAPE).items():
                if kind not in _KINDS.get(key, [kind]):
                    raise fail(listed, f"`{key}` has no list `{kind}`", choices(kind, _KINDS[key], "lists"))
                for word in words(listed):
                    if given[key].setdefault(word, kind) != kind:
                        raise fail(listed, f"`{word}` is also under `{given[key][word]}`", "List it once.")
    return Language(**given)
