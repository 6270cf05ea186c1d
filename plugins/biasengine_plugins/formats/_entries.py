"""A case as a mapping of text, which is how YAML and JSON Lines hold it."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from biasengine.plugin import Case, CaseBase, InputError, choices, notice
from biasengine_plugins.formats.sheets.sheet import weight_of

Entry: TypeAlias = dict[str, Any]

CARRIED = ("id", "text", "document")
KEYS = (*CARRIED, "group", "constituents", "context", "features", "positions", "class", "weight")
_WRITTEN_BY_PREDICT = re.compile(r"prediction|p\(.*\)", re.DOTALL)


def _words(entry: Entry, key: str) -> dict[str, str]:
    given = entry.get(key) or {}
    if not isinstance(given, dict):
        raise InputError(f"`{key}` must map names to values", f"Write it as {key}: {{name: value, …}}.")
    for name, value in given.items():
        if not isinstance(value, str):
            raise InputError(f"`{name}` must have one word as its value", "Put it in quotes if it is one.")
    return given


def constituents_of(entry: Entry) -> dict[str, Any]:
    """An entry's constituents from left to right, which it gives as a mapping or as a list."""
    given = entry.get("constituents") or {}
    if isinstance(given, dict):
        return given
    found: dict[str, Any] = {}
    for name, value in map(_name_and_value, given if isinstance(given, list) else [given]):
        if name in found:
            raise InputError(f"the constituent `{name}` is given twice", "Give each a name of its own.")
        found[name] = value
    return found


def _name_and_value(item: object) -> tuple[str, Any]:
    match item:
        case {"name": str(name), **long_form} if long_form:
            return name, long_form
        case dict() if len(item) == 1:
            return next(iter(item.items()))
        case [str(name), value]:
            return name, value
    raise InputError(
        "`constituents` must map names to values, or list them",
        "Write it as {s: human, v: exists}, or as [{s: human}, {v: exists}].",
    )


def case_of(entry: object) -> Case:
    """The case that an entry stands for."""
    if not isinstance(entry, dict):
        raise InputError("a case must be a mapping", "Start it as in: - features: {word: can}")
    for key in entry:
        if key not in KEYS and not _WRITTEN_BY_PREDICT.fullmatch(key):
            raise InputError(f"a case has no key `{key}`", choices(key.lower(), KEYS, "keys"))
    if not entry.keys() & {"constituents", "context", "features"}:
        raise InputError("this case has no features", "Give it `constituents`, `context` or `features`.")
    constituents = constituents_of(entry)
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
        weight=weight_of(entry["weight"]) if "weight" in entry else 1,
        **{key: word_of(entry, key) for key in CARRIED if key in entry},
    )


def word_of(entry: Entry, key: str) -> str:
    """The value of a key that takes one word; the empty text if the entry lacks it."""
    if not isinstance(value := entry.get(key, ""), str):
        raise InputError(f"`{key}` must have one word as its value", "Put it in quotes if it is one.")
    return value


def _whole(text: str) -> Any:
    """Anything but a number is left for `Case` to refuse."""
    return int(text) if re.fullmatch("[0-9]{1,10}", text) else text


def _entry_of(case: Case) -> Entry:
    entry: Entry = {key: getattr(case, key) for key in CARRIED if getattr(case, key)}
    if case.refers or case.is_word:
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


def entries_in(cases: CaseBase) -> Iterator[Entry]:
    """Each case as an entry."""
    for case, group in zip(cases, cases.carry("group"), strict=True):
        yield ({"group": group} if group else {}) | _entry_of(case)


def entries_of(cases: CaseBase, form: str) -> Iterator[Entry]:
    """The same for a writer, with a notice of the columns that the format `form` loses."""
    if lost := [key for key in cases.carried if key not in (*CARRIED, "group")]:
        notice(f"{form} loses what is carried along as {', '.join(f'`{key}`' for key in lost)}")
    return entries_in(cases)
