"""Exact numeric search against scikit-learn's, fit included, and `auto` against a scaled nearest neighbour.

Usage: python benchmarks/numeric.py [speed|accuracy]

Both sides get the same cores. To compare on one, run it under `taskset -c 0`.
"""

import logging
import sys
import time

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from biasengine import BiasClassifier

K, RUNS, PROBLEM_ROWS = 5, 3, 2000


def timed(estimator, stored, classes, problems):
    """The least wall-clock time and the least processor time of some runs, after one that warms up."""
    times = []
    for _ in range(RUNS + 1):
        wall, processor = time.perf_counter(), time.process_time()
        estimator.fit(stored, classes).predict(problems)
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    return np.min(times[1:], axis=0)


def speed():
    print("rows × columns  metric     type     ours, s  theirs, s  times as fast  by processor time")
    draw = np.random.default_rng(0)
    for rows, columns in (10_000, 384), (50_000, 20):
        points, classes = draw.random((rows + PROBLEM_ROWS, columns)), draw.integers(5, size=rows)
        points[:2] = [[0], [1]]  # so that `numeric`, which divides by the range, is plain Manhattan
        for metric, theirs, kind in [
            ("numeric", "manhattan", "float64"),
            *((name, name, kind) for name in ("euclidean", "cosine") for kind in ("float64", "float32")),
        ]:
            stored, problems = np.split(points.astype(kind), [rows])
            pair = [
                BiasClassifier(f"uniform -> knn(k={K}, metric={metric})", n_jobs=-1),
                KNeighborsClassifier(K, metric=theirs, n_jobs=-1),
            ]
            ours, peer = (timed(estimator, stored, classes, problems) for estimator in pair)
            distances = (each.kneighbors(problems[:100])[0] for each in pair)
            np.testing.assert_allclose(*distances, rtol=1e-5, atol=1e-6)
            print(
                f"{rows:,} × {columns:<6} {metric:10} {kind} {ours[0]:8.2f} {peer[0]:10.2f}"
                f" {peer[0] / ours[0]:14.1f} {peer[1] / ours[1]:18.1f}"
            )


def accuracy():
    print("data set       BiasClassifier()  scaled KNeighborsClassifier()")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for load in load_breast_cancer, load_wine, load_iris, load_digits:
        # The digits are whole numbers, which get `auto` only if it is asked for.
        ours = BiasClassifier("auto" if load is load_digits else None)
        pair = ours, make_pipeline(StandardScaler(), KNeighborsClassifier())
        scores = [100 * cross_val_score(each, *load(return_X_y=True), cv=folds).mean() for each in pair]
        print(f"{load.__name__[5:]:14} {scores[0]:16.1f} {scores[1]:30.1f}")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    if sys.argv[1:] not in ([], ["speed"], ["accuracy"]):
        sys.exit(__doc__)
    for part in speed, accuracy:
        if sys.argv[1:] in ([], [part.__name__]):
            part()
