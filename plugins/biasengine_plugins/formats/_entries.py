"""A case as a mapping of text, which is how YAML and JSON Lines hold it."""

import functools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from biasengine.plugin import Case, CaseBase, Expected, InputError, Rows, Symbols, check_size, choices, notice
from biasengine_plugins.formats._layout import tidy
from biasengine_plugins.formats._table import Ids

Entry: TypeAlias = dict[str, Any]

_CARRIED = ("id", "text", "document")
KEYS = (*_CARRIED, "group", "constituents", "context", "features", "positions", "class", "weight")
_WRITTEN_BY_PREDICT = re.compile(r"prediction|p\(.*\)", re.DOTALL)
_NUMBER = re.compile(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_CASES_IN_A_PART = 4096
_CELLS_IN_A_PART = 1 << 20


def _words(entry: Entry, key: str) -> dict[str, str]:
    given = entry.get(key) or {}
    if not isinstance(given, dict):
        raise InputError(f"`{key}` must map names to values", f"Write it as {key}: {{name: value, …}}.")
    for name, value in given.items():
        if not isinstance(value, str):
            raise InputError(f"`{name}` must have one word as its value", "Put it in quotes if it is one.")
    return given


def case_of(entry: object) -> Case:
    if not isinstance(entry, dict):
        raise InputError("a case must be a mapping", "Start it as in: - features: {word: can}")
    for key in entry:
        if key not in KEYS and not _WRITTEN_BY_PREDICT.fullmatch(key):
            raise InputError(f"a case has no key `{key}`", choices(key.lower(), KEYS, "keys"))
    if not entry.keys() & {"constituents", "context", "features"}:
        raise InputError("this case has no features", "Give it `constituents`, `context` or `features`.")
    constituents = entry.get("constituents") or {}
    if not isinstance(constituents, dict):
        raise InputError("`constituents` must map names to values", "Write it as {s: human, v: exists}.")
    for name, constituent in constituents.items():
        if not isinstance(constituent, str):
            _words(constituents, name)
    class_ = entry.get("class", "")
    if not isinstance(class_, str) and not (
        isinstance(class_, list) and all(isinstance(option, str) and option for option in class_)
    ):
        raise InputError("a class must be a word or a list of words", "Write `do`, `[do, s]` or `do+do-np1`.")
    positions = _words(entry, "positions")
    return Case(
        constituents=constituents if "constituents" in entry else None,
        context=_words(entry, "context") if "context" in entry else None,
        features=_words(entry, "features"),
        positions={name: _whole(text) for name, text in positions.items()},
        class_=class_,
        weight=_weight(entry["weight"]) if "weight" in entry else 1,
        **{key: _word(entry, key) for key in _CARRIED if key in entry},
    )


def _word(entry: Entry, key: str) -> str:
    if not isinstance(value := entry.get(key, ""), str):
        raise InputError(f"`{key}` must have one word as its value", "Put it in quotes if it is one.")
    return value


def _weight(text: object) -> float:
    if not (isinstance(text, str) and _NUMBER.fullmatch(text) and math.isfinite(weight := float(text))):
        raise InputError(
            f"the weight is `{str(text)[:40]}`", "Give a finite number from 0 up, such as 3 or 0.5."
        )
    return weight


def _whole(text: str) -> Any:
    """Anything but a number is left for `Case` to refuse."""
    return int(text) if re.fullmatch("[0-9]{1,10}", text) else text


def entry_of(case: Case) -> Entry:
    entry: Entry = {key: getattr(case, key) for key in _CARRIED if getattr(case, key)}
    if case.refers:
        entry["constituents"] = dict(case.constituents or {})
    if case.context:
        entry["context"] = dict(case.context)
    if case.features or not case.refers:
        entry["features"] = {name: value or "" for name, value in case.features.items()}
    if case.positions:
        entry["positions"] = dict(case.positions)
    if (options := case.options) is not None:
        entry["class"] = options[0] if len(options) == 1 else list(options)
    if case.weight != 1:
        entry["weight"] = int(case.weight) if case.weight % 1 == 0 and case.weight < 2**53 else case.weight
    return entry


def _entries(cases: CaseBase) -> Iterator[Entry]:
    for case, group in zip(cases, cases.carry("group"), strict=True):
        yield ({"group": group} if group else {}) | entry_of(case)


def entries_of(cases: CaseBase, form: str) -> Iterator[Entry]:
    if lost := [key for key in cases.carried if key not in (*_CARRIED, "group")]:
        notice(f"{form} loses what is carried along as {', '.join(f'`{key}`' for key in lost)}")
    return _entries(cases)


def parts_of(
    entries: Iterable[tuple[int, object]], expected: Expected, show: Callable[[Iterable[Entry], bool], str]
) -> Iterator[Rows]:
    """Entries, each with its line, as parts of a file. `show` writes some back; first, or not."""
    ids, names, count, refers = Ids(), set[str](), 0, None
    cases: list[Case] = []
    groups: list[str] = []
    lines: list[int] = []

    def part() -> Rows:
        base = CaseBase.of(cases)
        if any(groups):
            base = replace(base, carried={**base.carried, "group": Symbols.of(groups)})
        return Rows(base, functools.partial(_render, show, base, count == len(cases)), lines=lines.copy())

    for line, entry in entries:
        try:
            case = case_of(entry)
            groups.append(_word(entry, "group"))
            refers = case.refers if refers is None else refers
            _check(case, refers, expected)
            ids.add([tidy(case.id)], [line])
            names.update(case.constituents or (), case.context or (), case.features)
            check_size(count + 1 if expected.solved else 1, len(names))
        except InputError as error:
            error.line = line
            raise
        cases.append(case)
        lines.append(line)
        count += 1
        if len(cases) == _CASES_IN_A_PART or len(cases) * len(names) > _CELLS_IN_A_PART:
            yield part()
            cases.clear()
            groups.clear()
            lines.clear()
    if not count:
        raise InputError("holds no cases", "Check that it was saved whole.")
    if cases:
        yield part()


def _check(case: Case, refers: bool, expected: Expected) -> None:
    if case.refers != refers:
        raise InputError(
            "some cases have constituents or context, and others only plain features",
            "Their classes mean different things. Keep the two kinds apart, or add `constituents: {}`.",
        )
    if expected.solved and case.options is None:
        raise InputError("this case has no class", "Give it a `class`, or delete it.")


def _render(
    show: Callable[[Iterable[Entry], bool], str],
    cases: CaseBase,
    first: bool,
    columns: Mapping[str, Sequence[str]],
) -> str:
    rows = zip(_entries(cases), *columns.values(), strict=True)
    entries = (
        entry | {key: value for key, value in zip(columns, more, strict=True) if value}
        for entry, *more in rows
    )
    return show(entries, first)
