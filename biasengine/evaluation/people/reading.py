"""From the rows of a file of responses to items: trials, counts, proportions or ratings."""

import difflib
from dataclasses import replace

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Hashes, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import InputError, choices, notice
from biasengine.evaluation.items import COUNT, LEMMA, NO_VALUE, PARTICIPANT, PROPORTION, RATING, Items, Kind
from biasengine.evaluation.people.responses import ResponseRows, Responses
from biasengine.evaluation.people.scoring import pools_of
from biasengine.plugin.formats import Rows
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task

_VALUES = RATING, PROPORTION, COUNT
_ROUNDING = 0.0051
"""How far above its value a proportion may have been rounded."""
_MOST_TRIALS = 1e12
_MOST_ITEMS = 2_000_000


def without_features(cases: CaseBase, condition: str | None) -> CaseBase:
    """The same cases, with the participant and the `condition` carried along under just those names."""
    for name in filter(None, [PARTICIPANT, condition]):
        features = [own for own in cases.batch.names if own.casefold() == name.casefold()]
        carried = {key.casefold(): column for key, column in cases.carried.items()}
        if features:
            batch = cases.batch.with_columns([own for own in cases.batch.names if own not in features])
            cases = replace(
                cases, batch=batch, carried={**cases.carried, name: cases.batch.column(features[0])}
            )
        elif (key := "group" if name == cases.batch.group_name else name.casefold()) in carried:
            others = {own: column for own, column in cases.carried.items() if own.casefold() != key}
            cases = replace(cases, carried={**others, name: carried[key]})
    return cases


def gather(
    items: Items,
    stored: CaseBase,
    registry: Registry,
    task: Task,
    *,
    in_sequence: bool,
    rated: bool,
    by: str | None = None,
    condition: str | None = None,
    pool: str | None = None,
) -> Responses:
    """The responses in the rows of `items`, for a model of the `stored` cases.

    If they are `rated`, they must be ratings or proportions. If the task answers `in_sequence`, each row is a
    problem case of its own.
    """
    items = replace(items, cases=without_features(items.cases, condition))
    _check_columns(items, stored, by)
    kind, values = _values(items, rated)
    if condition is not None:
        _check_conditions(items, without_features(stored, condition), condition)
    cases, answers = items.cases, items.cases.classes.first_options()
    closed = not (task.open_classes or cases.batch.refers or stored.classes.numeric)
    classes = stored.classes.all_options()
    if kind != "ratings" and (stored.classes.numeric or items.measure.name != "share" or in_sequence):
        hint = (
            "Without a column `rating`, --regress, --measure and tagging tasks have nothing to be fitted to."
        )
        raise InputError(
            f"{kind} need a model that gives each answer to a case its share", hint, file=items.file
        )
    if kind != "ratings":
        values = _answered(items, values, answers, classes if closed else None)
    people, person = cases.carry(PARTICIPANT).distinct()
    if len(people) > 1 and not people[0]:
        raise _error(items, int(person.argmin()), "the participant is missing", "Name one in every row.")
    pools = answers if pool is None else pools_of(pool, registry, cases, answers)
    problem = np.arange(len(cases)) if in_sequence else _problems(items, stored, by, condition)
    heard = ~np.isnan(values)
    if kind == "choices":
        names = Symbols.of(sorted({*pools[values > 0], *(classes if closed and pool is None else ())}))
        heard &= values > 0
        item, first, own = _choices(items, problem, pools, names, heard, closed or pool is not None)
    else:
        key = _numbered(problem, (pools if kind == "proportions" else answers).hashes())
        apart = kind == "ratings" and len(people) < 2  # such rows are items as they stand
        item = np.arange(len(cases)) if apart else key
        own = pools[first := np.unique(item, return_index=True)[1]]
    rows = ResponseRows(item[heard], person[heard], values[heard])
    if kind == "proportions":
        rows = _pooled(items, rows, problem[heard], answers[heard], np.flatnonzero(heard))
    taken = cases.take(first)
    if kind != "ratings":
        taken = replace(taken, classes=Classes.plain(own))
    given = np.flatnonzero(heard)[
        np.unique(_numbered(problem, answers.hashes())[heard], return_index=True)[1]
    ]
    responses = Responses(
        **vars(replace(items, cases=taken, parts=(), kind=kind)),
        rows=rows,
        people=people,
        problem=problem[first],
        given=(problem[given], answers[given]),
        pool=pool,
        pools=own,
        condition=condition,
        shares_answers=closed or pool is not None,
    ).only(np.ones(len(rows.item), bool))
    if kind != "choices" and len(np.unique(responses.known_ratings()[1])) < 2:
        hint = f"A fit needs items with different {kind}."
        raise InputError(f"the {kind} are all the same, or missing", hint, file=items.file)
    return responses


