"""`biasengine data`: public data sets to try things on."""

import click

from biasengine.data import datasets

_PARTS_SHOWN = 4


@click.group("data")
def data() -> None:
    """Download public data sets, which then go by names such as ewt:train."""


@data.command("get")
@click.argument("names", nargs=-1, required=True)
@click.option(
    "--mirror", metavar="URL", help="A web folder that serves the same files. Default: $BIASENGINE_MIRROR."
)
def get(names: tuple[str, ...], mirror: str | None) -> None:
    """Download ewt, gum, es-pud, inflection or a part such as ewt:test, and print the paths."""
    for name in names:
        for path in datasets.fetch(name, mirror):
            click.echo(path)
        dataset = datasets.DATASETS[name.partition(":")[0]]
        known_as = _at_hand(dataset)
        click.echo(f"{datasets.describe(name)}. Use it as {known_as}.", err=True)


@data.command("list")
def list_() -> None:
    """List the data sets, and the parts that have been downloaded."""
    for dataset in datasets.DATASETS.values():
        state = _at_hand(dataset) or "not downloaded"
        click.echo(f"{dataset.name:12}{dataset.title}, {dataset.licence}: {state}")


def _at_hand(dataset: datasets.Dataset) -> str:
    """The names of the first few parts that have been downloaded."""
    names = [f"{dataset.name}:{part}" for part in dataset.parts if dataset.path(part).is_file()]
    more = f" and {len(names) - _PARTS_SHOWN} more" if len(names) > _PARTS_SHOWN else ""
    return ", ".join(names[:_PARTS_SHOWN]) + more
