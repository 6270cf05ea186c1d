"""`biasengine data`: public treebanks to try things on."""

import click

from biasengine.data import datasets

mirror_option = click.option(
    "--mirror",
    metavar="URL",
    help="A web folder that serves the same files, in place of upstream. Default: $BIASENGINE_MIRROR.",
)


@click.group("data")
def command() -> None:
    """Download public treebanks, which then go by names such as ewt:train."""


@command.command("get")
@click.argument("names", nargs=-1, required=True)
@mirror_option
def get(names: tuple[str, ...], mirror: str | None) -> None:
    """Download ewt, gum or es-pud, or a part such as ewt:test; check the hashes, and print the paths."""
    for name in names:
        for path in datasets.fetch(name, mirror):
            click.echo(path)
        dataset = datasets.DATASETS[name.partition(":")[0]]
        known_as = ", ".join(_at_hand(dataset))
        click.echo(f"{datasets.describe(name)}. Use it as {known_as}.", err=True)


@command.command("list")
def list_() -> None:
    """List the data sets, and the parts that have been downloaded."""
    for dataset in datasets.DATASETS.values():
        state = ", ".join(_at_hand(dataset)) or "not downloaded"
        click.echo(f"{dataset.name:8}{dataset.title}, {dataset.licence}: {state}")


def _at_hand(dataset: datasets.Dataset) -> list[str]:
    return [f"{dataset.name}:{part}" for part in dataset.parts if dataset.path(part).is_file()]
