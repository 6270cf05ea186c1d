"""The paper's ladder of biases on "who", with and without WordNet, as a Markdown table.

    python benchmarks/ladder.py CORPORA [--wordnet FOLDER]

CORPORA holds ewt/ and gum/.
"""

import argparse
from pathlib import Path

from biasengine import evaluate, read_cases

MEMORIES, SUBJECTS = range(5, 10), (2, 5, 7, 10)
LADDER = [
    'drop("last-*")',
    "base",
    "recency",
    *(f"uniform | memory({n})" for n in MEMORIES),
    *(f"subject*{w}" for w in SUBJECTS),
    "r2l",
    "r2l | recency",
    *(f"r2l | recency | memory({n})" for n in MEMORIES),
    *(f"r2l | recency + subject*{w}" for w in SUBJECTS),
    *(f"r2l | recency + subject*{w} | memory({n})" for w in SUBJECTS for n in MEMORIES),
    "r2l | recency + subject*2 | memory(5) -> knn(adapt=false)",
]


def column(files: list[Path], **options: Path) -> dict[str, str]:
    found = evaluate(read_cases(*files, task="relpron", words="who", **options), *LADDER, jobs=1)
    rows, plans = found.ladder(), len(found.results)
    names = [*found.rules, *(f"`{result.expression}`" for result in found.results)]
    return {
        name: "{:.1f} ({:.0f}–{:.0f})".format(*(100 * x for x in (row.value, *row.interval)))
        for name, row in zip(names, [*rows[plans:], *rows[:plans]], strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--wordnet", type=Path, help="WordNet's dict folder")
    arguments = parser.parse_args()
    files = sorted(file for name in ("ewt", "gum") for file in (arguments.corpora / name).glob("*.conllu"))
    columns = [column(files), *([column(files, lexicon=arguments.wordnet)] if arguments.wordnet else [])]
    for name in columns[0]:
        print("|", " | ".join([name.replace("|", "\\|"), *(cells[name] for cells in columns)]), "|")


if __name__ == "__main__":
    main()
