"""Sentences with a token to a line: what the format `tokens` yields, and the task `sequence` reads."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Tokens:
    """A part of a file, in whole sentences.

    Parameters
    ----------
    lines
        Its lines as they were read, without their line feeds. The breaks are among them.
    places
        Which of the lines are tokens.
    columns
        For the word and then each further feature, every token's value.
    labels
        Every token's label; None if the file has none.
    lengths
        How many tokens each sentence has.
    documents
        The name of each sentence's document; empty in a file that marks none.
    first_sentence
        The first sentence's number in the file, from 1.
    file
        The file's name, for messages.
    """

    lines: Sequence[str]
    places: Sequence[int]
    columns: Sequence[Sequence[str]]
    labels: Sequence[str] | None
    lengths: Sequence[int]
    documents: Sequence[str]
    first_sentence: int
    file: str

    def with_columns(self, *columns: Sequence[str]) -> str:
        """The part's text with more `columns`: after a tab on a line that has one, and else after a space."""
        lines = list(self.lines)
        for column in columns:
            for place, value in zip(self.places, column, strict=True):
                line = lines[place].rstrip(" \t")
                lines[place] = f"{line}\t{value}" if "\t" in line or " " in value else f"{line} {value}"
        return "\n".join([*lines, ""])
