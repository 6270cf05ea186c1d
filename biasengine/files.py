"""Opening what users name, and writing files whole or not at all."""

import contextlib
import io
import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from biasengine.errors import InputError


@dataclass(frozen=True)
class Source:
    """An input file. `name` is what messages call it; `text`, if given, stands in for its content."""

    name: str
    encoding: str = "utf-8-sig"
    text: str | None = None

    @property
    def suffix(self) -> str:
        """The ending that tells the format, in lower case and without `.gz`."""
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @contextlib.contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        """The file's bytes."""
        if self.text is not None:
            yield io.BytesIO(self.text.encode(self.encoding))
            return
        try:
            file = Path(self.name).open("rb")  # noqa: SIM115
        except OSError as error:
            raise InputError(
                f"cannot be read: {error.strerror}", "Check the path.", file=self.name
            ) from error
        with file:
            yield file

    def lines(self) -> Iterator[str]:
        """The file's lines, each ending in a line feed but perhaps the last."""
        with self.binary() as file:
            yield from io.TextIOWrapper(file, self.encoding)


def refuse_overwrite(output: str | os.PathLike[str], inputs: list[str]) -> None:
    """Raise if `output` is one of `inputs`, under any name."""
    target = Path(output)
    if target.exists() and any(Path(name).exists() and target.samefile(name) for name in inputs):
        raise InputError(
            "this is an input, and would be overwritten", "Choose another name.", file=str(output)
        )


@contextlib.contextmanager
def write_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot be written: {error.strerror}", "Nothing was changed.", file=str(path)
        ) from error
    finally:
        draft.unlink(missing_ok=True)
