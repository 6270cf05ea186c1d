"""Writing to standard output, where users' text is shown and never obeyed."""

import json
import re
import sys
from collections.abc import Iterable

from biasengine.core.errors import visible, visible_lines
from biasengine.report.blocks import Block, Heading, Table

_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NEVER_WRAPS = 100_000
_LEAST_TEXT = 12
GAP = 2
"""The spaces between a table's columns."""


def show(blocks: Iterable[Block]) -> None:
    """Write a view, with control characters spelt out."""
    for block in blocks:
        if isinstance(block, str):
            sys.stdout.write(visible(block) + "\n")
        else:
            _show_styled(block)
    sys.stdout.flush()


def column_widths(table: Table) -> list[int]:
    """The room that each column takes if nothing in it is cut."""
    from rich.cells import cell_len

    columns = zip(table.headings, *table.rows, strict=False)
    return [max(cell_len(visible(cell)) for cell in column) for column in columns]


def _least_width(table: Table) -> int:
    """The width in which no number is cut, and any other column still has some room."""
    widths = column_widths(table)
    least = (own if place in table.numeric else min(own, _LEAST_TEXT) for place, own in enumerate(widths))
    return sum(least) + GAP * (len(widths) - 1)


def _show_styled(block: Heading | Table) -> None:
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    terminal = sys.stdout.isatty()
    console = Console(force_terminal=terminal, width=None if terminal else _NEVER_WRAPS, highlight=False)
    if terminal and isinstance(block, Table):  # rich would crop numbers; a line that wraps loses nothing
        console.width = max(console.width, _least_width(block))
    shown: Text | Grid
    if isinstance(block, Heading):
        shown = Text(visible(block.text), style="bold")
    else:
        shown = Grid(box=None, pad_edge=False, show_header=any(block.headings), header_style="bold")
        for place, heading in enumerate(block.headings):
            numeric, text = place in block.numeric, Text(visible(heading))
            shown.add_column(text, justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
        for row in block.rows:
            shown.add_row(*(Text(visible(cell)) for cell in row))
    with console.capture() as captured:
        console.print(shown)
    sys.stdout.writelines(line.rstrip() + "\n" for line in captured.get().split("\n")[:-1])


def json_text(value: object) -> str:
    """One line of JSON, readable in any script, with nothing in it that a terminal would obey."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def show_json(value: object) -> None:
    """Write a value as one line of JSON."""
    sys.stdout.write(json_text(value) + "\n")


def safe_data(text: str) -> str:
    """A file's text: exactly as it is for a pipe, and with control characters spelt out for a terminal."""
    return visible_lines(text) if sys.stdout.isatty() else text


def show_data(text: str) -> None:
    """Write a file's text."""
    sys.stdout.write(safe_data(text))
    sys.stdout.flush()
