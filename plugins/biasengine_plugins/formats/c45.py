"""The data files of C4.5."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, Source, hookimpl
from biasengine_plugins.formats._flatten import Flat
from biasengine_plugins.formats._table import PADDING, Record, Sheet, TableFormat, headless

# A bar within a value is no comment, or `Case=Nom|Number=Sing` would lose its end.
_COMMENT = re.compile(r"(?:^|(?<=[ \t]))\|.*")
_CELL = re.compile(r",((?:\\.?|[^,\\])*+)")
_ESCAPED = re.compile(r"\\([\\,|?.:])")
_SPECIAL = re.compile(r"[\\,|]|^\?$|(?<=.)\.$")


@dataclass(frozen=True, kw_only=True)
class C45(TableFormat):
    """C4.5 data: values separated by commas, with no header; `?` is missing, and a line may end in a dot."""

    name = "c45"
    suffixes = (".data", ".c45")
    ragged_hint = "Give every line one value for each column, and write a comma in a value as \\,."

    def value(self, cell: str) -> str:
        cell = cell.strip(PADDING)
        return "" if cell == "?" else _ESCAPED.sub(r"\1", cell) if "\\" in cell else cell

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        return headless(_records(source.lines()), _show, self, expected, _spell)

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat = Flat(cases, self.name, headed=False)
        flat.respell(lambda text: re.sub("[\r\n]", " ", text).strip(PADDING), "line breaks and outer spaces")
        for rows in flat.blocks(_spell):
            file.write(_show((), rows, False).encode())


def _records(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        line = (_COMMENT.sub("", line) if "|" in line else line).strip(" \t\n")
        if line:
            cells = _CELL.findall(f",{line}") if "\\" in line else line.split(",")
            last = cells[-1].lstrip(PADDING)
            # A dot alone is a value: the tag of a full stop.
            if len(last) > 1 and re.sub(r"\\.", "_", last).endswith("."):
                cells[-1] = cells[-1][:-1]
            yield number, cells


def _spell(value: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", value) or "?"


def _show(header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    return "".join(",".join(row) + "\n" for row in rows)


@hookimpl
def biasengine_formats() -> list[object]:
    return [C45]
