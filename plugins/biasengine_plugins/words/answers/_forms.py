"""What the stages on forms share: the stored words, and votes for forms as rows of units."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from biasengine.plugin import InputError, Memory, Poll
from biasengine_plugins.words.stored import StoredWords
from biasengine_plugins.words.word import Units, Word, lemmas_of, tag_sets_of


class Problem(NamedTuple):
    """One problem word: its place in the poll, its `lemma` and `tags`, and each form's share so far."""

    case: int
    lemma: Word
    tags: frozenset[str]
    shares: dict[Units, float]

    def written(self, votes: Mapping[Units, float]) -> dict[str, float]:
        """Some `votes` as shares, with the forms as text."""
        shares: dict[str, float] = {}
        for form, share in normalised(votes).items():
            text = self.lemma.write(form)
            shares[text] = shares.get(text, 0) + share
        return shares

    def pair(self, one: Units, other: Units) -> str:
        """Two forms with an arrow between them, for an explanation."""
        return f"{self.lemma.write(one)} → {self.lemma.write(other)}"


def problems(poll: Poll) -> Iterator[Problem]:
    """The words of a `poll`."""
    words = zip(lemmas_of(poll.rows), tag_sets_of(poll.rows), poll.votes, strict=True)
    for case, (lemma, tags, votes) in enumerate(words):
        yield Problem(case, lemma, tags, normalised({units_of(f, lemma): vote for f, vote in votes.items()}))


def units_of(form: str, lemma: Word) -> Units:
    """The units of a `form` that is written as `lemma` is."""
    if not lemma.spaced:
        return tuple(form)
    runs = {run.replace(" ", ""): run for run in lemma.split}
    return tuple(unit for segment in form.split() for unit in runs.get(segment, segment).split())


def normalised(votes: Mapping[Units, float]) -> dict[Units, float]:
    """Each form's share of the `votes`."""
    total = sum(votes.values())
    return {form: vote / total for form, vote in votes.items() if vote}


def stored_words(memory: Memory) -> StoredWords:
    """The stored lemmas with their tags and forms."""
    if not (memory.task.table_columns and "lemma" in memory.task.table_columns.names):
        raise InputError("this stage works on the forms of lemmas", "Use it with --task inflect.")
    training = memory.training
    return memory.shared("stored words", lambda: StoredWords(training.rows, training.classes, ()))
