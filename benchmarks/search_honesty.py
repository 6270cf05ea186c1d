"""On tables whose classes are coin flips, no plan is better than 50%. Which figure says so?

python benchmarks/search_honesty.py
"""

import argparse
import math
import random
import statistics

from biasengine import Case, search

SPACE = "keep({a, b, c, d}, {e, f, g}?)"
ROWS, FOLDS = 100, 5


def coin_flips(seed: int) -> list[Case]:
    dice = random.Random(seed)
    return [
        Case(
            features={name: dice.choice("uvwxyz") for name in "abcdefg"},
            class_=dice.choice(["heads", "tails"]),
        )
        for _ in range(ROWS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    results = [
        search(coin_flips(seed), SPACE, folds=FOLDS, jobs=1) for seed in range(parser.parse_args().tables)
    ]
    print(f"{len(results)} tables of {ROWS} rows, {results[0].evaluated} plans, {FOLDS} folds")
    for name in "nested_accuracy", "best_accuracy":
        figures = [100 * getattr(result, name) for result in results]
        error = statistics.stdev(figures) / math.sqrt(len(figures))
        print(f"{name:16} {statistics.mean(figures):.1f} ± {error:.1f} (mean ± standard error)")


if __name__ == "__main__":
    main()
