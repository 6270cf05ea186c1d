"""The options of one reading: the task and the formats built from them, and what a model keeps."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from biasengine.core.errors import InputError, choices
from biasengine.data import mismatches
from biasengine.data.option_files import DIGESTS, ORIGIN, SUMMARIES, changed_file
from biasengine.data.options import (
    OWN_OPTIONS,
    ROLE_OPTIONS,
    declared_options,
    flag,
    option_name,
    option_value,
    plain,
)
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task

DEFAULT_TASK = "biasengine.table"
# Recorded among the options: the format of each ending of the training files, and what the formats noted
# of those files.
FORMATS, NOTES = "formats", "notes"


class ReadingOptions:
    """Each of `options` must mean something to the task or a format; `defaults` need not."""

    def __init__(
        self,
        registry: Registry,
        options: Mapping[str, Any],
        defaults: Mapping[str, Any] | None = None,
        task_state: Any = None,
    ) -> None:
        self.registry, self._task_state = registry, task_state
        self._given = {option_name(name): value for name, value in options.items() if value is not None}
        self.options = {**(defaults or {}), **self._given}
        self._used = {FORMATS, NOTES, DIGESTS, SUMMARIES, ORIGIN}
        self._used |= {p.name for p in (*OWN_OPTIONS, *ROLE_OPTIONS)}
        self._defaults = defaults or {}
        self._files: dict[str, Path] = {}
        """The file that each option names, of the task and the formats that have been built."""

    @functools.cached_property
    def task_offer(self) -> Offer:
        """The task that the options name; by default, the one for tables and case files."""
        return self.registry.find(self.options.get("task", DEFAULT_TASK), "task")

    @functools.cached_property
    def task(self) -> Task:
        """That task, built with the options."""
        task: Task = self._build(self.task_offer)
        if self._task_state is not None:
            task.state = self._task_state
        return task

    @property
    def reads_tables(self) -> bool:
        """Whether the task takes the cases of tables and case files as they are."""
        return self.task_offer.qualified == DEFAULT_TASK

    def _settle_options(self, part: object) -> None:
        """Let the task choose the options that were not given, by the first `part` of the training files."""
        with self.task_offer.guard():
            chosen = {
                name: value for name, value in self.task.options_for(part).items() if name not in self.options
            }
        if chosen:
            self.options |= chosen
            del self.task

    def _build(self, offer: Offer) -> Any:
        keywords = {}
        for parameter in offer.parameters:
            name = parameter.written
            self._used.add(name)
            if name in self._given and any(name == role.name for role in ROLE_OPTIONS):
                raise offer.fault(f"has the option {flag(name)}, which is taken", hint="Rename the option.")
            if name in self.options:
                keywords[parameter.name] = value = option_value(parameter, self.options[name])
                if isinstance(value, Path):  # so that a model finds the file from any folder
                    self.options[name] = value
                    self._note_file(name, value)
            elif parameter.default is REQUIRED:
                raise InputError(f"the {offer.kind} `{offer.name}` needs {flag(name)}", parameter.help)
        with offer.guard():
            return offer.target(**keywords)

    def _note_file(self, name: str, path: Path) -> None:
        """A file that is named in place of a model's own is not held to what that one gave."""
        if name not in self._files and plain(path) != plain(self._defaults.get(name)):
            for key in self.options.keys() & {DIGESTS, SUMMARIES}:
                self.options[key] = {
                    other: hash_ for other, hash_ in self.options[key].items() if other != name
                }
        self._files[name] = path
        if name not in (digests := self.options.get(DIGESTS, {})) and (now := mismatches.digest(path)):
            self.options[DIGESTS] = {**digests, name: now}

    def changed_file(self) -> str | None:
        """An option whose file no longer gives what it gave when the model was fitted."""
        with self.task_offer.guard():
            return changed_file(self._files, self.task, self.options)

    def _role_columns(self, format_offer: Offer) -> dict[str, str]:
        """The column that each of `--group`, `--weight` and `--order` names, by flag."""
        # A stored model may hold a value of one of these names that is its task's or its format's own.
        theirs = {p.written for offer in (self.task_offer, format_offer) for p in offer.parameters}
        given = [p for p in ROLE_OPTIONS if self.options.get(p.name) is not None and p.name not in theirs]
        return {flag(p.name): option_value(p, self.options[p.name]) for p in given}

    def _refuse_unused(self, formats: Sequence[Offer]) -> None:
        for name in self._given.keys() - self._used:
            takers = [
                o for o in self.registry.offers("task", "format") if name in (p.written for p in o.parameters)
            ]
            if not takers:
                raise InputError(
                    f"there is no option `{name}`", choices(name, declared_options(self.registry), "options")
                )
            here = ", ".join(dict.fromkeys(offer.name for offer in formats))
            raise InputError(
                f"{flag(name)} means nothing to the task {self.task_offer.name} or the format {here}",
                f"Leave it out. It belongs to: {', '.join(f'the {o.kind} {o.name}' for o in takers)}.",
            )

    def recorded(self) -> dict[str, Any]:
        """The options that a model keeps. An encoding belongs to one file, and would misread the next."""
        kept = {name: plain(value) for name, value in self.options.items() if name in self._used}
        kept.pop("encoding", None)
        if not kept.get(NOTES):
            kept.pop(NOTES, None)
        return dict(sorted({**kept, "task": self.task_offer.qualified}.items()))
