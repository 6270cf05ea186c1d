"""Views of what plugins offer, all made from the registry."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from biasengine.language.print import show_value
from biasengine.plugin.hooks import HOOK_OF, HOOK_VERSION, PHASES
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.registry import Registry
from biasengine.report.blocks import Block, Heading, Table

_SECTIONS = {
    "relabel": "Relabel biases",
    "weight": "Weight biases",
    "discard": "Discard biases",
    "case": "Biases on stored cases",
    "plan": "Named plans",
    "metric": "Metrics",
    "vote": "Vote rules",
    "learner": "Learners",
}
_REFERENCE_OPENING = """# Biases, metrics and learners

What each name in an [expression](language.md) does. `biasengine plugins --markdown` writes this page from the
plugins' own docstrings, and `help NAME` at the prompt shows one entry.
"""


def _parameter_rows(parameters: Iterable[Parameter]) -> list[tuple[str, str, str, str]]:
    return [
        (
            parameter.written,
            parameter.describe() + ("; one or more" if parameter.many or parameter.variadic else ""),
            "" if parameter.default in (REQUIRED, None, ()) else show_value(parameter.default),
            parameter.help,
        )
        for parameter in parameters
    ]


def parameters_table(parameters: Iterable[Parameter]) -> list[Block]:
    rows = _parameter_rows(parameters)
    return ["", Table(("parameter", "takes", "default", ""), rows)] if rows else []


def _facts(offer: Offer) -> str:
    facts = [f"{offer.title} of {offer.plugin.package}"]
    facts += ["learns from the training cases"] * (offer.kind in PHASES and offer.learns)
    return "; ".join(facts + [f"needs {', '.join(offer.needs)}"] * bool(offer.needs))


def offer_view(offer: Offer) -> list[Block]:
    title = offer.name if offer.kind in ("task", "format") else offer.signature
    return [Heading(title), f"({_facts(offer)})", *offer.doc.split("\n"), *parameters_table(offer.parameters)]


def offer_json(offer: Offer) -> dict[str, Any]:
    return {
        "name": offer.name,
        "kind": offer.kind,
        "package": offer.plugin.package,
        "signature": offer.signature,
        "needs": list(offer.needs),
        "doc": offer.doc,
    }


def offers_table(offers: Sequence[Offer]) -> Table:
    return Table(("kind", "name", "what it does"), [(o.kind, o.name, o.summary) for o in offers])


def plugins_json(registry: Registry) -> list[dict[str, Any]]:
    offers = registry.offers(*HOOK_OF)
    return [
        {
            "package": plugin.package,
            "version": plugin.version,
            "file": str(plugin.file) if plugin.file else None,
            "offers": {
                kind: [offer.name for offer in of_kind]
                for kind, of_kind in itertools.groupby(
                    (o for o in offers if o.plugin is plugin), lambda o: o.kind
                )
            },
        }
        for plugin in registry.plugins
    ]


def plugins_view(registry: Registry) -> Iterator[Block]:
    for plugin in plugins_json(registry):
        yield Heading(f"{plugin['package']} {plugin['version'] or plugin['file']}")
        yield Table(("", ""), [(f"  {kind}", ", ".join(names)) for kind, names in plugin["offers"].items()])
    for name, cause in registry.failures.items():
        yield Heading(name)
        yield f"  left out: {cause}"
    yield f"The hooks are of version {HOOK_VERSION}. `biasengine plugins show NAME` describes an offer."


def reference_page(registry: Registry) -> str:
    """The Markdown reference of all that an expression can name."""
    lines = [_REFERENCE_OPENING]
    for kind, title in _SECTIONS.items():
        lines += [f"## {title}", ""]
        for offer in registry.offers(kind):
            lines += [f"### `{offer.name}`", "", f"`{offer.signature}`: {_facts(offer)}.", "", offer.doc, ""]
            rows = _parameter_rows(offer.parameters)
            lines += [f"- `{name}`: {takes}.{about and ' '}{about}" for name, takes, _, about in rows] + [
                ""
            ] * bool(rows)
    return "\n".join(lines)
