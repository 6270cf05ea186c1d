"""Learned state as JSON and plain arrays. Reading it back builds only the few types named here."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasengine.cases.arrays import read_only, same_in_every_row
from biasengine.cases.batch import Batch, Constituents
from biasengine.cases.casebase import CaseBase, Provenance
from biasengine.cases.classes import Classes
from biasengine.cases.symbols import Symbols
from biasengine.cases.vocabulary import Vocabulary
from biasengine.core import limits
from biasengine.store.rows import RowStore

_RECORDS = {kind.__name__: kind for kind in (Batch, CaseBase, Classes, Constituents, Provenance, RowStore)}
"""A file names these types, so renaming one needs a migration."""
_SCALARS = (str, int, float, bool, type(None))
_WORTH_NARROWING = 100_000


def _all_scalars(values: Iterable[object]) -> bool:
    return set(map(type, values)) <= set(_SCALARS)


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    """A large array of small whole numbers in one or two bytes each; any other array as it is."""
    if array.dtype.kind == "i" and array.itemsize > 2 and array.size >= _WORTH_NARROWING:
        least, most = array.min(), array.max()
        for kind in (np.int8, np.uint8, np.int16, np.uint16):
            if np.iinfo(kind).min <= least and most <= np.iinfo(kind).max:
                return array.astype(kind)
    return array


class Packer:
    """Collects `objects` and `arrays`. What several states share is stored once, and stays shared."""

    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []
        self.arrays: list[NDArray[Any]] = []
        self._seen: dict[object, tuple[object, Any]] = {}

    def pack(self, value: Any) -> Any:
        """`value` as JSON. Raises TypeError for what a model cannot hold."""
        if type(value) in _SCALARS:
            return value
        if isinstance(value, np.generic):
            return self.pack(value.item())
        if isinstance(value, list):
            return list(value) if _all_scalars(value) else [self.pack(item) for item in value]
        if isinstance(value, tuple):
            # Such are a table's labels, and there may be a quarter of a million.
            if value and all(
                type(item) is tuple and len(item) == 1 and type(item[0]) is str for item in value
            ):
                return {"singles": [text for (text,) in value]}
            return {"tuple": [self.pack(item) for item in value]}
        if isinstance(value, Mapping):
            if not all(isinstance(key, str) for key in value):
                raise TypeError("a dictionary whose keys are not text")
            if "_cache" not in value and _all_scalars(value.values()):
                return {"map": dict(value)}
            return {"map": {key: self.pack(item) for key, item in value.items() if key != "_cache"}}
        is_array = isinstance(value, np.ndarray)
        key = (value.ctypes.data, value.dtype.str, value.shape, value.strides) if is_array else id(value)
        if key not in self._seen:
            self._seen[key] = value, self._array(value) if is_array else self._object(value)
        return self._seen[key][1]

    def _array(self, array: NDArray[Any]) -> dict[str, Any]:
        if array.dtype.kind not in "biuf":
            raise TypeError(f"an array of {array.dtype}")
        repeated = array.ndim > 1 and same_in_every_row(array)
        self.arrays.append(array[0] if repeated else _narrowed(array))
        if repeated:
            return {"array": len(self.arrays) - 1, "rows": len(array)}
        narrowed = self.arrays[-1] is not array
        return {"array": len(self.arrays) - 1, **({"widen": array.dtype.name} if narrowed else {})}

    def _object(self, value: Any) -> dict[str, int]:
        name = type(value).__name__
        if isinstance(value, RowStore):
            value.compact()
        if isinstance(value, Vocabulary):
            fields = value.__getstate__()
        elif isinstance(value, Symbols):
            fields = {"codes": self.pack(value.codes), "vocabulary": self.pack(value.vocabulary)}
        elif dataclasses.is_dataclass(value) and _RECORDS.get(name) is type(value):
            fields = {
                field.name: self.pack(getattr(value, field.name)) for field in dataclasses.fields(value)
            }
        else:
            raise TypeError(f"an object of the type {name}")
        self.objects.append({"type": name, **fields})
        return {"object": len(self.objects) - 1}


class Unpacker:
    """Builds again what a `Packer` collected as `objects` and `arrays`."""

    def __init__(self, objects: Sequence[dict[str, Any]], arrays: Sequence[NDArray[Any]]) -> None:
        self._arrays = list(arrays)
        self._objects: list[object] = []
        for fields in objects:
            self._objects.append(self._object(fields.pop("type"), fields))

    def unpack(self, packed: Any) -> Any:
        if type(packed) in _SCALARS:
            return packed
        match packed:
            case list():
                return packed if _all_scalars(packed) else [self.unpack(item) for item in packed]
            case {"tuple": items}:
                return tuple(self.unpack(item) for item in items)
            case {"singles": list(texts)} if _all_scalars(texts):
                return tuple(zip(texts))
            case {"map": items}:
                return (
                    items if _all_scalars(items.values()) else {k: self.unpack(v) for k, v in items.items()}
                )
            case {"array": number, "rows": rows}:
                if rows * self._arrays[number].size > limits.CELLS:
                    raise ValueError(rows)
                return np.broadcast_to(self._arrays[number], (rows, *self._arrays[number].shape))
            case {"array": number, "widen": "int32" | "int64" as kind}:
                self._arrays[number] = read_only(self._arrays[number].astype(kind, copy=False))
                return self._arrays[number]
            case {"array": number}:
                return self._arrays[number]
            case {"object": number}:
                return self._objects[number]
        raise ValueError(packed)

    def _object(self, name: str, fields: dict[str, Any]) -> object:
        if name == "Vocabulary":
            if fields["texts"][0] != "" or set(map(type, fields["texts"])) != {str}:
                raise ValueError(name)
            vocabulary = Vocabulary()
            vocabulary.__setstate__(fields)
            return vocabulary
        built = {**_RECORDS, "Symbols": Symbols}[name](
            **{key: self.unpack(item) for key, item in fields.items()}
        )
        if not _consistent(built):
            raise ValueError(name)
        return built


def _within(codes: NDArray[Any], least: int, bound: int) -> bool:
    codes = codes[0] if same_in_every_row(codes) else codes
    return codes.dtype.kind == "i" and (not codes.size or bool(least <= codes.min() and codes.max() < bound))


def _consistent(built: object) -> bool:
    match built:
        case Symbols():
            return _within(built.codes, 0, len(built.vocabulary))
        case Classes():
            weights = built.weights_or_ones()
            sound = weights.shape == built.codes.shape and bool(((weights >= 0) & (weights < np.inf)).all())
            return sound and _within(built.codes, -1, len(built.labels))
        case Batch():
            shapes = {built.shape, built.distance.shape, built.slots.shape, (len(built), len(built.names))}
            in_range = _within(built.codes, 0, len(built.vocabulary))
            return len(shapes) == 1 and in_range and _within(built.slots, 0, len(built.constituents.order))
        case CaseBase():
            return {len(built.classes), *map(len, built.carried.values())} == {len(built.batch)}
    return True
