"""So that no spreadsheet runs a cell of a CSV file, an apostrophe goes before it, and comes off again."""

import re

# Numbers, affixes and tags (-1.5, -ing, -LRB-, @user) and bare punctuation can call nothing, and are data
# that other programs must find unchanged.
_HARMLESS = re.compile(r"[-+]?[0-9.,]+([eE][-+]?[0-9]+)?|[-+@]+[^\W\d][\w-]*|[\W_]+")
_READS_A_CELL = re.compile(r"[-+@]+[A-Za-z]{1,3}[0-9]+(-.*)?")
_SUSPECT = frozenset("'=+-@ \t\r\n")


def _is_formula(cell: str) -> bool:
    bare = cell.lstrip(" \t\r\n").lstrip("'")
    harmless = _HARMLESS.fullmatch(bare) and not _READS_A_CELL.fullmatch(bare)
    return bare.startswith(("=", "+", "-", "@")) and not harmless


def guard_cell(cell: str) -> str:
    """Make a value safe to write into a CSV or TSV file.

    Parameters
    ----------
    cell
        The value.

    Returns
    -------
    str
        The value, with an apostrophe before it if a spreadsheet would compute it.
    """
    return f"'{cell}" if cell[:1] in _SUSPECT and _is_formula(cell) else cell


def unguard_cell(cell: str) -> str:
    """Undo `guard_cell`.

    Parameters
    ----------
    cell
        A cell of a CSV or TSV file.

    Returns
    -------
    str
        The cell without the apostrophe that `guard_cell` would have put before it.
    """
    return cell[1:] if cell[:1] == "'" and _is_formula(cell) else cell
