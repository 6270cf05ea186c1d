"""What an operation gives."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from biasengine.report import terminal
from biasengine.report.blocks import Block, Heading


@dataclass(frozen=True)
class Output:
    """A result, as a `view` for people and a `record` for JSON. Either may be a function that makes it."""

    view: Iterable[Block] | Callable[[], Iterable[Block]] = ()
    record: Any = None
    text: Iterable[str] | None = None
    """A file's text. It takes standard output, so that any view goes to standard error."""

    def blocks(self, caption: str = "") -> Iterator[Block]:
        """The view, under any `caption`."""
        yield from [Heading(caption)] * bool(caption)
        yield from self.view() if callable(self.view) else self.view

    def made_record(self) -> Any:
        """The record."""
        return self.record() if callable(self.record) else self.record

    def show(self, as_json: bool, keys: Mapping[str, Any], caption: str = "") -> None:
        """Write this result. `keys` are added to its JSON, and a `caption` goes above its view."""
        if as_json and self.record is not None:
            terminal.show_json({**keys, **self.made_record()} if keys else self.made_record())
        else:
            sys.stdout.writelines(self.text or ())
            with contextlib.redirect_stdout(sys.stdout if self.text is None else sys.stderr):
                terminal.show(self.blocks(caption))
        sys.stdout.flush()
