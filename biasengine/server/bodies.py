"""The body of a request, read as a file would be."""

import json

from biasengine.core import limits
from biasengine.core.errors import InputError
from biasengine.core.files import Source
from biasengine.data.reading import Reader
from biasengine.model.model import Model
from biasengine.server.guards import JSON, TEXT

_NAME = "the request"
_LIST = 'Send a JSON list of cases, such as [{"word": "cat", "last": "t"}].'


def reads_text(model: Model) -> bool:
    """Whether the model finds its cases in running text."""
    return Reader(model.registry, {}, model.options).task.reads == "sentences"


def reading(model: Model, kind: str, body: str) -> tuple[Reader, list[Source]]:
    """A reader and its sources for a `body` of this content type. An empty list of cases has no source."""
    try:
        sent = body if kind == TEXT else json.loads(body)
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON: {error.msg}", _LIST, file=_NAME, line=error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("is nested too deeply, or has too long a number", _LIST, file=_NAME) from None
    if isinstance(sent, list) and not (sent and all(isinstance(item, str) for item in sent)):
        if len(sent) > limits.CASES_IN_A_REQUEST:
            message = f"{len(sent):,} cases are more than the limit of {limits.CASES_IN_A_REQUEST:,}"
            raise InputError(message, "Send them in parts.", file=_NAME)
        format_, texts = "jsonl", [body] * bool(sent)
    else:
        sent = sent["text"] if isinstance(sent, dict) and sent.keys() == {"text"} else sent
        format_, texts = "text", sent if isinstance(sent, list) else [sent]
        if not reads_text(model):
            raise InputError("is no list of cases", _LIST, file=_NAME)
        if not all(isinstance(text, str) for text in texts):
            raise InputError("is no text", f'Send it as {TEXT}, or as {JSON}: {{"text": "…"}}.', file=_NAME)
    reader = Reader(model.registry, {"format": f"biasengine.{format_}"}, model.options, model.task_state)
    return reader, [Source(_NAME, text=text) for text in texts]
