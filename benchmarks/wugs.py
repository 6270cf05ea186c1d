"""The ladder of biases on people's ratings of made-up verbs, beside the published models, as Markdown.

    python benchmarks/wugs.py FOLDER [--choose]

FOLDER holds english-verbs.tsv, english-wugs.tsv and the same for German and Dutch. A figure is Pearson's r.
`--choose` takes some minutes: for each language, it finds the variant of `wug` that is best on the other two.
"""

import argparse
import csv
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from biasengine import Model, evaluate, rate, read_cases

LANGUAGES = ("english", "german", "dutch")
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
VARIANTS = [
    f"known_segments | {parts} | word_shape | base(missing={longer})*0.01 + {weights} | frequency(0)"
    f" -> piecewise(k=all, apart=start, spelling=0, paradigms=0){familiarity} -> scaling({power})"
    for parts, longer, weights, familiarity, power in itertools.product(
        ("r2l", "syllables"),
        (100, 200),
        ('decay(1)*7 + focus("end?")*0.7', 'decay(1)*3 + focus("end?")'),
        ("", " -> spelling(0.1)", " -> phonotactics(0.1, context=1)", " -> phonotactics(0.25, context=1)"),
        (0.55, 0.7),
    )
]

Scores = dict[str, Sequence[float]]
"""For some languages, each item's score."""


def read_items(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--choose", action="store_true")
    arguments = parser.parse_args()
    files = {language: arguments.folder / f"{language}-wugs.tsv" for language in LANGUAGES}
    items = {language: read_items(path) for language, path in files.items()}

    def read_verbs(language: str, weight: str | None = None) -> object:
        return read_cases(arguments.folder / f"{language}-verbs.tsv", task="inflect", weight=weight)

    def correlation(scores: Scores, language: str, kind: str | None = None) -> float:
        pairs = zip(scores[language], items[language], strict=True)
        chosen = [(score, float(item["rating"])) for score, item in pairs if kind in (None, item.get("kind"))]
        return float(np.corrcoef(chosen, rowvar=False)[0, 1])

    def print_row(name: str, scores: Scores) -> None:
        columns = [("english", "regular"), ("english", "irregular"), *((own, None) for own in LANGUAGES)]
        cells = [f"{correlation(scores, *own):.2f}" if own[0] in scores else "" for own in columns]
        print("|", " | ".join([name.replace("|", "\\|"), *cells]), "|", flush=True)

    def rated(plan: str, verbs: dict) -> Scores:
        return {own: rate(Model(plan, jobs=1).fit(cases), files[own]).scores for own, cases in verbs.items()}

    print("| | English regulars | irregulars | all | German | Dutch |\n|---|---|---|---|---|---|")
    for column, name in PUBLISHED.items():
        given = {language: own for language, own in items.items() if column in own[0]}
        print_row(name, {language: [float(item[column]) for item in own] for language, own in given.items()})
    verbs = {language: read_verbs(language) for language in LANGUAGES}
    for plan in LADDER:
        print_row(f"`{plan}`", rated(plan + VOTE, verbs))
    tokens = {"english": read_verbs("english", "frequency")}
    print_row(f"`{BY_TOKENS}`, by tokens", rated(BY_TOKENS + VOTE, tokens))
    print_row("`wug`", rated("wug", verbs))
    if arguments.choose:
        tried: dict[str, Scores] = {plan: {} for plan in VARIANTS}
        for language, cases in verbs.items():
            results = evaluate(cases, *VARIANTS, responses=files[language], jobs=1).results
            for plan, result in zip(VARIANTS, results, strict=True):
                tried[plan][language] = result.scores

        def best_without(left_out: str | None) -> str:
            others = [own for own in LANGUAGES if own != left_out]
            return max(tried, key=lambda plan: sum(np.arctanh([correlation(tried[plan], o) for o in others])))

        print_row("chosen on the other two", {own: tried[best_without(own)][own] for own in LANGUAGES})
        for language in (*LANGUAGES, None):
            plan = best_without(language)
            figures = ", ".join(f"{correlation(tried[plan], own):.3f}" for own in LANGUAGES)
            print(f"\nWithout {language or 'any left out'} ({figures}): {plan}")


if __name__ == "__main__":
    main()
