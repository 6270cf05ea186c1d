"""Working through files with a model, a part at a time: here, or on workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from biasengine.core.errors import InputError
from biasengine.core.files import Source
from biasengine.data.reading import Reader, expected_by
from biasengine.model.model import Model

Result = TypeVar("Result")
PartFunction = Callable[[Model, Reader, Any], Result]
"""Work on one part of a file. It may be sent to a worker, so it must be picklable, and its result too."""


def map_parts(
    function: PartFunction[Result], model: Model, reader: Reader, paths: Sequence[str | Source]
) -> Iterator[Result]:
    """`function(model, reader, part)` for each part of some files. Only a few parts are held at a time.

    From an open pipe, a part is whatever has arrived.
    """
    sources = [replace(source, live=True) for source in reader.sources(paths)]
    parts = suitable(reader, reader.parts(sources, expected_by(model.sample, solved=False)))
    return model._spread(function, reader, parts)


def suitable(reader: Reader, parts: Iterable[Any]) -> Iterator[Any]:
    """The same parts. Raises `InputError` if the task is a pipeline and one of them holds cases."""
    for part in parts:
        if reader.task.steps and reader.task_for(part)[1] is not reader.task:
            raise InputError(
                "a pipeline reads sentences, and this file holds cases",
                "Give plain text or CoNLL-U. If this is one, add --format text or --format conllu.",
            )
        yield part
