"""A pipeline's answers to files, as a stream of sentences whose links and chains are known."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from biasengine.core.files import Source
from biasengine.data.reading import Reader
from biasengine.model.model import Model
from biasengine.model.parts import map_parts
from biasengine.model.pipelines import require_steps
from biasengine.plugin.pipelines import LONGEST_LINK, AnnotatedSentence, AnnotatedWord, Link, Target

_TEXT_FORMAT = "biasengine.text"


@dataclass(frozen=True, slots=True)
class Phrase:
    """Some words of a sentence, such as the target of a link."""

    sentence: str
    """The sentence's id."""
    head: AnnotatedWord
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A phrase that stands for the same thing as the others of its chain. Chains count from 1."""

    phrase: Phrase
    chain: int


@dataclass(slots=True)
class LinkedSentence:
    """An annotated sentence, with offsets in its document and with its links followed."""

    sentence: AnnotatedSentence
    start: int
    links: list[tuple[AnnotatedWord, Link, Phrase | None]] = field(default_factory=list)
    mentions: dict[int, Mention] = field(default_factory=dict)
    """By the id of their head."""

    def phrase(self, target: Target) -> Phrase:
        """The words that a link leads to."""
        words = self.sentence.words
        start, end = words[target.first - 1].start, words[target.last - 1].end
        text = self.sentence.text[start - self.start : end - self.start]
        return Phrase(self.sentence.id, words[target.head - 1], start, end, text)


def text_reader(model: Model, options: Mapping[str, Any]) -> Reader:
    """A reader for a pipeline's input, to which a file is plain text unless its ending says otherwise."""
    defaults = {name: value for name, value in model.options.items() if name != "formats"}
    reader = Reader(model.registry, options, {**defaults, "format": _TEXT_FORMAT}, model.task_state)
    require_steps(reader)
    return reader


def linked_sentences(model: Model, reader: Reader, paths: Sequence[str | Source]) -> Iterator[LinkedSentence]:
    """The sentences of some files. Each is held back until no later one can refer to it."""
    for source in reader.sources(paths):
        parts = map_parts(_annotated, model, reader, [source])
        yield from _linked((sentence for part in parts for sentence in part), source.name)


def _annotated(model: Model, reader: Reader, part: Any) -> list[AnnotatedSentence]:
    with reader.task_offer.guard():
        return reader.task.annotate(part, model)


def _linked(sentences: Iterable[AnnotatedSentence], file: str) -> Iterator[LinkedSentence]:
    held: deque[LinkedSentence] = deque()
    chains = length = 0
    for sentence in sentences:
        if sentence.document is not None or not held:
            yield from held
            held.clear()
            sentence.document, chains, length = sentence.document or file, 0, 0
        current = LinkedSentence(_placed(sentence, length) if sentence.start is None else sentence, length)
        length += len(current.sentence.text)
        held.append(current)
        for word in current.sentence.words:
            for link in word.links:
                earlier = held[-1 - link.target.back] if link.target else current
                phrase = earlier.phrase(link.target) if link.target else None
                current.links.append((word, link, phrase))
                if phrase and link.corefers:
                    if phrase.head.id not in earlier.mentions:
                        chains += 1
                        earlier.mentions[phrase.head.id] = Mention(phrase, chains)
                    own = current.phrase(Target(0, word.id, word.id, word.id))
                    current.mentions[word.id] = Mention(own, earlier.mentions[phrase.head.id].chain)
        if len(held) > LONGEST_LINK:
            yield held.popleft()
    yield from held


def _placed(sentence: AnnotatedSentence, start: int) -> AnnotatedSentence:
    """A sentence that has no running text around it, on a line of its own after `start` characters."""
    gap = "\n" if start else ""
    shift = start + len(gap)
    words = [replace(word, start=word.start + shift, end=word.end + shift) for word in sentence.words]
    return replace(sentence, text=gap + sentence.text, start=start, words=words)
