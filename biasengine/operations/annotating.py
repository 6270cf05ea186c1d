"""Annotating text: the operation, and its face in Python."""

import contextlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from biasengine.core.errors import InputError
from biasengine.core.files import STANDARD_STREAM, Source, refuse_overwrite, write_whole
from biasengine.core.progress import working
from biasengine.data.declared import Option
from biasengine.data.reading import Reader
from biasengine.data.settings import Settings
from biasengine.evaluation.options import ClusterOptions
from biasengine.evaluation.remote import on_cluster
from biasengine.model.annotating import LinkedSentence, linked_sentences, text_reader
from biasengine.model.model import Model
from biasengine.model.pipelines import PIPELINE, cached_pipeline
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.workspace import Request, Workspace
from biasengine.plugin.registry import Registry
from biasengine.report import markup

_PathName = str | os.PathLike[str]
_OF_THE_INPUT = ("format", "encoding")
"""The options that are meant for the files to annotate, and not for the treebanks."""


def _pipeline(
    work: Workspace, model: Model | _PathName | None, train: Sequence[_PathName], mirror: str | None = None
) -> Model:
    """The `model` that was given; else the loaded pipeline; else that of some treebanks, from the cache."""
    loaded = work.loaded and work.loaded.fitted
    if model is not None and train:
        raise InputError("a model and treebanks to fit one were both given", "Give `model` or `train`.")
    if model is not None:
        return model if isinstance(model, Model) else work.open_model(os.fspath(model))
    if loaded and loaded[1].steps and not train:
        return loaded[1]
    fitting = {name: value for name, value in work.reading.items() if name not in _OF_THE_INPUT}
    trainer = Reader(work.registry, {"task": PIPELINE, **fitting})
    return cached_pipeline(trainer, train, work.seed, work.jobs, mirror)


@operation("annotate [FILE]...", 'annotate ["FILE"…]')
def annotate_files(
    work: Workspace,
    request: Request,
    options: ClusterOptions,
    *,
    text: Annotated[str | None, Option("Typed text to annotate.")] = None,
    model: Annotated[str | None, Option("A model from `fit --task pipeline`.", "MODEL")] = None,
    train: Annotated[Sequence[str], Option("Treebanks to fit a model to.", "DATA")] = (),
    html: Annotated[bool, Option("Write a web page.")] = False,
    output: Annotated[str | None, Option("The file to write: .html, .json, or marked text.", "FILE")] = None,
    mirror: Annotated[str | None, Option("Where to download from, as for `data get`.", "URL")] = None,
) -> Outputs:
    """Tag the text of each FILE, and link its pronouns and prepositions to earlier phrases.

    A FILE is plain text, unless it ends in .conllu; - is standard input. Without `model`, `train` or a loaded
    pipeline, the first run downloads the English treebanks ewt and gum, and fits a model into the cache.
    """
    suffix = Path(output or "").suffix.lower()
    inputs: list[str | Source] = [*request.words, *([] if text is None else [Source("the text", text=text)])]
    if not inputs:
        raise InputError("`annotate` needs files or a text", "Name a file, or give the option `text`.")
    if html and work.as_json:
        raise InputError("--html and --json were both given", "Give one of them.")
    if suffix in (".conllu", ".conll", ".csv", ".tsv"):
        hint = "End its name in .txt, .html or .json. For CoNLL-U, use `biasengine predict MODEL FILE`."
        raise InputError("`annotate` does not write this format", hint, file=output)
    finder = Reader(work.registry, {})
    for source in finder.sources(request.words):
        with source.binary():  # a misspelt name should not wait for a download and a fit
            pass
    if output:
        refuse_overwrite(output, [*work.inputs(), *finder.inputs([*request.words, *train]), model or ""])
    pipeline, to_file = _pipeline(work, model, train, mirror), output not in (None, STANDARD_STREAM)
    reader, to_terminal = text_reader(pipeline, work.reading), not to_file and sys.stdout.isatty()
    with (
        on_cluster(pipeline, options.cluster, work.registry) as pipeline,
        contextlib.nullcontext() if to_terminal else working("Annotating"),
    ):
        sentences = linked_sentences(pipeline, reader, inputs)
        if html or (suffix in (".html", ".htm") and not work.as_json):
            pieces = markup.as_html(sentences)
        elif work.as_json or suffix in (".json", ".jsonl"):
            pieces = markup.as_json(sentences, **request.json_keys)
        else:
            pieces = markup.as_text(sentences, colour=to_terminal and not os.environ.get("NO_COLOR"))
        if to_file:
            with write_whole(str(output)) as file:
                file.writelines(piece.encode() for piece in pieces)
        else:
            yield Output(text=pieces)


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
    given = {**options, "seed": seed or None, "jobs": jobs}
    work = Workspace(registry or Registry.installed(), given, settings=Settings())
    model = _pipeline(work, model, [train] if isinstance(train, str | os.PathLike) else list(train))
    # A reader drops a byte-order mark and the CR before an LF, which would shift the offsets.
    source = Source("the text", text=re.sub("^\ufeff|\r(?=\n)", " ", text))
    return Annotation(text, list(linked_sentences(model, text_reader(model, options), [source])))
