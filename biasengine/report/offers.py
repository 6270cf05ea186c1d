"""Views of what plugins offer, all made from the registry."""

import itertools
import sys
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
    "answer": "Stages on answers",
}
_REFERENCE_OPENING = """# Biases, metrics and learners

What each name in an [expression](language.md) does. `biasengine plugins --markdown` writes this page from the
plugins' own docstrings, and `help NAME` at the prompt shows one entry. The general offers come first."""


def area_of(offer: Offer) -> str:
    """What an offer is for, such as `words`; empty if it is general.

    That is the `biasengine_area` of the module that defines it, of a package above that, or of its plugin.
    """
    if offer.is_definition:
        return ""
    defined_in = getattr(offer.target, "callback", offer.target).__module__
    packages = map(sys.modules.get, itertools.accumulate(defined_in.split("."), "{}.{}".format))
    areas = [getattr(module, "biasengine_area", "") for module in (offer.plugin.module, *packages)]
    return str(next(filter(None, reversed(areas)), ""))


def _by_area(offers: Iterable[Offer]) -> list[tuple[str, list[Offer]]]:
    """Each area with its offers: the general ones first, and then the areas by name."""
    ordered = sorted(offers, key=lambda offer: area_of(offer).lower())
    return [(area, list(own)) for area, own in itertools.groupby(ordered, area_of)]


def _names_by_kind(offers: Iterable[Offer]) -> dict[str, list[str]]:
    return {kind: [o.name for o in own] for kind, own in itertools.groupby(offers, lambda o: o.kind)}


def _parameter_rows(parameters: Iterable[Parameter]) -> list[tuple[str, str, str, str]]:
    rows = []
    for parameter in parameters:
        takes = parameter.describe() + ("; one or more" if parameter.many or parameter.variadic else "")
        default = "" if parameter.default in (REQUIRED, None, ()) else show_value(parameter.default)
        rows.append((parameter.written, takes, default, parameter.help))
    return rows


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
        "area": area_of(offer) or None,
        "package": offer.plugin.package,
        "signature": offer.signature,
        "needs": list(offer.needs),
        "doc": offer.doc,
    }


def offers_table(offers: Sequence[Offer]) -> Table:
    rows = [(o.kind, o.name, area, o.summary) for area, own in _by_area(offers) for o in own]
    return Table(("kind", "name", "for", "what it does"), rows)


def plugins_json(registry: Registry) -> list[dict[str, Any]]:
    offers = registry.offers(*HOOK_OF)
    return [
        {
            "package": plugin.package,
            "version": plugin.version,
            "file": str(plugin.file) if plugin.file else None,
            "offers": _names_by_kind(offer for offer in offers if offer.plugin is plugin),
        }
        for plugin in registry.plugins
    ]


def plugins_view(registry: Registry) -> Iterator[Block]:
    for plugin in registry.plugins:
        own = [offer for offer in registry.offers(*HOOK_OF) if offer.plugin is plugin]
        for area, offers in _by_area(own) or [("", [])]:
            yield Heading(f"{plugin.package} {plugin.version or plugin.file}{area and ', for '}{area}")
            rows = [(f"  {kind}", ", ".join(names)) for kind, names in _names_by_kind(offers).items()]
            yield Table(("", ""), rows)
    for name, cause in registry.failures.items():
        yield Heading(name)
        yield f"  left out: {cause}"
    yield f"The hooks are of version {HOOK_VERSION}. `biasengine plugins show NAME` describes an offer."


def reference_page(registry: Registry) -> str:
    """The Markdown reference of all that an expression can name."""
    sections: dict[str, list[str]] = {}
    for area, offers in _by_area(registry.offers(*_SECTIONS)):
        for offer in offers:
            title = f"For {area}" if area else _SECTIONS[offer.kind]
            sections.setdefault(title, [f"## {title}"]).append(_entry(offer))
    return "\n\n".join(itertools.chain([_REFERENCE_OPENING], *sections.values())) + "\n"


def _entry(offer: Offer) -> str:
    rows = _parameter_rows(offer.parameters)
    listed = "\n".join(f"- `{name}`: {takes}. {about}".strip() for name, takes, _, about in rows)
    return f"### `{offer.name}`\n\n`{offer.signature}`: {_facts(offer)}.\n\n{offer.doc}\n\n{listed}".strip()
