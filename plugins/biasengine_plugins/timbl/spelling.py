"""TiMBL's files as bytes, and how it spells a value in its own, where a space would end it."""

import codecs
import re
from collections.abc import Iterator

from biasengine.plugin import LINE_LENGTH, InputError, Source

_BYTES_AT_ONCE = 1 << 16
_ESCAPES = {b"\\\\": b"\\", b"\\_": b" ", b"\\t": b"\t"}


def lines_of(name: str, encoding: str = "") -> Iterator[bytes]:
    """A file's lines with their ends: as they are, or with `encoding` turned into UTF-8."""
    if encoding:
        yield from (line.encode() for line in Source(name, encoding).lines())
        return
    count, rest = 0, b""
    with Source(name).binary() as file:
        while block := file.read(_BYTES_AT_ONCE):
            if b"\0" in block:
                hint = "Save it as UTF-8, or name its encoding: --encoding utf-16"
                raise InputError("holds a NUL character, which no text does", hint, file=name)
            text = (rest + block).removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
            *lines, rest = text.splitlines(keepends=True) or [b""]
            if len((lines or [rest])[0].rstrip(b"\r\n")) > LINE_LENGTH:  # no other spans two blocks
                message = f"this line is longer than the limit of {LINE_LENGTH:,} characters"
                hint = "Check that the file is text, with one case to a line."
                raise InputError(message, hint, file=name, line=count + 1)
            count += len(lines)
            yield from lines
    yield rest


def escaped(value: bytes) -> bytes:
    """The value with a backslash doubled, a space as `\\_` and a tab as `\\t`."""
    return value.replace(b"\\", b"\\\\").replace(b" ", b"\\_").replace(b"\t", b"\\t")


def unescaped(spelt: bytes) -> bytes:
    """The value that `escaped` spells so."""
    return re.sub(rb"\\[\\_t]", lambda found: _ESCAPES[found[0]], spelt) if b"\\" in spelt else spelt
