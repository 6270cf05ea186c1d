"""Additions and removals that follow a model in its file, so that one need not write all of it again.

Each is laid out as a model is, with its own checksum. Opening the model makes them again, in order.
"""

from collections.abc import Iterator, Sequence

from biasengine.cases.casebase import CaseBase
from biasengine.core.errors import ModelError, notice
from biasengine.core.model_files import MAGIC
from biasengine.model.storage import container
from biasengine.model.storage.state import Packer, Unpacker

Change = CaseBase | list[str]
"""Cases that were added, or the ids of those that were removed."""


def kind_of(change: Change) -> str:
    return "addition" if isinstance(change, CaseBase) else "removal"


def record_of(change: CaseBase | Sequence[str]) -> bytes:
    """What to append to a model's file."""
    packer = Packer()
    packed = packer.pack(change if isinstance(change, CaseBase) else list(change))
    return b"".join(container.pieces({"change": packed, "objects": packer.objects}, packer.arrays))


def changes_in(rest: memoryview, name: str) -> Iterator[tuple[Change, int]]:
    """The changes in the `rest` of a file after its model, each with its size.

    A last one that is cut short was never acknowledged: its writer was stopped. It is passed over.
    """
    while len(rest):
        try:
            header, arrays, size = container.parse(rest, name)
        except ModelError:
            start = bytes(rest[: len(MAGIC)]).rstrip(b"\0")
            if not MAGIC.startswith(start) or MAGIC in bytes(rest[1:]):
                raise
            notice(f"{name} ends in a change that was not finished, which is left out")
            return
        try:
            change = Unpacker(header["objects"], arrays).unpack(header["change"])
        except Exception as error:
            raise container.damaged(name) from error
        yield change, size
        rest = rest[size:]
