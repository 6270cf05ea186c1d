"""Third-person pronouns, within and across sentences."""

from collections.abc import Iterator

import numpy as np

from biasengine.plugin import NONE, Batch, InputError, Symbols, hookimpl
from biasengine_plugins.parser.discourse import Discourse
from biasengine_plugins.parser.gold import Chains
from biasengine_plugins.parser.linking import Focus, LinkingTask, ranked
from biasengine_plugins.parser.state import name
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
        discourse, chains = Discourse(self.lexicon), Chains()
        for number, sentence in enumerate([*part.before, *part.sentences], -len(part.before)):
            if sentence.starts_document:
                discourse, chains = Discourse(self.lexicon), Chains()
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


def _focus(discourse: Discourse, word: Word, earlier: set[tuple[Sentence, int]] | None) -> Focus:
    parse, pronoun = discourse.parse, discourse.mention(word)
    chosen = discourse.candidates(pronoun)
    named = dict(zip(name([(mention.parse, mention.phrase) for mention, _ in chosen]), chosen, strict=True))
    options = None
    if earlier is not None:
        options = [
            n for n, (m, _) in reversed(named.items()) if (m.parse.sentence, m.phrase.head.id) in earlier
        ]
    constituents = {label: long for label, (_, long) in named.items()}
    return Focus(parse.sentence, word, constituents, {"focus": word.lower}, discourse.about(pronoun), options)


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Pronoun]
