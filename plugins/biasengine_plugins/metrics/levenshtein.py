"""Values that are spelt alike."""

from collections.abc import Sequence

from biasengine.plugin import Floats, Metric, State, hookimpl


class Levenshtein(Metric):
    """The number of letters to insert, delete or replace, or of neighbours to swap (Damerau 1964).

    With `timbl=true` it counts as TiMBL does: in bytes of UTF-8, with two for a space, a tab or a
    backslash, and with no swap of a first byte. Only the first 1,000 letters or bytes of a value count.
    """

    def __init__(self, timbl: bool = False) -> None:
        self.timbl = timbl

    def costs(self, state: State, feature: str, problem: Sequence[str], stored: Sequence[str]) -> Floats:
        from biasengine_plugins.metrics._edits import edit_distances

        return edit_distances(problem, stored, self.timbl)


@hookimpl
def biasengine_metrics() -> list[object]:
    return [Levenshtein]
