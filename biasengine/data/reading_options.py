"""The options of one reading: the task and the formats built from them, and what a model keeps."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from biasengine.core.errors import InputError, choices, notice
from biasengine.core.files import STANDARD_STREAM, Source
from biasengine.data import frames, mismatches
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
from biasengine.plugin.formats import Format, FrameSource
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task

DEFAULT_TASK = "biasengine.table"
# Recorded among the options: the format of each ending of the training files, and what the formats noted
# of those files.
FORMATS, NOTES = "formats", "notes"
LEARNED = FORMATS, NOTES, DIGESTS, SUMMARIES, ORIGIN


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
        self._used = {*LEARNED, *(p.name for p in (*OWN_OPTIONS, *ROLE_OPTIONS))}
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
        if task.table_columns and task.table_columns.takes_others:
            task.table_columns = task.table_columns.as_trained(self.options.get(NOTES, {}))
        return task

    @property
    def reads_tables(self) -> bool:
        """Whether the task takes the cases of tables and case files as they are."""
        return self.task_offer.qualified == DEFAULT_TASK

    def format_for(self, source: Source, *, writing: bool = False) -> tuple[Offer, Format]:
        """The format of a file, as offered and as built with the options."""
        wanted, named = "cases" if writing else self.task.reads, self._format_named(source)
        offer = self.registry.find(named, "format") if named else self._choose_format(source, wanted)
        if offer.target.holds not in (wanted, "cases") and not writing:
            tasks = [o.name for o in self.registry.offers("task") if o.target.reads == offer.target.holds]
            raise InputError(
                f"holds {offer.target.holds}, and a task must say which cases to find in them",
                f"Give --task, when fitting or evaluating. {choices('', tasks, 'tasks')}",
                file=source.name,
            )
        return offer, self._build(offer)

    def _format_named(self, source: Source) -> str | None:
        """The format that was asked for; else that of training files with such a name."""
        earlier: dict[str, str] = self.options.get(FORMATS, {})
        if isinstance(source, FrameSource):
            return frames.FORMAT
        if "format" in self._given:
            return str(self._given["format"])
        if source.name == STANDARD_STREAM and earlier:
            return next(iter(earlier.values()))
        return earlier.get(source.suffix)

    def _choose_format(self, source: Source, holds: str) -> Offer:
        """Among formats with the same ending, one that `holds` what is wanted wins.

        The first of these decides: the file's ending; the default format; the task's own format, which also
        takes `.txt`; a format that recognises the file; the one that takes any.
        """
        offers = sorted(self.registry.offers("format"), key=lambda offer: offer.target.holds != holds)
        claiming = [offer for offer in offers if source.suffix in offer.target.suffixes]
        claiming = [offer for offer in claiming if offer.target.holds == claiming[0].target.holds]
        if self.options.get("format") and not claiming:
            return self.registry.find(self.options["format"], "format")
        columns = self.task.table_columns
        if columns and columns.format and (not claiming or source.suffix in columns.suffixes):
            own_first = self.registry.seen_by([self.task_offer.plugin.package])
            return self.registry.find(own_first.find(columns.format, "format").qualified, "format")
        suitable = [offer for offer in offers if offer.target.holds == holds]
        claiming = (
            claiming
            or [offer for offer in suitable if offer.target.recognises(source)]
            or [offer for offer in suitable if "*" in offer.target.suffixes]
        )
        if (own := [offer for offer in claiming if not offer.is_built_in]) and own != claiming:
            claiming = own
            notice(
                f"`{source.suffix}` means the format {own[0].qualified}; name a built-in one with --format"
            )
        if len(claiming) != 1:
            names = [offer.qualified for offer in claiming] or [offer.name for offer in offers]
            hint = f"Name it with --format. {choices(source.suffix[1:], names, 'formats')}"
            raise InputError("the name does not settle the format", hint, file=source.name)
        return claiming[0]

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
                self.options[key] = {kept: hash_ for kept, hash_ in self.options[key].items() if kept != name}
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
