"""How TiMBL spells a value in its own files, where a space would end it."""

import re

_ESCAPES = {b"\\\\": b"\\", b"\\_": b" ", b"\\t": b"\t"}


def escaped(value: bytes) -> bytes:
    """The value with a backslash doubled, a space as `\\_` and a tab as `\\t`."""
    return value.replace(b"\\", b"\\\\").replace(b" ", b"\\_").replace(b"\t", b"\\t")


def unescaped(spelt: bytes) -> bytes:
    """The value that `escaped` spells so."""
    return re.sub(rb"\\[\\_t]", lambda found: _ESCAPES[found[0]], spelt) if b"\\" in spelt else spelt
