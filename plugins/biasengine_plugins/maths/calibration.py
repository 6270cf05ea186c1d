"""From shares of votes to probabilities: softmax(slope × log(share + floor) + the class's offset).

For two classes and no floor, this is Platt's scaling of the log-odds. The floor is the share that a class
without votes is taken to have.
"""

import numpy as np

from biasengine.plugin import Floats, Ints

MOST_CLASSES = 256
"""Every class gets a probability in every case, so memory grows with their product."""
_USUAL = 1.0, -4.0
"""The slope and the logarithm of the floor, where there is nothing to learn them from."""
_PRECISIONS = 2.0, 0.5, 4.0
"""Of the normal priors on those two and on each offset, which steady a fit to few cases."""
_BOUNDS = (0.05, 20), (-15, 3), (-20, 20)


def _log_probabilities(parameters: Floats, shares: Floats) -> Floats:
    scores = parameters[0] * np.log(shares + np.exp(parameters[1])) + parameters[2:]
    scores -= scores.max(axis=1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))


def probabilities(parameters: Floats, shares: Floats) -> Floats:
    """Cases × classes: the probabilities for `shares`, under `parameters` from `calibrate`."""
    return np.exp(_log_probabilities(parameters, shares))


def calibrate(shares: Floats, classes: Ints, weights: Floats) -> tuple[Floats, float]:
    """Fit the map to the `shares` (cases × classes) that held-out cases got.

    Parameters
    ----------
    classes, weights : each case's true class and its weight.

    Returns
    -------
    The parameters, and the summed log-loss that remains.
    """
    from scipy.optimize import minimize

    repeats, truth = [1, 1, shares.shape[1]], (np.arange(len(shares)), classes)
    start, precisions = np.repeat([*_USUAL, 0.0], repeats), np.repeat(_PRECISIONS, repeats)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logs, floor, shift = _log_probabilities(parameters, shares), np.exp(parameters[1]), parameters - start
        errors = np.exp(logs)
        errors[truth] -= 1
        errors *= weights[:, None]
        by_slope = errors * np.log(shares + floor)
        by_floor = errors * parameters[0] * floor / (shares + floor)
        gradient = np.concatenate([[by_slope.sum(), by_floor.sum()], errors.sum(axis=0)])
        value = (precisions * shift**2).sum() / 2 - (weights * logs[truth]).sum()
        return float(value), gradient + precisions * shift

    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=np.repeat(_BOUNDS, repeats, axis=0), tol=1e-7
    )
    return found.x.round(4), float(found.fun)  # rounded, since machines differ in the last digits
