"""Judging a form by the tags that a listener would take it to have."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from biasengine.plugin import Between, Floats, Poll, hookimpl, needs
from biasengine_plugins.words.answers._lexicon import Entry, Lexicon, reweighed

_SAMPLE = 2000
_MOST_TAGS = 200
_LONGEST = 5
_SMOOTHING = 0.3


@needs("words")
def comprehension(poll: Poll, strength: Annotated[float, Between(0, 10)] = 0.8) -> list[dict[str, float]]:
    """Favour the form that would be understood to have the wanted tags (Baayen et al. 2019).

    A form is compared with up to 2,000 stored ones by the runs of letters that it has and its lemma lacks.
    Their tags, weighed by kernel ridge regression, say how far it expresses each tag. Its vote is multiplied
    by exp(-`strength` × the squared error).
    """
    listener = poll.memory.shared(Listener, lambda: Listener(Lexicon.of(poll.memory)))
    return reweighed(poll, lambda entries: -strength * listener.errors(entries))


class Listener:
    """What each run of units in the stored forms says about the commonest tags."""

    def __init__(self, lexicon: Lexicon) -> None:
        sample = lexicon.entries[:_SAMPLE]
        self._tags = sorted(lexicon.with_tag, key=lambda tag: (-len(lexicon.with_tag[tag]), tag))[:_MOST_TAGS]
        runs = dict.fromkeys(run for entry in sample for run in _new_runs(entry))
        self._columns = {run: column for column, run in enumerate(runs)}
        forms, tags = self._describe(sample)
        self._usual = tags.mean(axis=0)
        likeness = (forms @ forms.T).toarray() + _SMOOTHING * np.eye(len(sample))
        self._meanings = forms.T @ np.linalg.solve(likeness, tags - self._usual)

    def errors(self, entries: Sequence[Entry]) -> Floats:
        """For each of `entries`, the squared distance from its tags to those that its form suggests."""
        forms, tags = self._describe(entries)
        return np.asarray(((forms @ self._meanings + self._usual - tags) ** 2).sum(axis=1))

    def _describe(self, entries: Sequence[Entry]) -> tuple[Any, Floats]:
        """Entries × known runs, as a sparse matrix; and entries × tags."""
        import scipy.sparse

        columns, sizes, known = list[int](), [], [0]
        for runs in map(_new_runs, entries):
            columns += [self._columns[run] for run in runs if run in self._columns]
            sizes.append(len(runs))
            known.append(len(columns))
        values = np.repeat(1 / np.sqrt(sizes), np.diff(known))
        forms = scipy.sparse.csr_array((values, columns, known), (len(entries), len(self._columns)))
        return forms, np.array([[tag in entry.tags for tag in self._tags] for entry in entries], float)


def _new_runs(entry: Entry) -> list[str]:
    """The runs of the form that the lemma lacks, and whether the two are alike at each end."""
    lemma, form = entry.lemma, ("", *entry.form, "")
    old, runs, grams = "\t".join(("", "", *lemma, "", "")), [], [f"\t{unit}\t" for unit in form]
    for size in range(1, _LONGEST + 1):
        runs += [gram for gram in grams if gram not in old]
        grams = [f"{gram}{unit}\t" for gram, unit in zip(grams, form[size:], strict=False)]
    alike = {"all": lemma == entry.form, "start": lemma[:2] == form[1:3], "end": lemma[-2:] == form[-3:-1]}
    return [*dict.fromkeys(runs), *(f"{part} {same}" for part, same in alike.items())]


@hookimpl
def biasengine_answer_stages() -> list[object]:
    return [comprehension]
