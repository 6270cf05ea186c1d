"""What the pipeline adds to a pronoun's candidates: their salience, class and parallelism."""

from collections import Counter
from collections.abc import Mapping

from biasengine_plugins.parser.discourse import Discourse, Mention
from biasengine_plugins.treebank import Word

_FADING = 0.7
"""What is left of a mention's salience after each sentence."""


def elaborate(
    discourse: Discourse,
    pronoun: Mention,
    found: list[tuple[Mention, dict[str, str]]],
    classes: Mapping[Word, str],
) -> dict[str, str]:
    """Add the pipeline's attributes to the candidates that were `found`, and return its further features."""
    places = _by_salience(discourse, {mention.entity for mention, long in found if long["fit"] != "no"})
    predicate, pronouns = _predicate(pronoun), 0
    for mention, long in reversed(found):
        head = mention.phrase.head
        same_place = all(long[key] == pronoun.long[key] for key in ("role", "prep"))
        long["form"] = head.lower if head.upos in ("PRON", "DET") else head.upos + long["det"]
        long["class"] = classes.get(head) or mention.kind or long["form"]
        long["salience"] = places.get(mention.entity, "")
        long["pronouns"] = f"{min(pronouns, 2)}{'+' * (mention.kind == pronoun.kind)}"
        long["parallel"] = f"{bool(predicate) and _predicate(mention) == predicate:d}{same_place:d}"
        pronouns += mention.kind == pronoun.kind
    from_the_left: Counter[str] = Counter()
    for _, long in found:
        long["nth"] = str(min(from_the_left[long["back"]], 3))
        from_the_left[long["back"]] += 1
    return {"focus-spoken": "yes" if pronoun.parse.sentence.speaker else "no"}


def _by_salience(discourse: Discourse, entities: set[str]) -> dict[str, str]:
    """Each entity's place, up to 4. Recent mentions, subjects and pronouns count most."""
    salience = dict.fromkeys(entities, 0.0)
    for mention in discourse.mentions:
        if mention.entity in salience:
            weight = (2 if mention.phrase.role == "s" else 1) * (1.5 if mention.kind else 1)
            salience[mention.entity] += weight * _FADING ** (discourse.count - mention.sentence)
    ranked = sorted(entities, key=lambda entity: (-round(salience[entity], 9), entity))
    return {entity: str(min(place, 4)) for place, entity in enumerate(ranked)}


def _predicate(mention: Mention) -> str:
    """What a mention's clause says: its verb, or after a copula its complement."""
    parse = mention.parse
    clause = parse.clauses[mention.phrase.clause]
    if (verb := clause.verb) is None:
        return ""
    complements = (p for p in clause.phrases if p.start > verb.end and p.type != "advp")
    return parse.lemma((next(complements, verb) if verb.form == "copula" else verb).head.id)
