"""A file of the scores so far, from which a stopped search resumes.

It is JSON Lines: a header that identifies the cases and folds, then a line for each plan and trial.
"""

import base64
import functools
import hashlib
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from biasengine.cases.arrays import Hashes, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, notice
from biasengine.core.files import write_whole
from biasengine.evaluation.experiment import Experiment
from biasengine.evaluation.folds import Trial, contents
from biasengine.plan.plan import Plan
from biasengine.plugin.scores import Score
from biasengine.searching.scoring import Outcome
from biasengine.workers.calls import code_version

_MARK = "biasengine journal"
_FORMAT = 1
_PACKED = ("marks", "closeness")
_RELEASES = ("0.1.0+40c0c210", "0.1.0+81e263d6")
"""The versions of the built-in tasks in the releases whose headers depended on the task's code."""


def _identities(experiment: Experiment, objective: Score) -> list[str]:
    """A digest of all that a score depends on besides its plan and the code, and then as releases made it."""
    cases, items = experiment.training, experiment.design.ratings
    arrays = _arrays(cases, experiment.partition.part_of)
    arrays += _arrays(items.cases, np.asarray(items.ratings).view(np.int64)) if items else []
    described = [cases.provenance.options.get("task"), cases.batch.attribute_names]
    described += [objective.key] * (objective.key != "accuracy")
    if items:
        described += [repr(items.measure)] * (items.measure.name != "share")
        if items.kind != "ratings" or items.pool or items.condition:
            described += items.kind, items.pool, items.condition, items.given[1].tolist()
            arrays += (each.carry(items.condition or "").hashes() for each in (cases, items.cases))
    data = b"".join(np.ascontiguousarray(array, "<i8").tobytes() for array in arrays)
    return [
        hashlib.sha256(json.dumps([experiment.seed, version, *described]).encode() + data).hexdigest()
        for version in ("", code_version(experiment.task_offer.plugin), *_RELEASES)
    ]


def _arrays(cases: CaseBase, more: Ints) -> list[Ints | Hashes]:
    batch = cases.batch.with_columns(sorted(cases.batch.names))
    arrays: list[Ints | Hashes] = [contents(cases), batch.distance, batch.order, more]
    arrays += (batch.attribute(name).hashes() for name in batch.attribute_names)
    if cases.classes.weights is not None:
        arrays.append(cases.classes.weights.view(np.int64))
    if "group" in cases.carried:
        arrays.append(cases.carried["group"].hashes())
    return arrays


class Journal:
    """The journal at `path`, of a search by this `objective`. It is made if there is none."""

    def __init__(self, path: str | os.PathLike[str], experiment: Experiment, objective: Score) -> None:
        self._objective, self._task = objective, experiment.task_offer.plugin
        self._sizes = np.bincount(experiment.partition.part_of).tolist()
        search = _identities(experiment, objective)
        self.path, self._version = Path(path), functools.cache(code_version)
        self._scores: dict[tuple[str, str, Trial], Outcome] = {}
        headers = [json.dumps({_MARK: _FORMAT, "search": digest}).encode() for digest in search]
        is_stream = self.path.exists() and not self.path.is_file()
        if self.path.suffix.lower() == ".gz" or os.fspath(path) == "-" or is_stream:
            raise self._error("a journal must be a plain file", "Give a name such as search.jsonl.")
        if self.path.is_file() and self.path.stat().st_size:
            self._read(headers)
        else:
            with write_whole(path) as file:
                file.write(headers[0] + b"\n")

    def _error(self, message: str, hint: str, line: int | None = None) -> InputError:
        return InputError(message, hint, file=str(self.path), line=line)

    def _read(self, headers: list[bytes]) -> None:
        with self.path.open("r+b") as file:
            first = file.readline(1000)
            if not first.startswith(f'{{"{_MARK}"'.encode()):
                raise self._error("this is not the journal of a search", "It is unchanged. Name a new file.")
            if first.rstrip() not in headers or not first.endswith(b"\n"):
                raise self._error(
                    "this is the journal of other cases, folds or seed, or of another objective",
                    "It is unchanged. Give what you gave before, or name a new file.",
                )
            end = len(first)
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):  # the search was stopped while it wrote this
                    file.truncate(end)
                    break
                end += len(line)
                try:
                    entry = json.loads(line)
                    trial = Trial(tuple(entry["without"]), tuple(entry["on"]))
                    self._scores[entry["plan"], entry["plugins"], trial] = self._outcome(entry, trial)
                except (ValueError, LookupError, TypeError, RecursionError, zlib.error):
                    raise self._error("this line is damaged", "Delete it, and run again.", number) from None
        if self._scores:
            notice(f"resuming from {self.path}, which holds {len(self._scores):,} scores")

    def _outcome(self, entry: dict[str, Any], trial: Trial) -> Outcome:
        packed = (base64.b64decode(entry.get(key, "")) for key in _PACKED)
        outcome = Outcome(sum(self._sizes[part] for part in trial.on), int(entry["right"], 16), *packed)
        if outcome.right >> outcome.cases or not (outcome.marks or self._objective.counts):
            raise ValueError(outcome)
        outcome.unpacked_marks(), outcome.unpacked_closeness()  # these fail if they are damaged
        return outcome

    def _plugins(self, plan: Plan) -> str:
        """The versions of the plan's, task's and score's code. Once any changes, the old scores go unused."""
        plugins = {self._task, self._objective.offer.plugin, *(stage.offer.plugin for stage in plan.stages())}
        return " ".join(sorted(map(self._version, plugins)))

    def find(self, plan: Plan, trial: Trial) -> Outcome | None:
        """The score that the file held when it was opened, if any."""
        return self._scores.get((plan.key, self._plugins(plan), trial))

    def add(self, scores: Mapping[tuple[Plan, Trial], Outcome]) -> None:
        """Append scores to the file."""
        entries = (
            {"plan": plan.key, "plugins": self._plugins(plan), **trial._asdict(), "right": f"{score.right:x}"}
            | {key: base64.b64encode(data).decode() for key in _PACKED if (data := getattr(score, key))}
            for (plan, trial), score in scores.items()
        )
        with self.path.open("ab") as file:
            file.write("".join(json.dumps(entry) + "\n" for entry in entries).encode())
