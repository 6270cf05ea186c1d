"""Fitting the one model for text, and keeping it in the user's cache."""

import functools
import hashlib
import importlib.metadata
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.core.errors import InputError, ModelError, notice
from biasengine.core.progress import working
from biasengine.data import datasets, mismatches
from biasengine.data.reading import Reader
from biasengine.model.model import Model, all_cores
from biasengine.model.parts import suitable
from biasengine.plugin.formats import Expected
from biasengine.plugin.registry import Registry

PIPELINE = "biasengine.pipeline"
DEFAULT_TREEBANKS = ("ewt:train", "gum:train")


def fit_pipeline(
    *treebanks: str | os.PathLike[str],
    seed: int = 0,
    jobs: int | None = None,
    registry: Registry | None = None,
    **options: Any,
) -> Model:
    """Fit one model for text: a tagger, and every other task that the treebanks can teach.

    Parameters
    ----------
    treebanks
        Files, or names such as `ewt:train`.
    seed, jobs, registry
        As for any `Model`.
    options
        Those of the commands, such as `language="es"`.

    Returns
    -------
    Model
        One to `save`, or to give to `annotate`.
    """
    reader = Reader(registry or Registry.installed(), {"task": PIPELINE, **options})
    return fit_steps(reader, treebanks, seed, jobs or all_cores())


def fit_steps(reader: Reader, paths: Sequence[str | os.PathLike[str]], seed: int, jobs: int) -> Model:
    """The model of a `reader`'s task, which is a pipeline, fitted on some files."""
    require_steps(reader)
    if not (sources := reader.sources(paths)):
        raise InputError("there is no treebank to learn from", "Name at least one.")
    mismatches.refuse_repeats(sources)
    with working("Reading"):
        parts = list(suitable(reader, reader.parts(sources, Expected())))
    new_model = functools.partial(Model, seed=seed, jobs=jobs, registry=reader.registry)
    with reader.task_offer.guard():
        steps = reader.task.fit_steps(parts, new_model)
    state = {"models": {name: np.frombuffer(step.to_bytes(), np.uint8) for name, step in steps.items()}}
    return new_model().fit(replace(CaseBase.of([]), provenance=Provenance(reader.recorded(), state)))


def require_steps(reader: Reader) -> None:
    """Raise `InputError` unless a reader's task is a pipeline."""
    if not reader.task.steps:
        raise InputError(
            f"this needs the task `pipeline`, not `{reader.task_offer.name}`",
            "Fit one with `biasengine fit --task pipeline`. For other models, use `biasengine predict`.",
        )


def cached_pipeline(
    reader: Reader,
    treebanks: Sequence[str | os.PathLike[str]],
    seed: int,
    jobs: int,
    mirror: str | None = None,
) -> Model:
    """The pipeline of some `treebanks`, from the cache; it is fitted and put there if it is not there yet.

    Without `treebanks`, those are the English ones that `data get` offers, downloaded if need be.
    """
    path = _cache_path(reader, treebanks, seed)
    if path and path.is_file():
        try:
            return Model.load(path, jobs=jobs, registry=reader.registry)
        except ModelError as error:
            notice(f"{path} is fitted again, since it cannot be used: {error.message}")
    if not treebanks:
        notice("the first run downloads two treebanks and fits a model to them, in a minute or two:")
        for name in DEFAULT_TREEBANKS:
            notice(f"  {datasets.describe(name)}")
        treebanks = [file for name in DEFAULT_TREEBANKS for file in _fetched(name, mirror)]
    model = fit_steps(reader, treebanks, seed, jobs)
    if path:
        _keep(model, path)
    return model


def _fetched(name: str, mirror: str | None) -> list[str]:
    try:
        return datasets.fetch(name, mirror)
    except InputError as error:
        error.hint += "\nWithout a network, give a model (--model) or treebanks of your own (--train)."
        raise


def _keep(model: Model, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        model.save(path)
    except (OSError, InputError, ModelError):
        notice(f"the model cannot be kept in {path.parent}; set BIASENGINE_DATA to a folder with room")
    else:
        notice(f"the model is kept for later runs, as {path}")


def _cache_path(reader: Reader, treebanks: Sequence[str | os.PathLike[str]], seed: int) -> Path | None:
    """A name that changes with all that the model depends on. None for a treebank from a pipe."""
    if treebanks:
        digests = [mismatches.digest(Path(source.name)) for source in reader.sources(treebanks)]
    else:
        digests = [datasets.digest(name) for name in DEFAULT_TREEBANKS]
    if not all(digests):
        return None
    require_steps(reader)  # building the task notes the digests of the files that its options name
    key = json.dumps([importlib.metadata.version("biasengine"), digests, reader.recorded(), seed])
    return datasets.folder() / "models" / f"pipeline-{hashlib.sha256(key.encode()).hexdigest()[:16]}.model"
