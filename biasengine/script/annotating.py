"""The statement that tags text and links its pronouns and prepositions."""

import os
import sys

from biasengine.core.errors import ExpressionError
from biasengine.core.files import Source
from biasengine.data.reading import Reader
from biasengine.model.annotating import linked_sentences, text_reader
from biasengine.model.pipelines import PIPELINE, cached_pipeline
from biasengine.plugin.parameters import Parameter
from biasengine.report import markup
from biasengine.script.data import matching_files
from biasengine.script.definitions import options_of, register
from biasengine.script.state import ScriptState
from biasengine.script.syntax import Statement, home_expanded

_OF_THE_INPUT = ("format", "encoding")
"""The options that are meant for the files to annotate, and not for the treebanks."""


@register(
    'annotate ["FILE"…] [text="…"] [model="MODEL"]',
    Parameter("text", None, [str], help="Typed text to annotate."),
    Parameter("model", None, [str], help="A model from `fit --task pipeline`."),
    Parameter("train", (), [str], many=True, help="Treebanks to fit a model to."),
    reads_files=True,
)
def annotate(state: ScriptState, statement: Statement) -> None:
    """Tag text, and link its pronouns and prepositions to earlier phrases.

    Without `model` or `train`, a loaded pipeline is used. Failing that, the first use downloads the
    English treebanks ewt and gum, and fits a model into the cache.
    """
    session, (own, reading) = state.session, options_of(statement, state)
    inputs: list[str | Source] = [*matching_files(word.text for word in statement.words)]
    inputs += [Source("the text", text=own["text"])] if "text" in own else []
    if not inputs or own.keys() >= {"model", "train"}:
        hint = 'Write: annotate text="I saw the boy who won." model="text.model"'
        raise ExpressionError(
            "`annotate` takes files or a text, and at most one model", hint, span=statement.span
        )
    fitting = {name: value for name, value in reading.items() if name not in _OF_THE_INPUT}
    trainer = Reader(session.registry, {"task": PIPELINE, **fitting})
    for source in trainer.sources(inputs):
        with source.binary():  # a misspelt name should not wait for a download and a fit
            pass
    loaded = state.loaded.fitted[1] if state.loaded and state.loaded.fitted else None
    if "model" in own:
        model = session.open_model(home_expanded(own["model"]))
    elif loaded and loaded.options["task"] == PIPELINE and "train" not in own:
        model = loaded
    else:
        model = cached_pipeline(trainer, matching_files(own.get("train", ())), session.seed, session.jobs)
    sentences = linked_sentences(model, text_reader(model, reading), inputs)
    if session.as_json:
        sys.stdout.writelines(markup.as_json(sentences, statement=statement.word))
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        sys.stdout.writelines(markup.as_text(sentences, colour=colour))
