"""`biasengine attachment`: which site the votes favour in a psycholinguist's test sentences."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from biasengine.plugin import InputError, hookimpl

if TYPE_CHECKING:
    from biasengine import Registry


@click.command("attachment")
@click.argument("items", nargs=-1, required=True)
@click.option("--train", multiple=True, required=True, metavar="DATA", help="A treebank to learn from.")
@click.option(
    "-e", "--expression", "expressions", multiple=True, metavar="EXPR", help="A plan; give several."
)
@click.option("--language", "languages", multiple=True, metavar="NAME", help="en, es, fr, or a file.")
@click.option("--tagger", "taggers", multiple=True, metavar="MODEL", help="A pos model, for plain text.")
@click.option("--task", type=click.Choice(["relpron", "ppattach", "pronoun"]), default="relpron")
@click.option("--lexicon", metavar="PATH", help="WordNet's dict folder, or a two-column table.")
@click.option("--words", metavar="A,B", help="The words in ITEMS to resolve. Default: the language's list.")
@click.option("--sites", type=click.IntRange(2, 9), default=2, help="How many sites to tell apart (2).")
@click.option("--plot", metavar="FILE", help="Draw the mean shares in a .png, .svg or .pdf file.")
@click.option("--format", "format_", metavar="NAME", help="The format of ITEMS, if not by their ending.")
@click.option("--encoding", metavar="NAME", help="The encoding of the files, if not UTF-8.")
@click.option("--seed", type=int, default=0, help="The seed that breaks ties.")
@click.option("--jobs", type=click.IntRange(1), help="How many cores to use.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_obj
def attachment(
    registry: "Registry",
    items: Sequence[str],
    train: Sequence[str],
    expressions: Sequence[str],
    languages: Sequence[str],
    taggers: Sequence[str],
    task: str,
    lexicon: str | None,
    words: str | None,
    sites: int,
    plot: str | None,
    format_: str | None,
    encoding: str | None,
    seed: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Show each attachment site's share of the vote in test sentences.

    In "the daughter of the colonel who…", the low site is the colonel and the high one the daughter. To
    compare languages, give --language several times, and one of ITEMS and one --train for each, in order.
    """
    from biasengine import Model, read_cases
    from biasengine.plugin import image_format, refuse_overwrite
    from biasengine_plugins.text.commands import _shares

    languages = languages or ["en"]
    studies = [(items, train)]
    if len(languages) > 1:
        studies = [([one], [data]) for one, data in zip(items, train, strict=False)]
    unpaired = len(languages) > 1 and not len(items) == len(train) == len(languages)
    if unpaired or len(taggers) not in (0, len(languages)):
        raise InputError(
            f"there are {len(languages)} languages, {len(items)} files of items, {len(train)} to train on"
            f" and {len(taggers)} taggers",
            "Give one of each for every --language, in the same order. The taggers may all be left out.",
        )
    if plot:
        image_format(plot)
        refuse_overwrite(plot, [*items, *train, *taggers, *registry.files])
    plans = expressions or ["recommended"]
    for plan in plans:
        Model(plan, task=task, registry=registry)  # a typo is told before any file is read

    found: list[_shares.Shares] = []
    for place, (language, (tests, data)) in enumerate(zip(languages, studies, strict=True)):
        options = _given(task=task, language=language, lexicon=lexicon, encoding=encoding)
        own = _given(words=words, format=format_, tagger=taggers[place] if taggers else None)
        problems = read_cases(*tests, solved=False, registry=registry, **options, **own)
        training = read_cases(*data, registry=registry, **options)
        for plan in plans:
            model = Model(plan, seed=seed, jobs=jobs, registry=registry).fit(training)
            answers = model.predict(problems)
            found += _shares.measure(problems, answers, language, plan, sites, task)
    if plot:
        _shares.draw(found, plot)
    if as_json:
        click.echo(json.dumps([vars(shares) for shares in found], ensure_ascii=False))
    else:
        _shares.show(found)


def _given(**options: str | None) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@hookimpl
def biasengine_commands() -> list[object]:
    return [attachment]
