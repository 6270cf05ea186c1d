"""The data files of C4.5."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, InputError, Rows, Source, hookimpl, notice
from biasengine_plugins.formats._c45_names import Names, read_names
from biasengine_plugins.formats.sheets.flatten import Flat
from biasengine_plugins.formats.sheets.layout import CLASS
from biasengine_plugins.formats.sheets.sheet import PADDING, Record, counted, fresh, located
from biasengine_plugins.formats.sheets.table import TableFormat

# A bar within a value is no comment, or `Case=Nom|Number=Sing` would lose its end.
_COMMENT = re.compile(r"(?:^|(?<=[ \t]))\|.*|(?<=[^\\]\.)\|[^,]*+$")
_CELL = re.compile(r",((?:\\.?|[^,\\])*+)")
_ESCAPED = re.compile(r"\\([\\,|?.:])")
_SPECIAL = re.compile(r"[\\,|]|^\?$|(?<=.)\.$")


@dataclass(frozen=True, kw_only=True)
class C45(TableFormat):
    """C4.5 data: values separated by commas, with no header; `?` is missing, and a line may end in a dot.

    A `.names` file beside it names the columns, and a `.test` file beside it is of this format too.
    """

    name = "c45"
    suffixes = (".data", ".c45")
    ragged_hint = "Give every line one value for each column, and write a comma in a value as \\,."

    @classmethod
    def recognises(cls, source: Source) -> bool:
        return source.suffix == ".test" and any(_beside(source, ending) for ending in (".data", ".names"))

    def value(self, cell: str) -> str:
        cell = cell.strip(PADDING)
        return "" if cell == "?" else _ESCAPED.sub(r"\1", cell) if "\\" in cell else cell

    def read(self, source: Source, expected: Expected) -> Iterator[Rows]:
        with located(source):
            records = _records(source.lines())
            first = list(itertools.islice(records, 1))
            form = self._as_declared(source, expected, len(first[0][1])) if first else self
            sheets = form.headless(itertools.chain(first, records), _show, expected, _spell)
            yield from form.parts(sheets, source, expected)

    def _as_declared(self, source: Source, expected: Expected, width: int) -> "C45":
        """This format with the options that the `.names` file gives, where it can be used."""
        file = _beside(source, ".names")
        if not file or self.names:
            return self
        try:
            names = read_names(Source(file, source.encoding).lines())
        except InputError as error:
            place = f"{file}, line {error.line}" if error.line else file
            notice(f"{place}: {error.message}, so the file is skipped; name the columns with --names")
            return self
        if self._uses_other_names(names, expected):
            return self
        columns = len(names.attributes) + (names.target is None)
        if width != columns and (expected.solved or width != columns - 1):
            declared = counted(columns, "column")
            notice(f"{file} declares {declared} with the class, but the data has {width}, so it is skipped")
            return self
        notice(f"{source.name}: the columns are named by {file}")
        class_, header = self.class_ or names.target, names.attributes
        if names.target is None:
            last = CLASS if class_ in header else class_ or expected.class_name or CLASS
            header = [*header, fresh(last, header)]
            class_ = class_ or header[-1]
        ignored = [name for name in names.ignored if name != class_]
        return replace(self, names=tuple(header), class_=class_, ignore=(*self.ignore, *ignored))

    def _uses_other_names(self, names: Names, expected: Expected) -> bool:
        """Whether the options or the training table know the columns by other names, such as `f1`."""
        options = [self.class_, self.id, *self.ignore, *expected.carry.values()]
        numbered = [name for name in options if name and re.fullmatch("f[0-9]+", name)]
        return not {*numbered, *(expected.features or ())} <= set(names.attributes)

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat = Flat(cases, self.name, headed=False)
        flat.respell(lambda text: re.sub("[\r\n]", " ", text).strip(PADDING), "line breaks and outer spaces")
        for rows in flat.blocks(_spell):
            file.write(_show((), rows, False).encode())


def _beside(source: Source, ending: str) -> str | None:
    """The file with the same stem as `source` and this ending, packed or not, if there is one."""
    if source.text is not None or not source.suffix:
        return None
    stem = source.name[: source.name.lower().rindex(source.suffix)]
    names = (stem + written + packed for written in (ending, ending.upper()) for packed in ("", ".gz"))
    return next((name for name in names if Path(name).is_file()), None)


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
