"""The ladder of biases on people's ratings of made-up verbs, beside the published models, as Markdown.

    python benchmarks/wugs.py FOLDER

FOLDER holds english-verbs.tsv, english-wugs.tsv and the same for German. A figure is Pearson's r.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from biasengine import Model, rate, read_cases

VOTE = " -> gcm(sensitivity=8)"
LADDER = [
    "base",
    "r2l",
    "r2l | recency",
    "r2l | recency | memory(5)",
    "r2l | decay(1)",
    "syllables | decay(1)",
]
BY_TOKENS = "syllables | decay(1)"
PUBLISHED = {"analogical_model": "published analogical model", "rule_model": "published rule learner"}

Items = list[dict[str, str]]


def read_items(path: Path) -> Items:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def correlation(items: Items, scores: Sequence[float] | None, kind: str | None = None) -> str:
    if scores is None:
        return ""
    chosen = [place for place, item in enumerate(items) if kind in (None, item.get("kind"))]
    return (
        f"{np.corrcoef([(scores[at], float(items[at]['rating'])) for at in chosen], rowvar=False)[0, 1]:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    english, german = (read_items(folder / f"{language}-wugs.tsv") for language in ("english", "german"))

    def print_row(name: str, in_english: Sequence[float] | None, in_german: Sequence[float] | None) -> None:
        cells = [correlation(english, in_english, kind) for kind in ("regular", "irregular", None)]
        print(
            "|",
            " | ".join([name.replace("|", "\\|"), *cells, correlation(german, in_german)]),
            "|",
            flush=True,
        )

    def scores(plan: str, language: str, weight: str | None = None) -> list[float]:
        verbs = read_cases(folder / f"{language}-verbs.tsv", task="inflect", segments="spaces", weight=weight)
        return list(rate(Model(plan, jobs=1).fit(verbs), folder / f"{language}-wugs.tsv").scores)

    print("| | English regulars | irregulars | all | German |\n|---|---|---|---|---|")
    for column, name in PUBLISHED.items():
        own = [
            [float(item[column]) for item in items] if column in items[0] else None
            for items in (english, german)
        ]
        print_row(name, *own)
    for plan in LADDER:
        print_row(f"`{plan}`", scores(plan + VOTE, "english"), scores(plan + VOTE, "german"))
    print_row(f"`{BY_TOKENS}`, by tokens", scores(BY_TOKENS + VOTE, "english", "frequency"), None)
    print_row("`wug`", scores("wug", "english"), scores("wug", "german"))


if __name__ == "__main__":
    main()
