"""The row names that R and pandas write in a first column, which has no name in the header."""

import re
from collections.abc import Sequence

from biasengine_plugins.formats.sheets.sheet import PADDING

_NUMBER = re.compile(r"[-+]?[0-9.,]+")
_WIDEST_NOTE = 2


def has_row_names(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first cells of some rows could name them: none is empty, and no two are the same."""
    names = {cells[0].strip(PADDING) for cells in rows}
    return "" not in names and len(names) == len(rows)


def header_omits_row_names(header: Sequence[str], rows: Sequence[Sequence[str]], surely_header: bool) -> bool:
    """Whether `header` is one cell shorter than the `rows` below it, as R's `write.table` writes it.

    A short note above the real header has that shape too, unless the line is `surely_header`.
    """
    if not all(len(cells) == len(header) + 1 for cells in rows) or not has_row_names(rows):
        return False
    named = len(header) - (not header[-1].strip(PADDING))
    if not (header[0].strip(PADDING) and any(cells[named].strip(PADDING) for cells in rows)):
        return False  # the rows only end with a separator
    return surely_header or named > _WIDEST_NOTE or not _starts_with_header(rows)


def _starts_with_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is unlike the rest: a word above numbers, or a class that alone never recurs."""
    first, *others = rows
    if not others or first[0].isdigit():
        return False
    for word, *below in zip(*rows, strict=True):
        if all(map(_NUMBER.fullmatch, below)) and word != "NA" and not _NUMBER.fullmatch(word):
            return True
    classes = {cells[-1] for cells in others}
    return first[-1] not in classes and len(classes) < len(others)
