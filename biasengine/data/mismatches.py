"""Files that do not suit each other, or the place where they are given."""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import InputError, choices, notice
from biasengine.core.files import Source
from biasengine.core.model_files import is_model


def refuse_repeats(sources: Iterable[Source]) -> None:
    """With a file given twice, cross-validation would find each case's own copy."""
    seen = set()
    for source in sources:
        if source.text is None and Path(source.name).is_file():
            if (path := Path(source.name).resolve()) in seen:
                raise InputError("this file is given twice", "Give it once.", file=source.name)
            seen.add(path)


def refuse_models(sources: Iterable[Source]) -> None:
    """A stored model among the data would otherwise be reported as text in a wrong encoding."""
    for source in sources:
        if source.text is None and is_model(source.name):
            hint = (
                "Give the files of cases here. To answer some with this model: biasengine predict MODEL DATA"
            )
            raise InputError("this is a stored model, not data", hint, file=source.name)


def doubt_ids(cases: CaseBase, where: str) -> None:
    """Each file's own ids have been found distinct. Two files may well number their cases alike."""
    if "id" in cases.carried:
        ids = cases.carried["id"]
        texts, _ = ids[ids.present].distinct()
        if len(texts) < ids.present.sum():
            repeats = ids.present.sum() - len(texts)
            notice(f"{where} repeat {repeats:,} ids; if those are the same cases, each now counts twice")


def doubt_features(cases: Batch, trained: Sequence[str], file: str, *, table: bool) -> None:
    """Plain cases name their own features, and nothing else holds them to those of the training cases."""
    if cases.refers or cases.of_words or cases.names == trained:
        return
    known = set(trained)
    if not (unknown := [name for name in cases.names if name not in known]):
        return
    if len(unknown) == len(cases.names):
        hint = choices(unknown[0], trained, "features")
        message = f"no feature of these cases, such as `{unknown[0]}`, was met before"
        if table:
            raise InputError(message, hint, file=file or None)
        notice(f"{file}: {message}. {hint}")
    elif table:
        notice(f"{file}: these cases have features that the training table lacks: {', '.join(unknown[:10])}")


def doubt_one_class(cases: CaseBase, files: str, *, table: bool) -> None:
    """Training cases that all have one class usually have the wrong column for it."""
    if len(cases) > 1 and len(cases.classes.labels) == 1 and not cases.batch.refers:
        remedy = "; if another column is the class, name it with --class" if table else ""
        only = cases.classes.names[0][:40]
        notice(f"{files}: every case has the class `{only}`, so there is nothing to learn{remedy}")


def digest(path: Path) -> str | None:
    """Of a file that an option names; None for a folder, or what cannot be read."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
