"""The ladder of biases on people's ratings of made-up verbs, beside the published models, as Markdown.

    python benchmarks/wugs.py FOLDER

FOLDER holds english-verbs.tsv, english-wugs.tsv and the same for German. A figure is Pearson's r.

The English wugs write the ending of "wanted" as `ə d`, and the verbs as `ɨ d`, so that twelve regular forms
score 0 under any plan. The column "respelt" has the regulars with that made alike.
"""

import argparse
import csv
import tempfile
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

    def print_row(name: str, *scores: Sequence[float] | None) -> None:
        as_given, respelt, in_german = scores
        cells = [correlation(english, as_given, kind) for kind in ("regular", "irregular", None)]
        cells += correlation(english, respelt, "regular"), correlation(german, in_german)
        print("|", " | ".join([name.replace("|", "\\|"), *cells]), "|", flush=True)

    def fitted(plan: str, language: str, weight: str | None = None) -> Model:
        verbs = read_cases(folder / f"{language}-verbs.tsv", task="inflect", segments="spaces", weight=weight)
        return Model(plan, jobs=1).fit(verbs)

    print("| | English regulars | irregulars | all | respelt | German |\n|---|---|---|---|---|---|")
    for column, name in PUBLISHED.items():
        own = [
            [float(item[column]) for item in items] if column in items[0] else None
            for items in (english, german)
        ]
        print_row(name, own[0], own[0], own[1])
    with tempfile.TemporaryDirectory() as scratch:
        wugs, respelt = folder / "english-wugs.tsv", Path(scratch, "wugs.tsv")
        respelt.write_text(wugs.read_text("utf-8").replace("ə d\t", "ɨ d\t"), "utf-8")
        plans = [*((plan + VOTE, None) for plan in LADDER), (BY_TOKENS + VOTE, "frequency"), ("wug", None)]
        for plan, weight in plans:
            model = fitted(plan, "english", weight)
            in_english = (rate(model, items).scores.tolist() for items in (wugs, respelt))
            in_german = (
                None if weight else rate(fitted(plan, "german"), folder / "german-wugs.tsv").scores.tolist()
            )
            print_row(f"`{plan.removesuffix(VOTE)}`" + ", by tokens" * bool(weight), *in_english, in_german)


if __name__ == "__main__":
    main()
