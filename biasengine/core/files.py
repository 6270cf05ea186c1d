"""Opening what users name, and writing files whole or not at all."""

import contextlib
import functools
import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from biasengine.core import limits
from biasengine.core.errors import InputError, visible_lines

STANDARD_STREAM = "-"
_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name its encoding: --encoding cp1252, --encoding utf-16, …\n"
    "If it is no text file, name its format with --format."
)


def _is_packed(name: str) -> bool:
    return name.lower().endswith(".gz")


@dataclass(frozen=True)
class Source:
    """An input file. `name` is what messages call it; `text`, if given, stands in for its content.

    `-` is standard input, which can be read once. A name that ends in `.gz` is unpacked.
    """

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
        elif self.name == STANDARD_STREAM:
            yield sys.stdin.buffer
        else:
            with self._open() as file:
                yield self._unpacked(file) if _is_packed(self.name) else file

    def _open(self) -> BinaryIO:
        try:
            return Path(self.name).open("rb")
        except OSError as error:
            raise InputError(
                f"cannot be read: {error.strerror}", "Check the path.", file=self.name
            ) from error

    def _unpacked(self, file: BinaryIO) -> BinaryIO:
        # Running through it once costs little beside parsing, and refuses a cut or outsize file up front.
        unpacked, size = gzip.GzipFile(fileobj=file), 0
        try:
            while block := unpacked.read(1 << 20):
                limits.check_unpacked(size := size + len(block), self.name)
            unpacked.seek(0)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"cannot be unpacked: {error}",
                "Fetch it again; or, if it is not compressed, take .gz off its name.",
                file=self.name,
            ) from error
        return cast(BinaryIO, unpacked)

    def lines(self) -> Iterator[str]:
        """The file's lines, each ending in a line feed but perhaps the last."""
        if self.text is not None:
            yield from self._checked(io.StringIO(self.text, newline=None))
            return
        with self.binary() as file:
            try:
                text = io.TextIOWrapper(file, self.encoding)
            except LookupError as error:
                raise InputError(
                    f"there is no encoding `{self.encoding}`",
                    "Give --encoding a name such as utf-8, cp1252, latin-1 or utf-16.",
                ) from error
            try:
                yield from self._checked(text)
            finally:
                if not file.closed:
                    text.detach()  # or it would close standard input

    def _checked(self, text: io.TextIOBase) -> Iterator[str]:
        number, longest = 0, limits.LINE_LENGTH + 1
        try:
            for number, line in enumerate(iter(functools.partial(text.readline, longest), ""), 1):
                if len(line) == longest and line[-1] != "\n":
                    raise InputError(
                        f"this line is longer than the limit of {limits.LINE_LENGTH:,} characters",
                        "Check that the file is text, with one case or word to a line.",
                        file=self.name,
                        line=number,
                    )
                if "\0" in line:
                    raise InputError(
                        "holds a NUL character, which no text does",
                        _NAME_THE_ENCODING,
                        file=self.name,
                        line=number,
                    )
                # Files that were joined with `cat` have a byte-order mark in the middle too.
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            # Text is decoded a block ahead of the lines that have been handed out.
            ahead = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise InputError(
                f"is not {self.encoding.upper().removesuffix('-SIG')} text",
                _NAME_THE_ENCODING,
                file=self.name,
                line=number + len((ahead + b".").splitlines()),
            ) from error
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", "Try again.", file=self.name) from error


def refuse_overwrite(output: str | os.PathLike[str], inputs: list[str]) -> None:
    """Raise if `output` is one of `inputs`, under any name."""
    for name in inputs:
        with contextlib.suppress(OSError):  # what does not exist is no input; nor is a stream with no file
            read = os.fstat(sys.stdin.fileno()) if name == STANDARD_STREAM else Path(name).stat()
            if Path(output).is_file() and os.path.samestat(read, Path(output).stat()):
                raise InputError(
                    "this is an input, and would be overwritten", "Choose another name.", file=str(output)
                )


@contextlib.contextmanager
def write_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on disk.

    It keeps the permissions of the file that it replaces. A name that ends in `.gz` is compressed.
    `-` is standard output; that, a pipe or a device gets its bytes at the end.
    """
    name = os.fspath(path)
    try:
        is_stream = name == STANDARD_STREAM or (Path(name).exists() and not Path(name).is_file())
        with _buffered(name) if is_stream else _drafted(Path(os.path.realpath(name))) as file:
            if _is_packed(name):
                # With no name or time in the header, the same content gives the same bytes.
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"cannot be written: {error.strerror or error}",
            "Nothing was changed. Check that the folder exists, may be written to and has room.",
            file=name,
        ) from error


@contextlib.contextmanager
def _buffered(name: str) -> Iterator[BinaryIO]:
    with (
        contextlib.nullcontext(sys.stdout.buffer) if name == STANDARD_STREAM else Path(name).open("wb") as out
    ):
        held = io.BytesIO()
        yield held
        data = held.getvalue()
        out.write(visible_lines(data.decode(errors="replace")).encode() if out.isatty() else data)
        out.flush()


@contextlib.contextmanager
def _drafted(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # a rename alone would replace a read-only file
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
