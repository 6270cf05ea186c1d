"""A shortcut for case files in the simple form that programs write, which nearly all large ones have.

libyaml makes an object for every scalar and each of its two ends, and that is most of the time it takes.
Here a line is matched whole. At the first line that is anything but simple, libyaml reads the rest.
"""

import itertools
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

_WORD = r"\w[^ ,:#?\[\]{}]*+"
_QUOTED = r"""'(?:[^']|'')*+'|"[^"\\]*+\""""
_OPENINGS = [[*start, *version, "cases:"] for start in ([], ["---"]) for version in ([], ["format: 1"])]
_LINE = re.compile(rf"( *)(- )?(?:({_WORD}):(?: +|$))?(.*)")
_FLAT = re.compile(rf"\{{{_WORD}: {_WORD}(?:, {_WORD}: {_WORD})*+\}}")
_SCALAR = re.compile(rf"\w[^:#]*+|{_QUOTED}")
_IN_BRACKETS = re.compile(rf"{_QUOTED}|{_WORD}(?: +[^ ,:#?\[\]{{}}]++)*+|(:(?! )|[^ ,:\[\]{{}}])")
"""A scalar; or, as its group, anything that JSON might read otherwise than YAML does."""
_DEEPEST = 4
_MOST_MAPPINGS = 100
"""On one line; so that no nesting is too deep for the JSON decoder."""

Entries = Iterator[tuple[int, Any]]


class _NotSimpleError(Exception):
    """This line is left to libyaml, which also reports any fault in it."""


def load(lines: Iterator[str], load_any: Callable[[Iterator[str]], Entries]) -> Entries:
    """Each entry under `cases`, with its line. `load_any` does the same for any YAML."""
    opening, is_simple = _opening(lines)
    item: _Item | None = None
    unread: list[str] = []  # the lines since the last item began
    try:
        if not is_simple:
            raise _NotSimpleError
        for number, line in enumerate(lines, len(opening) + 1):
            unread.append(line)
            if not (parsed := _parse(line)):
                continue
            indent, hyphen, key, value = parsed
            if not hyphen and item:
                item.add(indent, key, value)
                continue
            if not hyphen or (item and indent != item.indent):
                raise _NotSimpleError
            started = _Item(number, indent, key, value)
            if item and not item.is_whole:
                yield item.finished()
            item, unread = started, [line]
            if item.is_whole:
                yield item.finished()
        if item is None:
            raise _NotSimpleError
        if not item.is_whole:
            yield item.finished()
    except _NotSimpleError:
        skipped = itertools.repeat("\n", item.line - len(opening) - 1 if item else 0)
        rest = load_any(itertools.chain(opening, skipped, unread, lines))
        yield from itertools.islice(rest, int(item is not None and item.is_whole), None)


def _opening(lines: Iterator[str]) -> tuple[list[str], bool]:
    """The lines before the first case, and whether they are the usual ones."""
    opening, said = [], []
    for line in lines:
        opening.append(line)
        if (text := line.rstrip(" \n")) and not (text[0] == "#" and text.isprintable()):
            said.append(text)
            if len(said) == 3 or text not in ("---", "format: 1"):
                break
    return opening, said in _OPENINGS


class _Item:
    """One entry of the list of cases, while its lines are read."""

    def __init__(self, line: int, indent: int, key: str | None, value: Any) -> None:
        self.line, self.indent = line, indent
        self.is_whole = key is None
        """Whether it is one mapping in braces, to which no later line can add."""
        if self.is_whole and not isinstance(value, dict):
            raise _NotSimpleError
        self.entry = value if self.is_whole else {}
        self.open: list[tuple[int, dict[str, Any]]] = [(indent + 2, self.entry)]
        """The mappings that a line may add to, each with its indentation."""
        self.awaited: dict[str, Any] | None = None
        """The mapping of a key that had nothing after it on its line."""
        if not self.is_whole:
            self.add(indent + 2, key, value)

    def add(self, indent: int, key: str | None, value: Any) -> None:
        if self.awaited is not None:
            if indent <= self.open[-1][0] or len(self.open) == _DEEPEST:
                raise _NotSimpleError
            self.open.append((indent, self.awaited))
            self.awaited = None
        while len(self.open) > 1 and indent < self.open[-1][0]:
            self.open.pop()
        expected_indent, mapping = self.open[-1]
        if self.is_whole or key is None or indent != expected_indent or key in mapping:
            raise _NotSimpleError
        if value is None:
            self.awaited = value = {}
        mapping[key] = value

    def finished(self) -> tuple[int, Any]:
        if self.awaited is not None:
            raise _NotSimpleError
        return self.line, self.entry


def _parse(line: str) -> tuple[int, bool, str | None, Any] | None:
    """A line's indentation, whether it starts an item, its key and its value; None for a comment."""
    line = line.rstrip(" \n")
    if not line.isprintable() or not (found := _LINE.fullmatch(line)):
        raise _NotSimpleError
    indent, hyphen, key, text = found.groups()
    if not (hyphen or key) and text[:1] in ("", "#"):
        return None
    return len(indent), bool(hyphen), key, _value(text) if text else None


def _value(text: str) -> Any:
    if _SCALAR.fullmatch(text):
        return _scalar(text)
    if _FLAT.fullmatch(text):
        words = text[1:-1].replace(": ", ", ").split(", ")
        return _mapping(list(zip(words[::2], words[1::2], strict=True)))
    if text[0] not in "[{" or text.count("[") > 1 or text.count("{") > _MOST_MAPPINGS:
        raise _NotSimpleError
    try:
        return _DECODER.decode(_IN_BRACKETS.sub(_as_json, text))
    except json.JSONDecodeError:
        raise _NotSimpleError from None


def _scalar(text: str) -> str:
    return text[1:-1].replace("''", "'") if text[0] == "'" else text[1:-1] if text[0] == '"' else text


def _as_json(found: re.Match[str]) -> str:
    if found[1]:
        raise _NotSimpleError
    return json.dumps(_scalar(found[0]))


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise _NotSimpleError
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping)
