"""JSON Lines."""

import functools
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from biasengine.plugin import CaseBase, Expected, InputError, Rows, Source, check_size, hookimpl
from biasengine_plugins.formats._entries import Entry, entries_of, parts_of
from biasengine_plugins.formats._layout import CLASS, tidy
from biasengine_plugins.formats._table import Record, Sheet, TableFormat, located

_LINES_IN_A_SHEET = 4096
_ONE_TO_A_LINE = (
    'Write one object to a line, as in {"word": "can", "class": "AUX"}, with no list around them.'
)


@dataclass(frozen=True, kw_only=True)
class JsonLines(TableFormat):
    """One JSON object to a line: a case as in a case file, or a flat row. Numbers stay as they were typed."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")
    writes_weights = True

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        with located(source):
            objects = _objects(source.lines())
            head = list(itertools.islice(objects, 1))
            objects = itertools.chain(head, objects)
            if head and any(isinstance(value, dict) for value in head[0][1].values()):
                if expected.features is None and (given := self.given()):
                    hint = f"Leave out {given[0]}. To hide a feature, use `drop(…)` in the expression."
                    raise InputError("holds cases, not the flat rows that the table options are for", hint)
                yield from parts_of(((number, entry) for number, entry, _ in objects), expected, _dump)
            else:
                yield from self.parts(self._flat(objects, expected), source, expected)

    def _flat(self, objects: Iterator[tuple[int, Entry, str]], expected: Expected) -> Iterator[Sheet]:
        keys: dict[str, None] = {}
        last = None
        while block := list(itertools.islice(objects, _LINES_IN_A_SHEET)):
            for _, entry, _ in block:
                keys.update(dict.fromkeys(entry))
                check_size(1, len(keys) - 1)
            named = (key for key in keys if key.casefold() == CLASS)
            last = last or next(named, None) or next(reversed(block[0][1]), "")
            folded = {key.casefold() for key in keys}
            absent = [name for name in expected.features or () if name.casefold() not in folded]
            # A key may be left out where its value is missing; but with none in common, it is the wrong file.
            absent = absent if len(absent) < len(expected.features or ()) else []
            header = [*absent, *(key for key in keys if key != last), last]
            # A last column without a name holds the line itself, which is written back with its types.
            show = functools.partial(_show, len(header))
            yield Sheet([*header, ""], block[0][0], _records(block, header), show)

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        for entry in entries_of(cases, self.name):
            file.write(_dump([entry], False).encode())


def _text(value: Any) -> Any:
    if isinstance(value, list):
        return [_text(item) for item in value]
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else value


def _mapping(pairs: list[tuple[str, Any]]) -> Entry:
    found: Entry = {}
    for key, value in pairs:
        if (key := tidy(key)) in found or not key:
            raise InputError(
                f"the key `{key}` is given twice" if key else "a key is empty", "Give each a name of its own."
            )
        found[key] = value if type(value) is str else _text(value)
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping, parse_float=str, parse_int=str, parse_constant=str)


def _objects(lines: Iterator[str]) -> Iterator[tuple[int, Entry, str]]:
    for number, line in enumerate(lines, 1):
        if not (line := line.strip()):
            continue
        try:
            entry = _DECODER.decode(line)
            if "\\u" in line:
                json.dumps(entry, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            problem = f"is not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}"
            raise InputError(problem, _ONE_TO_A_LINE, line=number) from error
        except RecursionError as error:
            raise InputError("is nested too deeply for a case", _ONE_TO_A_LINE, line=number) from error
        except UnicodeError as error:
            raise InputError(
                "holds half of a surrogate pair", "Complete the \\u escape.", line=number
            ) from error
        except InputError as error:
            error.line = number
            raise
        if not isinstance(entry, dict) or not entry:
            raise InputError("this line is no JSON object with keys", _ONE_TO_A_LINE, line=number)
        yield number, entry, line


def _records(block: list[tuple[int, Entry, str]], header: list[str]) -> Iterator[Record]:
    for number, entry, line in block:
        for key, value in entry.items():
            if not isinstance(value, str):
                raise InputError(
                    f"`{key}` must have one word or number as its value, since this file has flat rows",
                    'For more, write every line as a case: {"features": {…}, "class": […]}.',
                    line=number,
                )
        yield number, [*(entry.get(key, "") for key in header), line]


def _show(whole: int, header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    lines = []
    for row in rows:
        added = _dump([dict(zip(header[whole + 1 :], row[whole + 1 :], strict=True))], False)
        lines.append(f"{row[whole].removesuffix('}')}, {added.removeprefix('{')}")
    return "".join(lines)


def _dump(entries: Iterable[Entry], first: bool) -> str:
    typed = (
        {key: float(value) if key.startswith("p(") else value for key, value in e.items()} for e in entries
    )
    return "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in typed)


@hookimpl
def biasengine_formats() -> list[object]:
    return [JsonLines]
