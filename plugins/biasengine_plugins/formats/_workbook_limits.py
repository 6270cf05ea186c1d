"""Measures a workbook a block at a time, since calamine ends the process where one does not fit in memory."""

import functools
import re
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from biasengine.plugin import InputError, check_unpacked, notice

EMPTY_CELLS = 10_000_000
TEXT_SIZE = 1 << 20
"""The bytes of XML in one cell or one shared text. Excel itself stops at 32,767 characters."""

_PREFIX = rb"(?:\w{1,20}:)?"
_FILLED_CELL = re.compile(
    rb"""<%bc\s[^<>]{0,200}?\br=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]*+(?<!/)>""" % _PREFIX
)
_UNCOMPUTED = re.compile(
    rb"""<c r="([A-Z]{1,3}[0-9]{1,7})"(?![^<>]*t="str")[^<>]*+>"""
    rb"""<f\b[^<>]*+>[^<>]*+</f>(?:<v ?/>|<v></v>)?</c>"""
)
_TEXT_START = re.compile(rb"<%b(?:si|c)(?:\s[^<>]*+)?(?<!/)>" % _PREFIX)
_TEXT_END = re.compile(rb"</%b(?:si|c)>" % _PREFIX)
_LAST_TEXT_END = re.compile(rb".*%b" % _TEXT_END.pattern, re.DOTALL)
_SHARED_TEXT = re.compile(rb"<%bsi\b[^<>]*+(?:(?<=/)>|>(.*?)</%bsi>)" % (_PREFIX, _PREFIX), re.DOTALL)
_SHARED_USE = re.compile(rb"""\bt=["']s["'][^<>]*+>\s*+<%bv>\s*+([0-9]{1,10})""" % _PREFIX)
_MEDIA = re.compile(r"/(media|embeddings)/|\.bin$")
_SHORT_TEXT = 100
"""Up to this size, the copies of a text cost about as much as the XML of the cells that show it."""


def measure(packed: BinaryIO, name: str) -> None:
    """Refuse a workbook that is past a limit, and give a notice of formulas without a value."""
    with zipfile.ZipFile(packed) as archive:
        archive.getinfo("xl/workbook.xml")
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        check_unpacked(size, name)
        shared = [member for member in members if member.filename.lower().endswith("sharedstrings.xml")]
        long_texts = _long_texts(archive, shared[0]) if shared else {}
        for member in members:
            if member not in shared[:1] and not _MEDIA.search(member.filename):
                for block in _checked_sheet(_blocks(archive, member), name):
                    # Calamine copies a shared text into each cell that shows it.
                    for number in _SHARED_USE.findall(block) if long_texts else ():
                        size += long_texts.get(int(number), 0)
                    check_unpacked(size, name)


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member in blocks that cut no cell and no text. Reading it to its end also proves its stated size."""
    rest = b""
    with archive.open(member) as file:
        for read in iter(functools.partial(file.read, TEXT_SIZE), b""):
            block = rest + read
            ends = _LAST_TEXT_END.match(block)
            starts = _TEXT_START.search(block, ends.end() if ends else 0)
            # Where no text is open, only a tag may have been cut.
            cut = starts.start() if starts else max(block.rfind(b">") + 1, len(block) - 500)
            first_end = _TEXT_END.search(block) if _TEXT_START.match(rest) else None
            if len(block) - cut > TEXT_SIZE or (first_end and first_end.start() > TEXT_SIZE):
                raise InputError(
                    f"a cell holds more than the limit of {TEXT_SIZE >> 20} MiB",
                    "Shorten it: a spreadsheet's cell holds 32,767 characters at most.",
                )
            yield block[:cut]
            rest = block[cut:]


def _long_texts(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> dict[int, int]:
    """The size of each long shared text, by its number."""
    texts = (text for block in _blocks(archive, member) for text in _SHARED_TEXT.findall(block))
    return {number: len(text) for number, text in enumerate(texts) if len(text) > _SHORT_TEXT}


def _checked_sheet(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Pass on a sheet's `blocks`, and check how far its cells reach. Calamine holds it as one rectangle."""
    filled, rows, letters, formula = 0, 0, b"", None
    for block in blocks:
        if found := _FILLED_CELL.findall(block):
            columns, numbers = zip(*found, strict=True)
            filled, rows = filled + len(found), max(rows, *map(int, numbers))
            letters = max({letters, *columns}, key=lambda column: (len(column), column.upper()))
        if not formula and (formula := _UNCOMPUTED.search(block)):
            notice(
                f"{name}: formulas, as in {formula[1].decode()}, were never computed and count as missing;"
                " open and save the workbook in a spreadsheet first"
            )
        yield block
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
    if rows * width - filled > EMPTY_CELLS:
        raise InputError(
            f"a sheet reaches to {letters.decode()}{rows}, past the limit of {EMPTY_CELLS:,} empty cells",
            "Delete the stray cells beyond the table, or save it as CSV.",
        )
