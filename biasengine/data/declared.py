"""Options that are declared once, as annotated fields or parameters, for all faces."""

import inspect
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, get_args

from biasengine.plugin.biases import Between
from biasengine.plugin.parameters import Parameter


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
    heading: str | None = None
    """The heading that it stands under in the help, if that is not its record's."""
    written_as: Any = None
    """The type that is written there, if Python takes more, such as cases in place of a file's name."""


@dataclass
class DeclaredOption(Parameter):
    """An option under the `name` that commands and statements give it, with its `keyword` in Python."""

    keyword: str = ""
    metavar: str | None = None
    heading: str = "Options"

    @property
    def names_files(self) -> bool:
        """Whether its values are the names of files."""
        return self.metavar in ("FILE", "DATA", "ITEMS", "MODEL")


def declared_option(keyword: str, annotation: Any, default: Any, heading: str = "Options") -> DeclaredOption:
    """The option of a field or a parameter whose `annotation` holds an `Option`."""
    mark = next(mark for mark in get_args(annotation) if isinstance(mark, Option))
    option = DeclaredOption(mark.word or keyword, default, help=mark.help, keyword=keyword)
    option.metavar, option.heading = mark.metavar, mark.heading or heading
    option.absorb(mark.written_as or annotation)
    return option


def options_in(record: type) -> Iterator[DeclaredOption]:
    """The options of a record such as `EvalOptions`, each under the heading of the class that declares it."""
    for owner in record.__mro__:
        for name, annotation in inspect.get_annotations(owner).items():
            yield declared_option(
                name, annotation, getattr(owner, name), str(owner.__doc__).partition(".")[0]
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class RunOptions:
    """Running."""

    seed: Annotated[int, Option("The seed of every tie and fold.")] = 0
    jobs: Annotated[int | None, Between(1, 4096), Option("How many cores to use; by default, all.")] = None
    folds: Annotated[int, Between(2), Option("How many folds.", heading="Dividing the cases")] = 10


RUN_OPTIONS = {option.name: option for option in options_in(RunOptions)}
"""The options that a folder's settings file and the statement `set` may give."""
