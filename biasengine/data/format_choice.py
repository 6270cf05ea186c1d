"""Which format a file is read or written in."""

from biasengine.core.errors import InputError, choices, notice
from biasengine.core.files import Source
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry

_PLAIN_TEXT = ".txt"


def choose_format(
    registry: Registry,
    source: Source,
    holds: str,
    *,
    named: str | None = None,
    default: str | None = None,
    of_task: str | None = None,
) -> Offer:
    """The format of `source`. Among formats with the same ending, one that `holds` what is wanted wins.

    The first of these decides: the format that is `named`; the file's ending; the `default` format; the
    task's own format, which also takes `.txt`; a format that recognises the file; the one that takes any.
    """
    if named:
        return registry.find(named, "format")
    offers = sorted(registry.offers("format"), key=lambda offer: offer.target.holds != holds)
    claiming = [offer for offer in offers if source.suffix in offer.target.suffixes]
    claiming = [offer for offer in claiming if offer.target.holds == claiming[0].target.holds]
    if default and not claiming:
        return registry.find(default, "format")
    if of_task and (not claiming or source.suffix == _PLAIN_TEXT):
        return registry.find(of_task, "format")
    suitable = [offer for offer in offers if offer.target.holds == holds]
    claiming = (
        claiming
        or [offer for offer in suitable if offer.target.recognises(source)]
        or [offer for offer in suitable if "*" in offer.target.suffixes]
    )
    if (own := [offer for offer in claiming if not offer.is_built_in]) and own != claiming:
        claiming = own
        notice(f"`{source.suffix}` means the format {own[0].qualified}; name a built-in one with --format")
    if len(claiming) != 1:
        names = [offer.qualified for offer in claiming] or [offer.name for offer in offers]
        hint = f"Name it with --format. {choices(source.suffix[1:], names, 'formats')}"
        raise InputError("the name does not settle the format", hint, file=source.name)
    return claiming[0]
