"""Opening what users name, and writing files whole or not at all."""

import contextlib
import functools
import gzip
import io
import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, cast

from biasengine.core import limits
from biasengine.core.errors import InputError, visible_lines
from biasengine.core.pipes import Pipe, is_pipe

STANDARD_STREAM = "-"
_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name its encoding: --encoding cp1252, --encoding utf-16, …\n"
    "If it is compressed, unpack it first. If it is no text file, name its format with --format."
)
_ROW = rb"(?![ \t]*[%|]).*?[^\s,;]"
"""A line that is surely a row: it is no comment, and holds more than separators."""
_inputs: list[set[str]] = []
"""For each `protecting_inputs` that is open, the files that have been read within it."""


@contextlib.contextmanager
def protecting_inputs(known: list[str]) -> Iterator[None]:
    """Within this, `write_whole` replaces no file that is `known`, was read, or is a stage's option."""
    _inputs.append(set(known))
    try:
        yield
    finally:
        _inputs.pop()


def note_input(path: Path) -> Path:
    """Count `path` among the running command's inputs, and return it."""
    for read in _inputs:
        read.add(os.path.expanduser(path))  # noqa: PTH111 (`Path.expanduser` fails on an unknown user)
    return path


def _is_packed(name: str) -> bool:
    return name.lower().endswith(".gz")


@dataclass(frozen=True)
class Source:
    """An input file.

    Parameters
    ----------
    name
        Its path, and what messages call it. `-` is standard input, which can be read once. A name that
        ends in `.gz` is unpacked.
    encoding
        The encoding of its text.
    text
        If given, this stands in for its content.
    live
        Whether somebody waits for the answer to each line, so that `would_wait` may be true.
    """

    name: str
    encoding: str = "utf-8-sig"
    text: str | None = None
    live: bool = field(default=False, kw_only=True)
    _pipe: Pipe | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def is_open_pipe(self) -> bool:
        """Whether this source is `live`, and `lines` has found it to be a pipe or a terminal."""
        return self._pipe is not None

    def would_wait(self, until: bytes = _ROW) -> bool:
        """Whether a reader should yield what it has now, since more of `lines` is yet to arrive.

        Parameters
        ----------
        until
            A regular expression for the start of a line that completes the next item. By default it is
            any row of a table; `rb"\\s*$"` is the empty line after a sentence.

        Returns
        -------
        bool
            True if this is an open pipe on which no such line has arrived. Never for a file.
        """
        return self._pipe is not None and self._pipe.would_wait(re.compile(until))

    @property
    def suffix(self) -> str:
        """The ending that tells the format, in lower case and without `.gz`."""
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @contextlib.contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        """Open the file for its bytes, unpacked. Use it in a `with` statement."""
        if self.text is not None:
            yield io.BytesIO(self.text.encode(self.encoding))
        elif self.name == STANDARD_STREAM:
            yield sys.stdin.buffer
        else:
            with self._open() as file:
                yield self._unpacked(file) if _is_packed(self.name) else file

    def _open(self) -> BinaryIO:
        try:
            return note_input(Path(self.name)).open("rb")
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
        """The file's lines, each ending in a line feed but perhaps the last. Too long a line is an error."""
        return self._read(cut=False)

    def pieces(self) -> Iterator[str]:
        """The same as `lines`, but a line past the limit on length comes in several pieces."""
        return self._read(cut=True)

    def _read(self, *, cut: bool) -> Iterator[str]:
        if self.text is not None:
            yield from self._checked(io.StringIO(self.text, newline=None), cut)
            return
        with self.binary() as file:
            pipe = Pipe(file) if self.live and is_pipe(file) else None
            object.__setattr__(self, "_pipe", pipe)
            try:
                text = io.TextIOWrapper(cast(BinaryIO, pipe or file), self.encoding)
            except LookupError as error:
                raise InputError(
                    f"there is no encoding `{self.encoding}`",
                    "Give --encoding a name such as utf-8, cp1252, latin-1 or utf-16.",
                ) from error
            try:
                yield from self._checked(text, cut)
            finally:
                if not file.closed:
                    text.detach()  # or it would close standard input

    def _checked(self, text: io.TextIOBase, cut: bool) -> Iterator[str]:
        number, longest, pipe = 0, limits.LINE_LENGTH + 1, self._pipe
        try:
            for line in iter(functools.partial(text.readline, longest), ""):
                if "\0" in line:
                    message = "holds a NUL character, which no text does"
                    raise InputError(message, _NAME_THE_ENCODING, file=self.name, line=number + 1)
                if len(line) < longest or line[-1] == "\n":
                    number += 1
                    if pipe:
                        pipe.line_used()
                elif not cut:
                    raise InputError(
                        f"this line is longer than the limit of {limits.LINE_LENGTH:,} characters",
                        "Check that the file is text, with one case or word to a line.",
                        file=self.name,
                        line=number + 1,
                    )
                # Files that were joined with `cat` have a byte-order mark in the middle too.
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            # Text is decoded a block ahead of the lines that have been handed out.
            block, fault = (error.object, error.start) if isinstance(error, UnicodeDecodeError) else (b"", 0)
            message = f"is not {self.encoding.upper().removesuffix('-SIG')} text"
            number += len((block[:fault] + b".").splitlines())
            raise InputError(message, _NAME_THE_ENCODING, file=self.name, line=number) from error
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", "Try again.", file=self.name) from error


def refuse_overwrite(output: str | os.PathLike[str], inputs: list[str]) -> None:
    """Raise an `InputError` if a command would write over one of its inputs, under any name.

    Parameters
    ----------
    output
        The file that is to be written.
    inputs
        The files that are read; `-` is standard input.
    """
    for name in set(inputs).union(*_inputs):
        with contextlib.suppress(OSError):  # what does not exist is no input; nor is a stream with no file
            read = os.fstat(sys.stdin.fileno()) if name == STANDARD_STREAM else Path(name).stat()
            if Path(output).is_file() and os.path.samestat(read, Path(output).stat()):
                raise InputError(
                    "this is an input, and would be overwritten", "Choose another name.", file=str(output)
                )


@contextlib.contextmanager
def write_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once all of it is on disk.

    Parameters
    ----------
    path
        The file to write. It keeps the permissions of any file that it replaces. A name that ends in `.gz`
        is compressed. `-` is standard output; that, a pipe or a device gets its bytes at the end.

    Yields
    ------
    BinaryIO
        The open file, for the length of a `with` statement.
    """
    name = os.fspath(path)
    refuse_overwrite(name, [])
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


def _copy_owners(source: Path, target: Path) -> None:
    """As far as this user may, so that those who share a file can still write to it."""
    if sys.platform != "win32":
        status = source.stat()
        with contextlib.suppress(OSError):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)


@contextlib.contextmanager
def _drafted(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # a rename alone would replace a read-only file
                _copy_owners(target, draft)
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    # The new name is on disk only once its folder is. Windows and some file systems cannot sync a folder.
    with contextlib.suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
