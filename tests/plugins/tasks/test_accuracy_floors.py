"""The recommended plans on real text.

Each floor of a linking task lies between its plan's figure and the figure of the same plan without its
biases and conjunctions, which is the comment beside it.
"""

import re
import subprocess
import sys

import pytest

from biasengine import evaluate, read_cases

EWT, GUM = "corpora/ewt/en_ewt-ud-{}.conllu".format, "corpora/gum/gum-{}.conllu".format


@pytest.mark.parametrize(
    ("task", "variant", "training", "tests", "floor"),
    [
        ("relpron", "paper", EWT("train"), [GUM("train"), GUM("dev")], 79.4),  # 78.2
        ("pronoun", "paper", GUM("train"), [], 75.0),  # 74.6
        ("pronoun", "pipeline", GUM("train"), [GUM("dev")], 76.8),  # 76.2
        ("ppattach", "paper", GUM("train"), [GUM("dev"), EWT("test")], 86.6),  # 85.7
    ],
)
def test_a_linking_task(shared, task, variant, training, tests, floor):
    cases = read_cases(shared / training, task=task, variant=variant)
    how = {"test": read_cases(*(shared / name for name in tests), like=cases)} if tests else {"folds": 2}
    assert 100 * evaluate(cases, jobs=1, **how).results[0].accuracy >= floor


def test_the_pipeline_from_words_alone(cli, shared, tmp_path):
    """It learns from every fourth document. That is too few to tell plans for `pronoun` apart; see above."""

    def scorer(*arguments):
        return subprocess.check_output([sys.executable, shared / "score.py", *arguments], encoding="utf-8")

    floors = {
        "pos": 94.7,
        "semclass": 69.0,
        "relpron": 73.0,  # 71.9
        "pronoun": 75.0,
        "ppattach": 84.0,  # 83.0
    }
    heading, *documents = re.split("(?m)^(?=# newdoc)", (shared / GUM("train")).read_text("utf-8"))
    (tmp_path / "train.conllu").write_text("".join([heading, *documents[::4]]), "utf-8")
    cli("fit", "train.conllu", "--task", "pipeline", "-o", "text.model", "--jobs", 1)
    (tmp_path / "blind.conllu").write_text(scorer("blind", shared / GUM("dev"), "--words-only"), "utf-8")
    (tmp_path / "out.conllu").write_text(cli("predict", "text.model", "blind.conllu").out, "utf-8")
    found = {task: float(scorer(task, shared / GUM("dev"), "out.conllu").split()[-1]) for task in floors}
    assert all(found[task] >= floor for task, floor in floors.items()), found
