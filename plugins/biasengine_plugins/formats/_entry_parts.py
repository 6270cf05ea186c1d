"""From the entries of a case file to cases, a part at a time."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from biasengine.plugin import (
    Batch,
    Case,
    CaseBase,
    Classes,
    Expected,
    InputError,
    Rows,
    Source,
    Symbols,
    Vocabulary,
    check_size,
    notice,
)
from biasengine_plugins.formats._entries import CARRIED, Entry, case_of, constituents_of, entries_in, word_of
from biasengine_plugins.formats.sheets.layout import tidy
from biasengine_plugins.formats.sheets.sheet import Ids, located, refuse_empty

ShowEntries: TypeAlias = Callable[[Iterable[Entry], bool], str]
"""Entries as text, given whether they open the output."""

_CASES_IN_A_PART = 4096
_CELLS_IN_A_PART = 1 << 22
_PLAIN_KEYS = frozenset({*CARRIED, "group", "features", "class"})
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")


def parts_of(
    entries: Iterator[tuple[int, Any]],
    source: Source,
    expected: Expected,
    show: ShowEntries,
    would_wait: Callable[[], bool] | None = None,
) -> Iterator[Rows]:
    """Entries, each with its line, as parts. `would_wait` tells whether the next is yet to arrive."""
    ids, refers, done = Ids(), None, 0
    for lines, block in _blocks(entries, expected, would_wait or source.would_wait):
        cases = None if refers else _plain_cases(block, expected)
        cases = _checked_cases(block, lines, refers, expected) if cases is None else cases
        refers = cases.batch.refers
        if any(groups := [entry.get("group", "") for entry in block]):
            cases = replace(cases, carried={**cases.carried, "group": Symbols.of(groups)})
        if "id" in cases.carried:
            ids.add(map(str.strip, cases.carried["id"]), lines)
        if not done:
            _doubt_order(block, source)
        yield Rows(cases, functools.partial(_render, show, cases, not done), file=source.name, lines=lines)
        done += len(block)
    if not done:
        refuse_empty(source, "Check that it was saved whole.")


def _blocks(
    entries: Iterator[tuple[int, Any]], expected: Expected, would_wait: Callable[[], bool]
) -> Iterator[tuple[list[int], list[Any]]]:
    """The lines and the entries of each part."""
    names: set[str] = set()
    lines: list[int] = []
    block: list[Any] = []
    for count, (line, entry) in enumerate(entries, 1):
        with located(None, line):
            if isinstance(entry, dict):
                names.update(constituents_of(entry) if "constituents" in entry else ())
                for key in ("context", "features"):
                    names.update(entry[key] if isinstance(entry.get(key), dict) else ())
            check_size(count if expected.solved else 1, len(names))
        lines.append(line)
        block.append(entry)
        if len(block) == _CASES_IN_A_PART or len(block) * len(names) > _CELLS_IN_A_PART or would_wait():
            yield lines, block
            lines, block = [], []
    if block:
        yield lines, block


def _checked_cases(block: list[Any], lines: list[int], refers: bool | None, expected: Expected) -> CaseBase:
    """Any entries as cases. `refers` is that of the file's earlier cases."""
    cases: list[Case] = []
    for line, entry in zip(lines, block, strict=True):
        with located(None, line):
            cases.append(case := case_of(entry))
            word_of(entry, "group")
            if case.refers != (refers := case.refers if refers is None else refers):
                raise InputError(
                    "some cases have constituents or context, and others only plain features",
                    "Their classes mean different things. Keep them apart, or add `constituents: {}`.",
                )
            if expected.solved and case.options is None:
                raise InputError("this case has no class", "Give it a `class`, or delete it.")
    return CaseBase.of(cases)


def _plain_cases(block: list[Any], expected: Expected) -> CaseBase | None:
    """The same, a column at a time, if all are faultless and have just plain features and one class."""
    if not all(
        type(e) is dict and e.keys() <= _PLAIN_KEYS and type(e.get("features")) is dict for e in block
    ):
        return None
    features = [entry["features"] for entry in block]
    names = list(itertools.chain.from_iterable(features))
    values = list(itertools.chain.from_iterable(map(dict.values, features)))
    texts = {key: [entry.get(key, "") for entry in block] for key in (*CARRIED, "group", "class")}
    columns = dict(zip(dict.fromkeys(names), itertools.count()))
    if (
        set(map(type, itertools.chain(values, *texts.values()))) != {str}
        or not all(name and name == tidy(name) for name in columns)
        or (expected.solved and not all(texts["class"]))
    ):
        return None
    vocabulary, codes = Vocabulary(), np.zeros((len(block), len(columns)), np.int32)
    rows = np.repeat(np.arange(len(block)), list(map(len, features)))
    codes[rows, np.fromiter(map(columns.__getitem__, names), np.int32)] = vocabulary.encode(values)
    carried = {key: Symbols.of(texts[key]) for key in CARRIED if any(texts[key])}
    classes = Classes.plain(Symbols.of(texts["class"]))
    return CaseBase(Batch.from_codes(list(columns), codes, vocabulary), classes, carried)


def _doubt_order(block: list[Entry], source: Source) -> None:
    """Many programs sort a mapping's keys as they write it, which loses the order of the constituents."""
    orders = [list(given) for entry in block if isinstance(given := entry.get("constituents"), dict)]
    if all(order == sorted(order) for order in orders) and (odd := next(filter(_is_odd, orders), None)):
        notice(
            f"{source.name}: the constituents look sorted by name, as in {', '.join(odd[:6])}, and are read "
            "from left to right as written. If a program has sorted them, give them as a list: "
            '[{"s": "entity"}, {"v": "exists"}]'
        )


def _is_odd(order: list[str]) -> bool:
    """Whether sorted names are unlike those of a clause (`s`, `v`, `v-pp1`) and of a row (`c1`, `c2`)."""
    if len(order) < 2 or order[0] in ("s", "v"):
        return False
    numbered = [(found[1], int(found[2])) for found in map(_NUMBERED.fullmatch, order) if found]
    return len(numbered) < len(order) or numbered != sorted(numbered) or numbered[0][0] != numbered[-1][0]


def _render(show: ShowEntries, cases: CaseBase, first: bool, columns: Mapping[str, Sequence[str]]) -> str:
    rows = zip(entries_in(cases), *columns.values(), strict=True)
    entries = (
        entry | {key: value for key, value in zip(columns, more, strict=True) if value}
        for entry, *more in rows
    )
    return show(entries, first)
