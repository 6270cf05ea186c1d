"""Vote shares by attachment site, as a table and a plot."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import click

from biasengine.plugin import NONE, Answers, CaseBase, drawing, visible

_COLOURS = ("#3b6ea5", "#e08a1e", "#4f9a5a", "#a1509c", "#c4473f", "#37a3a8", "#8a6d3b", "#b5b531", "#d98cb3")
_GREYS = {"other": "#9a9a9a", NONE: "#d9d9d9"}


@dataclass(frozen=True)
class Shares:
    """One test sentence under one plan. `sites` has each site's lemma, and `shares` sum to 1."""

    language: str
    expression: str
    id: str
    text: str
    sites: dict[str, str]
    shares: dict[str, float]
    by_default: bool


def measure(
    problems: CaseBase, answers: Answers, language: str, expression: str, count: int, task: str
) -> Iterator[Shares]:
    """The sites are the last `count` noun and prepositional phrases; for `ppattach`, verbs as well."""
    labels = ["low", *(["middle"] if count == 3 else [f"middle{n}" for n in range(1, count - 1)]), "high"]
    types = ("np", "pp", "v") if task == "ppattach" else ("np", "pp")
    batch = problems.batch
    is_site, origin, lemma = batch.type.isin(types), batch.origin, batch.attribute("lemma")
    for row, (id, text) in enumerate(zip(problems.ids(), problems.carry("text"), strict=True)):
        nearest = sorted(is_site[row].nonzero()[0].tolist(), key=batch.distance[row].__getitem__)
        # With fewer sites than labels, the highest is still `high`.
        own = [*labels[: len(nearest) - 1], labels[-1]] if 1 < len(nearest) < count else labels
        columns = dict(zip(own, nearest, strict=False))
        site = {NONE: NONE} | {origin[row, column]: label for label, column in columns.items()}
        votes = answers.votes(row) or {answers.predictions[row]: 1.0}
        shares = dict.fromkeys([*labels, *_GREYS], 0.0)
        for answer, amount in votes.items():
            conjuncts = answer.split("+")
            for conjunct in conjuncts:
                shares[site.get(conjunct, "other")] += amount / len(conjuncts) / sum(votes.values())
        sites = {label: lemma[row, column] for label, column in columns.items()}
        yield Shares(language, expression, id, text, sites, shares, bool(answers.by_default[row]))


def _groups(found: Sequence[Shares]) -> dict[tuple[str, str], list[Shares]]:
    groups: dict[tuple[str, str], list[Shares]] = {}
    for shares in found:
        groups.setdefault((shares.language, shares.expression), []).append(shares)
    return groups


def _mean(group: Sequence[Shares]) -> dict[str, float]:
    return {site: fmean(one.shares[site] for one in group) for site in group[0].shares}


def show(found: Sequence[Shares]) -> None:
    def line(shares: dict[str, float], rest: str) -> None:
        click.echo("".join(f"{share:>8.0%} " for share in shares.values()) + f" {visible(rest)}")

    for place, ((language, expression), group) in enumerate(_groups(found).items()):
        click.echo("\n" * bool(place) + visible(f"{language}: {expression}"))
        click.echo("".join(f"{site:>8} " for site in group[0].shares) + " sites, the lowest first")
        for one in group:
            line(one.shares, f"{', '.join(one.sites.values())} ({one.id}{'; no votes' * one.by_default})")
        line(_mean(group), f"mean of {len(group)}")


def draw(found: Sequence[Shares], path: str) -> None:
    groups = _groups(found)
    means = [_mean(group) for group in groups.values()]
    with drawing(path, 8, 1.2 + 0.55 * len(groups)) as figure:
        axes, left = figure.subplots(), [0.0] * len(means)
        for place, site in enumerate(means[0]):
            widths = [100 * mean[site] for mean in means]
            colour = _GREYS.get(site) or _COLOURS[place]
            bars = axes.barh(range(len(means)), widths, left=left, label=site, color=colour)
            axes.bar_label(bars, [f"{width:.0f}" * (width >= 5) for width in widths], label_type="center")
            left = [start + width for start, width in zip(left, widths, strict=True)]
        names = [textwrap.fill(visible(f"{a}: {b}"), 42, max_lines=3, placeholder="…") for a, b in groups]
        axes.set_yticks(range(len(means)), names)
        axes.set(xlim=(0, 100), xlabel="mean share of the vote (%)")
        axes.invert_yaxis()
        figure.legend(loc="outside upper right", ncols=len(means[0]), frameon=False)
