"""Semantic-class tagging."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from biasengine.plugin import Bools, CaseBase, Classes, Ints, Predictor, State, Symbols, hookimpl
from biasengine_plugins.parser import wordnet
from biasengine_plugins.parser.gold import mentions
from biasengine_plugins.parser.steps import Decisions, NewModel, Passage, StepModel, StepTask, decisions_of
from biasengine_plugins.tagging.common import in_groups, require_classes, usual_classes
from biasengine_plugins.tagging.history import CLAUSE
from biasengine_plugins.tagging.window import TreebankWindow, spelling
from biasengine_plugins.treebank import Sentence, Treebank, Word

_NOUNS = ("NOUN", "PROPN")
_VERBS = ("VERB", "AUX")
_VERB_REACH = 4


class Semclass(StepTask):
    """Give the head of each phrase its semantic class, as `SemClass=` in the MISC column.

    It learns general classes from the types in `Entity=`, for the noun that heads each mention, or specific
    ones from `Supersense=`, for verbs too. A case is that of `pos`, with the tags, lemmas and FEATS known.
    """

    name, key = "semclass", "SemClass"
    needs = "`Entity=` or `Supersense=` in MISC"
    recommended = """ambiguity(lemma, [phrase-first, phrase-last, left-noun, right-noun]) | guess(pairs=[
        "lemma lemma-classes phrase-last-usual phrase-before phrase-size & tag",
        "phrase-determiner & tag & feats", "left-noun-usual & phrase-before",
        "right-noun-usual & phrase-after"], passes=5, averaged=3, least=0.05, keep=[lemma, category])
        | uniform + 2*focus(guess) -> knn(k=50, vote=exponential)"""

    def extract(self, part: Treebank, solved: bool) -> CaseBase:
        self.prepare(part)
        window = TreebankWindow(part.sentences)
        if not solved:
            wanted = _to_answer(window.words, self.state)
            return window.named(window.cases(self._features(window), None, wanted), wanted)
        general, kinds = _general(part), _kinds(part)
        require_classes(part, kinds, "a type in `Entity=` or `Supersense=` in its MISC column")
        cases = window.named(window.cases(self._features(window), kinds, kinds.present), kinds.present)
        if not self.tagger:
            return cases
        # A word that the tagger took for no noun gets no answer from `write`, and so counts as wrong.
        answered = _to_answer(window.words, {"verbs": not general})[kinds.present]
        labels = cases.classes.labels
        return replace(
            cases, classes=Classes(np.where(answered, cases.classes.codes, len(labels)), (*labels, ()))
        )

    def stored_classes(self, cases: CaseBase) -> Classes:
        return in_groups(cases)

    def baselines(self, training: CaseBase, problems: CaseBase) -> Mapping[str, Symbols]:
        return {"lookup": usual_classes(training, problems, "lemma")}

    def learn(self, parts: Iterable[Treebank], state: State) -> State:
        """Whether verbs have classes too."""
        words = (w for part in parts if not _general(part) for w in part.words if w.misc("Supersense"))
        tags = {word.column("upos") for word in words}
        return {"verbs": not tags.isdisjoint(_VERBS) or bool(state and state["verbs"])}

    def fit_in_pipeline(self, passages: Sequence[Passage], new_model: NewModel) -> "StepModel | None":
        """All nouns get their classes: held-out guesses, for those that it learns from."""
        taught = _annotated(passages, "Entity") or _annotated(passages, "Supersense")
        cases = CaseBase.concatenate([self.extract(part, solved=True) for part in taught])
        if not len(cases):
            return None
        model = new_model(task="biasengine.semclass")
        provenance = replace(cases.provenance, options=model.options, task_state=self.learn(taught, None))
        guesses = model.fit(replace(cases, provenance=provenance)).rows.column("guess")
        words = (w for part in taught for w in itertools.compress(part.words, _kinds(part).present))
        held_out = dict(zip(words, guesses, strict=True))
        for passage in passages:
            self.decide(passage, model, votes=False)
            passage.classes |= {word: held_out[word] for word in passage.classes.keys() & held_out.keys()}
        return model

    def decide(self, passage: Passage, model: Predictor, votes: bool) -> Decisions:
        window = TreebankWindow(passage.whole.sentences)
        wanted = _to_answer(window.words, model.task_state)
        if not (words := list(itertools.compress(window.words, wanted))):
            return {}
        answers = model.predict(window.cases(self._features(window), None, wanted))
        passage.classes = dict(zip(words, answers.predictions, strict=True))
        return decisions_of(words, answers, votes)

    def _features(self, window: TreebankWindow) -> dict[str, Symbols]:
        words = window.words
        tags = Symbols.of([word.upos for word in words])
        lemmas = Symbols.of([word.lemma or word.form for word in words]).map(spelling)
        classes = Symbols.of(map(self.lexicon.semantic_class, words)).where(tags.isin([*_NOUNS, "PRON"]))
        return {
            **window.features(),
            "lemma": lemmas,
            "tag": tags,
            "feats": Symbols.of([word.feats for word in words]),
            "category": classes,
            **window.around(tags, "-tag"),
            **window.around(classes, "-category", 1),
            **CLAUSE.given(lemmas, tags, window.first),
            **_phrase(window, tags, lemmas),
            **self._senses(window, tags, lemmas),
        }

    def _senses(self, window: TreebankWindow, tags: Symbols, lemmas: Symbols) -> dict[str, Symbols]:
        """What the lexicon says of the focus and of the nouns near it."""
        if self._lexicon is None:
            return {}
        is_noun = tags.isin(_NOUNS)
        senses = Symbols.of(map(self.lexicon.sense, window.words)).where(is_noun | tags.isin(_VERBS))
        found = {"sense": senses}
        if nouns := self.lexicon.wordnet:
            asked, places = lemmas.where(is_noun).join(tags, "\t").distinct()
            table = [nouns.describe(text.partition("\t")[0], text.endswith("PROPN")) for text in asked]
            found = {
                name: Symbols.of([row[i] for row in table])[places] for i, name in enumerate(wordnet.FEATURES)
            }
            found["sense"] = Symbols.of(np.where(is_noun, found["sense"], senses))
        near = _landmarks(window, tags)
        return found | {
            f"{name}-sense": window.at(found["sense"], near[name])
            for name in ("phrase-last", "left-noun", "right-noun")
        }


def _annotated(passages: Sequence[Passage], key: str) -> list[Treebank]:
    """For each passage that has any, the documents in which some word has `key` in its MISC column."""
    parts = []
    for passage in passages:
        grouped = itertools.groupby(passage.part.sentences, lambda sentence: sentence.document)
        documents = (Treebank(list(sentences)) for _, sentences in grouped)
        taught = [one for one in documents if any(word.misc(key) for word in one.words)]
        parts.append(Treebank([sentence for one in taught for sentence in one.sentences], passage.part.file))
    return [part for part in parts if part.sentences]


def _to_answer(words: list[Word], state: State) -> Bools:
    tags = _NOUNS + _VERBS if state and state["verbs"] else _NOUNS
    return np.array([word.upos in tags for word in words], bool)


def _general(part: Treebank) -> bool:
    """Whether it has entity types, which then are the classes even if it has supersenses too."""
    return any(word.misc("Entity") for word in part.words)


def _kinds(part: Treebank) -> Symbols:
    """The class of each word of `part`, or nil."""
    general = _general(part)
    return Symbols.of([kind for one in part.sentences for kind in _classes(one, general, part.file)])


def _classes(sentence: Sentence, general: bool, file: str) -> list[str]:
    """Each word's class, if it has one. A word that heads several mentions stands for the innermost."""
    if not general:
        return [word.misc("Supersense") for word in sentence.words]
    types = {head: kind for head, _, kind in reversed(list(mentions(sentence, file)))}
    return [types.get(word.id, "") if word.column("upos") in _NOUNS else "" for word in sentence.words]


