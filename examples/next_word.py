"""A memory-based language model: the next word from the four before it (van den Bosch 2005).

usage: python examples/next_word.py TEXT_FILE WORD…

The file has one sentence to a line. The five likeliest words after the given ones are printed.
"""

import sys
from pathlib import Path

from biasengine import Case, Model

START = ["<s>"] * 4


def case(before: list[str], word: str | None = None) -> Case:
    """The last four words as features, from `w4`, the farthest, to `w1`."""
    return Case(features=dict(zip(("w4", "w3", "w2", "w1"), (START + before)[-4:], strict=True)), class_=word)


def main(file: str, *words: str) -> None:
    sentences = [line.split() for line in Path(file).read_text(encoding="utf-8-sig").splitlines()]
    cases = [case(sentence[:at], word) for sentence in sentences for at, word in enumerate(sentence)]
    votes = Model("gain_ratio -> tribl2").fit(cases).classify(case(list(words))).votes
    for word in sorted(votes, key=lambda word: (-votes[word], word))[:5]:
        print(f"{votes[word] / sum(votes.values()):.3f}  {word}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
