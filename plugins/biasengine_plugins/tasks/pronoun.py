"""Third-person pronouns, within and across sentences."""

from collections.abc import Iterator

import numpy as np

from biasengine.plugin import NONE, Batch, InputError, Symbols, hookimpl
from biasengine_plugins.parser import gold
from biasengine_plugins.parser.discourse import Discourse
from biasengine_plugins.parser.state import coarse, name
from biasengine_plugins.tasks._linking import Focus, LinkingTask, ranked
from biasengine_plugins.treebank import Sentence, Treebank, Word


class Pronoun(LinkingTask):
    """Links each pronoun to an earlier mention of what it stands for."""

    name = "pronoun"
    key = "Antecedent"

    @property
    def recommended(self) -> str:
        return ranked(
            "candidates(none=false) | agreement | centering | right_association"
            " | cross(focus-role, [local, marks]) | cross(focus-kind, [value, ending, lemma])"
            " | cross(fit, [subjects, back, role]) | cross(focus-clause, local) | cross(focus-place, commas)"
            " | cross(focus-owns, value)",
            learned="penalty=10, odds=8",
            decay=0.1,
        )

    def foci(self, part: Treebank, solved: bool) -> Iterator[Focus]:
        wanted = self.words or self.language.pronouns
        if solved and part.sentences:
            self._require_entities(part)
        discourse, chains = Discourse(self.lexicon), _Chains()
        for number, sentence in enumerate([*part.before, *part.sentences], -len(part.before)):
            if sentence.starts_document:
                discourse, chains = Discourse(self.lexicon), _Chains()
            if solved:
                chains.read(sentence, part.file)
            for word in discourse.read(sentence):
                if number < 0 or word.lower not in wanted:
                    continue
                earlier = chains.earlier(sentence, word) if solved else set()
                if earlier or not solved:
                    yield _focus(discourse, word, earlier if solved else None)

    def _require_entities(self, part: Treebank) -> None:
        wanted = self.words or self.language.pronouns
        words = [word for sentence in part.sentences for word in sentence.words]
        if any(word.lower in wanted for word in words) and not any(word.misc("Entity") for word in words):
            raise InputError(
                "no word has `Entity=` in MISC, and the task `pronoun` learns from those brackets",
                "Fit and evaluate on a treebank with coreference, such as GUM."
                " For answers on other text, use `biasengine predict`.",
                file=part.file,
                line=part.sentences[0].line or None,
            )

    def default(self, cases: Batch, commonest: str) -> Symbols:
        """The most recent phrase that may fit the pronoun; else the most recent."""
        if not cases.names:
            return Symbols.of([NONE] * len(cases))
        best = (cases.order + (cases.attribute("rivals") == "0") * len(cases.names)).argmax(axis=1)
        return Symbols.of(found or NONE for found in cases.origin[np.arange(len(cases)), best])


class _Chains:
    """A document's annotated mentions so far, by entity."""

    def __init__(self) -> None:
        self.words: dict[str, set[tuple[Sentence, int]]] = {}
        self.entity: dict[int, str] = {}

    def read(self, sentence: Sentence, file: str) -> None:
        tree, self.entity = gold.Tree(sentence), {}
        for head, entity, _ in gold.mentions(sentence, file):
            self.entity.setdefault(head, entity)  # a word that heads several stands for the innermost
            self.words.setdefault(entity, set()).update((sentence, i) for i in tree.stand_ins(head))

    def earlier(self, sentence: Sentence, word: Word) -> set[tuple[Sentence, int]]:
        chain = self.words.get(self.entity.get(word.id, ""), set())
        return chain - {(sentence, i) for i in range(word.id, len(sentence.words) + 1)}


def _focus(discourse: Discourse, word: Word, earlier: set[tuple[Sentence, int]] | None) -> Focus:
    parse, pronoun, owned = discourse.parse, discourse.mention(word), discourse.owned.get(word.id)
    features = {
        f"focus-{key}": pronoun.long[key] for key in ("number", "gender", "role", "prep", "clause")
    } | {
        "focus-kind": pronoun.kind,
        "focus-wants": pronoun.wants,
        "focus-place": coarse(word.id - 1),
        "focus-owns": parse.lemma(owned.head.id) if owned else "",
    }
    chosen = discourse.candidates(pronoun)
    named = dict(zip(name([(mention.parse, mention.phrase) for mention, _ in chosen]), chosen, strict=True))
    options = None
    if earlier is not None:
        options = [
            n for n, (m, _) in reversed(named.items()) if (m.parse.sentence, m.phrase.head.id) in earlier
        ]
    constituents = {label: long for label, (_, long) in named.items()}
    return Focus(parse.sentence, word, constituents, {"focus": word.lower}, features, options)


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pronoun]
