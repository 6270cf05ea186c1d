"""Features for a word as a whole."""

from biasengine.plugin import Batch, Classes, State, hookimpl, needs
from biasengine_plugins.words.edits import is_mark
from biasengine_plugins.words.vowels import Vowels, find_vowels
from biasengine_plugins.words.word import Word, lemmas_of, tag_sets_of


@needs("words")
class WordShape:
    """Describe a word by stretches and patterns, which single segments do not capture.

    It adds `end1` to `end6` and `start1` to `start5`, the last and first so many letters or sounds;
    `vowel1`, `vowel2` and `vowels`, the last vowel, the one before and both; `vowel_count`; `outline`, the
    word as consonants and vowels (`CVCC`), with its last one to four as `outline1`…; `pattern`, the same
    with the vowels kept (`CiCC`); `initial`, `phrase`, `lemma`, and `tags`, all the tags as one value.
    A column that has one of these names stays as it is.
    """

    uses_case_weights = True

    def fit(self, cases: Batch, classes: Classes) -> State:
        return find_vowels([lemma.units for lemma in lemmas_of(cases)])

    def apply(self, state: State, cases: Batch) -> Batch:
        vowels = Vowels(state)
        shapes = [_shape(lemma, vowels) for lemma in lemmas_of(cases)]
        features = {name: [shape[name] for shape in shapes] for name in (shapes[0] if shapes else ())}
        features["tags"] = [";".join(sorted(tags)) for tags in tag_sets_of(cases)]
        return cases.with_features({name: own for name, own in features.items() if name not in cases.names})


def _shape(word: Word, vowels: Vowels) -> dict[str, str]:
    units, join = word.units, " ".join if word.spaced else "".join
    own = [unit for unit in units if unit in vowels]
    kinds = ["V" if unit in vowels else unit if unit == " " or is_mark(unit) else "C" for unit in units]
    letters = "".join(kind for kind in kinds if kind in "CV")
    return {
        **{f"end{size}": join(units[-size:]) for size in range(1, 7)},
        **{f"start{size}": join(units[:size]) for size in range(1, 6)},
        "vowel1": join(own[-1:]),
        "vowel2": join(own[-2:-1]),
        "vowels": join(own[-2:]),
        "vowel_count": str(len(own)),
        "outline": "".join(kinds),
        **{f"outline{size}": letters[-size:] for size in range(1, 5)},
        "pattern": join(unit if kind == "V" else kind for unit, kind in zip(units, kinds, strict=True)),
        "initial": "capital" if units[0].istitle() else kinds[0],
        "phrase": "yes" if " " in units else "no",
        "lemma": join(units),
    }


@hookimpl
def biasengine_relabel_biases() -> list[object]:
    return [WordShape]
