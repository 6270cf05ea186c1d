"""So that no spreadsheet runs a cell of a CSV file, an apostrophe goes before it, and comes off again."""

import re

# Numbers, affixes and tags (-1.5, -ing, -LRB-, @user) and bare punctuation can call nothing, and are data
# that other programs must find unchanged.
_HARMLESS = re.compile(r"[-+]?[0-9.,]+([eE][-+]?[0-9]+)?|[-+@]+[^\W\d][\w-]*|[\W_]+")
_SUSPECT = frozenset("'=+-@ \t\r\n")


def _is_formula(cell: str) -> bool:
    bare = cell.lstrip(" \t\r\n").lstrip("'")
    return bare.startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(bare)


def guarded(cell: str) -> str:
    return f"'{cell}" if cell[:1] in _SUSPECT and _is_formula(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _is_formula(cell) else cell
