"""The score of how likely a plan makes the choices that people made."""

import numpy as np

from biasengine.plugin import LEAST_PROBABILITY, Estimate, Floats, Score, hookimpl


class LogLikelihood(Score):
    """The sum of ln p over the trials, where p is the probability of what was chosen. A p of 0 costs 36."""

    name, judges = "log-likelihood", "choices"

    def estimate(self, *marks: Floats) -> Estimate:
        probability, share, trials, _ = marks
        counts = share * trials
        mean = Estimate.of_ratio(counts * np.log(probability.clip(LEAST_PROBABILITY, 1)), counts)
        size = float(np.rint(counts).sum())
        return Estimate(mean.value * size, mean.influence * size, counts)

    def residuals(self, *marks: Floats) -> Floats:
        """Their squares add up to the deviance (McCullagh and Nelder 1989)."""
        probability, share, trials, elsewhere = marks
        probability = probability.clip(LEAST_PROBABILITY, 1)
        surprise = share * np.log(np.where(share > 0, share / probability, 1)) - share + probability
        of_items = np.sign(share - probability) * np.sqrt(2 * trials * surprise.clip(min=0))
        return np.concatenate([of_items, np.sqrt(2 * trials * elsewhere)])


@hookimpl
def biasengine_scores() -> list[object]:
    return [LogLikelihood]