def _first(rows: Bools) -> int | None:
    return int(rows.argmax()) if rows.any() else None


def _error(items: Items, row: int, message: str, hint: str) -> InputError:
    lines = [line for part in items.parts if isinstance(part, Rows) for line in part.lines]
    if len(lines) != len(items):
        return InputError(f"{message}, in response {row + 1}", hint, file=items.file)
    return InputError(message, hint, file=items.file, line=lines[row])


def _numbered(*columns: Ints | Hashes) -> Ints:
    """A number for each different row of `columns`, whatever the order of the rows."""
    table = np.column_stack([column.astype(np.uint64) for column in columns])
    return np.unique(table, axis=0, return_inverse=True)[1].ravel()


def _check_columns(items: Items, stored: CaseBase, by: str | None) -> None:
    """A misspelt `count` would make each row one trial, and a misspelt `participant` narrow the intervals."""
    given = {name.casefold() for name in items.cases.carried}
    lacking = {PARTICIPANT} - given if given & {*_VALUES} else {PARTICIPANT, *_VALUES} - given
    for name in (name for name in items.cases.carried if name not in (*stored.carried, by)):
        if near := difflib.get_close_matches(name.casefold(), lacking, 1, 0.8):
            hint = f"If it is the {near[0]}, call it `{near[0]}`. If not, give it a less similar name."
            raise InputError(f"responses have no column `{name}`", hint, file=items.file)


def _values(items: Items, rated: bool) -> tuple[Kind, Floats]:
    """What kind of responses these are, and each row's rating, proportion or count; NaN where it has none."""
    columns = {key.casefold(): column for key, column in items.cases.carried.items()}
    found = [name for name in _VALUES if name in columns]
    if found[1:]:
        notice(f"the responses are fitted by their column `{found[0]}`, and `{found[1]}` is not used")
    if items.ratings is not None or (rated and PROPORTION not in found):
        if rated and items.ratings is None and found:
            raise InputError("these are counts of choices, not ratings", "Use --responses.", file=items.file)
        ratings = items.known_ratings()[1]
        if (
            ratings.min() >= 0
            and ratings.max() <= 1
            and items.measure.name == "share"
            and not items.cases.classes.numeric
        ):
            notice(
                "these ratings lie between 0 and 1. If they are the shares of people who chose each"
                f" answer, call the column `{PROPORTION}`: a correlation can be high where the predicted"
                " shares are far off"
            )
        return "ratings", np.asarray(items.ratings)
    if not found:
        return "choices", np.ones(len(items))
    cells, counts = columns[found[0]], found[0] == COUNT
    values = (cells if counts else cells.map(lambda cell: cell.replace(",", "."))).numbers()
    missing = cells.map(str.casefold).isin(NO_VALUE)
    suits = (values >= 0) & (
        (values <= _MOST_TRIALS) & (values == np.rint(values)) if counts else values <= 1
    )
    if (row := _first(~(suits | missing))) is not None:
        hint = (
            "Write a whole number from 0 up."
            if counts
            else "Write a share from 0 to 1, such as 0.25 for 25%."
        )
        raise _error(items, row, f"the {found[0]} cannot be `{cells[row][:40]}`", hint)
    if missing.any():
        notice(f"{missing.sum():,} of {len(items):,} responses have no {found[0]}, and are left out")
    if counts and not (values > 0).any():
        raise InputError(
            "no response has a count above 0", "Give how often each was chosen.", file=items.file
        )
    if counts and len(items) > 1 and len(named := items.cases.classes.first_options().distinct()[0]) == 1:
        hint = f"Add rows that count the other answers, or give each case's `{PROPORTION}`."
        raise InputError(f"only the answer `{named[0][:40]}` is counted", hint, file=items.file)
    return "choices" if counts else "proportions", values


