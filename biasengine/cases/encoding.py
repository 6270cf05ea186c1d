"""Between cases and batches, and from several batches to one."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from biasengine.cases.arrays import Ints, distinct, same_in_every_row
from biasengine.cases.batch import Batch, Constituents
from biasengine.cases.case import Case, Constituent, composed, type_of
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core import limits
from biasengine.core.errors import InputError


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _mixed_kinds(words: bool) -> InputError:
    if words:
        return InputError("some cases are words, and others are not", "Keep the two kinds apart.")
    return InputError(
        "some cases have constituents or context, and others only plain features",
        "Their classes mean different things. Keep the two kinds apart, or add `constituents: {}`.",
    )


def encode(cases: Sequence[Case], names: Sequence[str] = (), vocabulary: Vocabulary | None = None) -> Batch:
    """The features of `cases` as one batch, whose first columns are `names`."""
    refers, words = (cases[0].refers, cases[0].is_word) if cases else (False, False)
    columns = dict(zip(names, itertools.count()))
    cells: list[int] = []  # row, column, distance and slot of each value, flat
    values: list[str] = []
    orders, origins, types = [-1], [""], [""]
    others: dict[str, tuple[list[int], list[str]]] = {}
    for row, case in enumerate(cases):
        if case.refers != refers or case.is_word != words:
            raise _mixed_kinds(case.is_word != words)
        given = [
            (composed(name), value, constituent)
            for name, constituent in (case.constituents or {}).items()
            if (value := constituent if isinstance(constituent, str) else _text(constituent["value"]))
        ]
        for order, (name, value, constituent) in enumerate(given):
            slot, kind = len(orders), type_of(name)
            cells += row, columns.setdefault(name, len(columns)), len(given) - order, slot
            values.append(value)
            if not isinstance(constituent, str):
                kind = _text(constituent.get("type")) or kind
                for key, attribute in constituent.items():
                    if key not in ("value", "type"):
                        slots, texts = others.setdefault(key, ([], []))
                        slots.append(slot)
                        texts.append(_text(attribute))
            orders.append(order)
            origins.append(name)
            types.append(kind)
        for name, value in (case.context or {}).items():
            cells += row, columns.setdefault(composed(name), len(columns)), 0, 0
            values.append(_text(value))
        for name, plain in case.features.items():
            cells += row, columns.setdefault(composed(name), len(columns)), case.positions.get(name, -1), 0
            values.append(_text(plain))

    limits.check_size(len(cases), len(columns))
    limits.check_size(len(orders), len(others))
    vocabulary = vocabulary or Vocabulary()
    flat = np.array(cells, np.int32).reshape(-1, 4).T
    at = flat[0], flat[1]
    codes, distance, slot_of = np.zeros((3, len(cases), len(columns)), np.int32)
    distance -= 1
    codes[at], distance[at], slot_of[at] = vocabulary.encode(values), flat[2], flat[3]
    attributes = {"type": vocabulary.encode(types)} if refers or words else {}
    for key, (slots, texts) in others.items():
        column = attributes[key] = np.zeros(len(orders), np.int32)
        column[slots] = vocabulary.encode(texts)
    constituents = Constituents(np.array(orders, np.int32), vocabulary.encode(origins), attributes)
    unplaced = (composed(name) for case in cases for name in case.features if name not in case.positions)
    tags = tuple(sorted(set(unplaced))) if words else None
    return Batch(tuple(columns), codes, vocabulary, distance, slot_of, constituents, refers, tags=tags)


def decode(batch: Batch, row: int, **rest: Any) -> Case:
    """One row as a case. `rest` gives its class, weight, id, text and document."""
    texts, table = batch.vocabulary.texts, batch.constituents
    placed: list[tuple[int, str, Constituent]] = []
    context: dict[str, str] = {}
    features: dict[str, str | None] = {}
    positions: dict[str, int] = {}
    cells = batch.codes[row].tolist(), batch.distance[row].tolist(), batch.slots[row].tolist()
    for name, code, distance, slot in zip(batch.names, *cells, strict=True):
        if slot:
            long = {key: texts[codes[slot]] for key, codes in table.attributes.items() if codes[slot]}
            if long.get("type") == type_of(name):
                del long["type"]
            placed.append((table.order[slot], name, {"value": texts[code], **long} if long else texts[code]))
        elif batch.refers and distance == 0:
            context[name] = texts[code]
        elif code or distance >= 0:
            features[name] = texts[code] or None
            if distance >= 0:
                positions[name] = distance
    constituents = {name: value for _, name, value in sorted(placed, key=lambda found: found[0])}
    return Case(
        constituents=constituents if batch.refers or batch.of_words else None,
        context=context or None,
        features=features,
        positions=positions,
        **rest,
    )


def concatenate(batches: Sequence[Batch]) -> Batch:
    """The rows of `batches`, one after another, with all their columns and the first one's vocabulary."""
    batches = [batch for batch in batches if len(batch)] or batches[:1]
    first = batches[0]
    if len(batches) == 1:
        return first
    for batch in batches:
        if batch.refers != first.refers or batch.of_words != first.of_words:
            raise _mixed_kinds(batch.of_words != first.of_words)
    names = tuple(dict.fromkeys(name for batch in batches for name in batch.names))
    shape = sum(map(len, batches)), len(names)
    limits.check_size(*shape)
    batches = [batch.with_columns(names) for batch in batches]
    codes, start = np.empty(shape, np.int32), 0
    for batch in batches:
        codes[start : start + len(batch)] = batch.values.codes_in(first.vocabulary, add=True)
        start += len(batch)
    if not (first.refers or first.of_words) or all(b.constituents is first.constituents for b in batches):
        slots, constituents = _stack([batch.slots for batch in batches]), first.constituents
    else:
        slots, constituents = _join_constituents(batches, first.vocabulary)
    answers = [batch.answers for batch in batches if batch.answers is not None]
    carried = {
        key: Symbols.concatenate(
            [b.carried.get(key) or Symbols.of([""])[np.zeros(len(b), int)] for b in batches]
        )
        for key in dict.fromkeys(key for batch in batches for key in batch.carried)
    }
    return first.replace(
        carried=carried,
        names=names,
        codes=codes,
        distance=_stack([batch.distance for batch in batches]),
        slots=slots,
        constituents=constituents,
        source=_join_sources([batch.source for batch in batches if batch.source is not None]),
        answers=Symbols.concatenate(answers) if answers else None,
        trained=None,
        tags=tuple(sorted({tag for b in batches for tag in b.tags or ()})) if first.of_words else None,
    )


