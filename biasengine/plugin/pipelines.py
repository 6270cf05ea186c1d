"""A text with a task's answers, as `annotate` shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LONGEST_LINK = 200
"""A link leads at most so many sentences back."""


@dataclass(frozen=True, slots=True)
class Target:
    """The phrase that a link leads to."""

    back: int
    """How many sentences before the link it stands."""
    head: int
    """The id of its head word."""
    first: int
    """The id of its first word."""
    last: int
    """The id of its last word."""


@dataclass(frozen=True, slots=True)
class Link:
    """An answer that leads from a word to an earlier phrase."""

    task: str
    target: Target | None
    """None where the word has no antecedent."""
    share: float
    """The answer's share of the vote."""
    corefers: bool
    """Whether both stand for the same thing, which puts them in one chain."""


@dataclass(slots=True)
class AnnotatedWord:
    """A word with its answers. `start` and `end` count characters in its document."""

    id: int
    text: str
    start: int
    end: int
    labels: Mapping[str, str]
    """Such as `upos`, `lemma` and `semclass`."""
    links: Sequence[Link] = ()


@dataclass(slots=True)
class AnnotatedSentence:
    """A sentence with its answers. `text` has the white space before it, and begins at `start`."""

    id: str
    text: str
    start: int | None
    """None if the input has no running text. The words' offsets then count from the start of `text`."""
    words: list[AnnotatedWord]
    document: str | None = None
    """The name of the document that it begins, where a file marks documents."""
