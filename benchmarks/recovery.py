"""How often the intervals of `search --ratings` hold the parameters of the plan that made the ratings.

    python benchmarks/recovery.py [RUNS]

The demo's verbs are stored, but for every twelfth. Each of those is an item with its own past tense and with
the one in plain -ed or -d. A rating is its score, scaled from 1 to 7, plus noise for the item and the lemma.
"""

import importlib.resources
import logging
import sys
import tempfile
from pathlib import Path

import numpy as np

from biasengine import Model, rate, read_cases, search_ratings

TRUE = {"decay": 1.0, "gcm.sensitivity": 12.0}
PLAN = "r2l | decay({}) -> gcm(sensitivity={})"
ITEM_NOISE, LEMMA_NOISE = 0.4, 0.2


def write(path, header, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]))
    return path


def main(runs, folder):
    lines = importlib.resources.files("biasengine.cli").joinpath("verbs.tsv").read_text().splitlines()
    header, *verbs = (line.split("\t") for line in lines)
    stored = read_cases(
        write(folder / "verbs.tsv", header, [v for n, v in enumerate(verbs) if n % 12]), task="inflect"
    )
    items = [
        (lemma, each) for lemma, form in verbs[::12] for each in sorted({form, lemma + "ed", lemma + "d"})
    ]
    lemmas = np.unique([lemma for lemma, _ in items], return_inverse=True)[1]
    scores = rate(
        Model(PLAN.format(*TRUE.values())).fit(stored), write(folder / "items.tsv", header, items)
    ).scores
    found = []
    for run in range(runs):
        noise = np.random.default_rng(run).normal(size=(2, len(items)))
        ratings = 1 + 6 * scores + ITEM_NOISE * noise[0] + LEMMA_NOISE * noise[1, lemmas]
        rows = [(*item, rating) for item, rating in zip(items, ratings, strict=True)]
        path = write(folder / "items.tsv", [*header, "rating"], rows)
        found.append(
            search_ratings(
                stored, path, PLAN.format("{0.1..3.0}", "{1.0..30.0}"), nested=False, jobs=1
            ).parameters
        )
    print(f"{len(items)} items of {lemmas.max() + 1} lemmas, {runs} runs")
    for (name, true), fits in zip(TRUE.items(), zip(*found, strict=True), strict=True):
        low, high = np.array([fit.interval for fit in fits]).T
        held, mean = np.sum((low <= true) & (true <= high)), np.mean([fit.value for fit in fits])
        print(f"{name} = {true}: held in {held}; mean fit {mean:.3g}, mean width {np.mean(high - low):.2g}")


if __name__ == "__main__":
    logging.getLogger("biasengine").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 30, Path(temporary))
