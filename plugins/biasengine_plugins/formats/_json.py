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
_VISIBLE = re.compile(r"\S")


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
        return _in_document("".join(pieces)), False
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
        if end - start > LINE_LENGTH:
            raise _too_long(line)
        if text.find("\\u", start, end) >= 0:
            json.dumps(entry, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        if len(text) - start > LINE_LENGTH and "Unterminated" in error.msg:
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


def _in_document(text: str) -> Iterator[Found]:
    """Objects that may span lines or share one. JATOS joins its results as one array after another."""
    place, line, in_arrays = 0, 1, False
    opening = ""  # what is written before the next object; empty outside an array
    while token := _VISIBLE.search(text, place):
        line += text.count("\n", place, start := token.start())
        if (opening, token[0]) in (("", "["), ("[", "]")):
            place, opening, in_arrays = start + 1, "" if opening else "[", True
            continue
        if in_arrays and not opening:
            raise InputError("is not valid JSON: more follows the array", _SHAPE, line=line)
        entry, end = _object_at(text, start, line)
        following = _VISIBLE.search(text, end) if opening else None
        mark, place = (following[0], following.end()) if following else ("", end)
        first, line = line, line + text.count("\n", start, place)
        if opening and mark not in (",", "]"):
            raise InputError("is not valid JSON: `,` or `]` must come here", _SHAPE, line=line)
        yield Found(first, entry, f"{opening}{text[start:end]}{mark}\n")
        opening = " " if mark == "," else ""
    if opening:
        raise InputError("is not valid JSON: the array is never closed", _SHAPE, line=line)
