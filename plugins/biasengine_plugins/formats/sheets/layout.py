"""Which column of a table is the class, which are features, and which are only carried along."""

import collections
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Annotated

from biasengine.plugin import Expected, InputError, TableColumns, choices

CLASS = "class"
_NONE = "none"
_FREQUENCIES = ("frequency", "freq", "count")
"""Beside a task's own columns, these are the class only if `--class` says so."""
AS_TYPED = "as typed"
"""The note of a model from before format 3. Its cases kept their quotes between spaces, and `1,234.5`."""
COLUMNS = "columns"
"""The note that holds the training table's header."""


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """The options that every table format takes."""

    class_: Annotated[str | None, "The class column; for words, perhaps `none`. Default: the last."] = None
    names: Annotated[tuple[str, ...], "Names for the columns of a table without a header."] = ()
    id: Annotated[str | None, "A column that identifies each case, and is no feature."] = None
    ignore: Annotated[tuple[str, ...], "Columns that are carried along, and are no features."] = ()
    missing: Annotated[tuple[str, ...], "Cells that mean a missing value, besides the empty one."] = ()
    positions: Annotated[tuple[int, ...], "Each feature's distance from the focus, such as 2,1,0,1,2."] = ()

    def given(self) -> list[str]:
        """The flags of the options that are set."""
        return [f"--{one.name.strip('_')}" for one in fields(TableOptions) if getattr(self, one.name)]


@dataclass(frozen=True)
class Layout:
    """The role of each column, by its number."""

    features: dict[str, int]
    carried: dict[str, int]
    class_name: str
    class_column: int | None
    positions: tuple[int, ...] | None
    unused: list[str]


def tidy(name: str) -> str:
    """A name without the spaces around it, in Unicode's composed form."""
    return unicodedata.normalize("NFC", name.strip())


def lay_out(header: Sequence[str], options: TableOptions, expected: Expected) -> Layout:
    """Give each named column its role. One without a name has none."""
    free = {name: column for column, name in enumerate(header) if name}
    if len(free) < sum(map(bool, header)):
        twice = next(name for name, count in collections.Counter(header).items() if name and count > 1)
        raise InputError(
            f"the column name `{twice}` is given twice",
            "Rename one of them. If this line is no header, add --no-header.",
        )
    folded = collections.defaultdict(list)
    for name in free:
        folded[name.casefold()].append(name)
    wanted_features = expected.columns.features if expected.columns else expected.features
    exact, columns = set(wanted_features or ()), dict(free)

    def as_headed(wanted: str) -> str:
        synonyms = expected.columns.synonyms.get(wanted, ()) if expected.columns else ()
        return next((name for name in (wanted, *synonyms) if folded[name.casefold()]), wanted)

    def claim(wanted: str, needed_as: str | None) -> int | None:
        wanted = as_headed(wanted)
        alike = [name for name in folded[tidy(wanted).casefold()] if name in free and name not in exact]
        if tidy(wanted) in free or len(alike) == 1:
            return free.pop(tidy(wanted) if tidy(wanted) in free else alike[0])
        if needed_as:
            hint = choices(wanted, free or header, "columns left")
            hint += "\nThe whole header is one cell, so check --delimiter and --format." * (len(header) == 1)
            if training and wanted == "word":
                hint += "\nName it with --word-column, or add a header, or --no-header --names word,…"
            raise InputError(f"there is no column `{wanted}` {needed_as}", hint)
        return None

    # The columns that were only carried along in training need not come with the problem cases.
    training = expected.features is None
    carried = {}
    for name, key in _carried(options).items():
        flag = "--id" if name == options.id else "--ignore"
        if (column := claim(name, f"for {flag}" if training else None)) is not None:
            carried[key] = column
    task_class = expected.columns.class_name if expected.columns else None
    class_name = options.class_ or expected.class_name or task_class
    may_lack_class = bool(expected.columns and expected.columns.takes_others and not task_class)
    if may_lack_class and (not training or (class_name == _NONE and _NONE not in free)):
        class_name = None
    for flag, name in _named_columns(columns, expected, class_name).items():
        # One column may have several roles, and may be one that the task reads.
        carried[flag] = columns[name]
        if not _holds([as_headed(own) for own in wanted_features or ()], name):
            free.pop(name, None)
    class_column = None
    if class_name:
        class_column = claim(class_name, "for the class" if expected.solved else None)
    elif may_lack_class:
        others = [name for name in free if not _holds((*(wanted_features or ()), *_FREQUENCIES), name)]
        if others and training and not options.class_:
            class_column = free.pop(others[-1])
    elif free and (training or list(free)[-1] not in exact):
        class_name, class_column = free.popitem()
    if wanted_features is None:
        features = free
    else:
        optional = expected.columns.optional if expected.columns else ()
        needed_as = "for this task" if expected.columns else "of the training table"
        found = {name: claim(name, None if name in optional else needed_as) for name in wanted_features}
        features = {name: column for name, column in found.items() if column is not None}
    if expected.columns and expected.columns.takes_others and training:
        features |= free
    elif expected.columns:
        carried |= {_carried_key(name, options): free.pop(name) for name in list(free)}
    elif expected.carries_unused and not training:
        carried |= {_carried_key(name, options): column for name, column in free.items()}
    if not features or (expected.solved and class_column is None and not may_lack_class):
        raise InputError(
            "a table needs a feature column and a class column",
            "Check the separator and the header, or name the --format: `columns` is parted by spaces.",
        )
    if training and class_column is not None:
        class_name = header[class_column]
    positions, unused = _positions(options, list(features)), [] if training else list(free)
    return Layout(features, carried, class_name or CLASS, class_column, positions, unused)


