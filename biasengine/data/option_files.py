"""Whether the files that options name, such as a lexicon, still give what they gave when a model was fitted.

A model's options hold, by the name of each such option, a hash of the file (`DIGESTS`) and one of what the
task takes from it (`SUMMARIES`). `ORIGIN` names the training files, and holds a hash of their cases.
"""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from biasengine.cases.casebase import CaseBase
from biasengine.cases.hashing import hash_texts, mix
from biasengine.core.errors import ModelError
from biasengine.data.mismatches import digest
from biasengine.data.options import flag
from biasengine.plugin.tasks import Task

DIGESTS, SUMMARIES, ORIGIN = "digests", "summaries", "origin"


def summaries(files: Mapping[str, Path], task: Task) -> dict[str, str]:
    """A hash of what `task` takes from each of the `files`, where it can tell."""
    texts = {name: task.summary_of(name) for name, path in files.items() if path.exists()}
    return {name: hashlib.sha256(ascii(text).encode()).hexdigest() for name, text in texts.items() if text}


def changed_file(files: Mapping[str, Path], task: Task, options: Mapping[str, Any]) -> str | None:
    """The first option whose file gives something else than `options` record."""
    for name, path in files.items():
        before, summary = options.get(DIGESTS, {}).get(name), options.get(SUMMARIES, {}).get(name)
        if not path.exists() or not (before or summary) or (before and before == digest(path)):
            continue
        if not summary or summary != summaries({name: path}, task).get(name):
            return name
    return None


def changed_file_error(name: str, options: Mapping[str, Any], *, can_refit: bool) -> ModelError:
    """The refusal to go on with the changed file of the option `name`."""
    remedy = (
        "make its cases and fit them again: biasengine refit MODEL\n"
        'At the prompt, that is `load "MODEL" refit=true`; in Python, `Model.load(path, refit=True)`.'
        if can_refit
        else "fit it from its training files again, as at first: biasengine fit DATA… -o MODEL"
    )
    message = f"{options[name]} has changed since the model was fitted with it as {flag(name)}"
    return ModelError(message, f"Give {flag(name)} a copy of the earlier file, or {remedy}")


def origin_of(cases: CaseBase, files: Sequence[str]) -> dict[str, Any]:
    """What `ORIGIN` holds. The order of `cases`, and those that a model would not store, do not count."""
    classes = cases.classes
    labels = hash_texts(" ".join(label) for label in classes.labels)[classes.codes]
    stored = classes.answerable & (classes.weights_or_ones() > 0)
    total = mix(cases.batch.fingerprint ^ labels)[stored].sum()
    return {"files": [str(Path(file).absolute()) for file in files], "cases": f"{total:x}"}
