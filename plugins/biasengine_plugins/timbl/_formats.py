"""TiMBL's formats: how a line falls into fields, and how fields are written back. All of it is bytes."""

import re
from collections.abc import Sequence

ABSENT = b"0.0000E-17"
"""What a Sparse line leaves out: the number 0, but not the symbol."""
_PAIRS = re.compile(rb"\(\s*([0-9]{1,9})\s*,([^()]+)\)")
_SPARSE_LINE = re.compile(rb"((?:\([^()]*\))*)([^()]+)")
_IGNORED = b"-*-"


class Columns:
    """The base of the formats. `width` is that of a Compact field, and `features` their number."""

    separator = b" "
    escapes = True

    def __init__(self, width: int, features: int) -> None:
        self.width, self.size = width, features
        self.ignored = _IGNORED if self.separator else b"*" * width
        """What stands for the value of an ignored feature."""

    def fields(self, line: bytes) -> list[bytes]:
        """The features and then the class; none if the line is not of this format."""
        return line.split()

    def features(self, values: Sequence[bytes]) -> bytes:
        """Features as they stand before a class."""
        return self.separator.join(values) + self.separator

    def echo(self, fields: Sequence[bytes]) -> bytes:
        """A case as it stands before its prediction."""
        return self.features(fields[:-1]) + fields[-1] + self.separator


class Spaced(Columns):
    def echo(self, fields: Sequence[bytes]) -> bytes:
        return b" ".join(fields).replace(b"\\", b"\\\\") + b" "


class Commas(Columns):
    separator = b","

    def fields(self, line: bytes) -> list[bytes]:
        return list(filter(None, map(bytes.strip, line.rstrip().removesuffix(b".").split(b","))))


class Tabbed(Columns):
    separator = b"\t"

    def fields(self, line: bytes) -> list[bytes]:
        return list(filter(None, line.rstrip().split(b"\t")))

    def features(self, values: Sequence[bytes]) -> bytes:
        """TiMBL puts a space, not a tab, after the mark of an ignored feature."""
        return b"".join(value + (b" " if value is _IGNORED else self.separator) for value in values)


class Compact(Columns):
    separator, escapes = b"", False

    def fields(self, line: bytes) -> list[bytes]:
        line = line.rstrip()
        starts = range(0, len(line), self.width)
        return [] if len(line) % self.width else [line[at : at + self.width] for at in starts]


class Sparse(Columns):
    separator = b","

    def fields(self, line: bytes) -> list[bytes]:
        whole = _SPARSE_LINE.fullmatch(line.strip().removesuffix(b"."))
        if not whole:
            return []
        pairs = _PAIRS.findall(whole[1])
        fields = [ABSENT] * self.size + [whole[2].strip()]
        for number, value in pairs:
            if not 1 <= int(number) <= self.size or not value.strip():
                return []
            fields[int(number) - 1] = value.strip()
        return fields if len(pairs) == whole[1].count(b"(") and fields[-1] else []

    def features(self, values: Sequence[bytes]) -> bytes:
        return b"".join(b"(%d,%s)" % pair for pair in enumerate(values, 1) if pair[1] != ABSENT)


class Binary(Columns):
    separator, escapes = b",", False

    def fields(self, line: bytes) -> list[bytes]:
        *numbers, label = line.rstrip().removesuffix(b".").split(b",")
        fields = [b"0"] * self.size + [label]
        for number in map(bytes.strip, numbers):
            if not (number.isdigit() and len(number) < 10 and 1 <= int(number) <= self.size):
                return []
            fields[int(number) - 1] = b"1"
        return fields if label else []

    def features(self, values: Sequence[bytes]) -> bytes:
        return b"".join(b"%d," % number for number, value in enumerate(values, 1) if value == b"1")


FORMATS = {"C4.5": Commas, "Columns": Spaced, "Tabbed": Tabbed, "ARFF": Commas}
FORMATS |= {layout.__name__: layout for layout in (Compact, Sparse, Binary)}


def guess(line: bytes) -> str:
    """The name of the format that TiMBL takes a file's first line for."""
    commas, gaps = line.count(b","), len(line.split()) - 1
    return "Compact" if not commas and not gaps else "C4.5" if commas >= gaps else "Columns"
