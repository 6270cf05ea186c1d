"""Data files, read by TiMBL's rules: a value is its bytes, and a line that does not fit is skipped."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from biasengine.plugin import Floats, InputError, Ints, check_size, notice
from biasengine_plugins.timbl import _formats, spelling
from biasengine_plugins.timbl._instances import Codes, Instances
from biasengine_plugins.timbl._options import Options

_CELLS_AT_ONCE = 1 << 14
_MOST_NOTICES = 5
_GREATEST_NUMBER = 1e15
_WEIGHT = re.compile(rb"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_COUNT = re.compile(rb"[-+]?[0-9]+(?:\.[0-9]*)?")


class Reader:
    """Reads the files of one run. The first settles the format and the number of features."""

    def __init__(self, options: Options) -> None:
        self._options, self.codes = options, Codes()
        self.format_name = options.format or ("Compact" if options.width else "")
        self.features = 0
        """Set it beforehand where an instance base has settled it."""
        self.format: _formats.Columns
        self.wrote_distance = False
        """Whether an output has shown a distance yet. From then on, TiMBL keeps the zeros of a confidence."""
        self._escapes = _formats.FORMATS[self.format_name or "Columns"].escapes

    def spell(self, codes: Ints) -> list[bytes]:
        """These values as TiMBL spells them among votes and neighbours, and in its own files."""
        values = map(self.codes.spelt.__getitem__, codes.tolist())
        return list(map(spelling.escaped, values) if self._escapes else values)

    def encode(self, spelt: Sequence[bytes]) -> Ints:
        """The codes of values that are spelt as by `spell`."""
        return self.codes.encode(list(map(spelling.unescaped, spelt)) if self._escapes else spelt)

    def _lines(self, name: str) -> Iterator[tuple[int, bytes]]:
        lines: Iterator[tuple[int, bytes]] = enumerate(spelling.lines_of(name, self._options.encoding), 1)
        if self.format_name == "ARFF":
            lines = itertools.dropwhile(lambda line: not line[1].strip().lower().startswith(b"@data"), lines)
            lines = (
                line for line in itertools.islice(lines, 1, None) if not line[1].lstrip().startswith(b"%")
            )
        return lines

    def _start(self, name: str, number: int, line: bytes) -> None:
        options, fault = self._options, functools.partial(InputError, file=name, line=number)
        self.format_name = self.format_name or _formats.guess(line)
        if self.format_name == "Compact" and not options.width:
            hint = "Separate the fields by commas or spaces; or give their width, as in -l 2."
            raise fault("this line is one field", hint)
        size = self.features or options.features
        check_size(1, size if self.format_name in ("Sparse", "Binary") else 0)
        self.format = _formats.FORMATS[self.format_name](options.width, size)
        found = len(self.format.fields(line)) - 1
        if found < 1:
            hint = "A line holds the features and then the class. Name another format with -F."
            raise fault(f"this is no case in the format {self.format_name}", hint)
        if found != (self.features or found):
            message = f"this line has {found} features, and the training cases have {self.features}"
            raise fault(message, "Give both files the same columns, class included.")
        if found > (options.features or found):
            raise InputError(f"{found} features are more than `-N` allows", "Leave out `-N`.", file=name)
        if options.class_field > found + 1:
            hint = f"Give `-T` a number from 1 to {found + 1}."
            raise fault(f"this line has no field {options.class_field}", hint)
        self.features = found

    def read(self, name: str, role: str) -> Instances:
        """The cases of a file whose `role` is `train` or `test`."""
        lines = self._lines(name)
        numbers: dict[int, float] = {}
        if role in self._options.numbered:
            counted = self._options.number_is == "occurrences"
            lines = _without_numbers(name, lines, numbers, _COUNT if counted else _WEIGHT)
        first = next((line for line in lines if line[1].strip()), None)
        if first is None:
            hint = (
                "The cases of an ARFF file follow @data." if self.format_name == "ARFF" else "Check the path."
            )
            raise InputError("holds no cases", hint, file=name)
        self._start(name, *first)
        features, classes, own = bytearray(), bytearray(), []
        class_column = (self._options.class_field or self.features + 1) - 1
        for kept, codes in self._blocks(name, itertools.chain([first], lines), numbers):
            features += np.delete(codes, class_column, axis=1).tobytes()
            classes += codes[:, class_column].tobytes()
            own += [numbers.pop(number) for number, _ in kept] if numbers else []
        cases = np.frombuffer(features, np.int32).reshape(-1, self.features), np.frombuffer(classes, np.int32)
        kind = self._options.number_is if own and role == "train" else ""
        counts = _occurrences(name, np.array(own)) if kind == "occurrences" else None
        return Instances(*cases, counts, np.maximum(own, 0) if kind == "exemplar" else None)

    def _blocks(
        self, name: str, lines: Iterator[tuple[int, bytes]], numbers: dict[int, float]
    ) -> Iterator[tuple[list[tuple[int, bytes]], Ints]]:
        """Some lines that fit, and their fields' codes. If any line is in `numbers`, all must be."""
        width, split, skipped, size = self.features + 1, self.format.fields, 0, 0
        numbered = bool(numbers)
        wanted = f"{width - 1} features and a class" + ", with a number after them" * numbered
        while some := list(itertools.islice(lines, 1 + _CELLS_AT_ONCE // width)):
            rows = [[] if numbered and number not in numbers else split(line) for number, line in some]
            if set(map(len, rows)) != {width}:
                for (number, line), row in zip(some, rows, strict=True):
                    if len(row) != width and line.strip() and (skipped := skipped + 1) <= _MOST_NOTICES:
                        notice(f"{name}, line {number}: skipped, as it is not {wanted}")
                some = [line for line, row in zip(some, rows, strict=True) if len(row) == width]
                rows = [row for row in rows if len(row) == width]
            check_size(size := size + len(rows), width - 1)
            found = map(self.codes.__getitem__, itertools.chain.from_iterable(rows))
            yield some, np.fromiter(found, np.int32, len(rows) * width).reshape(-1, width)
        if skipped > _MOST_NOTICES:
            notice(f"{name}: {skipped:,} lines were skipped in all")


def _without_numbers(
    name: str, lines: Iterator[tuple[int, bytes]], numbers: dict[int, float], pattern: re.Pattern[bytes]
) -> Iterator[tuple[int, bytes]]:
    """The lines without the number that ends each, which goes into `numbers` under the line's.

    As in TiMBL, only the first line must have one, and whatever follows its digits is passed over.
    """
    for place, (number, line) in enumerate(line for line in lines if line[1].strip()):
        *case, last = line.rsplit(None, 1)
        if case and (found := pattern.match(last)) and abs(float(found[0])) < _GREATEST_NUMBER:
            numbers[number] = float(found[0])
        elif not place:
            hint = "Put it after the class and a space. If only the training file has one, use -s1 or"
            hint += " --occurrences=train."
            raise InputError("this line does not end in a weight or a count", hint, file=name, line=number)
        yield number, case[0] if number in numbers else line


def _occurrences(name: str, numbers: Floats) -> Floats:
    counts: Floats = np.maximum(np.floor(numbers), 1)
    if (counts != numbers).any():
        notice(f"{name}: as in TiMBL, a count loses its fraction, and is at least 1")
    return counts
