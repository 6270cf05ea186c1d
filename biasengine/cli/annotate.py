"""`biasengine annotate`."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from biasengine.cli import options
from biasengine.cli.data import mirror_option
from biasengine.core.errors import InputError
from biasengine.core.files import STANDARD_STREAM, refuse_overwrite, write_whole
from biasengine.core.progress import working
from biasengine.data.reading import Reader
from biasengine.model.annotating import LinkedSentence, linked_sentences, text_reader
from biasengine.model.model import Model
from biasengine.model.pipelines import PIPELINE, cached_pipeline
from biasengine.model.session import Session
from biasengine.report import markup

_OF_THE_INPUT = ("format", "encoding")
"""The options that are meant for the files to annotate, and not for the treebanks."""


@options.engine_command("annotate")
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True)
@click.option("--model", "model_file", metavar="MODEL", help="A model from `fit --task pipeline`.")
@click.option("--train", metavar="TREEBANK", multiple=True, help="Fit a model to this; repeatable.")
@click.option("--html", "as_html", is_flag=True, help="Write a web page.")
@click.option("-o", "--output", metavar="FILE", help="Write to this file: .html, .json, or else marked text.")
@mirror_option
@click.option("--cluster", metavar="ADDRESS", help="Do the work on this Dask scheduler's workers.")
def command(
    session: Session,
    inputs: tuple[str, ...],
    model_file: str | None,
    train: tuple[str, ...],
    as_html: bool,
    output: str | None,
    mirror: str | None,
    cluster: str | None,
) -> None:
    """Tag the text of each FILE, and link its pronouns and prepositions to earlier phrases.

    A FILE is plain text, unless it ends in .conllu; - is standard input. Without --model or --train, the
    first run downloads the English treebanks ewt and gum, and fits a model into the cache.
    """
    if model_file and train:
        raise InputError("--model and --train were both given", "Give one of them.")
    if as_html and session.as_json:
        raise InputError("--html and --json were both given", "Give one of them.")
    fitting = {name: value for name, value in session.options.items() if name not in _OF_THE_INPUT}
    trainer = Reader(session.registry, {"task": PIPELINE, **fitting})
    for source in trainer.sources(inputs):
        with source.binary():  # a misspelt name should not wait for a download and a fit
            pass
    if output:
        refuse_overwrite(output, [*trainer.inputs([*inputs, *train]), *filter(None, [model_file])])
    if Path(output or "").suffix.lower() in (".conllu", ".conll", ".csv", ".tsv"):
        hint = "End its name in .txt, .html or .json. For CoNLL-U, use `biasengine predict MODEL FILE`."
        raise InputError("`annotate` does not write this format", hint, file=output)
    if model_file:
        model = session.open_model(model_file)
    else:
        model = cached_pipeline(trainer, train, session.seed, session.jobs, mirror)
    reader = text_reader(model, session.options)
    to_terminal = output in (None, STANDARD_STREAM) and sys.stdout.isatty()
    with (
        _on_workers(model, cluster) as model,
        contextlib.nullcontext() if to_terminal else working("Annotating"),
    ):
        kind = ".html" if as_html else ".json" if session.as_json else Path(output or "").suffix.lower()
        _write(_rendered(linked_sentences(model, reader, inputs), kind, to_terminal), output)


def _on_workers(model: Model, cluster: str | None) -> contextlib.AbstractContextManager[Model]:
    if cluster is None:
        return contextlib.nullcontext(model)
    from biasengine.evaluation.remote import on_cluster

    return on_cluster(model, None, cluster, model.registry)


def _rendered(sentences: Iterable[LinkedSentence], suffix: str, to_terminal: bool) -> Iterator[str]:
    if suffix in (".html", ".htm"):
        return markup.as_html(sentences)
    if suffix in (".json", ".jsonl"):
        return markup.as_json(sentences)
    return markup.as_text(sentences, colour=to_terminal and not os.environ.get("NO_COLOR"))


def _write(pieces: Iterable[str], output: str | None) -> None:
    if output is None or output == STANDARD_STREAM:
        sys.stdout.writelines(pieces)
        return
    with write_whole(output) as file:
        file.writelines(piece.encode() for piece in pieces)
