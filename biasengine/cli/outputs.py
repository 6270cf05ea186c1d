"""The options that `eval` and `search` share: where the work is done, and what is written of it."""

from collections.abc import Sequence
from pathlib import Path

import click

from biasengine.core.errors import InputError
from biasengine.core.files import refuse_overwrite

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Do the work on this Dask scheduler's workers."
)
significance = click.option(
    "--significance",
    type=click.Choice(["paired", "chi-square"]),
    default="paired",
    help="The test behind p: by default paired, by document; or the paper's.",
)
report = click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    help="Write a page (.html), a table (.csv, .tsv, .md, .tex) or a plot (.png, .svg, .pdf); repeatable.",
)


def check(reports: Sequence[str], others: Sequence[str | None], inputs: list[str]) -> None:
    """Refuse now, and not after hours of work, what could not be written."""
    from biasengine.report.export import report_kind

    for path in reports:
        report_kind(path)
    seen = set()
    for path in filter(None, [*reports, *others]):
        refuse_overwrite(path, inputs)
        if Path(path).is_dir() or not Path(path).parent.is_dir():
            cause = "it is a folder" if Path(path).is_dir() else "its folder does not exist"
            raise InputError(f"cannot be written: {cause}", "Check the path.", file=path)
        if Path(path).resolve() in seen:
            raise InputError("this file is named for two outputs", "Give each its own.", file=path)
        seen.add(Path(path).resolve())
