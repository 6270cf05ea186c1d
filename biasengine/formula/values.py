"""What a formula, or a part of one, has computed."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import Bools, Floats
from biasengine.cases.batch import Batch
from biasengine.cases.cells import cell_text
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ExpressionError
from biasengine.language.nodes import Node
from biasengine.language.print import show

Kind: TypeAlias = Literal["number", "truth", "text", "value", "nil"]
Array: TypeAlias = Symbols | NDArray[Any]
_TRUE, _FALSE = ("true", "True", "TRUE", "1"), ("false", "False", "FALSE", "0")
_FEATURES_SHOWN = 5


def broadcast(array: Array, shape: tuple[int, ...]) -> Any:
    """`np.broadcast_to`, for symbols too."""
    if isinstance(array, Symbols):
        return Symbols(np.broadcast_to(array.codes, shape), array.vocabulary)
    return np.broadcast_to(array, shape)


def flat(array: Array, shape: tuple[int, ...]) -> Any:
    """An `array` broadcast to `shape`, as one row."""
    if isinstance(array, Symbols):
        return Symbols(flat(array.codes, shape), array.vocabulary)
    return np.broadcast_to(array, shape).ravel()


def symbol(text: str) -> Symbols:
    """One text, as an array without axes."""
    one = Symbols.of([text])
    return Symbols(one.codes.reshape(()), one.vocabulary)


class FormulaError(ExpressionError):
    """A formula fails on some case, which is in this `row` of these `cases` if they are known."""

    cases: Batch | None = None
    row = 0

    def name_case(self, name: str = "") -> None:
        """Say which case it is: by `name`, or else by its first values."""
        if not name and self.cases is not None:
            values = zip(self.cases.names, self.cases.values[self.row], strict=True)
            known = [f"{feature}={value[:20]}" for feature, value in values if value]
            name = "with " + ", ".join(known[:_FEATURES_SHOWN]) + " and more" * (len(known) > _FEATURES_SHOWN)
        self.hint = f"That is in the case {name}.\n{self.hint.splitlines()[-1]}"


@dataclass(frozen=True, eq=False)
class Computed:
    """The result of a formula, which its methods give as numbers, as truth values or as text.

    A method raises an error that points at the formula, and names the case, if a value does not suit.
    """

    kind: Kind
    """`number`, `truth` or `text`; `value` for what the cases hold, which may be any of them; or `nil`."""
    array: Array
    node: Node
    cases: Batch | None
    needed: Bools
    """Where the result is used. A branch that a case does not take raises no error for it."""

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the arrays that the methods give."""
        return self.array.shape

    @property
    def present(self) -> Bools:
        """True where the result is not nil."""
        return np.asarray(self.array.present if isinstance(self.array, Symbols) else ~np.isnan(self.array))

    def numbers(self, *, strict: bool = True) -> Floats:
        """The numbers, with NaN for nil, 1 for true and 0 for false. A word is an error if `strict`."""
        if not isinstance(self.array, Symbols):
            return np.asarray(self.array, np.float64)
        numbers: Floats = flat(self.array, self.shape).numbers().reshape(self.shape)
        if strict:
            hint = "Correct the value, name it with --missing, or test for it first with `if`."
            self.refuse(np.isnan(numbers) & self.present, "which is no number", hint)
        return numbers

    def amounts(self, what: str) -> Floats:
        """The numbers, which stand for `what`, such as a weight, and so must not be negative."""
        numbers = self.numbers()
        self.refuse(numbers < 0, f"and a {what} cannot be negative", "Use abs(…), or max(0, …).")
        return numbers

    def truths(self, *, strict: bool = True) -> Bools:
        """Where the result is true or 1. If `strict`, any other but false, 0 or nil is an error."""
        if isinstance(self.array, Symbols):
            true, false = self.array.isin(_TRUE), self.array.isin(_FALSE)
        elif self.kind == "truth":
            return np.asarray(self.array)
        else:
            true, false = self.array == 1, self.array == 0
        if strict:
            hint = 'Compare it with something: x == "word", x > 3, or not(missing(x)).'
            self.refuse(~true & ~false & self.present, "which is neither true nor false", hint)
        return np.asarray(true)

    def texts(self) -> Symbols:
        """The values as a feature holds them. A number keeps all its digits."""
        if isinstance(self.array, Symbols):
            return self.array
        if self.kind == "truth":
            words = Symbols.of(["false", "true"])
            return Symbols(np.asarray(words.codes[self.array.astype(np.intp)]), words.vocabulary)
        found, places = np.unique(self.array, return_inverse=True)
        written = Symbols.of(map(cell_text, found.tolist()))
        return Symbols(written.codes[places.ravel()].reshape(self.shape), written.vocabulary)

    def refuse(self, wrong: Bools, why: str, hint: str) -> None:
        """Raise an error about the first needed value that is `wrong`, if there is one."""
        if not wrong.any() or not (wrong := wrong & self.needed).any():
            return
        place = np.unravel_index(wrong.argmax(), wrong.shape)
        one = flat(self.array, wrong.shape)[[int(wrong.argmax())]]
        value = replace(self, array=one).texts()[0]
        message = f"`{show(self.node)[:60]}` is `{value[:40]}`, {why}"
        error = FormulaError(message, hint, span=self.node.span)
        if self.cases is not None and place and len(wrong) == len(self.cases):
            error.cases, error.row = self.cases, int(place[0])
            error.name_case(self.cases.carried["id"][error.row] if "id" in self.cases.carried else "")
        raise error
