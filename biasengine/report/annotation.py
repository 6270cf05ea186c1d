"""Annotating a text from Python."""

import os
import re
from collections.abc import Sequence
from typing import Any

from biasengine.core.errors import InputError
from biasengine.core.files import Source
from biasengine.data.reading import Reader
from biasengine.model.annotating import LinkedSentence, linked_sentences, text_reader
from biasengine.model.model import Model, all_cores
from biasengine.model.pipelines import PIPELINE, cached_pipeline
from biasengine.plugin.registry import Registry
from biasengine.report import markup

_PathName = str | os.PathLike[str]


class Annotation:
    """A text with a pipeline's answers. It prints with its links marked, and a notebook shows it in colour.

    Attributes
    ----------
    text : str
        The text. Every `start` and `end` counts its characters, so `text[start:end]` is what is meant.
    sentences : list of dict
        As in the JSON of `biasengine annotate`: each with its `words`, `links` and `mentions`.
    """

    def __init__(self, text: str, linked: Sequence[LinkedSentence]) -> None:
        self.text, self._linked = text, linked
        self.sentences = [markup.sentence_json(sentence) for sentence in linked]

    @property
    def words(self) -> list[dict[str, Any]]:
        """Each word's `id`, `text`, `start`, `end`, `lemma` and `upos`; for a noun, its `semclass` too."""
        return [word for sentence in self.sentences for word in sentence["words"]]

    @property
    def links(self) -> list[dict[str, Any]]:
        """Each link's `task`, `word`, `target` (None for no antecedent) and `share` of the vote."""
        return [link for sentence in self.sentences for link in sentence["links"]]

    @property
    def chains(self) -> list[list[dict[str, Any]]]:
        """For each thing that a pronoun stands for, its mentions in their order."""
        chains: dict[int, list[dict[str, Any]]] = {}
        for mention in (mention for sentence in self.sentences for mention in sentence["mentions"]):
            chains.setdefault(mention["chain"], []).append(mention)
        return [chains[number] for number in sorted(chains)]

    def to_json(self) -> dict[str, Any]:
        """The `text` and its `sentences`, as plain lists and dictionaries."""
        return {"text": self.text, "sentences": self.sentences}

    def to_html(self) -> str:
        """A page that shows the text with its chains and links."""
        return "".join(markup.as_html(self._linked))

    def _repr_html_(self) -> str:
        return "".join(markup.as_html(self._linked, page=False))

    def __str__(self) -> str:
        return "".join(markup.as_text(self._linked)).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Annotation of {len(self.words)} words, with {len(self.links)} links>"


def annotate(
    text: str,
    *,
    model: Model | _PathName | None = None,
    train: _PathName | Sequence[_PathName] = (),
    seed: int = 0,
    jobs: int | None = None,
    registry: Registry | None = None,
    **options: Any,
) -> Annotation:
    """Tag a text, and link its pronouns and prepositions to earlier phrases.

    With neither `model` nor `train`, the first call states the licences of two English treebanks, downloads
    them, and fits a model into the user's cache, which takes a minute or two.

    Parameters
    ----------
    text
        Plain text. A blank line ends a paragraph.
    model
        A model of the task `pipeline`, or its file. For many texts, load it once with `Model.load`.
    train
        Treebanks to fit a model to, which is then kept in the cache.
    seed, jobs, registry
        As for any `Model`.
    options
        Those of the commands, such as `language="es"`.

    Returns
    -------
    Annotation
        The text with its words, links and chains.
    """
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}", "Read the file first.")
    treebanks = [train] if isinstance(train, str | os.PathLike) else list(train)
    if model is not None and treebanks:
        raise InputError("a model and treebanks to fit one were both given", "Give `model` or `train`.")
    if model is None:
        reader = Reader(registry or Registry.installed(), {**options, "task": PIPELINE})
        model = cached_pipeline(reader, treebanks, seed, jobs or all_cores())
    elif not isinstance(model, Model):
        model = Model.load(model, jobs=jobs, registry=registry)
    # A reader drops a byte-order mark and the CR before an LF, which would shift the offsets.
    source = Source("the text", text=re.sub("^\ufeff|\r(?=\n)", " ", text))
    return Annotation(text, list(linked_sentences(model, text_reader(model, options), [source])))
