"""The mark that makes a dataclass's field an option of the commands, the prompt and Python."""

from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    """Describes a field, as in `repeats: Annotated[int, Option("Over how many seeds to average.")] = 1`.

    The field's name is the keyword in Python. Its type says what may be written, and `Between` bounds it.
    """

    help: str
    metavar: str | None = None
    """What stands for its value in the help, such as `FILE`."""
    _: KW_ONLY
    word: str | None = None
    """Its name in the commands and at the prompt, if that is not the field's."""
    written_as: Any = None
    """The type that is written there, if Python takes more, such as cases in place of a file's name."""
