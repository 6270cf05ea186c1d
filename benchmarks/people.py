"""Fits to people's responses: two published studies, and the time that four parameters take.

python benchmarks/people.py CORPORA [STUDY...]
"""

import sys
from pathlib import Path

from measure import BIASENGINE, run

NEAR = "r2l | decay({0.1..3.0})"
WUGS = "wugs/english-verbs.tsv", "wugs/english-wugs.tsv", "--task", "inflect"
PLURALS = "people/german-nouns.tsv", "people/german-plurals.tsv", "--task", "inflect"
SUFFIXES = "--pool", 'suffix(@answer, lemma, "e", "en/n", "er", "s")'
STUDIES = {
    "chips": (
        "focus(x1)*{0.1..10.0} -> choice(gcm({0.1..5.0}, metric=euclidean), bias=fit)",
        *("people/chips.tsv", "people/chips-choices.tsv", "--weight", "shown", "--condition", "condition"),
    ),
    "plurals": ("{wug, wug | focus(f, m, n)} -> choice(gamma={0.01..2.0}, bias=fit)", *PLURALS, *SUFFIXES),
    "two": (NEAR + " -> gcm({1.0..30.0})", *WUGS),
    "four": (NEAR + " -> choice(gcm({1.0..30.0}), gamma={0.1..3.0}, lapse={0.0..0.5})", *WUGS),
    "four-before-choice": (NEAR + " + uniform*{0.01..1.0} -> gcm({1.0..30.0}, power={0.5..2.0})", *WUGS),
}

if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    for name in sys.argv[2:] or STUDIES:
        space, stored, responses, *flags = STUDIES[name]
        files = corpora / stored, "--responses", corpora / responses
        done = run(*BIASENGINE, "search", *files, *flags, "--jobs", 1, "-e", space)
        print(f"{name}: {done.seconds:.1f} s, {done.cpu:.1f} s of CPU\n{done.said}", flush=True)
