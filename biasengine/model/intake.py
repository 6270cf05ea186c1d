"""Encoding single cases quickly, for a parser that classifies one, learns the answer and adds it."""

from biasengine.cases import encoding
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.casebase import Provenance
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core.errors import InputError, choices, notice
from biasengine.model.fitted import Fitted

_LARGEST_VOCABULARY = 2000


def check_features(case: Batch, fitted: Fitted, provenance: Provenance) -> None:
    """Refuse a feature that is unknown to a model of a table; it is most likely misspelt.

    Cases that were not read from a table count as one if they all have all the features. Among those, a new
    feature beside all the known ones gets only a notice.
    """
    known = fitted.relabeller.attributes[0]
    if len(case.names) == len(known) or case.refers or case.of_words:
        return
    columns = provenance.options.get("notes", {}).get("columns")
    if not columns and not fitted.store.find(0)[0].cases.batch.present.all():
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
    known = fitted.relabeller.attributes[0]
    if cases.refers or cases.of_words or cases.names == known:
        return
    columns = provenance.options.get("notes", {}).get("columns", ())
    if (new := sorted(set(cases.names).difference(known, columns))) and (
        columns or (like_a_table and fitted.store.whole().cases.batch.present.all())
    ):
        hint = f"{choices(new[0], known, 'features')}\nNothing was added. For a new feature, fit a new model."
        raise InputError(f"no stored case has a feature `{new[0]}`", hint)


class Intake:
    """A case with the same features as the last gets the same batch, and so is not relabelled again."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._vocabulary = Vocabulary()
        self._last: tuple[str, Batch] | None = None

    def batch(self, case: Case, attributes: tuple[str, ...]) -> Batch:
        # Only plain dictionaries are sure to show all that they hold.
        parts = case.constituents, case.context, case.features, case.positions
        content = repr(parts) if all(part is None or type(part) is dict for part in parts) else ""
        if not content or self._last is None or self._last[0] != content:
            if len(self._vocabulary) > _LARGEST_VOCABULARY:
                self._vocabulary = Vocabulary()
            batch = encoding.encode([case], attributes, self._vocabulary)
            self._last = content, batch.replace(seed=self._seed) if self._seed else batch
        return self._last[1]
