"""Weka's attribute-relation file format.

The library liac-arff is not used: it turns `1.10` into 1.1, and reads neither tabs, dates nor weights.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, InputError, Source, check_size, hookimpl, notice, show_value
from biasengine_plugins.formats._arff_syntax import QUOTING, parse_line, token_of, value_of
from biasengine_plugins.formats.sheets.flatten import Flat
from biasengine_plugins.formats.sheets.layout import tidy
from biasengine_plugins.formats.sheets.sheet import Record, Sheet, SparseRecord, weight_of
from biasengine_plugins.formats.sheets.table import TableFormat, ragged

_KEYWORD = re.compile(r"@\w+")
_NO_TOKEN = re.compile(r"[\x00-\x20]*(%|$)")
_COLUMNS = re.compile("(?:[0-9]{1,9}(?: |$))*+")
_NUMERIC = ("numeric", "real", "integer", "date")
_LONGEST_NOMINAL = 500_000
"""Weka's classifiers want nominal attributes, but their one line must stay within the limit on length."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    omitted: str = "?"
    """The token that a sparse row leaves out."""
    values: frozenset[str] | None = None
    """What a nominal attribute declares, and the missing value."""


@dataclass(frozen=True, kw_only=True)
class Arff(TableFormat):
    """Weka's format, dense or sparse. `?` is missing, and numbers stay as they were typed."""

    name = "arff"
    suffixes = (".arff",)
    writes_weights = True

    def value(self, cell: str) -> str:
        return value_of(cell)

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        numbered = enumerate(source.lines(), 1)
        lines = ((number, line.strip(" \t\n")) for number, line in numbered if not _NO_TOKEN.match(line))
        attributes: dict[str, _Attribute] = {}
        for number, line in lines:
            keyword = found[0].lower() if (found := _KEYWORD.match(line)) else ""
            if keyword == "@data" and attributes:
                return [_Data(list(attributes.values())).sheet(number, lines)]
            if keyword != "@relation":
                attribute = parse_line(line, _attribute, number)
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    message = f"the attribute `{attribute.name}` is given twice"
                    raise InputError(message, "Rename one.", line=number)
                check_size(1, len(attributes) - 1)
        return []

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat, types = Flat(cases, self.name, weight_column=False), []
        for column in flat.columns.values():
            values = ",".join(token_of(text) for text in column.distinct()[0] if text)
            types.append(f"{{{values}}}" if 0 < len(values) < _LONGEST_NOMINAL else "string")
        file.write(_header(flat.columns, types).encode())
        weights = ("" if w == 1 else show_value(w) for w in cases.classes.weights_or_ones().tolist())
        for rows in flat.blocks(token_of):
            file.write("".join(_line(",".join(row), next(weights)) for row in rows).encode())


def _attribute(tokens: list[str]) -> _Attribute:
    keyword, name, kind, *rest = *tokens, *[""] * (3 - len(tokens))
    kind, name = value_of(kind).lower(), tidy(value_of(name))
    if keyword.lower() != "@attribute" or not (
        kind in (*_NUMERIC, "string") or (kind == "{" and "}" in rest)
    ):
        raise InputError(
            "this line of the header is no @relation, @attribute or @data",
            "Declare a column as in `@attribute word string`, with numeric, string, date or {a,b}."
            + " Relational attributes cannot be read." * (kind == "relational"),
        )
    if not name:
        raise InputError("this attribute has no name", "Give it one.")
    values, rest = (rest[: rest.index("}")], rest[rest.index("}") + 1 :]) if kind == "{" else ([], rest)
    if "{" in values:
        raise InputError("this is no list of ARFF values: a brace opens among them", QUOTING)
    if "{" in rest:
        notice("the weights of ARFF attributes are not used; weigh features in the expression")
    if kind == "{":
        declared = frozenset(["", *map(value_of, values)])
        return _Attribute(name, f"{{{','.join(values)}}}", values[0] if values else "?", declared)
    written = f"date {rest[0]}" if kind == "date" and rest[:1] not in ([], ["{"]) else kind
    return _Attribute(name, written, "0" if kind in _NUMERIC else "?")


