"""JSON Lines, and arrays of JSON objects."""

import functools
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, InputError, Rows, Source, check_size, hookimpl
from biasengine_plugins.formats._entries import KEYS, Entry, entries_of
from biasengine_plugins.formats._entry_parts import parts_of
from biasengine_plugins.formats._json import Found, read_objects
from biasengine_plugins.formats.sheets.layout import CLASS
from biasengine_plugins.formats.sheets.sheet import Sheet, SparseRecord, arrived, located
from biasengine_plugins.formats.sheets.table import TableFormat

_ROWS_IN_A_SHEET = 4096
_ROW_NAME = "_row"
"""The key under which R's jsonlite writes row names."""


@dataclass(frozen=True, kw_only=True)
class JsonLines(TableFormat):
    """JSON objects, one to a line or in an array: cases as in a case file, or a table's rows.

    Numbers stay as they were typed.
    """

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")
    writes_weights = True

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        with located(source):
            objects, by_line = read_objects(source)
            head = list(itertools.islice(objects, 1))
            objects = itertools.chain(head, objects)
            if head and _is_case(head[0].entry):
                if expected.features is None and (given := self.given()):
                    hint = f"Leave out {given[0]}. To hide a feature, use `drop(…)` in the expression."
                    raise InputError("holds cases, not the flat rows that the table options are for", hint)
                entries = ((found.line, found.entry) for found in objects)
                yield from parts_of(entries, source, expected, _dump)
            else:
                yield from self.parts(
                    self._flat(map(_as_row, objects), by_line, source, expected), source, expected
                )

    def _flat(
        self, objects: Iterator[Found], by_line: bool, source: Source, expected: Expected
    ) -> Iterator[Sheet]:
        keys: dict[str, None] = {}
        last = None
        named = {self.id, self.class_, *self.ignore, *(expected.features or ()), expected.class_name}
        row_name = None if _ROW_NAME in named else _ROW_NAME
        while block := list(arrived(source, objects, _ROWS_IN_A_SHEET)):
            for found in block:
                keys.update(dict.fromkeys(found.entry))
                check_size(1, len(keys) - 1)
            last = last or _class_key(keys, [key for key in block[0].entry if key != row_name])
            folded = {key.casefold() for key in keys}
            absent = [name for name in expected.features or () if name.casefold() not in folded]
            # A key may be left out where its value is missing; but with none in common, it is the wrong file.
            absent = absent if len(absent) < len(expected.features or ()) else []
            columns = [*absent, *(key for key in keys if key != last), last]
            header = [*("" if key == row_name else key for key in columns), ""]
            yield Sheet(
                header,
                block[0].line,
                _records(block, columns),
                functools.partial(_show, len(header)),
                row_names=columns.index(row_name) if row_name in keys else None,
                row_to_a_line=by_line,
                omitted=[""] * len(header),
            )

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        for entry in entries_of(cases, self.name):
            file.write(_dump([entry], False).encode())


def _is_case(entry: Entry) -> bool:
    if isinstance(entry.get("constituents"), list | dict) or isinstance(entry.get("features"), dict):
        return True
    return isinstance(entry.get("context"), dict) and all(key in KEYS or key == "prediction" for key in entry)


def _as_row(found: Found) -> Found:
    """An object within gives the columns `outer.inner`. A list is one value, as JSON."""
    if set(map(type, found.entry.values())) == {str}:
        return found
    if _is_case(found.entry) or isinstance(found.entry.get(CLASS), list | dict):
        raise InputError(
            "this is a case as in a case file, but the file's first object is a row of a table",
            'Write every line as a case: {"features": {…}, "class": […]}.',
            line=found.line,
        )
    row: Entry = {}
    waiting = list(reversed(found.entry.items()))
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{key}.{inner}", item) for inner, item in reversed(value.items())]
        elif key in row:
            raise InputError(f"the key `{key}` is given twice", "Rename one of them.", line=found.line)
        else:
            row[key] = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
    return found._replace(entry=row)


def _class_key(keys: Iterable[str], of_first_row: list[str]) -> str:
    named = (key for key in keys if key.casefold() == CLASS)
    return next(named, of_first_row[-1] if of_first_row else "")


def _records(block: list[Found], columns: list[str]) -> list[SparseRecord]:
    place, records = {key: column for column, key in enumerate(columns)}, []
    for line, entry, text in block:
        cells = dict(zip(map(place.__getitem__, entry), entry.values(), strict=True))
        cells[len(columns)] = text
        records.append((line, cells))
    return records


def _show(width: int, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    """Each object as it was typed, with the added keys before its closing brace."""
    lines = []
    for text, *added in rows:
        inside, _, after = text.rpartition("}")
        more = _dump([dict(zip(header[width:], added, strict=True))], False)[1:-2]
        body = inside.rstrip()
        lines.append(f"{body}, {more}{inside[len(body) :]}}}{after}" if added else text)
    return "".join(lines)


def _dump(entries: Iterable[Entry], first: bool) -> str:
    typed = (
        {key: float(value) if key.startswith("p(") else value for key, value in e.items()} for e in entries
    )
    return "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in typed)


@hookimpl
def biasengine_formats() -> list[object]:
    return [JsonLines]
