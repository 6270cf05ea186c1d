"""`biasengine cases`."""

import click

from biasengine.cli import options
from biasengine.core.errors import notice
from biasengine.core.files import STANDARD_STREAM, Source, refuse_overwrite, write_whole
from biasengine.data.reading import Reader
from biasengine.model.session import Session
from biasengine.plugin.formats import Expected
from biasengine.report.blocks import counted
from biasengine.report.terminal import show_json


@options.engine_command("cases")
@options.data
@click.option(
    "-o", "--output", metavar="FILE", required=True, help="The file to write; - for standard output."
)
@click.option(
    "--to", metavar="FORMAT", help="Its format, if its name does not tell; YAML for standard output."
)
@click.option("--unsolved", is_flag=True, help="Find a treebank's cases without their classes.")
def command(session: Session, data: tuple[str, ...], output: str, to: str | None, unsolved: bool) -> None:
    """Extract the cases of a treebank, or convert cases to another format, saying what that loses."""
    reader = session.reader(data)
    refuse_overwrite(output, reader.inputs(data))
    writer = Reader(session.registry, {"format": to or ("yaml" if output == STANDARD_STREAM else None)})
    offer, format_ = writer.format_for(Source(output), writing=True)
    cases = reader.read(data, Expected(solved=reader.task.reads != "cases" and not unsolved))
    with offer.guard(), write_whole(output) as file:
        format_.write(cases, file)
    if cases.classes.weights is not None and not format_.writes_weights:
        notice(f"{offer.name} loses the weights of the cases. A .yaml or .csv file keeps them")
    if session.as_json and output != STANDARD_STREAM:
        show_json({"file": output, "format": offer.name, "cases": len(cases)})
    else:
        notice(f"wrote {counted(len(cases), 'case')} to {output} as {offer.name}")
