"""Small tables with numbers in them."""

import numpy as np

from biasengine.plugin import Batch, CaseBase, Classes, Symbols


def table(classes, groups=None, **columns):
    """Cases from some columns of values."""
    carried = {} if groups is None else {"group": Symbols.of(list(groups))}
    batch = Batch.from_columns({name: list(values) for name, values in columns.items()})
    return CaseBase(batch, Classes.plain(Symbols.of(list(classes))), carried)


def lengths(size, seed):
    """The class is likelier `long` with a greater `length`; `noise` and `colour` tell nothing."""
    draw = np.random.default_rng(seed)
    length, noise = draw.normal(size=(2, size)).round(4)
    long = draw.random(size) < 1 / (1 + np.exp(-3 * length))
    return table(
        np.where(long, "long", "short"), length=length, noise=noise, colour=draw.choice([*"rgb"], size)
    )


def shares(model, cases):
    return model.predict(cases).shares(model.classes)


def log_loss(model, cases):
    truth = [model.classes.index(label[0]) for label in map(cases.classes.__getitem__, range(len(cases)))]
    return -np.log(shares(model, cases)[np.arange(len(cases)), truth].clip(1e-15)).mean()
