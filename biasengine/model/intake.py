"""Encoding single cases quickly, for a parser that classifies one, learns the answer and adds it."""

from biasengine.cases import encoding
from biasengine.cases.batch import Batch
from biasengine.cases.case import Case
from biasengine.cases.vocabulary import Vocabulary

_LARGEST_VOCABULARY = 2000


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