def _answered(items: Items, values: Floats, answers: Symbols, classes: list[str] | None) -> Floats:
    """The `values`, with NaN where the answer is R's `NA`. Others must be among any `classes`."""
    unknown = ~answers.isin(classes or [])
    missing = unknown & answers.isin(["NA"])
    if classes and (row := _first(unknown & ~missing)) is not None:
        hint = choices(answers[row], classes, "answers of the stored cases")
        raise _error(items, row, f"there is no answer `{answers[row][:40]}`", hint)
    if missing.all():
        raise InputError("every answer is `NA`", "Give the answers that people chose.", file=items.file)
    if missing.any():
        notice(f"{missing.sum():,} of {len(items):,} responses have the answer `NA`, and are left out")
    return np.where(missing, np.nan, values)


def _check_conditions(items: Items, stored: CaseBase, name: str) -> None:
    for cases, whose, file in (stored, "the stored cases", None), (items.cases, "the responses", items.file):
        if name not in cases.carried:
            hint = choices(name, [*cases.batch.names, *cases.carried], "columns")
            raise InputError(f"{whose} have no column `{name}` for --condition", hint, file=file)
    known, own = stored.carried[name].distinct()[0], items.cases.carried[name]
    if (row := _first(~own.isin(known))) is not None:
        message = f"no stored case has the {name} `{own[row][:40]}`"
        raise _error(items, row, message, choices(own[row], known, "values"))


def _problems(items: Items, stored: CaseBase, by: str | None, condition: str | None) -> Ints:
    """A number for each row's problem case: its features, and any column that a plan may read as well.

    A column `by` parts them further, unless it describes the answers.
    """
    cases, answers = items.cases, items.cases.classes.first_options()
    read = {*stored.carried, LEMMA, "group", condition} - {
        "id",
        "text",
        cases.class_name,
        PARTICIPANT,
        RATING,
        PROPORTION,
        COUNT,
    }
    names = sorted(name for name in cases.carried if name in read or (name == "id" and cases.batch.refers))
    problem = _numbered(cases.batch.fingerprint, *(cases.carried[name].hashes() for name in names))
    if by is None:
        return problem
    values, item = items.column(by).hashes(), _numbered(problem, answers.hashes())
    return problem if _numbered(item, values).max() == item.max() else _numbered(problem, values)


def _choices(
    items: Items, problem: Ints, pools: Symbols, names: Symbols, heard: Bools, shared: bool
) -> tuple[Ints, Ints, Symbols]:
    """Each row's item; and for each item, a row that describes it and its pool.

    If the pools are `shared`, each problem case gets all of them, even those that no one chose.
    """
    count, key = len(names), problem * len(names) + pools.places_in(names)
    asked, firsts = np.unique(problem[heard], return_index=True)
    if shared and len(asked) * count > _MOST_ITEMS:
        message = (
            f"{len(asked):,} problem cases with {count:,} answers each are more than {_MOST_ITEMS:,} items"
        )
        raise InputError(message, "Score fewer groups of answers, with --pool.", file=items.file)
    chosen, places = np.unique(key[heard], return_index=True)
    keys = (asked[:, None] * count + np.arange(count)).ravel() if shared else chosen
    first = firsts[asked.searchsorted(keys // count)]
    first[keys.searchsorted(chosen)] = places
    return keys.searchsorted(key), np.flatnonzero(heard)[first], names[keys % count]


def _pooled(items: Items, rows: ResponseRows, problem: Ints, answers: Symbols, places: Ints) -> ResponseRows:
    """One proportion for each person and item: repeated rows are averaged, and a pool's are added."""
    repeated = _numbered(problem, rows.person, answers.hashes())
    parts, whole = rows.value / np.bincount(repeated)[repeated], _numbered(problem, rows.person)
    sums = np.bincount(whole, parts)[whole]
    if (row := _first(sums > 1 + _ROUNDING * np.bincount(whole)[whole])) is not None:
        hint = "They are shares of the same people, and so add up to 1 at most."
        raise _error(items, places[row], f"the proportions of this case add up to {sums[row]:.3g}", hint)
    _, first, which = np.unique(_numbered(rows.item, rows.person), return_index=True, return_inverse=True)
    return ResponseRows(rows.item[first], rows.person[first], np.bincount(which, parts).astype(np.float64))
