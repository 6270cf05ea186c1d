"""From file names and options to cases, through the formats and tasks that plugins offer."""

import copy
import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.cases.spellings import Spellings
from biasengine.core.errors import InputError
from biasengine.core.files import Source
from biasengine.core.progress import working
from biasengine.data import datasets, frames, mismatches
from biasengine.data.option_files import ORIGIN, SUMMARIES, changed_file_error, origin_of, summaries
from biasengine.data.options import flag
from biasengine.data.reading_options import DEFAULT_TASK, FORMATS, LEARNED, NOTES, ReadingOptions
from biasengine.data.roles import Roles
from biasengine.data.where import cases_where
from biasengine.formula.scope import column_names
from biasengine.plugin.expanding import formula_written_out
from biasengine.plugin.formats import Expected, FrameSource, Rows
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry
from biasengine.plugin.tasks import Task


class Reader(ReadingOptions):
    """Reads files as `options` say. `defaults`, from a model or a settings file, may go unused."""

    _roles: Roles | None = None
    """The columns that options name in the file that is being read."""

    def sources(self, paths: Iterable[str | os.PathLike[str] | Source]) -> list[Source]:
        """The files that `paths` stand for. The name of a public data set may stand for several."""
        encoding = self.options.get("encoding", "utf-8-sig")
        found: list[Source] = []
        for path in paths:
            if isinstance(path, Source):
                found.append(path)
            elif (frame := frames.called(os.fspath(path))) is not None:
                found.append(frames.frame_source(frame, frames.names_in(self.options)))
            else:
                found += (Source(name, encoding) for name in datasets.resolve(os.fspath(path)))
        return found

    def inputs(self, paths: Iterable[str]) -> list[str]:
        """Every file that reading `paths` opens, a lexicon too: no output may take their place."""
        others = [str(value) for value in self.options.values() if isinstance(value, Path)]
        return [*(source.name for source in self.sources(paths)), *others, *self.registry.files]

    def parts(self, sources: Sequence[Source], expected: Expected) -> Iterator[Any]:
        """The parts of each file in turn. Later tables are matched to the columns of the first."""
        if "where" in self._given:
            raise InputError(
                "--where cannot leave out any of this input", "Give it to `fit`, `eval` or `cases`."
            )
        return self._parts(sources, expected)

    def _parts(self, sources: Sequence[Source], expected: Expected) -> Iterator[Any]:
        mismatches.refuse_models(sources)
        formats = [self.format_for(source) for source in sources]
        self._refuse_unused([offer for offer, _ in formats])
        first = self._reads_first(expected)
        if self._files and any(offer.target.holds == self.task.reads for offer, _ in formats):
            if changed := self.changed_file():
                raise changed_file_error(changed, self.options, can_refit=ORIGIN in self.options)
            if first:
                with self.task_offer.guard():
                    self.options[SUMMARIES] = summaries(self._files, self.task)
        endings = {
            source.suffix: offer.qualified
            for source, (offer, _) in zip(sources, formats, strict=True)
            if not isinstance(source, FrameSource)
        }
        self.options.setdefault(FORMATS, endings)
        self.options[NOTES] = notes = copy.deepcopy(self.options.get(NOTES, {}))
        expected = replace(expected, notes=notes, columns=self.task.table_columns)
        if expected.columns:
            # The features of the stored cases are the task's own, and no table has them.
            features = None if first else expected.columns.features
            expected = replace(expected, features=features, class_name=None)
        for source, (offer, format_) in zip(sources, formats, strict=True):
            carry = self._role_columns(offer)
            keep_features = expected.columns is not None or offer.target.holds != "cases"
            self._roles = Roles(carry, first, expected.solved, keep_features) if carry else None
            expected = replace(expected, columns=expected.columns and expected.columns.as_trained(notes))
            with offer.guard():
                for part in format_.read(source, replace(expected, carry=carry)):
                    if isinstance(part, Rows) and len(part.cases):
                        part = replace(part, file=source.name)
                        if self._roles:
                            part = replace(part, cases=self._roles.assign(part))
                        if first and isinstance(source, FrameSource):
                            notes[frames.CLASS_TYPE] = source.types.get(part.cases.class_name, "str")
                        expected = _expected_after(part, expected)
                    yield part
            first = False

    def _reads_first(self, expected: Expected) -> bool:
        """Whether no cases have been read before with these options."""
        return FORMATS not in self.options and expected.features is None

    def task_for(self, part: object) -> tuple[Offer, Task]:
        """The task for a part. Cases that were extracted before pass through any task as they are."""
        if isinstance(part, Rows) and self.task.reads != "cases":
            offer = self.registry.find(DEFAULT_TASK, "task")
            return offer, self._build(offer)
        return self.task_offer, self.task

    def extract(self, part: object, solved: bool) -> CaseBase:
        """The cases that the task finds in the part that `parts` gave last."""
        offer, task = self.task_for(part)
        with offer.guard():
            cases = task.extract(part, solved)
        if not isinstance(cases, CaseBase):
            raise offer.fault(f"extracted {type(cases).__name__}, not a CaseBase")
        if cases.batch.of_words and offer.qualified == DEFAULT_TASK:
            file = part.file if isinstance(part, Rows) else None
            raise InputError("these cases are words", "Add --task inflect, or --task word.", file=file)
        if self._roles and len(cases) and not isinstance(part, Rows):
            return self._roles.assign(Rows(cases))
        return cases

    def read(
        self,
        paths: Iterable[str | os.PathLike[str] | Source],
        expected: Expected = Expected(),  # noqa: B008 (`parts` gives it notes of its own)
        *,
        learn: bool = False,
    ) -> CaseBase:
        """All cases in some files. If `learn`, the task also learns what it needs for writing answers."""
        sources, found, task_state = self.sources(paths), list[CaseBase](), self._task_state
        mismatches.refuse_repeats(sources)
        is_training = expected.solved and self._reads_first(expected)

        def extracted() -> Iterator[Any]:
            file, earlier = None, None
            for part in self._parts(sources, expected):
                if self.reads_tables and isinstance(part, Rows):
                    if found and part.file != file:
                        joined = functools.partial(CaseBase.concatenate, found[:])
                        earlier = Spellings(functools.cache(joined))
                    file = part.file
                    part = replace(part, cases=earlier.of_cases(part.cases)) if earlier else part
                if is_training and not found and self.task_for(part)[1] is self.task:
                    self._settle_options(part)
                found.append(self.extract(part, expected.solved))
                if self.task_for(part)[1] is self.task:
                    yield part

        with working("Reading"):
            parts = extracted()
            if learn:
                with self.task_offer.guard():
                    task_state = self.task.learn(parts, task_state)
            for _ in parts:
                pass
        cases, names = CaseBase.concatenate(found), ", ".join(source.name for source in sources)
        if not len(cases):
            task = "" if self.task.reads == "cases" else f" for the task {self.task_offer.name}"
            flags = [flag(p.written) for p in self.task_offer.parameters if p.types != [Path]] if task else []
            hint = f"Check the input, and {' and '.join(flags) or 'the options'}."
            raise InputError(f"no cases{task} were found", hint, file=names or None)
        # A condition that came with the training cases holds for more solved ones, but not for problem cases.
        if condition := (self.options if expected.solved else self._given).get("where"):
            condition = formula_written_out(str(condition), self.registry, column_names(cases.batch))
            cases = cases_where(cases, condition, self.registry, names)
            if is_training:
                self.options["where"] = condition  # so that a model needs no file of definitions
        if expected.solved:
            with self.task_offer.guard():
                cases = self.task.gather(cases)
        if is_training:
            self._check_training(cases, names)
            if SUMMARIES in self.options and all(Path(source.name).is_file() for source in sources):
                self.options[ORIGIN] = origin_of(cases, [source.name for source in sources])
        if len(sources) > 1 and self.task.reads == "cases":
            mismatches.doubt_ids(cases, "these files")
        return replace(cases, provenance=Provenance(self.recorded(), task_state))

    def remade(self, stored: CaseBase) -> CaseBase | None:
        """A model's `stored` cases, made again from its training files, if an option's file has changed."""
        if not (changed := self.changed_file()):
            return None
        origin = self.options.get(ORIGIN)
        if not origin or not len(stored) or origin != origin_of(stored, origin["files"]):
            error = changed_file_error(changed, self.options, can_refit=False)
            error.message += ", and the model's cases are not just those of known training files"
            raise error
        options = {name: value for name, value in self.options.items() if name not in LEARNED}
        reader = Reader(self.registry, {"format": options.get("format")}, options)
        return reader.read(origin["files"], learn=True)

    def _check_training(self, cases: CaseBase, files: str) -> None:
        if self.reads_tables:
            mismatches.doubt_one_class(cases, files, table=bool(self.options[NOTES]))
        try:
            self.task.check(cases)
        except InputError as error:
            error.file = error.file or files
            raise


