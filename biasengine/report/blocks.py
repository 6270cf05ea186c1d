"""What a view is made of. Blocks hold plain text; each medium makes it safe in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Heading:
    """A line in bold."""

    text: str


@dataclass(frozen=True)
class Table:
    """Rows of cells under their headings."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[int] = ()
    """The columns that are aligned to the right."""


Block: TypeAlias = str | Heading | Table
"""A string is one line."""


def number(value: float) -> str:
    """A number to four digits, or whole if it has more."""
    return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"


def percent(share: float) -> str:
    """A share from 0 to 1 as a percentage with one decimal, without the sign."""
    return f"{100 * share:.1f}"


def counted(count: int, noun: str) -> str:
    """A count with its noun: `1 case`, `2,000 cases`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