class _Data:
    """The rows under `@data`. After the attributes come two columns more: the weight, and the line itself."""

    def __init__(self, attributes: list[_Attribute]) -> None:
        self.attributes, self.width = attributes, len(attributes)
        self.omitted = [attribute.omitted for attribute in attributes]
        self.nominal = {column: set[str]() for column, one in enumerate(attributes) if one.values}
        """For each nominal attribute, the tokens that have been found among its values."""

    def sheet(self, number: int, lines: Iterator[tuple[int, str]]) -> Sheet:
        """The first row settles whether they are all held as dense rows or as sparse ones."""
        first = list(itertools.islice(lines, 1))
        header, lines = [attribute.name for attribute in self.attributes], itertools.chain(first, lines)
        if first and first[0][1].startswith("{"):
            sheet = Sheet([*header, "", ""], number, self.sparse_records(lines), self.show_sparse)
            sheet.omitted = [*self.omitted, "", ""]
        else:
            sheet = Sheet([*header, ""], number, self.dense_records(lines), self.show_dense)
        sheet.spell, sheet.weights = token_of, self.width
        return sheet

    def dense_records(self, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
        for number, line in lines:
            cells, weight = parse_line(line, self.row, number)
            if isinstance(cells, dict):
                cells = list(map(cells.get, range(self.width), self.omitted))
            yield number, [*cells, weight]

    def sparse_records(self, lines: Iterator[tuple[int, str]]) -> Iterator[SparseRecord]:
        for number, line in lines:
            cells, weight = parse_line(line, self.row, number)
            given = cells if isinstance(cells, dict) else dict(enumerate(cells))
            yield number, given | {self.width: weight, self.width + 1: line}

    def row(self, tokens: list[str]) -> tuple[list[str] | dict[int, str], str]:
        """A row's tokens, in order or by column, and its weight."""
        weight = ""
        if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
            weight_of(weight := value_of(tokens[-2]))
            tokens = tokens[:-3]
        cells: list[str] | dict[int, str]
        if tokens[:1] == ["{"]:
            cells = self.sparse_cells(tokens)
        elif "{" in tokens or "}" in tokens:
            raise InputError(
                "this is no list of ARFF values: a brace stands among them",
                f"{QUOTING} A weight comes last: {{5}}.",
            )
        elif len(cells := tokens) != self.width:
            raise ragged(len(cells), self.width, f"Give every line one value for each @attribute. {QUOTING}")
        for column in self.nominal.keys() & cells.keys() if isinstance(cells, dict) else self.nominal:
            if cells[column] not in self.nominal[column]:
                self.check_declared(column, cells[column])
        return cells, weight

    def sparse_cells(self, tokens: list[str]) -> dict[int, str]:
        columns, values = tokens[1:-1:2], tokens[2:-1:2]
        if tokens[-1] == "}" and _COLUMNS.fullmatch(" ".join(columns)) and {"{", "}"}.isdisjoint(values):
            cells = dict(zip(map(int, columns), values, strict=False))
            if len(cells) == len(columns) and max(cells, default=0) < self.width:
                return cells
        raise InputError(
            "this sparse row is no list of distinct columns and their ARFF values",
            f"Write it as {{0 a, 3 b}}, with columns from 0 to {self.width - 1}. A weight comes after it.",
        )

    def check_declared(self, column: int, token: str) -> None:
        attribute = self.attributes[column]
        if value_of(token) not in (attribute.values or ()):
            raise InputError(
                f"`{value_of(token)[:40]}` is no declared value of `{attribute.name}`",
                "Correct it, or add it to the @attribute line.",
            )
        self.nominal[column].add(token)

    def show_dense(self, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
        width = self.width
        lines = (_line(",".join([*row[:width], *row[width + 1 :]]), row[width]) for row in rows)
        return (self.header(header[width + 1 :]) if first else "") + "".join(lines)

    def show_sparse(self, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
        lines = [self.header(header[self.width + 2 :])] if first else []
        for text, *added in rows:
            cells, weight = parse_line(text, self.row)
            pairs = sorted(cells.items()) if isinstance(cells, dict) else list(enumerate(cells))
            pairs += enumerate(added, self.width)
            lines.append(_line("{" + ",".join(f"{column} {token}" for column, token in pairs) + "}", weight))
        return "".join(lines)

    def header(self, added: Sequence[str]) -> str:
        names, types = [one.name for one in self.attributes], [one.type for one in self.attributes]
        types += ("numeric" if name.startswith("p(") else "string" for name in added)
        return _header([*names, *added], types)


def _header(names: Iterable[str], types: Iterable[str]) -> str:
    declared = (f"@attribute {token_of(name)} {kind}\n" for name, kind in zip(names, types, strict=True))
    return f"@relation cases\n\n{''.join(declared)}\n@data\n"


def _line(values: str, weight: str) -> str:
    return f"{values},{{{weight}}}\n" if weight else f"{values}\n"


@hookimpl
def biasengine_formats() -> list[object]:
    return [Arff]