def _expected_after(part: Rows, expected: Expected) -> Expected:
    """The first table sets the features that later files must have. Others get a notice."""
    batch = part.cases.batch
    if expected.features is not None:
        mismatches.doubt_features(batch, expected.features, part.file or "", table=bool(expected.notes))
    elif part.render and not (batch.refers or batch.of_words):
        return replace(expected, features=batch.names, class_name=part.cases.class_name)
    return expected


def expected_by(training: CaseBase, *, solved: bool) -> Expected:
    """What a reader should expect of cases that will meet these."""
    if training.batch.refers or not training.batch.names:
        return Expected(solved)
    return Expected(solved, training.batch.names, training.class_name)


def read_cases(
    *paths: str | os.PathLike[str] | frames.DataFrame,
    like: CaseBase | None = None,
    solved: bool = True,
    registry: Registry | None = None,
    **options: Any,
) -> CaseBase:
    """Read the cases in some files or data frames.

    Parameters
    ----------
    *paths
        Files, names of public data sets such as `ewt:train`, or data frames of pandas, Polars or Arrow.
    like
        Training cases. The files are read with their options, and matched to their columns by name.
    solved
        Whether every case must have a class.
    registry
        The plugins to use; by default, the installed ones.
    **options
        The options of the commands, such as `task="relpron"`, `group="speaker"` or `class_="tag"`.

    Returns
    -------
    CaseBase
        The cases of all the files, in order.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "nouns.csv")
    ...     _ = path.write_text("ending,plural,count\\nx,es,3\\nt,s,9\\n")
    ...     cases = read_cases(path, weight="count")
    >>> cases[0].features, cases[0].class_, cases[0].weight
    ({'ending': 'x'}, 'es', 3.0)
    """
    earlier = like.provenance if like else Provenance()
    options = frames.with_column_names(options, paths)
    reader = Reader(registry or Registry.installed(), options, earlier.options, earlier.task_state)
    expected = expected_by(like, solved=solved) if like else Expected(solved)
    known = [*frames.names_in(reader.options), *(expected.features or ()), expected.class_name or ""]
    sources = [frames.frame_source(path, known) if frames.is_frame(path) else path for path in paths]
    cases = reader.read(sources, expected, learn=solved and like is None)
    frames.keep_index(cases, paths[0])
    return cases


def as_cases(given: frames.Cases, **reading: Any) -> CaseBase:
    """Whatever the API takes as cases. A data frame goes to `read_cases`, with the keywords `reading`."""
    return read_cases(given, **reading) if frames.is_frame(given) else CaseBase.of(given)
