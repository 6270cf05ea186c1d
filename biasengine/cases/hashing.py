"""Stable hashes, which stand in for every random choice. Stored answers depend on these constants."""

import functools
import hashlib
from collections.abc import Iterable

import numpy as np

from biasengine.cases.arrays import Hashes, read_only

_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)
_FACTORS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def hash_texts(texts: Iterable[str]) -> Hashes:
    digests = (hashlib.blake2b(t.encode("utf-8", "surrogatepass"), digest_size=8).digest() for t in texts)
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64, copy=False)


@functools.lru_cache(maxsize=4096)
def hash_names(names: tuple[str, ...], salt: object) -> Hashes:
    """Hashes of a few names that recur, independent from one `salt` to the next."""
    return read_only(hash_texts(f"{salt}\0{name}" for name in names))


def mix(values: Hashes) -> Hashes:
    """Scramble an array of hashes one-to-one (the finaliser of SplitMix64)."""
    mixed = values ^ (values >> _SHIFTS[0])
    mixed *= _FACTORS[0]
    mixed ^= mixed >> _SHIFTS[1]
    mixed *= _FACTORS[1]
    mixed ^= mixed >> _SHIFTS[2]
    return mixed
