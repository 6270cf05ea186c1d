"""Random cases and calls, from a generator that is seeded or that Hypothesis drives."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from biasengine.cases.case import NONE, SEGMENT, Case, Constituent, type_of
from biasengine.formula.formula import Formula
from biasengine.language.print import show_value
from biasengine.plugin.offers import Offer
from biasengine.plugin.parameters import REQUIRED, Parameter
from biasengine.plugin.subplans import SubPlan

COLUMNS = {"s": 2, "v": 1, "prev1": 0, "next1": 1}
"""A sample table's columns and their positions. Sample clauses have the first three too."""
_CLASSES = ("human", "name", "entity")


def sample_clause(rng: random.Random, attributes: Sequence[str] = ()) -> Case:
    """A solved case with the paper's kind of constituents, drawn by `rng`.

    With `attributes`, they are in their long form.
    """
    names = []
    for head in ("s", "v", "do"):
        if rng.random() < 0.8:
            kinds = [rng.choice(("pp", "np")) for _ in range(rng.choice((0, 0, 1, 1, 2)))]
            names += [head, *(f"{head}-{kind}{kinds[: n + 1].count(kind)}" for n, kind in enumerate(kinds))]
    constituents: dict[str, Constituent] = {}
    for place, name in enumerate(names, 1):
        value = "exists" if type_of(name) == "v" else rng.choice(_CLASSES)
        long: dict[str, str | int] = {
            key: 2 * place if key == "word" else rng.choice("abc") for key in attributes
        }
        constituents[name] = {**long, "value": value, "type": type_of(name)} if attributes else value
    phrases = [name for name in names if type_of(name) != "v"]
    several = [["+".join(phrases[-2:])], phrases[:-3:-1]] if len(phrases) > 1 else []
    options = rng.choice([[NONE], *([name] for name in phrases), *several])
    return Case(constituents=constituents, context={"prev1": rng.choice(("comma", "noun"))}, class_=options)


def sample_row(rng: random.Random) -> Case:
    """A solved table row drawn by `rng`, with positions and now and then an empty cell."""
    values = {name: rng.choice(("a", "b", "c", "1", "2.5", None)) for name in COLUMNS}
    return Case(
        features={**values, "prev1": values["prev1"] or "a"}, positions=COLUMNS, class_=rng.choice("xyz")
    )


def with_numbers(case: Case, rng: random.Random, attributes: Sequence[str] = ()) -> Case:
    """`case` with a number, whole or not, for each feature's value and for these `attributes`."""

    def number() -> str:
        return str(round(rng.lognormvariate(2, 1), rng.choice((None, 2))))

    if not case.refers:
        return replace(case, features={name: number() for name in COLUMNS})
    constituents: dict[str, Constituent] = {
        name: {**own, **{key: number() for key in ("value", *attributes)}}
        for name, own in (case.constituents or {}).items()
        if isinstance(own, Mapping)
    }
    return replace(case, constituents=constituents, context={"prev1": number()})


def sample_word(rng: random.Random) -> Case:
    """A made-up word drawn by `rng`, with a tag and a form whose ending depends on its last vowel."""
    lemma = "".join(
        rng.choice(("k", "t", "l", "st", "m")) + rng.choice("aeiou") for _ in range(rng.randint(1, 3))
    )
    tag, vowel = rng.choice(("PL", "PST")), "e" if lemma[-1] in "ei" else "a"
    lemma += rng.choice(("", "n", "s"))
    return Case(
        constituents={f"c{n}": {"value": letter, "type": SEGMENT} for n, letter in enumerate(lemma, 1)},
        features={tag: tag},
        class_=lemma + vowel + ("r" if tag == "PL" else "d"),
    )


def sample_call(offer: Offer, rng: random.Random, features: Sequence[str] = tuple(COLUMNS)[:3]) -> str:
    """A call of `offer`, with a value for each parameter that has no default."""
    arguments: list[str] = []
    for parameter in offer.parameters:
        if parameter.any_keyword:
            arguments.append(f"sample={_sample_text(parameter, rng, features)}")
        elif parameter.variadic:
            arguments += map(
                show_value, rng.sample(features, min(2, len(features))) * parameter.names_features
            )
        elif parameter.default is REQUIRED:
            prefix = f"{parameter.written}=" * parameter.keyword_only
            arguments.append(prefix + _sample_text(parameter, rng, features))
    return offer.qualified + (f"({', '.join(arguments)})" if arguments else "")


def _sample_text(parameter: Parameter, rng: random.Random, features: Sequence[str]) -> str:
    if Formula in parameter.types:
        condition = f"missing(`{rng.choice(features)}`)"
        return condition if parameter.name == "condition" else f"if({condition}, 1, 2)"
    return "base" if SubPlan in parameter.types else show_value(_sample_value(parameter, rng, features))


def _sample_value(parameter: Parameter, rng: random.Random, features: Sequence[str]) -> object:
    if parameter.literals:
        return rng.choice(parameter.literals)
    if int in parameter.types or float in parameter.types:
        least, most = parameter.bounds.least, parameter.bounds.most
        value = max(rng.randint(1, 5), least or 0)
        return value if most is None else min(value, most)
    return True if bool in parameter.types else rng.choice(features)
