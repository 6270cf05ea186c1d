"""The model file: a JSON header, raw arrays that can be mapped, and a checksum.

    MAGIC | header length (8 bytes, little-endian) | header | arrays, each at a multiple of 64 | SHA-256

The checksum covers all before it. Changes to the model may follow it, laid out in the same way.
"""

import hashlib
import itertools
import json
import math
import mmap
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.core.errors import ModelError
from biasengine.core.files import write_whole
from biasengine.core.model_files import MAGIC

_ALIGNMENT = 64
_DIGEST = 32
_HEADER_START = len(MAGIC) + 8


def _padding(size: int) -> int:
    return -size % _ALIGNMENT


def pieces(header: dict[str, Any], arrays: Sequence[NDArray[Any]]) -> Iterator[Any]:
    """The bytes of a model file, a piece at a time."""
    shapes = [[array.dtype.newbyteorder("<").str, array.shape] for array in arrays]
    text = json.dumps({**header, "arrays": shapes}, separators=(",", ":")).encode()
    raw = (np.ascontiguousarray(a, a.dtype.newbyteorder("<")).reshape(-1).view(np.uint8).data for a in arrays)
    digest = hashlib.sha256()
    for data in itertools.chain([memoryview(MAGIC + len(text).to_bytes(8, "little") + text)], raw):
        for piece in (data, bytes(_padding(len(data)))):
            digest.update(piece)
            yield piece
    yield digest.digest()


def write(path: str | os.PathLike[str], content: Iterable[Any]) -> None:
    """Write the `pieces` of a model, whole or not at all."""
    if os.fspath(path).lower().endswith(".gz"):
        raise ModelError("a model is not compressed", "Choose a name without .gz.", file=os.fspath(path))
    with write_whole(path) as file:
        file.writelines(content)


def damaged(path: str | os.PathLike[str]) -> ModelError:
    hint = "Fetch it again, or make it again with `biasengine fit`."
    return ModelError("this model is cut short or was altered", hint, file=os.fspath(path))


def read(path: str | os.PathLike[str], *, mapped: bool = True) -> memoryview:
    """The bytes of a model file."""
    name = os.fspath(path)
    # Windows lets nobody replace a file that is mapped, which would stop every `save` to it.
    mapped = mapped and sys.platform != "win32"
    try:
        with Path(path).open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise ModelError(
                    "this is not a biasengine model", "Make one with `biasengine fit`.", file=name
                )
            file.seek(0)
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if mapped else file.read())
    except OSError as error:
        raise ModelError(
            f"cannot be read: {error.strerror or error}", "Check the path.", file=name
        ) from error


def parse(data: memoryview, path: str) -> tuple[dict[str, Any], list[NDArray[Any]], int]:
    """The header and the arrays that `data` starts with, and their size. `path` is what errors call it."""
    try:
        end = _HEADER_START + int.from_bytes(data[len(MAGIC) : _HEADER_START], "little")
        header = json.loads(bytes(data[_HEADER_START:end]))
        arrays = []
        for kind, shape in header.pop("arrays"):
            dtype = np.dtype(str(kind))
            if dtype.kind not in "biuf" or min(shape, default=0) < 0:
                raise ValueError(kind)
            arrays.append(np.frombuffer(data, dtype, math.prod(shape), end + _padding(end)).reshape(shape))
            end += _padding(end) + arrays[-1].nbytes
    except Exception as error:
        raise damaged(path) from error
    end += _padding(end)
    if hashlib.sha256(data[:end]).digest() != data[end : end + _DIGEST]:
        raise damaged(path)
    return header, arrays, end + _DIGEST
