"""The `.names` file that declares the columns of C4.5 data, also as C5.0 has extended it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from biasengine.plugin import InputError, check_size
from biasengine_plugins.formats.sheets.layout import tidy

_UNCOMMENTED = re.compile(r"(?:\\.|[^|\\])*+")
_NAME = r"(?:\\.|[^:,\\])++"
_LIST = re.compile(rf"{_NAME}(?:,{_NAME})*+")
_DECLARATION = re.compile(rf"({_NAME}):(.+)")
_NEXT_DECLARATION = re.compile(r"(?<!\\)\.\s+(?=[^,:.]++:)")
_TYPE = re.compile(r"discrete\s+[0-9]+|case weight|\S+")
_ESCAPE = re.compile(r"\\(.)")


@dataclass
class Names:
    """The attributes in their order; those that are no features; and the class, if it is one of them."""

    attributes: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    target: str | None = None


def read_names(lines: Iterable[str]) -> Names:
    """The declarations in a `.names` file. Anything else, such as prose, is an `InputError`."""
    names, entries = Names(), _entries(lines)
    line, classes = next(entries, (1, ""))
    if not _LIST.fullmatch(classes):
        raise InputError("it does not start with a list of the classes", line=line)
    for line, entry in entries:
        declared = _DECLARATION.fullmatch(entry)
        name, kind = (_plain(declared[1]), declared[2].strip()) if declared else ("", "")
        if name in ("attributes excluded", "attributes included"):
            listed = set(map(_plain, re.findall(_NAME, kind)))
            names.ignored += [one for one in names.attributes if (one in listed) == name.endswith("excluded")]
        elif not kind.startswith("="):  # an attribute that a formula defines has no column
            if not name or not (_TYPE.fullmatch(kind) or ("," in kind and _LIST.fullmatch(kind))):
                raise InputError("this declares no attribute", line=line)
            names.attributes.append(name)
            names.ignored += [name] * (kind in ("ignore", "label"))
            check_size(1, len(names.attributes) - 1)
    if not names.attributes or len(set(names.attributes)) < len(names.attributes):
        raise InputError("it declares no attributes, or one twice")
    names.target = _plain(classes) if _plain(classes) in names.attributes else None
    names.ignored = [name for name in names.ignored if name != names.target]
    return names


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each entry with its last line. It ends at a dot, or with a line that does not end in `,` or `:`."""
    pieces = []
    for number, line in enumerate(lines, 1):
        if (uncommented := _UNCOMMENTED.match(line)) and (text := uncommented[0].strip()):
            pieces.append(text)
            if not re.search(r"(?<!\\)[,:]$", text):
                for entry in _NEXT_DECLARATION.split(" ".join(pieces)):
                    yield number, re.sub(r"(?<!\\)\.$", "", entry).strip()
                pieces.clear()


def _plain(name: str) -> str:
    return tidy(_ESCAPE.sub(r"\1", name))
