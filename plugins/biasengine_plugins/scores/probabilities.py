"""Scores of the answers' probabilities, which are their shares of the vote."""

import math

import numpy as np

from biasengine.plugin import (
    LEAST_PROBABILITY,
    CaseBase,
    Estimate,
    Floats,
    InputError,
    Judged,
    Score,
    Symbols,
    hookimpl,
)

_MOST_CLASSES_FOR_AUC = 200


class Auc(Score):
    """The area under the ROC curve. With 3 to 200 classes, the mean of each against the rest."""

    scale, span, uses_probabilities = "share", 1, True

    def prepare(self, training: CaseBase, scored: CaseBase) -> None:
        classes = sorted(_class_names(training) | _class_names(scored))
        if len(classes) > _MOST_CLASSES_FOR_AUC:
            message = f"`auc` takes {_MOST_CLASSES_FOR_AUC} classes at most, and there are {len(classes):,}"
            raise InputError(message, "Use log-loss or brier.")
        if len(_class_names(scored)) < 2:
            raise InputError("`auc` needs scored cases of two classes", "Give more, or use another score.")
        self._wanted = Symbols.of(classes[1:] if len(classes) == 2 else classes)

    def marks(self, judged: Judged) -> list[Floats]:
        """The class's place among the classes, then each one's probability; of two, only the second's."""
        wanted = self._wanted
        place = np.full(len(wanted.vocabulary) + 1, -1.0)
        place[wanted.codes] = np.arange(len(wanted))
        return [place[judged.classes.codes_in(wanted.vocabulary)], *judged.answers.shares(wanted.tolist()).T]

    def estimate(self, *marks: Floats) -> Estimate:
        """The cases' influence is that of DeLong et al. (1988)."""
        (actual, *probabilities), estimates = marks, []
        for place, probability in enumerate(probabilities):
            if (own := actual == place).any() and not own.all():
                ranked_well = np.empty(len(actual))
                ranked_well[own] = _share_below(probability[own], probability[~own])
                ranked_well[~own] = 1 - _share_below(probability[~own], probability[own])
                value, importance = math.fsum(ranked_well[own]) / own.sum(), 1 / np.bincount(own)[own * 1]
                estimates.append(Estimate(float(value), (ranked_well - value) * importance, importance))
        # Only some of a search's inner folds can have a single class.
        return Estimate.average(estimates or [Estimate.of_mean(np.full(len(actual), 0.5))])


class LogLoss(Score):
    """The mean of −ln p, where p is the right class's probability. A p of 0 costs 36."""

    name = "log-loss"
    scale, span = "from zero up", -math.log(LEAST_PROBABILITY)
    lower_is_better = uses_probabilities = True

    def marks(self, judged: Judged) -> list[Floats]:
        return [-np.log(judged.probability.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))]


class Brier(Score):
    """The squared error of the probabilities, summed over the classes; halved if there are two."""

    scale = "from zero up"
    lower_is_better = uses_probabilities = True

    def prepare(self, training: CaseBase, scored: CaseBase) -> None:
        self.span = 1 if len(_class_names(training) | _class_names(scored)) <= 2 else 2

    def marks(self, judged: Judged) -> list[Floats]:
        case, right, shares = judged.votes
        wrong_squares = np.bincount(case, shares**2 * ~right, len(judged.cases))
        return [((1 - judged.probability) ** 2 + wrong_squares) * self.span / 2]


def _class_names(cases: CaseBase) -> set[str]:
    found = zip(cases.classes.labels, cases.classes.counts().tolist(), strict=True)
    return {label[0] for label, count in found if label and count}


def _share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of `others` that are lower. A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(values, "left") + others.searchsorted(values, "right")) / (2 * len(others))


@hookimpl
def biasengine_scores() -> list[object]:
    return [Auc, LogLoss, Brier]
