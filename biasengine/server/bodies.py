"""The body of a request, read as a file would be."""

import contextlib
import json
import re

from biasengine.core import limits
from biasengine.core.errors import InputError, choices
from biasengine.core.files import Source
from biasengine.data.reading import Reader
from biasengine.model.model import Model
from biasengine.plugin.tasks import Task
from biasengine.server.guards import JSON, TEXT

_NAME = "the request"
_LIST = 'Send a JSON list of cases, such as [{"word": "cat", "last": "t"}].'
_TEXT = f'Send text as {TEXT}, or as {JSON}: {{"text": "…"}}.'
_TEXT_FORMATS = {"sentences": "text", "tokens": "tokens"}
"""For what a task reads, the format of a text that is sent to it."""
_LONGEST_SINGLE_ROW = 10_000


def worth_telling(notices: list[str]) -> list[str]:
    """The `notices` about a request, less the one that sums up every table that is read."""
    return [text for text in notices if not re.match(rf"{_NAME}: [\d,]+ rows?, ", text)]


def reads_text(model: Model) -> bool:
    """Whether the model finds its cases in running text, or in lines of tokens."""
    return _task(model).reads in _TEXT_FORMATS


def _task(model: Model) -> Task:
    return Reader(model.registry, {}, model.options).task


def _check_keys(model: Model, sent: list[object]) -> None:
    """A flat object may lack a feature or have a key too many. If it does both, a key is misspelt."""
    flat = [
        keys for keys in sent if isinstance(keys, dict) and not keys.keys() & {"features", "constituents"}
    ]
    if not flat:
        return
    task = _task(model)
    if task.reads in _TEXT_FORMATS:
        raise InputError("holds rows of a table, and this model reads text", _TEXT, file=_NAME)
    columns = task.table_columns
    features = columns.features if columns else model.sample.batch.names
    others = columns.names if columns else model.options.get("notes", {}).get("columns") or features
    known = {name.casefold() for name in (*features, *others, "class", "id")}
    for keys in dict.fromkeys(map(tuple, flat)):
        given = {key.casefold() for key in keys}
        absent = [name for name in features if name.casefold() not in given]
        if absent and (unknown := [key for key in keys if key.casefold() not in known]):
            hint = choices(unknown[0], absent, "features left")
            raise InputError(f"has the key `{unknown[0][:100]}`, which is no feature", hint, file=_NAME)


def keys_of_single_row(kind: str, body: str) -> tuple[str, ...]:
    """The keys of a short `body` that lists one object of plain values. Any other body has none."""
    with contextlib.suppress(RecursionError, ValueError):
        match kind == JSON and len(body) <= _LONGEST_SINGLE_ROW and json.loads(body):
            case [dict(row)] if not any(isinstance(value, list | dict) for value in row.values()):
                return tuple(row)
    return ()


def joined(single_rows: list[str]) -> str:
    """One body with the rows of several, as they were typed."""
    return f"[{','.join(body.strip()[1:-1] for body in single_rows)}]"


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
        _check_keys(model, sent)
        format_, texts = "jsonl", [body] * bool(sent)
    else:
        sent = sent["text"] if isinstance(sent, dict) and sent.keys() == {"text"} else sent
        if not reads_text(model):
            raise InputError("is no list of cases", _LIST, file=_NAME)
        format_, texts = _TEXT_FORMATS[_task(model).reads], sent if isinstance(sent, list) else [sent]
        if not all(isinstance(text, str) for text in texts):
            raise InputError("is no text", _TEXT, file=_NAME)
    reader = Reader(model.registry, {"format": f"biasengine.{format_}"}, model.options, model.task_state)
    return reader, [Source(_NAME, text=text) for text in texts]
