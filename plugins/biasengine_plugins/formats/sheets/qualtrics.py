"""The further rows of headings that Qualtrics writes below the header: the questions, and import ids."""

import re
from collections.abc import Sequence

_IMPORT_ID = re.compile(r"""\s*\{\s*["']+ImportId["']+\s*:""")
_OWN_COLUMNS = {"responseid", "responseset", "startdate", "enddate", "recordeddate"}
_LEGACY_NAME = re.compile(r"v[0-9]+")


def further_headings(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """How many of the `rows` below `header` are headings too."""
    for count, cells in enumerate(rows[:2], 1):
        if any(map(_IMPORT_ID.match, cells)):
            return count
    # Workbooks and legacy exports have the questions alone. That row also labels Qualtrics' own columns.
    columns = zip(*(map(_squeezed, cells) for cells in [header, *rows[:2]]), strict=False) if rows else ()
    for name, label, *below in columns:
        if label in _OWN_COLUMNS and (name == label or _LEGACY_NAME.fullmatch(name)):
            return 1
        if name == "responseid" and label[:2] not in ("", "r_") and below and below[0].startswith("r_"):
            return 1  # the label is in another language
    return 0


def _squeezed(cell: str) -> str:
    return "".join(cell.split()).casefold()
