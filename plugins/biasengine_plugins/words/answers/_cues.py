"""The cues by which `contrast` judges a form, as hashes.

A form is first written as steps through its lemma: `=t =r -y +i +e +d` keeps two letters, drops one and
adds three.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from biasengine.plugin import Bools, Hashes, Ints, Symbols
from biasengine_plugins.words.alignment import find_edit
from biasengine_plugins.words.answers._lexicon import Entry, Lexicon, differences
from biasengine_plugins.words.sounds.ngrams import hashed, joined
from biasengine_plugins.words.word import Units

_EDGE = "#"
_LONGEST, _LONGEST_WITH_TAG = 5, 3


def cues(entries: Sequence[Entry], lexicon: Lexicon) -> tuple[Ints, Hashes]:
    """The cues of all `entries`: the place of each one's entry, and its hash.

    They are runs of steps with a change in them, also with letters reduced to vowel and consonant; runs of
    vowels that end in a new one; each tag with each short run of changes, and with each piece of the edit;
    the form's runs of letters; and the lemma's end with what happens to it.
    """
    steps = [_steps(entry.lemma, entry.form) for entry in entries]
    row = np.repeat(np.arange(len(steps)), [len(own) for own in steps])
    names, which = Symbols.of([step for own in steps for step in own]).distinct()
    signs = np.array([name[0] for name in names])[which]
    changed, kinds = (signs == "+") | (signs == "-"), [lexicon.kind(name[1:]) for name in names]

    def reduced(these: str) -> Hashes:
        shown = (
            name[0] + kind if name[0] in these else name for name, kind in zip(names, kinds, strict=True)
        )
        return Symbols.of([these + " " + step for step in shown]).hashes()[which]

    found, for_tags, exact, views = [], [], reduced(""), (reduced("="), reduced("=+"))
    for size in range(1, _LONGEST + 1):
        with_change = _count(changed, size) > 0
        found += [_runs(view, row, size, with_change) for view in (exact, *views * (size > 1))]
        if size <= _LONGEST_WITH_TAG:
            for_tags.append(_runs(exact, row, size, _count(changed | (signs == _EDGE), size) == size))
    vowel = np.array([kind not in ("C", " ", "") for kind in kinds])[which] & (signs != "-")
    found += [_runs(~exact[vowel], row[vowel], size, changed[vowel]) for size in (2, 3)]
    letters, form = hashed([(_EDGE, *entry.form, _EDGE) for entry in entries])
    found += [_runs(letters, form, size, form >= 0) for size in (2, 3, 4)]
    pieces, with_lemma = zip(*map(_pieces, entries), strict=True)
    found.append(hashed(with_lemma)[::-1])
    for_tags.append(hashed(pieces)[::-1])
    for place in range(max(len(entry.tags) for entry in entries)):
        tags = Symbols.of(["".join(sorted(entry.tags)[place : place + 1]) for entry in entries])
        for rows, own in for_tags:
            has = tags.present[rows]
            found.append((rows[has], joined(own[has], tags.hashes()[rows[has]])))
    rows, hashes = map(np.concatenate, zip(*found, strict=True))
    return rows, hashes


def _steps(lemma: Units, form: Units) -> list[str]:
    steps, done = [_EDGE], 0
    for start, stop, new in _changes(lemma, form):
        for sign, units in (("=", lemma[done:start]), ("-", lemma[start:stop]), ("+", new)):
            steps += [sign + unit for unit in units]
        done = stop
    return [*steps, _EDGE]


def _changes(lemma: Units, form: Units) -> Iterator[tuple[int, int, Units]]:
    """Each stretch of `lemma` that its edit replaces, and by what."""
    edit = find_edit(lemma, form)
    yield 0, len(edit.start.old), edit.start.new
    for change in edit.inside.changes:
        place = change.place(lemma) or 0
        yield from ((place + a, place + b, new) for a, b, new in differences(change.old, change.new))
    yield len(lemma) - len(edit.end.old), len(lemma), edit.end.new + edit.start.last


def _pieces(entry: Entry) -> tuple[list[str], list[str]]:
    """The pieces of an entry's edit; and each ending of its lemma with what happens to the stem."""
    start, inside, end = find_edit(entry.lemma, entry.form)
    changes = " ".join(f"{''.join(old)}→{''.join(new)}" for old, new, _ in inside.changes)
    stem = "-" + "".join(end.old), "+" + "".join(end.new[:1]), changes
    endings = ["".join(entry.lemma[-size:]) for size in (1, 2, 3, 0)]
    pieces = ["<" + "→".join(map("".join, start)), ">" + "→".join(map("".join, end)), "~" + changes]
    return pieces, [f"{ending}\t{change}" for ending in endings for change in stem]


def _count(marked: Bools, size: int) -> Ints:
    """How many are `marked` among the `size` steps up to each."""
    totals = marked.cumsum()
    return np.asarray(totals - np.append(np.zeros(size, int), totals)[: len(totals)])


def _runs(steps: Hashes, row: Ints, size: int, wanted: Bools) -> tuple[Ints, Hashes]:
    """The row and the hash of each run of `size` steps that ends at a `wanted` one."""
    ends = np.flatnonzero(wanted)
    ends = ends[ends - row.searchsorted(row[ends]) >= size - 1]
    hashes = steps[ends]
    for back in range(1, size):
        hashes = joined(hashes, steps[ends - back])
    return row[ends], hashes
