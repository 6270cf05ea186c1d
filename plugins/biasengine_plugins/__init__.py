"""The built-in plugins.

Each module of a folder here is written as a stranger's plugin would be. This one gathers them, a
folder at a time and only when asked, so that a command imports no more than it needs. A module whose
name starts with an underscore offers nothing and is left to those that import it.
"""

import importlib
import pkgutil
from pathlib import Path

from biasengine.plugin import hookimpl

biasengine_first_names = {
    "relabel": "agreement ambiguity candidates centering cross guess lexical_preference minimal_attachment"
    " parallelism r2l rates right_association",
    "weight": "base chi_square decay first_mention focus gain_ratio info_gain recency shared_variance"
    " subject uniform",
    "discard": "drop keep memory top tree",
    "metric": "jeffrey learned levenshtein mvdm numeric overlap",
    "learner": "dtree forest igtree knn logistic",
    "task": "pos ppattach pronoun relpron semclass table",
    "format": "arff c45 columns conllu csv jsonl text tsv xlsx yaml",
    "command": "attachment timbl",
}
"""The names of the first release. A user may have taken any other before we did, and then keeps it."""


def _gather(folder: str, hook: str) -> list[object]:
    """The offers of the general folder of this name, and of those for words, text and TiMBL."""
    paths = {
        f"{__name__}.{part}{folder}.": Path(__path__[0], part.rstrip("."), folder)
        for part in ("", "words.", "text.", "timbl.")
    }
    names = [found.name for prefix, path in paths.items() for found in pkgutil.iter_modules([path], prefix)]
    modules = [importlib.import_module(name) for name in names if "._" not in name]
    return [offer for module in modules if hasattr(module, hook) for offer in getattr(module, hook)()]


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return _gather("biases", "biasengine_relabel_biases")


@hookimpl
def biasengine_weight_biases() -> list[object]:
    return _gather("biases", "biasengine_weight_biases")


@hookimpl
def biasengine_discard_biases() -> list[object]:
    return _gather("biases", "biasengine_discard_biases")


@hookimpl
def biasengine_case_biases() -> list[object]:
    return _gather("biases", "biasengine_case_biases")


@hookimpl
def biasengine_plans() -> list[object]:
    return _gather("plans", "biasengine_plans")


@hookimpl
def biasengine_metrics() -> list[object]:
    return _gather("metrics", "biasengine_metrics")


@hookimpl
def biasengine_vote_rules() -> list[object]:
    return _gather("votes", "biasengine_vote_rules")


@hookimpl
def biasengine_learners() -> list[object]:
    return _gather("learners", "biasengine_learners")


@hookimpl
def biasengine_tasks() -> list[object]:
    return _gather("tasks", "biasengine_tasks")


@hookimpl
def biasengine_formats() -> list[object]:
    return _gather("formats", "biasengine_formats")


@hookimpl
def biasengine_commands() -> list[object]:
    return _gather("commands", "biasengine_commands")
