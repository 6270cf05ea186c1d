"""Agreement between the focus and its antecedent."""

import numpy as np

from biasengine.plugin import Batch, Symbols, hookimpl, needs
from biasengine_plugins.biases.sites import Sites


@needs("constituents")
def agreement(cases: Batch) -> Batch:
    """An antecedent agrees with its pronoun in number, gender and animacy (Lappin and Leass 1994).

    Each constituent gets `same-number`, `same-gender` and `same-animacy`: `yes`, `no`, or `unknown` where
    either side is silent. Its `number` and `gender` are compared with the case's `focus-number` and
    `focus-gender`, and whether its value is `human` with whether `focus-wants` is; a `name` or a
    `pronoun` may be either. After `candidates` these are features. Without, a case gets the context
    feature `agreeing-site`, the position of the nearest constituent with the fewest clashes.
    """
    sites = Sites(cases)
    value, wants = sites["value"], sites["focus-wants"]
    compared = {
        name: (sites[name].present & sites[f"focus-{name}"].present, sites[name] == sites[f"focus-{name}"])
        for name in ("number", "gender")
    }
    compared["animacy"] = (
        wants.present & ~value.isin(("name", "pronoun")),
        (value == "human") == (wants == "human"),
    )
    verdicts = Symbols.of(["unknown", "no", "yes"])
    found = {f"same-{name}": verdicts[known * (1 + same)] for name, (known, same) in compared.items()}
    clashes = np.sum([verdict == "no" for verdict in found.values()], axis=0)
    return sites.describe(found, "agreeing-site", np.where(sites["type"] == "v", -len(found) - 1, -clashes))


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [agreement]
