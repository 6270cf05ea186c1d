"""Whether the cases that a model is given were read as its stored ones were, and have their features."""

from dataclasses import replace

from biasengine.cases.batch import Batch
from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.core.errors import InputError, choices, notice, without_notices
from biasengine.data.reading import Reader
from biasengine.model.fitted import Fitted
from biasengine.plugin.formats import Rows

_LIKE = "read_cases(FILE, like=model.sample, solved=False)"


def refuse_pipeline(reader: Reader) -> None:
    """A pipeline holds a model for each of its steps, and no cases of its own."""
    if reader.task.steps:
        hint = "Use it with `annotate`, or with the commands `predict` and `explain`."
        raise InputError("this model is a pipeline, which answers text and not single cases", hint)


def refuse_other_options(cases: CaseBase, reader: Reader) -> None:
    """A task that makes its own features of a table, as `inflect` does, must make them in the same way."""
    if reader.task.table_columns is None or not (theirs := cases.provenance.options):
        return
    for parameter in reader.task_offer.parameters:
        ours, other = (
            options.get(parameter.written, parameter.default) for options in (reader.options, theirs)
        )
        if ours != other and not _has_same_features(cases, reader):
            message = f"these cases were read with {parameter.written}={other}, and the model's with {ours}"
            raise InputError(message, f"Give the file itself, or read it as: {_LIKE}")


def _has_same_features(cases: CaseBase, reader: Reader) -> bool:
    """Whether the model's task makes the features that `cases` have, from the columns that they carry."""
    names = reader.task.table_columns.features if reader.task.table_columns else ()
    if not set(names) <= cases.carried.keys():
        return False
    table = replace(cases.unsolved(), batch=Batch.from_columns({name: cases.carried[name] for name in names}))
    with without_notices():
        again = reader.task.extract(Rows(table), solved=False)
    return bool((again.batch.fingerprint == cases.batch.fingerprint).all())


def with_last_feature(cases: CaseBase, known: tuple[str, ...]) -> CaseBase:
    """A table without classes that was read on its own has had its last feature taken as the class."""
    name = cases.class_name
    if name not in known or name in cases.batch.names or not cases.provenance.options:
        return cases
    values = cases.classes.texts()
    return replace(cases.unsolved(), batch=cases.batch.with_features({name: values}))


def doubt_features(cases: Batch, stored: Batch, known: tuple[str, ...], provenance: Provenance) -> None:
    """Give a notice of a table's feature that all `cases` lack, and of words' tags that are new or absent.

    `stored` is some of the stored cases, and `known` the names of all their features.
    """
    if not len(cases):
        return
    if cases.of_words:
        tags = cases.tags or ()
        if new := sorted(set(tags).difference(known)):
            named = " or ".join(f"`{tag}`" for tag in new[:5]) + " or some others" * (len(new) > 5)
            notice(f"no stored word has the tag {named}. {choices(new[0], stored.tags or (), 'tags')}")
        elif stored.tags and not tags:
            notice("the stored words have tags, and these have none; they go in a column `tags`")
    elif columns := provenance.options.get("notes", {}).get("columns"):
        given = set(cases.names)
        if absent := [name for name in known if name in columns and name not in given]:
            notice(f"no case has the feature `{absent[0]}`. Check its name; a file is read as: {_LIKE}")


def check_features(case: Batch, fitted: Fitted, provenance: Provenance) -> None:
    """Refuse a feature that is unknown to a model of a table; it is most likely misspelt.

    Cases that were not read from a table count as one if they all have all the features. Among those, a new
    feature beside all the known ones gets only a notice.
    """
    known = fitted.features
    if len(case.names) == len(known) or case.refers or case.of_words:
        return
    columns = provenance.options.get("notes", {}).get("columns")
    if not columns and not fitted.store.first.cases.batch.present.all():
        return
    for name in case.names[len(known) :]:
        if name not in (columns or ()):
            message, hint = f"no stored case has a feature `{name}`", choices(name, known, "features")
            if columns or not case.present[:, : len(known)].all():
                raise InputError(message, hint)
            notice(f"{message}, so it matches nothing. {hint}")


def refuse_new_features(
    cases: Batch, fitted: Fitted, provenance: Provenance, *, like_a_table: bool = False
) -> None:
    """Refuse to store a feature that a model's table lacks, since every later file would need that column.

    With `like_a_table`, stored cases that all have all their features count as a table too.
    """
    known = fitted.features
    if cases.refers or cases.of_words or cases.names == known:
        return
    columns = provenance.options.get("notes", {}).get("columns", ())
    if (new := sorted(set(cases.names).difference(known, columns))) and (
        columns or (like_a_table and fitted.store.whole().cases.batch.present.all())
    ):
        hint = f"{choices(new[0], known, 'features')}\nNothing was added. For a new feature, fit a new model."
        raise InputError(f"no stored case has a feature `{new[0]}`", hint)
