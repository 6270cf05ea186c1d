"""Syntactic structure identity."""

from biasengine.plugin import Batch, Symbols, hookimpl, needs
from biasengine_plugins.biases.sites import Sites


@needs("constituents")
def parallelism(cases: Batch) -> Batch:
    """Prefer a phrase that has the same function as the focus (Sheldon 1974; Smyth 1994).

    Each constituent gets `parallel`: `role` where its `role` is the case's `focus-role`, `prep` where
    its `prep` is the case's `focus-prep`, and else `no`. After `candidates` that is a feature. Without,
    a case gets the context feature `parallel-site`, the position of the nearest parallel constituent,
    or else of the nearest one.
    """
    sites = Sites(cases)
    role, prep = ((sites[name] == sites[f"focus-{name}"]) & sites[name].present for name in ("role", "prep"))
    values = Symbols.of(["no", "prep", "role"])[(2 * role + prep).clip(max=2)]
    return sites.describe({"parallel": values}, "parallel-site", 1 * (role | prep))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [parallelism]
