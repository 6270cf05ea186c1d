"""Arrays of text that cost what arrays of integers do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import Bools, Floats, Hashes, Ints, distinct
from biasengine.cases.vocabulary import Vocabulary


class Symbols:
    """An array of text, held as `codes` into a `vocabulary`. Nil is the empty text, code 0.

    Compare it (`symbols == "pp"`), index it and map over it as you would a NumPy array.

    Examples
    --------
    >>> words = Symbols.of(["ox", None, "2"])
    >>> words.map(str.upper).tolist(), words.numbers().tolist()
    (['OX', '', '2'], [nan, nan, 2.0])
    """

    __slots__ = ("codes", "vocabulary")

    def __init__(self, codes: Ints, vocabulary: Vocabulary) -> None:
        self.codes, self.vocabulary = codes, vocabulary

    @classmethod
    def of(cls, values: "Symbols | NDArray[Any] | Iterable[object]") -> "Symbols":
        """Symbols from `values`: a flat sequence, or an array of any shape.

        `None` is nil, and numbers become text.
        """
        if isinstance(values, Symbols):
            return values
        if isinstance(values, np.ndarray):
            if values.dtype == object:
                flat = cls.of(values.ravel().tolist())
                return cls(flat.codes.reshape(values.shape), flat.vocabulary)
            found, places = np.unique(values, return_inverse=True)
            return cls.of(found.tolist())[places.reshape(values.shape)]
        vocabulary = Vocabulary()
        return cls(vocabulary.encode("" if value is None else str(value) for value in values), vocabulary)

    @classmethod
    def concatenate(cls, parts: Sequence["Symbols"]) -> "Symbols":
        """The values of `parts`, one after another. The first one's vocabulary gains the others' texts."""
        vocabulary = parts[0].vocabulary
        return cls(np.concatenate([part.codes_in(vocabulary, add=True) for part in parts]), vocabulary)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array."""
        return self.codes.shape

    @property
    def present(self) -> Bools:
        """True where the value is not nil."""
        present: Bools = self.codes != 0
        return present

    def __len__(self) -> int:
        return len(self.codes)

    @overload
    def __getitem__(self, index: int | tuple[int, int]) -> Any: ...
    @overload
    def __getitem__(self, index: object) -> "Symbols": ...
    def __getitem__(self, index: Any) -> Any:
        """A text for one place, or Symbols for several."""
        codes = self.codes[index]
        return Symbols(codes, self.vocabulary) if codes.ndim else self.vocabulary.texts[codes]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.codes.ndim == 1 else map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> Bools:  # type: ignore[override]
        if isinstance(other, str):
            return np.asarray(self.codes == self.vocabulary.find(other))
        if isinstance(other, Symbols):
            return np.asarray(self.codes == other.codes_in(self.vocabulary))
        return np.asarray(np.asarray(self) == other)

    def __ne__(self, other: object) -> Bools:  # type: ignore[override]
        return np.asarray(~(self == other))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        texts, places = self.distinct()
        return np.array(texts, dtype or object)[places]

    def __repr__(self) -> str:
        return f"Symbols({np.asarray(self)})"

    def tolist(self) -> list[Any]:
        """The texts, as nested lists."""
        if self.codes.ndim == 1:
            return self.vocabulary.texts_of(self.codes)
        return [row.tolist() for row in self]

    def isin(self, texts: Iterable[str]) -> Bools:
        """True where the value is one of `texts`."""
        return np.isin(self.codes, [self.vocabulary.find(text) for text in texts])

    def where(self, keep: Bools) -> "Symbols":
        """These values where `keep` holds, and nil elsewhere."""
        return Symbols(np.where(keep, self.codes, 0), self.vocabulary)

    def codes_in(self, vocabulary: Vocabulary, *, add: bool = False) -> Ints:
        """The codes that `vocabulary` has for these values; -1 for those that it lacks, unless `add`."""
        return vocabulary.translate(self.vocabulary, self.codes, add=add)

    def places_in(self, known: "Symbols") -> Ints:
        """Each value's place among some different `known` ones; -1 if it is not among them."""
        places = np.full(len(known.vocabulary) + 1, -1)
        places[known.codes] = np.arange(len(known))
        return places[self.codes_in(known.vocabulary)]

    def distinct(self) -> tuple[list[str], Ints]:
        """The texts that occur, nil too, in sorted order; and each value's place among them."""
        found, places = distinct(self.codes, len(self.vocabulary))
        texts = self.vocabulary.texts_of(found)
        order = sorted(range(len(texts)), key=texts.__getitem__)
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        return [texts[i] for i in order], rank[places]

    def map(self, function: Callable[[str], object]) -> "Symbols":
        """Apply `function` once to each distinct text. Nil stays nil."""
        texts, places = self.distinct()
        return Symbols.of([text and function(text) for text in texts])[places]

    def join(self, other: "Symbols", separator: str = "&") -> "Symbols":
        """Each value joined by `separator` to its counterpart in `other`. Nil where both are nil."""
        size = len(other.vocabulary)
        pairs, places = distinct(
            self.codes.astype(np.int64) * size + other.codes, len(self.vocabulary) * size
        )
        left, right = Symbols(pairs // size, self.vocabulary), Symbols(pairs % size, other.vocabulary)
        vocabulary = Vocabulary()
        joined = (f"{a}{separator}{b}" if a or b else "" for a, b in zip(left, right, strict=True))
        return Symbols(vocabulary.encode(joined)[places], vocabulary)

    def numbers(self) -> Floats:
        """The values as numbers; NaN for nil and for any that is no finite number."""
        return self.vocabulary.numbers(self.codes)

    def hashes(self) -> Hashes:
        """A hash of each value, which is the same in every vocabulary and on every machine."""
        return self.vocabulary.hashes_of(self.codes)
