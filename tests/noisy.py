"""Small made-up tables and plugins for the tests of evaluation and search."""

import random
import types

from biasengine import Case, Registry
from biasengine.plugin import hookimpl


def noisy_rows(count=60, seed=0, noise=0.1, documents=0):
    """The class is `a`'s value but for some noise; `b` to `e` are idle."""
    dice = random.Random(seed)
    rows = []
    for number in range(count):
        features = {name: dice.choice("xyz") for name in "bcde"} | {"a": dice.choice("pq")}
        class_ = dice.choice("pq") if dice.random() < 2 * noise else features["a"]
        document = f"d{number % documents}" if documents else ""
        rows.append(Case(features=features, class_=class_, id=f"r{number}", document=document))
    return rows


def write_csv(path, rows):
    names = sorted(rows[0].features)
    lines = [[*names, "class"], *([*(row.features[n] for n in names), row.class_] for row in rows)]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    return path


def registry_with(*biases):
    registry = Registry()
    hook = hookimpl(lambda: list(biases))
    registry.register(types.SimpleNamespace(biasengine_weight_biases=hook), "stranger")
    return registry
