"""How near the cheap strategies come to the exhaustive best, and for how much of its work.

    python benchmarks/search_strategies.py CORPORA [--journals FOLDER]

CORPORA holds ewt/ and gum/. Work is counted in plans scored on a fold. The exhaustive searches take
most of the time; with --journals, a second run takes their scores from the first.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from biasengine import CaseBase, read_cases, search

SPACE = (
    "r2l? | recency*{1,3}? + subject*{2,5}? + gain_ratio*{10,40}? + decay*5?"
    " | memory({4,6,9,14})? -> knn(k={1,3,7,15})"
)
FOLDS = 5
CHEAP = [("greedy", None), ("greedy", 200), ("halving", None), ("halving", 500), ("exhaustive", 200)]


def read(task: str, corpora: Path) -> CaseBase:
    if task == "relpron":
        files = sorted([*corpora.glob("ewt/*.conllu"), *corpora.glob("gum/*.conllu")])
        return read_cases(*files, task=task, words="who")
    return read_cases(corpora / "ewt/en_ewt-ud-dev.conllu", task=task).take(slice(1000))


def compare(task: str, cases: CaseBase, seeds: list[int], journals: Path, jobs: int | None) -> None:
    gaps: dict[tuple[str, int | None], list[tuple[float, float]]] = {cheap: [] for cheap in CHEAP}
    for seed in seeds:
        journal = journals / f"{task}-{seed}.jsonl"
        common = {"folds": FOLDS, "nested": False, "seed": seed, "journal": journal, "jobs": jobs}
        full = search(cases, SPACE, **common)
        median = statistics.median(accuracy for _, accuracy in full.ranking)
        print(
            f"{task}, {len(cases)} cases, seed {seed}: {full.evaluated} plans,"
            f" best {full.best_accuracy:.1%}, median {median:.1%}",
            flush=True,
        )
        for strategy, budget in CHEAP:
            found = search(cases, SPACE, strategy=strategy, budget=budget, **common)
            gaps[strategy, budget].append((full.best_accuracy - found.best_accuracy, found.work / full.work))
    for (strategy, budget), runs in gaps.items():
        gap, work = map(statistics.mean, zip(*runs, strict=True))
        name = strategy + (f" --budget {budget}" if budget else "")
        print(f"  {name:24} {100 * gap:.2f} points below the best, for {work:.1%} of the work", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tasks", nargs="+", default=["relpron", "ppattach"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2, 3, 4])
    parser.add_argument("--journals", type=Path)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        journals = given.journals or Path(scratch)
        journals.mkdir(exist_ok=True)
        for task in given.tasks:
            compare(task, read(task, given.corpora), given.seeds, journals, given.jobs)


if __name__ == "__main__":
    main()