def _landmarks(window: TreebankWindow, tags: Symbols) -> dict[str, Ints]:
    """For each word, the places of the ends of its simple noun phrase and of the words that go with it."""
    is_noun = tags.isin(_NOUNS)
    inside = is_noun | tags.isin(("ADJ", "NUM")) | (window.word == "-")
    first = np.maximum(window.before(~inside) + 1, window.start)
    last = np.minimum(window.after(~is_noun), window.end) - 1
    possessive = np.array([bool(word.feature("Poss")) for word in window.words], bool)
    determined = (tags.isin(("DET", "PART")) | possessive)[first - 1] & (first > window.start)
    verb = window.after(tags == "VERB")[last]
    return {
        "phrase-first": first,
        "phrase-last": last,
        "phrase-determiner": np.where(determined, first - 1, -1),
        "phrase-before": first - 1 - determined,
        "phrase-after": last + 1,
        "left-noun": window.before(is_noun)[first],
        "right-noun": window.after(is_noun)[last],
        "right-verb": np.where(verb - last <= _VERB_REACH, verb, -1),
    }


def _phrase(window: TreebankWindow, tags: Symbols, lemmas: Symbols) -> dict[str, Symbols]:
    """The focus word's phrase and its surroundings, which the paper's window is often too short for."""
    near = _landmarks(window, tags)
    left, right = (np.minimum(abs(near[end] - window.place), 2) for end in ("phrase-first", "phrase-last"))
    return {
        **{name: window.at(lemmas, places) for name, places in near.items()},
        **{f"{name}-tag": window.at(tags, near[name]) for name in ("phrase-before", "phrase-after")},
        "phrase-size": Symbols.of(left).join(Symbols.of(right), "+"),
    }


@hookimpl
def biasengine_tasks() -> list[object]:
    return [Semclass]
