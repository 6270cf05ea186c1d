"""What the tagging tasks do alike, apart from their features."""

from dataclasses import replace

import numpy as np

from biasengine.plugin import Answers, CaseBase, Classes, Floats, InputError, Symbols
from biasengine_plugins.treebank import Treebank

_FEWEST_GROUPS = 20


def in_groups(cases: CaseBase) -> Classes:
    """The classes of `cases`, grouped so that a bias that works out of fold keeps related words together.

    A name recurs within its document, so a stored word that is described by the rest of its document looks
    easier than a new one is. The groups are documents, or else passages, or else sentences: the first of
    these in which no group has more than a twentieth of the cases.
    """
    for unit in ("document", "passage", "sentence"):
        groups = cases.carry(unit).distinct()[1]
        if np.bincount(groups, minlength=1).max() * _FEWEST_GROUPS <= len(cases):
            return replace(cases.classes, groups=groups)
    return cases.classes


def require_classes(part: Treebank, classes: Symbols, what: str) -> None:
    """Refuse a file that begins without annotation. A later part may be too short to have any."""
    if len(classes) and not classes.present.any() and part.sentences[0].line <= 1:
        raise InputError(
            f"no word has {what} to learn from",
            "Fit and evaluate on an annotated treebank. For answers on other text, use `biasengine predict`.",
            file=part.file,
        )


def usual_classes(training: CaseBase, problems: CaseBase, feature: str) -> Symbols:
    """For each problem case, the commonest class of its `feature`; for a new one, that of the rarest."""
    values, places = training.batch.column(feature).distinct()
    classes = training.classes.tidied()
    counts = np.zeros((len(values) + 1, len(classes.labels)), np.int32)
    np.add.at(counts, (places, classes.codes), 1)
    totals = counts[:-1].sum(axis=1)
    counts[-1] = counts[:-1][totals == totals.min()].sum(axis=0)
    place = {value: number for number, value in enumerate(values)}
    asked, where = problems.batch.column(feature).distinct()
    usual = counts[[place.get(value, -1) for value in asked]].argmax(axis=1)
    return Symbols.of(np.array(classes.names, object)[usual[where]])


def winning_shares(answers: Answers) -> Floats:
    """Each answer's share of the vote."""
    classes, places = answers.predictions.distinct()
    return np.asarray(answers.shares(classes)[np.arange(len(answers)), places])
