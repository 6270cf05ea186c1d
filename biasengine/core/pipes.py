"""Reading from a pipe that stays open, with a way to tell whether the next line has arrived."""

import collections
import io
import os
import re
import select
import stat
from typing import BinaryIO, cast

_BLOCK = 1 << 16
_MOST_BLOCKS_AHEAD = 16


def is_pipe(file: BinaryIO) -> bool:
    """Whether more may be written to `file` while it is read, as to a pipe or a terminal."""
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except OSError:  # a file in memory
        return False


class Pipe(io.BufferedIOBase):
    """Passes on the bytes of `file`, and keeps the lines that have arrived but are not yet used."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = cast(io.BufferedReader, file)
        self._blocks: collections.deque[bytes] = collections.deque()
        self._lines: collections.deque[bytes] = collections.deque()
        self._unfinished_line = b""

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        """The next block, of whatever size it came in. It waits only if none has arrived."""
        if not self._blocks:
            self._receive()
        return self._blocks.popleft()

    def line_used(self) -> None:
        """Note that the reader has taken one more line."""
        if self._lines:
            self._lines.popleft()

    def would_wait(self, until: re.Pattern[bytes]) -> bool:
        """Whether reading on to a line that matches `until` would have to wait for the writer."""
        while not any(map(until.match, self._lines)):
            if not self._has_input():
                return True
            if len(self._blocks) >= _MOST_BLOCKS_AHEAD or not self._receive():
                return False  # the writer is ahead, or has finished
        return False

    def _receive(self) -> bool:
        """Take in one block. False at the end of the input."""
        block = self._file.read1(_BLOCK)
        self._blocks.append(block)
        *lines, unfinished = (self._unfinished_line + block).split(b"\n")
        self._lines.extend(lines)
        self._unfinished_line = unfinished[:_BLOCK]  # only a line's start is ever matched
        return bool(block)

    def _has_input(self) -> bool:
        try:
            return bool(select.select([self._file], [], [], 0)[0])
        except OSError:  # Windows cannot ask a pipe, so there each block that arrives is answered
            return False
