"""The paper's first experiment: tagging with all features, a set chosen beforehand, and a tree's.

usage: feature_selection.py FOLDER [small|large]
FOLDER holds corpora/. Ten folds, k = 10, preferring neighbours with the same word. The small size is the
paper's, 120 sentences, as the mean of five samples; the large is 12,000, or all that the corpus has.
"""

import logging
import sys
from pathlib import Path

import numpy as np

from biasengine import evaluate, read_cases

LEARNER = "knn(k=10, prefer=word)"
FOR_TAGS = "keep(word, shape, suffix2, suffix3, prev1, next1, prev1-tag, prev2-tag)"
FOR_CLASSES = "keep(word, lemma, tag, category, suffix3, prev1, next1, v)"
EXPERIMENTS = {
    "part of speech": ("pos", "ewt/en_ewt-ud-train.conllu", FOR_TAGS),
    "general class": ("semclass", "gum/gum-train.conllu", FOR_CLASSES),
    "specific class": ("semclass", "streusle/supersenses.conllu", FOR_CLASSES),
}
SIZES = {"small": (120, 5), "large": (12_000, 1)}


def sample(cases, size, seed):
    """The cases of so many different sentences."""
    texts, sentence = cases.carry("sentence").distinct()
    chosen = np.random.default_rng(seed).permutation(len(texts))[:size]
    return cases.take(np.isin(sentence, chosen)), len(chosen)


def row(cases, chosen):
    plans = (f"{discard} -> {LEARNER}" for discard in ("base", chosen, "tree"))
    found = evaluate(cases, *plans, count_features=True)
    everything, _, tree = found.results
    counts = (sum(result.kept.values()) / found.folds for result in (everything, tree))
    accuracies = (100 * result.accuracy for result in found.results)
    return len(cases), *accuracies, *counts, found.ladder()[2].p_uncorrected < 0.05


def main(folder, *sizes):
    logging.disable()
    print("| task | sentences | cases | all features | chosen 8 | the tree's | kept | p < 0.05 |")
    print("|---|" + "--:|" * 7)
    for name, (task, corpus, chosen) in EXPERIMENTS.items():
        cases = read_cases(Path(folder) / "corpora" / corpus, task=task)
        for size, samples in (SIZES[size] for size in sizes or SIZES):
            drawn = [sample(cases, size, seed) for seed in range(samples)]
            count, *accuracies, features, kept, differs = np.mean([row(s, chosen) for s, _ in drawn], axis=0)
            cells = name, f"{drawn[0][1]:,}", f"{count:,.0f}", *(f"{a:.1f}" for a in accuracies)
            last = f"{kept:.1f} of {features:.0f}", f"{differs * samples:.0f} of {samples}"
            print(f"| {' | '.join([*cells, *last])} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SIZES):
        sys.exit(__doc__)
    main(*sys.argv[1:])
