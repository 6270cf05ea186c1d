"""Case files through libyaml's events: scalars stay text, no tag is obeyed, and cases come one by one."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import yaml

from biasengine.plugin import InputError, Source, choices
from biasengine_plugins.formats._entries import Entry

VERSION = "1"
NESTING = 20
ALIASED_VALUES = 1_000_000

_SHAPE = "A case file has `format: 1`, and then a list under `cases:`."
_KEYS = "format", "cases"
_PLAIN_TAGS = {None, "!", *(f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "map", "seq"))}
_CASE_IN_BRACES = re.compile(r"( {0,2}- \{)(.*\}) *\n")
_LONGEST_KEY = 1024


class _Stream:
    """A source's lines, as the file that libyaml wants."""

    def __init__(self, source: Source) -> None:
        self.source, self.lines, self.number = source, source.lines(), 0

    def read(self, size: int = -1) -> str:
        # One line at a time, so that a character that YAML forbids is found on the line just handed out.
        self.number += 1
        line = next(self.lines, "")
        if self.source.is_open_pipe and (case := _CASE_IN_BRACES.fullmatch(line)):
            # libyaml waits for the next line to tell whether this is a key, unless it is too long for one.
            return f"{case[1]}{' ' * _LONGEST_KEY}{case[2]}    \n"
        return line


def _error(event: Any, message: str, hint: str) -> InputError:
    return InputError(message, hint, line=event.start_mark.line + 1)


class _Reader:
    def __init__(self, stream: _Stream) -> None:
        self.next: Callable[[], Any] = yaml.CBaseLoader(stream).get_event
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = self.aliased = 0

    def entries(self) -> Iterator[tuple[int, object]]:
        self.next()
        if isinstance(self.next(), yaml.StreamEndEvent):
            return
        if not isinstance(event := self.next(), yaml.MappingStartEvent):
            raise _error(event, "is no case file", _SHAPE)
        seen: set[str] = set()
        while not isinstance(event := self.next(), yaml.MappingEndEvent):
            key = self.key(event, seen, 1)
            seen.add(key)
            if key == "cases":
                yield from self.cases()
            elif key != "format":
                raise _error(event, f"a case file has no key `{key}`", choices(key, _KEYS, "keys"))
            elif (version := self.node(self.next(), 1)) != VERSION:
                message = f"has format `{str(version)[:20]}`, but this biasengine reads format {VERSION}"
                raise _error(event, message, "Upgrade biasengine, or correct this line.")
        self.next()  # the end of the document
        if not isinstance(event := self.next(), yaml.StreamEndEvent):
            raise _error(
                event, "a second YAML document starts here", "Put all cases in one list, or in two files."
            )

    def cases(self) -> Iterator[tuple[int, object]]:
        if not isinstance(event := self.next(), yaml.SequenceStartEvent):
            raise _error(event, "`cases` must be a list", "Start each case on a new line, with a hyphen.")
        while not isinstance(event := self.next(), yaml.SequenceEndEvent):
            yield event.start_mark.line + 1, self.node(event, 2)

    def key(self, event: Any, seen: Any, depth: int) -> str:
        key = self.node(event, depth)
        if not isinstance(key, str):
            raise _error(event, "a key must be a word", "Put it in quotes if it is one.")
        if key in seen:
            raise _error(
                event, f"the key `{key}` is given twice", "Delete one, or start a new case with `- `."
            )
        if key == "<<" and not event.style:
            raise _error(event, "a case file cannot merge mappings with `<<`", "Write the keys out.")
        return key

    def node(self, event: Any, depth: int) -> Any:
        kind, before = type(event), self.values
        if kind is yaml.AliasEvent:
            return self.alias(event)
        if event.tag not in _PLAIN_TAGS:
            raise _error(event, f"a case file has no tags such as `{event.tag}`", "Put the value in quotes.")
        self.values += 1
        value: Any
        if kind is yaml.ScalarEvent:
            value = event.value
        elif depth >= NESTING:
            raise _error(event, f"is nested deeper than the limit of {NESTING}", _SHAPE)
        elif kind is yaml.SequenceStartEvent:
            value = []
            while type(item := self.next()) is not yaml.SequenceEndEvent:
                value.append(self.node(item, depth + 1))
        else:
            value = self.mapping(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def mapping(self, start: Any, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while type(event := self.next()) is not yaml.MappingEndEvent:
            key = event.value if type(event) is yaml.ScalarEvent else None
            if key is None or key in found or key == "<<" or event.tag or event.anchor:
                key = self.key(event, found, depth)
            item = self.next()
            if type(item) is yaml.ScalarEvent and item.value and not (item.tag or item.anchor):  # nearly all
                found[key] = item.value
                self.values += 2
                continue
            found[key] = self.node(item, depth)
            # `{s:human}` and `{word: 1,000}` are valid YAML, with the keys `s:human` and `000`.
            is_blank = found[key] == "" and not getattr(item, "style", True)
            if start.flow_style and is_blank and item.start_mark.index == event.end_mark.index:
                hint = 'Put a space after a colon, and quotes around a value with a comma. Nil is "".'
                raise _error(event, f"`{key}` has no value", hint)
        return found

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise _error(event, f"`*{event.anchor}` refers to no anchor", "Put it in quotes if it is a word.")
        value, size = self.anchors[event.anchor]
        self.values += size
        self.aliased += size
        if self.aliased > ALIASED_VALUES:
            message = f"its aliases stand for more than the limit of {ALIASED_VALUES:,} values"
            raise _error(event, message, "Write the values out.")
        return value


def load(source: Source) -> Iterator[tuple[int, object]]:
    """Each entry under `cases`, with its line."""
    stream = _Stream(source)
    try:
        yield from _Reader(stream).entries()
    except yaml.MarkedYAMLError as error:
        mark, opened = error.problem_mark, error.context_mark
        since = f" ({error.context} from line {opened.line + 1})" if opened and error.context else ""
        raise InputError(
            f"is not valid YAML: {error.problem}{since}",
            "Indent with spaces, close each bracket, and quote text that holds `: ` or starts with a mark.",
            line=mark.line + 1 if mark else None,
        ) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(
            "holds a character that YAML does not allow",
            'Delete it, or write it in double quotes as an escape such as "\\x1b".',
            line=stream.number,
        ) from error


def dump(entries: Iterable[Entry], first: bool) -> str:
    """Entries as items under `cases`, one line to a key."""
    listed = list(entries)
    layout: Any = {"default_flow_style": None, "allow_unicode": True, "sort_keys": False, "width": 1 << 30}
    text = yaml.dump(listed, None, yaml.CSafeDumper, **layout) if listed else ""
    return (f"format: {VERSION}\ncases:{'' if listed else ' []'}\n" if first else "") + text
