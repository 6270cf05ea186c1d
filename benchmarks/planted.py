"""Does `search`, given no space, state a formula that was planted among ten columns of noise?

python benchmarks/planted.py [--rows 1000] [--seed 0] [--noise numbers|words|mixed] [--errors 0] [TABLE...]
"""

import argparse
import random
import time
from collections.abc import Callable

from biasengine import Case, search

Row = tuple[dict[str, object], object]


def difference(dice: random.Random) -> Row:
    theme, recipient = round(dice.uniform(0, 30), 2), round(dice.uniform(0, 30), 2)
    return {"theme": theme, "recipient": recipient}, theme - recipient > 2


def ratio(dice: random.Random) -> Row:
    vowel, word = dice.randint(40, 400), dice.randint(100, 900)
    return {"vowel": vowel, "word": word}, ["short", "half", "long"][
        (vowel / word > 0.3) + (vowel / word > 0.6)
    ]


def exclusive_or(dice: random.Random) -> Row:
    negated, verb = dice.choice(["yes", "no"]), dice.choice(["deny", "doubt", "know", "say", "think"])
    return {"negated": negated, "verb": verb}, (negated == "yes") != (verb in ("deny", "doubt"))


def conditional(dice: random.Random) -> Row:
    form = dice.choice(["pronoun", "noun", "name"])
    animacy, given = dice.choice(["human", "animal", "thing"]), dice.choice(["given", "new"])
    answer = animacy != "thing" if form == "pronoun" else given == "new"
    return {"form": form, "animacy": animacy, "given": given}, answer


def nothing(dice: random.Random) -> Row:
    return {}, dice.random() < 0.5


TABLES = {table.__name__: table for table in (difference, ratio, exclusive_or, conditional, nothing)}


def cases_of(
    planted: Callable[[random.Random], Row], rows: int, seed: int, noise: str, errors: float = 0
) -> list[Case]:
    dice, cases = random.Random(seed), []
    for _ in range(rows):
        features, answer = planted(dice)
        if errors and dice.random() < errors:
            answer = planted(dice)[1]
        for column in range(10):
            is_number = noise == "numbers" or (noise == "mixed" and column % 2)
            features[f"noise{column}"] = round(dice.gauss(0, 10), 2) if is_number else dice.choice("pqrs")
        cases.append(
            Case(features={name: str(value) for name, value in features.items()}, class_=str(answer))
        )
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--noise", choices=["numbers", "words", "mixed"], default="mixed")
    parser.add_argument(
        "--errors", type=float, default=0, help="the share of classes that are drawn at random"
    )
    parser.add_argument("--quick", action="store_true", help="leave out the search without formulas")
    arguments = parser.parse_args()
    for name in arguments.tables:
        cases = cases_of(TABLES[name], arguments.rows, arguments.seed, arguments.noise, arguments.errors)
        for formulas in [True] if arguments.quick else [True, False]:
            began, result = (
                time.process_time(),
                search(cases, formulas=formulas, folds=arguments.folds, jobs=1),
            )
            figures = f"{100 * result.nested_accuracy:5.1f} in {time.process_time() - began:3.0f} s of CPU"
            print(f"{name:12} {'with' if formulas else 'without':7} {figures}: {result.best}", flush=True)


if __name__ == "__main__":
    main()
