"""Which column of a token file is the word, which the label, and which are no features."""

import re
from collections.abc import Sequence

from biasengine.plugin import InputError, notice
from biasengine_plugins.tagging.spans import are_spans, kinds_of


def counts_tokens(column: Sequence[str], lengths: Sequence[int]) -> bool:
    """Whether a column counts each sentence's tokens, from 1 or from 0."""
    if not column or column[0] not in ("0", "1"):
        return False
    start = int(column[0])
    return list(column) == [str(start + place) for length in lengths for place in range(length)]


def choose_columns(
    columns: Sequence[Sequence[str]], word: int, class_: str | None, ignore: Sequence[str], file: str
) -> tuple[int, list[int]]:
    """The label's place among the training file's `columns`, and those of the `word` and the features."""
    ignored = {_place(name, "--ignore", word, len(columns)) for name in ignore}
    left = [place for place in range(word + 1, len(columns)) if place not in ignored]
    if not left and not class_:
        raise InputError("--ignore leaves no column for the labels", "Ignore fewer.")
    label = _place(class_, "--class", word, len(columns)) if class_ else left[-1]
    for other in () if class_ else left[:-1]:
        if _mark_same_kinds(columns[other], columns[label]):
            if not _lies_within(columns[label], columns[other]):
                raise InputError(
                    f"the columns {other + 1} and {label + 1} hold span labels of the same kinds",
                    "Say which to learn, with --class and its number. --ignore leaves the other out.",
                )
            label = other
            break
    # Inner spans or a tagger's output, after the labels, would give the answer away.
    twins = [place for place in left if place > label and _mark_same_kinds(columns[label], columns[place])]
    for place in twins:
        notice(
            f"{file}: column {label + 1} is the class (--class), and column {place + 1}, whose spans are of"
            " the same kinds, is no feature"
        )
    return label, [word, *(place for place in left if place not in (label, *twins))]


def _place(name: str, flag: str, word: int, width: int) -> int:
    found = re.fullmatch(r"(?:column|f)?([0-9]{1,3})", name)
    if not found or not word + 1 < int(found[1]) <= width:
        hint = f"Give the number of a column after the word, from {word + 2} to {width}."
        raise InputError(f"there is no column `{name}` for {flag}", hint)
    return int(found[1]) - 1


def _mark_same_kinds(earlier: Sequence[str], later: Sequence[str]) -> bool:
    """Whether both columns mark spans of some one kind, or the `later` has nothing but `O`."""
    ours, theirs = set(earlier), set(later)
    return are_spans(ours) and (
        theirs == {"O"} or (are_spans(theirs) and bool(kinds_of(ours) & kinds_of(theirs)))
    )


def _lies_within(inner: Sequence[str], outer: Sequence[str]) -> bool:
    """Whether the `inner` column marks only some of the tokens that the `outer` marks."""
    within = all(theirs != "O" for ours, theirs in zip(inner, outer, strict=True) if ours != "O")
    return within and inner.count("O") > outer.count("O")
