"""The built-in plugins.

Each module of a folder here is written as a stranger's plugin would be. This one gathers them, a
folder at a time and only when asked, so that a command imports no more than it needs. A module whose
name starts with an underscore offers nothing and is left to those that import it.
"""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

from biasengine.plugin import hookimpl

_FOLDER_OF_HOOK = {
    "biasengine_relabel_biases": "biases",
    "biasengine_weight_biases": "biases",
    "biasengine_discard_biases": "biases",
    "biasengine_case_biases": "biases",
    "biasengine_plans": "plans",
    "biasengine_functions": "functions",
    "biasengine_metrics": "metrics",
    "biasengine_vote_rules": "votes",
    "biasengine_learners": "learners",
    "biasengine_answer_stages": "answers",
    "biasengine_proposers": "proposers",
    "biasengine_scores": "scores",
    "biasengine_tasks": "tasks",
    "biasengine_formats": "formats",
    "biasengine_commands": "commands",
}


def _gatherer(hook: str, folder: str) -> Callable[[], list[object]]:
    """A hook that gives the offers of the general `folder`, and of those for words, text and TiMBL."""

    def gather() -> list[object]:
        names = [
            found.name
            for area in ("", "words.", "text.", "timbl.")
            for found in pkgutil.iter_modules(
                [Path(__path__[0], area.rstrip("."), folder)], f"{__name__}.{area}{folder}."
            )
        ]
        modules = [importlib.import_module(name) for name in names if "._" not in name]
        return [offer for module in modules if hasattr(module, hook) for offer in getattr(module, hook)()]

    return hookimpl(gather)


globals().update({hook: _gatherer(hook, folder) for hook, folder in _FOLDER_OF_HOOK.items()})
