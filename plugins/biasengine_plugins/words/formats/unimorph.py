"""Lemmas, forms and tags, as UniMorph and the SIGMORPHON shared tasks give them."""

from dataclasses import dataclass

from biasengine.plugin import Expected, InputError, Source, hookimpl
from biasengine_plugins.formats.delimited import Tsv
from biasengine_plugins.formats.sheets.sheet import Sheet


@dataclass(frozen=True, kw_only=True)
class Unimorph(Tsv):
    """A lemma, its form and its tags on each line, between tabs, for the task `inflect`.

    Problem files have the lemma and the tags. There is no header, unless the first line names the columns.
    """

    name = "unimorph"
    suffixes = ()
    ragged_hint = "Give every line a lemma, a form and its tags, with one tab between them."

    def _find_delimiter(self, lines: list[str]) -> str:
        """Never a semicolon, which parts the tags."""
        return super()._find_delimiter([line.replace(";", "") for line in lines])

    def sheets(self, source: Source, expected: Expected) -> list[Sheet]:
        if expected.columns is None:
            raise InputError("this format holds words", "Add --task inflect.")
        return super().sheets(source, expected)


@hookimpl
def biasengine_formats() -> list[object]:
    return [Unimorph]
