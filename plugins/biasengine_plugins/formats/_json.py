"""The objects in a JSON file: one to a line, in an array, or indented one after another. Scalars are text."""

import functools
import itertools
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from biasengine.plugin import LINE_LENGTH, InputError, Source
from biasengine_plugins.formats._entries import Entry
from biasengine_plugins.formats.sheets.layout import tidy

_SHAPE = 'Write one object to a line, as in {"word": "can", "class": "AUX"}, or one array of such objects.'
_SPACE = re.compile(r"\s*")


class Found(NamedTuple):
    """An object, its first line, and its text with the punctuation and the line end around it."""

    line: int
    entry: Entry
    text: str


def read_objects(source: Source) -> tuple[Iterator[Found], bool]:
    """The objects of a file, and whether it has one to a line."""
    pieces, head = source.pieces(), []
    for piece in pieces:
        head.append(piece)
        if piece.strip():
            break
    start, pieces = "".join(head).strip(), itertools.chain(head, pieces)
    if start.startswith("[") or start == "{":
        return _Document(pieces).objects(), False
    return _by_line(pieces), True


def _text(value: Any) -> Any:
    if isinstance(value, list):
        return [_text(item) for item in value]
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else value


@functools.lru_cache(maxsize=1 << 16)
def _key(typed: str) -> str:
    if not (key := tidy(typed)):
        raise InputError("a key is empty", "Give each a name of its own.")
    return key


def _mapping(pairs: list[tuple[str, Any]]) -> Entry:
    found = {_key(key): value if type(value) is str else _text(value) for key, value in pairs}
    if len(found) < len(pairs):
        keys = sorted(_key(key) for key, _ in pairs)
        twice = next(key for key, following in itertools.pairwise(keys) if key == following)
        raise InputError(f"the key `{twice}` is given twice", "Give each a name of its own.")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping, parse_float=str, parse_int=str, parse_constant=str)


def _object_at(text: str, start: int, line: int) -> tuple[Entry, int]:
    """The object that starts at `text[start]`, which is on this `line`, and where it ends."""
    try:
        entry, end = _DECODER.raw_decode(text, start)
        if text.find("\\u", start, end) >= 0:
            json.dumps(entry, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        if len(text) - start > LINE_LENGTH and (error.pos - start > LINE_LENGTH or "Unterm" in error.msg):
            raise _too_long(line) from error
        line += text.count("\n", start, error.pos)
        raise InputError(f"is not valid JSON: {error.msg.removesuffix(' at')}", _SHAPE, line=line) from error
    except RecursionError as error:
        raise InputError("is nested too deeply for a case", _SHAPE, line=line) from error
    except UnicodeError as error:
        raise InputError("holds half of a surrogate pair", "Complete the \\u escape.", line=line) from error
    except InputError as error:
        error.line = line
        raise
    if not isinstance(entry, dict) or not entry:
        raise InputError("this is no JSON object with keys", _SHAPE, line=line)
    return entry, end


def _too_long(line: int) -> InputError:
    return InputError(
        f"this object is longer than the limit of {LINE_LENGTH:,} characters", _SHAPE, line=line
    )


def _by_line(lines: Iterator[str]) -> Iterator[Found]:
    for number, line in enumerate(lines, 1):
        if len(line) > LINE_LENGTH and not line.endswith("\n"):
            raise _too_long(number)
        if line := line.strip():
            entry, end = _object_at(line, 0, number)
            if end < len(line):
                raise InputError("is not valid JSON: more follows the object", _SHAPE, line=number)
            yield Found(number, entry, line + "\n")


class _Document:
    """Objects that may span lines or share one. Only as much text is held as the longest object needs."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.pieces, self.text, self.place, self.line = pieces, "", 0, 1

    def objects(self) -> Iterator[Found]:
        """JATOS joins the results of an experiment as one array after another."""
        yield from self.sequence()
        while self.next_character() == "[":
            yield from self.sequence()
        if self.next_character():
            raise InputError("is not valid JSON: more follows the array", _SHAPE, line=self.line)

    def sequence(self) -> Iterator[Found]:
        in_array = self.take("[")
        opening, is_open = "[" * in_array, in_array and not self.take("]")
        while is_open if in_array else self.next_character():
            self.next_character()
            line, start = self.line, self.place
            entry, end = _object_at(self.text, start, line)
            text = opening + self.text[start:end]
            self.advance(end)
            if in_array:
                is_open = self.take(",")
                if not (is_open or self.take("]")):
                    raise InputError("is not valid JSON: `,` or `]` must come here", _SHAPE, line=self.line)
                opening, text = " ", text + ("," if is_open else "]")
            yield Found(line, entry, text + "\n")

    def take(self, mark: str) -> bool:
        """Move past `mark`, if it comes next."""
        if found := self.next_character() == mark:
            self.place += 1
        return found

    def next_character(self) -> str:
        """Move past any white space, and give the character after it; at the end, the empty text."""
        while True:
            self.advance(space.end() if (space := _SPACE.match(self.text, self.place)) else self.place)
            if len(self.text) - self.place > LINE_LENGTH or not self.read_more():
                return self.text[self.place : self.place + 1]

    def advance(self, place: int) -> None:
        self.line += self.text.count("\n", self.place, place)
        self.place = place

    def read_more(self) -> bool:
        more, size = [], 0
        for piece in self.pieces:
            more.append(piece)
            if (size := size + len(piece)) > LINE_LENGTH:
                break
        if more:
            self.text, self.place = self.text[self.place :] + "".join(more), 0
        return bool(more)
