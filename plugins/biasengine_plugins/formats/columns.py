"""Values separated by white space, as TiMBL and many corpus tools write them."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from biasengine.plugin import CaseBase, Expected, InputError, Source, hookimpl, notice
from biasengine_plugins.formats._flatten import Flat
from biasengine_plugins.formats._table import Record, Sheet, TableFormat, fresh, headless

_VALUE = re.compile(r"[^ \t\n\r\f\v]+")
_SPACE = re.compile(r"[ \t\n\r\f\v\x1c-\x1f]")
_LISTED = re.compile(r"[^\s,;]++([,;]++ ?[^\s,;]++)+")


@dataclass(frozen=True, kw_only=True)
class Columns(TableFormat):
    """Values separated by spaces or tabs, with no header. It takes the files that no other format claims."""

    name = "columns"
    suffixes = ("*", ".txt")
    ragged_hint = (
        "Give every line one value for each column; a value cannot be empty or hold a space.\n"
        "If the file is of another kind, name it: --format csv, tsv, c45, yaml, conllu, …"
    )

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        return headless(_records(source.lines(), expected), _show, self, expected, _spell)

    def write(self, cases: CaseBase, file: BinaryIO) -> None:
        flat = Flat(cases, self.name, headed=False)
        flat.respell(_spell, "spaces in a value")
        taken = set(flat.values())
        nil = self.missing[0] if self.missing else fresh("_", taken)
        if not all(column.present.all() for column in flat.columns.values()):
            notice(f"a missing value is written as `{nil}`; to read it back, add --missing {nil}")
        for rows in flat.blocks():
            file.write("".join(" ".join(cell or nil for cell in row) + "\n" for row in rows).encode())


def _records(lines: Iterator[str], expected: Expected) -> Iterator[Record]:
    # `str.split` is the quickest, but would cut at a no-break space too.
    cut = ((n, line.split() if line.isascii() else _VALUE.findall(line)) for n, line in enumerate(lines, 1))
    records = (record for record in cut if record[1])
    head = list(itertools.islice(records, 5))
    has_one_feature = expected.features is not None and len(expected.features) == 1
    if head and not has_one_feature and all(_LISTED.fullmatch(" ".join(cells)) for _, cells in head):
        raise InputError(
            "is read as columns separated by spaces, but seems to have commas or semicolons",
            "Add --format csv if it has a header, or --format c45 if it has none.",
            line=head[0][0],
        )
    return itertools.chain(head, records)


def _spell(value: str) -> str:
    return _SPACE.sub("_", value)


def _show(header: Sequence[str], rows: Iterable[Sequence[str]], first: bool) -> str:
    return "".join(" ".join(row) + "\n" for row in rows)


@hookimpl
def biasengine_formats() -> list[object]:
    return [Columns]
