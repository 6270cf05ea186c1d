"""The pipeline's step `pronoun`."""

from collections import Counter
from collections.abc import Iterator

from biasengine_plugins.parser.discourse import Discourse, Mention
from biasengine_plugins.parser.gold import Chains
from biasengine_plugins.pipeline.passage import Linker, Passage, Question, Site, ask, pairs, ranking
from biasengine_plugins.pipeline.uses import EMPTY
from biasengine_plugins.treebank import Sentence, Word

_FADING = 0.7
"""What is left of a mention's salience after each sentence."""


class Pronouns(Linker):
    """Links each pronoun that is not empty to an earlier mention of what it stands for."""

    name, key, corefers = "pronoun", "Antecedent", True
    plan = ranking(
        "candidates(none=false) | agreement | centering | right_association",
        pairs(
            "focus-role & local marks",
            "focus-kind & value ending lemma form salience pronouns",
            "focus-kind & class & number",
            "fit & subjects back role",
            "focus-clause & local",
            "focus-place & commas",
            "focus-owns & value",
            "focus-spoken & back",
        ),
        penalty=10,
        keep="focus, focus-role, lemma, role, fit, local, rivals",
    )

    def questions(self, passage: Passage, solved: bool) -> Iterator[Question]:
        pronouns = passage.lexicon.language.pronouns
        discourse, chains = Discourse(passage.lexicon), Chains()
        for number, sentence in enumerate(passage.sentences):
            if sentence.starts_document:
                discourse, chains = Discourse(passage.lexicon), Chains()
            if solved:
                chains.read(sentence, passage.file)
            empty = [word for word in sentence.words if passage.uses.get(word) == EMPTY]
            for word in discourse.follow(passage.parse(sentence), unless=empty):
                if number < passage.context or word.lower not in pronouns or word in empty:
                    continue
                earlier = chains.earlier(sentence, word) if solved else None
                if earlier or not solved:
                    yield _question(passage, discourse, word, earlier)


def _question(
    passage: Passage, discourse: Discourse, focus: Word, earlier: set[tuple[Sentence, int]] | None
) -> Question:
    sentence, pronoun = discourse.parse.sentence, discourse.mention(focus)
    found = discourse.candidates(pronoun)
    places = _by_salience(discourse, {mention.entity for mention, long in found if long["fit"] != "no"})
    predicate, pronouns = _predicate(pronoun), 0
    for mention, long in reversed(found):
        head = mention.phrase.head
        same_place = all(long[key] == pronoun.long[key] for key in ("role", "prep"))
        long["form"] = head.lower if head.upos in ("PRON", "DET") else head.upos + long["det"]
        long["class"] = passage.classes.get(head) or mention.kind or long["form"]
        long["salience"] = places.get(mention.entity, "")
        long["pronouns"] = f"{min(pronouns, 2)}{'+' * (mention.kind == pronoun.kind)}"
        long["parallel"] = f"{bool(predicate) and _predicate(mention) == predicate:d}{same_place:d}"
        pronouns += mention.kind == pronoun.kind
    from_the_left: Counter[str] = Counter()
    for _, long in found:
        long["nth"] = str(min(from_the_left[long["back"]], 3))
        from_the_left[long["back"]] += 1
    features = discourse.about(pronoun) | {"focus-spoken": "yes" if sentence.speaker else "no"}
    candidates = [
        (Site(m.parse.sentence, m.phrase, pronoun.sentence - m.sentence), long) for m, long in found
    ]
    right = None if earlier is None else [(m.parse.sentence, m.phrase.head.id) in earlier for m, _ in found]
    return ask(sentence, focus, features, candidates, right)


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