def trimmed(batch: Batch) -> Batch:
    """The same rows, holding only the texts and the constituents that they use."""
    vocabulary = Vocabulary(normalise=batch.vocabulary.normalise)
    codes, slots, table = batch.values.codes_in(vocabulary, add=True), batch.slots, batch.constituents
    if len(table.order) > 1:
        slots, table = _join_constituents([batch], vocabulary)
    carried = {key: Symbols.of(column.tolist()) for key, column in batch.carried.items()}
    return batch.replace(codes=codes, vocabulary=vocabulary, slots=slots, constituents=table, carried=carried)


def _stack(arrays: list[Ints]) -> Ints:
    row = arrays[0][0]
    if all((len(array) == 1 or same_in_every_row(array)) and (array[0] == row).all() for array in arrays):
        return np.broadcast_to(row, (sum(map(len, arrays)), len(row)))
    return np.concatenate(arrays)


def _join_sources(sources: list[Ints]) -> Ints | None:
    if not sources:
        return None
    starts = np.cumsum([0, *(source[-1] + 1 for source in sources[:-1])])
    return np.concatenate([source + start for source, start in zip(sources, starts, strict=True)])


def _join_constituents(batches: Sequence[Batch], vocabulary: Vocabulary) -> tuple[Ints, Constituents]:
    """The slots and the table of just the constituents that `batches` use, in the codes of `vocabulary`."""
    nil: Ints = np.zeros(1, np.int32)
    slots, orders, origins, start = [], [nil - 1], [nil], 0
    attributes = {key: [nil] for batch in batches for key in batch.constituents.attributes}
    for batch in batches:
        table = batch.constituents
        found, places = distinct(np.append(nil, batch.slots), len(table.order))
        used = found[1:]
        slots.append(np.where(batch.slots, places[1:].reshape(batch.shape) + start, 0))
        start += len(used)
        orders.append(table.order[used])
        origins.append(vocabulary.translate(batch.vocabulary, table.origin[used], add=True))
        for key, columns in attributes.items():
            codes = table.attributes[key][used] if key in table.attributes else np.zeros(len(used), np.int32)
            columns.append(vocabulary.translate(batch.vocabulary, codes, add=True))
    joined = {key: np.concatenate(columns) for key, columns in attributes.items()}
    return np.concatenate(slots), Constituents(np.concatenate(orders), np.concatenate(origins), joined)
