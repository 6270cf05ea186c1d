"""Generated clause cases, in the shape that the paper's parser gives them."""

import random

from biasengine import Case

CLASSES = ("human", "name", "entity", "pronoun", "organization", "location", "time", "event", "number")
_SHARES = (20, 14, 30, 12, 7, 6, 4, 5, 2)


def clauses(count: int, seed: int) -> list[Case]:
    draw, cases = random.Random(seed), []
    for _ in range(count):
        constituents = {}
        for head in ("s", "v", "do")[: draw.choices((1, 2, 3), (2, 3, 5))[0]]:
            constituents[head] = "exists" if head == "v" else draw.choices(CLASSES, _SHARES)[0]
            numbers = {"pp": 0, "np": 0}
            while draw.random() < 0.45 and sum(numbers.values()) < 4:
                kind = draw.choices(("pp", "np"), (3, 1))[0]
                numbers[kind] += 1
                constituents[f"{head}-{kind}{numbers[kind]}"] = draw.choices(CLASSES, _SHARES)[0]
        phrases = [name for name in constituents if name != "v"]
        people = [name for name in phrases if constituents[name] in ("human", "name", "pronoun")]
        answer = people[-1] if people and draw.random() < 0.85 else draw.choice([*phrases, "none"])
        last = list(constituents)[-1]
        context = {
            "prev1": draw.choices(("comma", "noun", "verb", "preposition"), (4, 4, 1, 1))[0],
            "last-value": constituents[last],
            "last-type": last.rpartition("-")[2].rstrip("1234"),
        }
        cases.append(Case(constituents=constituents, context=context, class_=answer))
    return cases
