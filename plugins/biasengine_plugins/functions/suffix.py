"""What a form adds to its stem."""

import functools
import unicodedata

import numpy as np

from biasengine.plugin import Symbols, hookimpl


def suffix(form: Symbols, stem: Symbols, *kinds: Symbols) -> Symbols:
    """What `form` adds to the end of `stem`, accents aside; `none` if nothing, `other` if the stem changed.

    With `kinds`, any that is not listed is `other` too, and `/` joins those of one kind:
    `suffix(@answer, lemma, "e", "en/n", "s")`.
    """
    columns = [column[np.arange(len(form)) % len(column)] for column in (form, stem, *kinds)]
    return Symbols.of(list(map(_suffix, *columns)))


@functools.lru_cache(1 << 16)  # a fit asks again for every plan
def _suffix(form: str, stem: str, *kinds: str) -> str:
    if _without_accents(form[: len(stem)]) != _without_accents(stem):
        return "other"
    if not (added := form[len(stem) :].strip()):
        return "none"
    return next((kind for kind in kinds if added in kind.split("/")), "other") if kinds else added


def _without_accents(text: str) -> str:
    return "".join(sign for sign in unicodedata.normalize("NFD", text) if not unicodedata.combining(sign))


@hookimpl
def biasengine_functions() -> list[object]:
    return [suffix]
