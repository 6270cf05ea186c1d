"""Files, read by TiMBL's rules: a value is its bytes, and a line that does not fit is skipped."""

import codecs
import itertools
from collections.abc import Iterator

import numpy as np

from biasengine.plugin import (
    Batch,
    CaseBase,
    Classes,
    InputError,
    Ints,
    Source,
    Symbols,
    Vocabulary,
    check_size,
    notice,
)
from biasengine_plugins.timbl import _formats
from biasengine_plugins.timbl._flags import Options

_BYTES_AT_ONCE = 1 << 16
_CELLS_AT_ONCE = 1 << 14
_MOST_NOTICES = 5


def lines_of(name: str, encoding: str) -> Iterator[bytes]:
    if encoding:
        yield from (line.encode() for line in Source(name, encoding).lines())
        return
    with Source(name).binary() as file:
        while block := file.read(_BYTES_AT_ONCE) + file.readline():
            if b"\0" in block:
                hint = "Save it as UTF-8, or name its encoding: --encoding utf-16"
                raise InputError("holds a NUL character, which no text does", hint, file=name)
            yield from (
                block.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n").splitlines()
            )


class _Codes(dict[bytes, int]):
    def __init__(self) -> None:
        self.vocabulary, self.spelt = Vocabulary(normalise=False), [b""]

    def __missing__(self, value: bytes) -> int:
        code = self[value] = self.vocabulary.code(value.decode(errors="surrogateescape"))
        self.spelt.append(value)
        return code


class Reader:
    """The first file that it reads settles the format and the number of features."""

    def __init__(self, options: Options) -> None:
        self._options, self._codes = options, _Codes()
        self.format_name, self._fields = options.format, 0
        self.format: _formats.Columns

    @property
    def values(self) -> list[bytes]:
        """The bytes of each code."""
        return self._codes.spelt

    def _data(self, name: str) -> Iterator[tuple[int, bytes]]:
        lines: Iterator[tuple[int, bytes]] = enumerate(lines_of(name, self._options.encoding), 1)
        if self.format_name == "ARFF":
            lines = itertools.dropwhile(lambda line: not line[1].strip().lower().startswith(b"@data"), lines)
            lines = (
                line for line in itertools.islice(lines, 1, None) if not line[1].lstrip().startswith(b"%")
            )
        return lines

    def _start(self, name: str, number: int, line: bytes) -> None:
        options = self._options
        self.format_name = self.format_name or _formats.guess(line)
        if self.format_name == "Compact" and not options.width:
            hint = "Separate the fields by commas or spaces; or give their width, as in -l 2."
            raise InputError("this line is one field", hint, file=name, line=number)
        if not self._fields:
            check_size(1, options.features if self.format_name in ("Sparse", "Binary") else 0)
            self.format = _formats.BY_NAME[self.format_name](options.width, options.features)
        found = len(self.format.fields(line))
        if found < 2:
            hint = "A line holds the features and then the class. Name another format with -F."
            raise InputError(
                f"this is no case in the format {self.format_name}", hint, file=name, line=number
            )
        if found != (self._fields or found):
            message = f"this line has {found - 1} features, and the training cases have {self._fields - 1}"
            raise InputError(
                message, "Give both files the same columns, class included.", file=name, line=number
            )
        if found - 1 > (options.features or found):
            raise InputError(f"{found - 1} features are more than `-N` allows", "Leave out `-N`.", file=name)
        self._fields = found

    def read(self, name: str) -> tuple[CaseBase, Ints]:
        """The cases, and the code of each one's class."""
        lines = self._data(name)
        first = next((line for line in lines if line[1].strip()), None)
        if first is None:
            hint = (
                "The cases of an ARFF file follow @data." if self.format_name == "ARFF" else "Check the path."
            )
            raise InputError("holds no cases", hint, file=name)
        self._start(name, *first)
        lines, width, split = itertools.chain([first], lines), self._fields, self.format.fields
        features, classes, skipped, size = bytearray(), bytearray(), 0, 0
        while some := list(itertools.islice(lines, 1 + _CELLS_AT_ONCE // width)):
            rows = [split(line) for _, line in some]
            if set(map(len, rows)) != {width}:
                for (number, line), row in zip(some, rows, strict=True):
                    if len(row) != width and line.strip() and (skipped := skipped + 1) <= _MOST_NOTICES:
                        notice(
                            f"{name}, line {number}: skipped, as it is not {width - 1} features and a class"
                        )
                rows = [row for row in rows if len(row) == width]
            check_size(size := size + len(rows), width - 1)
            found = map(self._codes.__getitem__, itertools.chain.from_iterable(rows))
            codes = np.fromiter(found, np.int32, len(rows) * width).reshape(-1, width)
            features += codes[:, :-1].tobytes()
            classes += codes[:, -1].tobytes()
        if skipped > _MOST_NOTICES:
            notice(f"{name}: {skipped:,} lines were skipped in all")
        vocabulary, labels = self._codes.vocabulary, np.frombuffer(classes, np.int32)
        names = [f"f{number}" for number in range(1, width)]
        batch = Batch.from_codes(names, np.frombuffer(features, np.int32).reshape(size, -1), vocabulary)
        return CaseBase(batch, Classes.plain(Symbols(labels, vocabulary))), labels
