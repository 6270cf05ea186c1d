"""How often each 95% interval of `search --responses` holds the value that made the responses.

    python benchmarks/recovery.py [RUNS [KIND...]]

Twenty simulated people judge 40 points by Nosofsky's model, written out here. Under `trials` all choices are
independent. Under `people` and `ratings`, each person and each item also leans to one answer.

To save an hour, the search's fitting gets the formula in place of a plan. The first runs check that `search`
itself gives the same intervals.
"""

import logging
import sys

import numpy as np
import pandas as pd

from biasengine import evaluate, search
from biasengine.searching.parameters import sample_points
from biasengine.searching.response_fit import ResponseFit

SPACE = "focus(x)*{0.1..10.0} -> choice(gcm({0.1..10.0}, metric=euclidean), bias=fit)"
LOW, HIGH, TRUE = np.array([[0.1, 0.1, 0.01], [10, 10, 100], [2, 2, 1.5]])
PEOPLE, LEANING, THROUGH_SEARCH = 20, 0.4, 2
STORED, ITEMS = np.random.default_rng(0).normal(size=(2, 40, 2)).round(2)
IS_A = STORED.sum(axis=1) > 0


def chance_of_a(items, attention, sensitivity, bias):
    weights = np.array([attention, 1]) / (attention + 1)
    votes = np.exp(-sensitivity * np.sqrt((items[:, None] - STORED) ** 2 @ weights))
    return bias * (votes @ IS_A) / (votes @ np.where(IS_A, bias, 1))


def intervals_by_formula(stored, given):
    read = evaluate(stored, "base -> gcm", responses=given, jobs=1)
    items = read.results[0].items
    points = np.column_stack([items.column(name).numbers() for name in "xy"])
    is_a = items.column("category") == "A"

    def scores(shares):
        chance = chance_of_a(points, *LOW * (HIGH / LOW) ** shares)
        return np.where(is_a, chance, 1 - chance)

    fit = ResponseFit(scores, items, read.score)
    ends = fit.intervals(fit.best_near(min(sample_points(len(TRUE)), key=fit.loss)))
    return (LOW * (HIGH / LOW) ** np.transpose(ends)).T


def responses(kind, generator):
    chance = np.tile(chance_of_a(ITEMS, *TRUE), (PEOPLE, 1))
    if kind != "trials":  # on average, the chances stay the model's
        leaning = generator.normal(size=(PEOPLE, 1)) + generator.normal(size=len(ITEMS))
        chance += (LEANING * leaning).clip(-1, 1) * chance * (1 - chance)
    rows = pd.DataFrame(np.tile(ITEMS, (PEOPLE, 1)), columns=["x", "y"])
    rows["participant"] = np.arange(PEOPLE).repeat(len(ITEMS))
    if kind == "ratings":
        return rows.assign(rating=1 + 6 * chance.ravel() + generator.normal(size=len(rows)), category="A")
    return rows.assign(category=np.where(generator.random(len(rows)) < chance.ravel(), "A", "B"))


def main(runs=1000, *kinds):
    stored = pd.DataFrame(STORED, columns=["x", "y"]).assign(category=np.where(IS_A, "A", "B"))
    for kind in kinds or ("trials", "people", "ratings"):
        held = np.zeros(len(TRUE))
        for run in range(1, int(runs) + 1):
            given = responses(kind, np.random.default_rng(run))
            ends = intervals_by_formula(stored, given)
            if run <= THROUGH_SEARCH:
                found = search(stored, SPACE, responses=given, nested=False, jobs=1).parameters
                np.testing.assert_allclose([parameter.interval for parameter in found], ends, rtol=0.03)
            held += (ends[:, 0] <= TRUE) & (ends[:, 1] >= TRUE)
            if run % 100 == 0 or run == int(runs):
                print(f"{kind}, {run} runs: attention, sensitivity, bias held in", held / run, flush=True)


if __name__ == "__main__":
    logging.getLogger("biasengine").setLevel(logging.ERROR)
    main(*sys.argv[1:])
