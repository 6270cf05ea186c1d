"""Weka's attribute-relation file format."""

import csv
import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from biasengine.plugin import CaseBase, Expected, InputError, Source, check_size, hookimpl, import_extra
from biasengine_plugins.formats._flatten import Flat
from biasengine_plugins.formats._layout import tidy
from biasengine_plugins.formats._table import Record, Sheet, TableFormat

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(
    rf"""@attribute\s+({_QUOTED}|[^\s{{'"]++)\s*+(\{{.*\}}|(?:numeric|real|integer|string|date)\b.*)""", re.I
)
_COMMENTED = re.compile(rf"""((?:{_QUOTED}|[^%'"]|(?<=\S)%)*+)%""")  # `50%` is a value
_NEEDS_QUOTES = re.compile(r"""[\s'"\\%,{}]|^\?$""")
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_QUOTING = "Put quotes around a value that holds a space, a comma, a brace or a quotation mark: 'a b'."


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    values: frozenset[str] | None
    zero: str
    """The value that a sparse row leaves out."""


@dataclass(frozen=True, kw_only=True)
class Arff(TableFormat):
    """Weka's format, dense or sparse. `?` is missing, and numbers stay as they were typed."""

    name = "arff"
    suffixes = (".arff",)
    writes_weights = True
    ragged_hint = f"Give every line one value for each @attribute. {_QUOTING}"

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        lines, attributes, names = _without_comments(source.lines()), list[_Attribute](), set[str]()
        for number, line in lines:
            keyword = line.split()[0].lower() if line.strip() else line
            if keyword == "@data" and attributes:
                header, show = [found.name for found in attributes], functools.partial(_show, attributes)
                return [Sheet(header, number, _records(lines, attributes), show)]
            if keyword != "@relation":
                attributes.append(_attribute(line, number))
                check_size(1, len(attributes) - 1)
                if (name := attributes[-1].name) in names:
                    raise InputError(f"the attribute `{name}` is given twice", "Rename one.", line=number)
                names.add(name)
        return []

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat, attributes = Flat(cases, self.name), []
        for name, column in flat.columns.items():
            values = ",".join(_spell(text) for text in column.distinct()[0] if text)
            # Weka's classifiers want nominal attributes, but their one line must stay within the limit.
            attributes.append(
                _Attribute(name, f"{{{values}}}" if 0 < len(values) < 500_000 else "string", None, "")
            )
        file.write(_show(attributes, list(flat.columns), [], True).encode())
        for rows in flat.blocks():
            file.write(_show(attributes, (), rows, False).encode())


def _without_comments(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if "%" in line and (commented := _COMMENTED.match(line)):
            line = commented[1]
        if line := line.strip(" \t\n"):
            yield number, line


@functools.cache
def _library() -> Any:
    return import_extra("arff", "arff")


def _values(text: str, line: int) -> Any:
    """A list, or for a sparse row a dictionary by column; None is missing.

    This is liac-arff's reader of one row. Its public decoder would turn `1.10` into 1.1, knows no dates, and
    can take exponential time over a broken declaration.
    """
    try:
        return _library()._parse_values(text)
    except (_library().ArffException, ValueError, csv.Error) as error:
        raise InputError("this is no list of ARFF values", _QUOTING, line=line) from error


def _attribute(line: str, number: int) -> _Attribute:
    declared = _ATTRIBUTE.fullmatch(line)
    if not declared:
        raise InputError(
            "this line of the header is no @relation, @attribute or @data",
            "Declare a column as in `@attribute word string`, with numeric, string, date or {a,b}.",
            line=number,
        )
    name, kind = declared.groups()
    name = tidy(_values(name, number)[0] or "" if name[0] in "'\"" else name)
    if not name:
        raise InputError("this attribute has no name", "Give it one.", line=number)
    if kind[0] != "{":
        return _Attribute(name, kind, None, "" if kind.lower() == "string" else "0")
    values = [value or "" for value in _values(kind.strip("{} \t") or "?", number)]
    return _Attribute(name, kind, frozenset([*values, ""]), values[0])


def _records(lines: Iterator[tuple[int, str]], attributes: list[_Attribute]) -> Iterator[Record]:
    zeros = [attribute.zero for attribute in attributes]
    for number, line in lines:
        values = _values(line, number)
        if isinstance(values, dict):
            bare = re.sub(_QUOTED, "q", line)
            pairs = bare.count(",") + 1 if bare.strip("{} \t") else 0
            if len(values) != pairs or bare.count("{") > 1 or max(values, default=0) >= len(zeros):
                raise InputError(
                    "this sparse row is not a list of distinct columns, each with its value",
                    f"Write it as {{0 a, 3 b}}, with columns from 0 to {len(zeros) - 1}, and no weight.",
                    line=number,
                )
            cells, given = zeros.copy(), values.items()
        else:
            cells, given = [""] * len(values), enumerate(values)  # type: ignore[assignment]
        for column, value in given if len(cells) == len(zeros) else ():
            cells[column] = value = value or ""
            if (allowed := attributes[column].values) and value not in allowed:
                raise InputError(
                    f"`{value[:40]}` is no declared value of `{attributes[column].name}`",
                    "Correct it, or add it to the @attribute line.",
                    line=number,
                )
        yield number, cells


@functools.lru_cache(maxsize=1 << 16)
def _spell(value: str) -> str:
    return f"'{value.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(value) else value or "?"


def _show(
    attributes: list[_Attribute], header: Sequence[str], rows: Iterable[Sequence[str]], first: bool
) -> str:
    lines = []
    if first:
        added = ("numeric" if name.startswith("p(") else "string" for name in header[len(attributes) :])
        types = [*(attribute.type for attribute in attributes), *added]
        declared = (f"@attribute {_spell(name)} {kind}" for name, kind in zip(header, types, strict=True))
        lines = ["@relation cases", "", *declared, "", "@data"]
    return "".join(f"{line}\n" for line in [*lines, *(",".join(map(_spell, row)) for row in rows)])


@hookimpl
def biasengine_formats() -> list[object]:
    return [Arff]