def _named_columns(header: Collection[str], expected: Expected, class_name: str | None) -> dict[str, str]:
    """The columns of `header` that `--group`, `--weight` and `--order` name, by flag."""
    found = {}
    for flag, written in expected.carry.items():
        wanted = tidy(written)
        if class_name and _holds([tidy(class_name)], wanted):
            raise InputError(f"`{wanted}` is the class, and cannot be the {flag} too", "Name another column.")
        alike = [wanted] if wanted in header else [name for name in header if _holds([name], wanted)]
        if len(alike) == 1:
            found[flag] = alike[0]
    return found


def _carried(options: TableOptions) -> dict[str, str]:
    """The key of each column that `--id` or `--ignore` names."""
    ignored = {name: _carried_key(name, options) for name in options.ignore if name != options.id}
    return {options.id: "id", **ignored} if options.id else ignored


def _carried_key(name: str, options: TableOptions) -> str:
    """A carried column's key is its name, unless that key stands for the column that an option names."""
    return f"{name}_" if name in ("group", "order") or (name == "id" and options.id) else name


def _positions(options: TableOptions, features: list[str]) -> tuple[int, ...] | None:
    if not options.positions:
        return None
    if len(options.positions) != len(features):
        raise InputError(
            f"--positions gives {len(options.positions)} distances for {len(features)} features",
            f"Give one for each of: {', '.join(features[:40])}.",
        )
    if not all(-1 <= position < 2**31 for position in options.positions):
        raise InputError("--positions holds a number that is no distance", "Use 0 and up, or -1 for none.")
    return options.positions


def invent_header(width: int, options: TableOptions, expected: Expected) -> list[str]:
    """Names for `width` columns without a header. Problem cases may lack the class column."""
    names, known = [tidy(name) for name in options.names], expected.features
    task_class = expected.columns and expected.columns.class_name
    class_name = tidy(options.class_ or expected.class_name or task_class or CLASS)
    bare_words = known is not None and width == 1 and expected.columns and expected.columns.takes_others
    if names and not bare_words:
        # `--names` may leave out the class, if that is the last column.
        if len(names) == width - 1 if known is None else not _holds(names, class_name):
            names.append(class_name)
    elif expected.columns:
        return _task_header(width, expected.columns, with_class=expected.solved or known is None)
    elif known is not None and COLUMNS in expected.notes:
        names = _as_trained(width, expected, class_name)
    else:
        full = width if known is None else len(known) + len(_carried(options)) + 1
        names = [f"f{number}" for number in range(1, full + 1)]
        if known is not None and not set(known) <= set(names):
            names = [*known, class_name]  # the training table had names: take its order
        elif not options.class_ and class_name not in names:
            carried = (options.id, *options.ignore, *expected.carry.values())
            last = max((n for n in range(full) if names[n] not in carried), default=0)
            names[last] = class_name
    if not expected.solved and width == len(names) - 1:
        names = [name for name in names if name.casefold() != class_name.casefold()]
    if len(names) != width:
        if known is None:
            raise InputError(
                f"--names gives {len(names)} names for {width} columns",
                "Name every column, or all but the class.",
            )
        raise InputError(
            f"this line has {width} values, but the training table has {len(names)} columns with its class",
            "Without a header, columns are matched by their order, so give them all.\n"
            "If the file is of another kind than its name says, give its --format.",
        )
    return names


def _task_header(width: int, columns: TableColumns, *, with_class: bool) -> list[str]:
    """A task's columns in their order. Problem cases lack the class first, and then the optional ones."""
    names = list(columns.names)
    for name in (*([] if with_class else [columns.class_name]), *reversed(columns.optional)):
        if len(names) > width and name:
            names.remove(name)
    if len(names) != width:
        raise InputError(
            f"this line has {width} values, but this task reads the columns {', '.join(columns.names)}",
            "Give these in this order, or name the columns in a header.",
        )
    return names


def _as_trained(width: int, expected: Expected, class_name: str) -> list[str]:
    """The training table's columns in their order: all, or less its class, or less those only carried."""
    columns: list[str] = expected.notes[COLUMNS]
    named = [name for name in columns if name]
    known = set(expected.features or ())
    features = [name for name in named if name in known]
    is_class = {name for name in named if name not in known and _holds([name], class_name)}
    solved = [columns, named, [name for name in named if name in is_class or name in known]]
    unsolved = [columns, named, [name for name in named if name not in is_class], solved[-1], features]
    return next((names for names in (solved if expected.solved else unsolved) if len(names) == width), named)


def _holds(names: Sequence[str], name: str) -> bool:
    return name.casefold() in map(str.casefold, names)
