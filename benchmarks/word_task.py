"""The task `word`: its ladder on German nouns, and word-likeness beside people's ratings, as Markdown.

    python benchmarks/word_task.py FOLDER

FOLDER holds german-nouns.tsv, english-words.tsv, english-onsets.tsv and english-monosyllables.tsv.
"""

import argparse
from pathlib import Path

import pandas as pd

from biasengine import Model, evaluate, rate, read_cases

LADDER = [
    "base",
    "r2l",
    "r2l | recency",
    "r2l | recency | memory(5)",
    "r2l | word_shape | attention",
    "recommended",
]
NEAREST = "whole_word | keep(word) -> knn(k=20, metric=edit_distance{}, vote=gcm(4))"
MEASURES = {
    "neighbours at one edit": ("wordlike", "neighbours"),
    "OLD20": ("wordlike", "distance"),
    "the nearest words' votes": (NEAREST.format(""), None),
    "the same, `phonological=true`": (NEAREST.format("(phonological=true)"), None),
    "`wordlike`": ("wordlike", None),
}


def print_row(*cells: str) -> None:
    print("|", " | ".join(cell.replace("|", "\\|") for cell in cells), "|", flush=True)


def print_ladder(folder: Path) -> None:
    nouns = pd.read_csv(folder / "german-nouns.tsv", sep="\t", keep_default_na=False)
    nouns = nouns.rename(columns={"lemma": "word", "tags": "gender"})
    nouns["plural"] = [form[len(word) :] or "none" for word, form in zip(nouns.word, nouns.form, strict=True)]
    print("| | gender | what the plural adds, given the gender |\n|---|---|---|")
    found = [
        evaluate(read_cases(nouns[columns], task="word"), *LADDER, folds=10, jobs=1).results
        for columns in (["word", "gender"], ["word", "gender", "plural"])
    ]
    for plan, *results in zip(LADDER, *found, strict=False):
        print_row(f"`{plan}`", *(f"{100 * result.accuracy:.1f}" for result in results))


def print_word_likeness(folder: Path) -> None:
    words = read_cases(folder / "english-words.tsv", task="word", class_="none")
    print("\n| | onsets | monosyllables |\n|---|---|---|")
    for name, (plan, measure) in MEASURES.items():
        model = Model(plan, jobs=1).fit(words)
        files = (folder / f"english-{items}.tsv" for items in ("onsets", "monosyllables"))
        print_row(name, *(f"{rate(model, file, measure=measure).pearson:.3f}" for file in files))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print_ladder(folder)
    print_word_likeness(folder)
