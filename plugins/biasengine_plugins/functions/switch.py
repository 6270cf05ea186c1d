"""A value for each of several texts."""

import numpy as np

from biasengine import ExpressionError
from biasengine.plugin import Floats, Symbols, hookimpl


def switch(key: Symbols, *pairs: Symbols) -> Floats:
    """The number that follows the text that equals `key`: `switch(@answer, "e", 2, "en", 0.5, 1)`.

    A last number on its own is for all other keys, which otherwise get nil.
    """
    shape = np.broadcast_shapes(key.shape, *(part.shape for part in pairs))
    if len(pairs) < 2:
        raise ExpressionError("`switch` needs a text and a number", 'Write, say: switch(x, "a", 2, 1)')
    found = np.full(shape, np.nan) if len(pairs) % 2 == 0 else pairs[-1].numbers() + np.zeros(shape)
    for text, number in reversed(list(zip(pairs[::2], pairs[1::2], strict=False))):
        found = np.where(text.codes_in(key.vocabulary) == key.codes, number.numbers(), found)
    return found


@hookimpl
def biasengine_functions() -> list[object]:
    return [switch]
