"""Twenty model-written hypotheses, put in plain words before they were put in the language."""

import csv
import functools
from pathlib import Path

import pytest

from biasengine import Case, Model, read_cases

EXAMPLES = Path(__file__).parents[2] / "examples"
NOUNS = (
    "hat-ak hit-ek kap-ak kep-ek bad-ok tip-ek dob-ok "
    "kabat-ok kerek-ek papir-ok sofor-ok ebed-ek alap-ok elefant-ok"
)

# The hypothesis, its cases, and its line. All but the last seven were right at the first try.
HYPOTHESES = [
    (
        "What matters is the theme's share of the total length, and past ten words more makes no difference.",
        "datives",
        "derive(share = min(theme_length, 10) / (min(theme_length, 10) + min(recipient_length, 10)))"
        ' | drop("*_length")',
    ),
    (
        "Harmonic alignment: what counts is how many scales favour the recipient.",
        "datives",
        'derive(aligned = (recipient == "pronoun") + (animate == "yes") + (recipient_length < theme_length))'
        " | keep(aligned)",
    ),
    (
        "Verbs that were met fewer than five times have no preferences of their own.",
        "datives",
        'recode(if(count(@value) < 5, "rare", @value), verb)',
    ),
    ("Each verb has a bias, and verbs of like bias behave alike.", "datives", "rates(verb) | drop(verb)"),
    (
        "A theme is heavy relative to what is usual for its verb.",
        "datives",
        "derive(heavy = zscore(theme_length, verb))",
    ),
    ("Exemplars of the rarer construction are remembered better.", "datives", "stored(1 / count(@class))"),
    (
        "A pronoun may be modelled on a noun, but hardly a noun on a pronoun.",
        "datives",
        'base -> knn(metric=cost(if(@value == "pronoun", 0.2, 1), recipient, theme))',
    ),
    (
        "All that matters is whether the last letter is a sibilant, and the one before it a vowel.",
        "plurals",
        'derive(sibilant = last in ["s", "x", "z", "h"], vowel = second in ["a", "e", "i", "o", "u"])'
        " | keep(sibilant, vowel)",
    ),
    (
        "Vowels count half as much as consonants.",
        "inflect",
        'r2l | weigh(if(matches(@value, "[aeiou]"), 0.5, 1))',
    ),
    (
        "Voiced and voiceless counterparts are nearly the same sound.",
        "inflect",
        'r2l -> knn(metric=cost(if(join(@value, @stored) in ["p&b", "b&p", "t&d", "d&t"], 0.2, 1)))',
    ),
    (
        "Both edges of a word are salient, and its middle is not.",
        "inflect",
        "r2l | weigh(1 / (1 + min(@order, @distance)))",
    ),
    (
        "Only the three nearest phrases are available, but the subject always is.",
        "who",
        'r2l | when(@distance > 3 and @name != "s", drop("*"))',
    ),
    (
        "A rare word is tagged by its shape and context, and a frequent one by itself.",
        "pos",
        "when(count(word) < 5, drop(word), keep(word))",
    ),
    (
        'Recency counts three times as much for "of".',
        "ppattach",
        'r2l | base + when(focus == "of", recency*3, recency)',
    ),
    (
        "One's own speech counts three times as much as other people's.",
        "datives",
        'derive(own = speaker) | weigh(if(@name == "own", log(3), nil)) -> similarity(exp(-@distance))',
    ),
    (
        "Vowel harmony: the last vowel decides, however far from the end.",
        "inflect",
        'whole_word | derive(vowel = extract(word, ".*([aeiou])")) | keep(vowel)',
    ),
    (
        "Words with as many syllables inflect alike.",
        "inflect",
        'whole_word | derive(syllables = occurrences(word, "[aeiou]+")) | keep(syllables)',
    ),
    (
        "Pronouns are poor hosts for a relative clause.",
        "relpron",
        'r2l -> choice(gcm, bias=if(@upos == "PRON", 0.2, 1))',
    ),
    # `relpron` has no `gap`.
    (
        "Memory fades with the words that intervene, not the phrases.",
        "ppattach",
        "r2l | weigh(1 / (1 + @gap))",
    ),
    # No formula reads another case, so the prime must be a column.
    ("Priming: speakers repeat the construction that they last used.", "datives", None),
]
WITHOUT = {
    "r2l -> choice": "r2l -> choice(gcm)",
    "r2l -> knn": "r2l -> knn",
    "base -> knn": "base -> knn",
    "r2l | base": "r2l | base + recency",
    "r2l": "r2l",
    "derive(own": "base -> similarity(exp(-@distance))",
    "": "base",
}
"""By how a line starts, the plan without its hypothesis."""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twenty")
    header, *rows = csv.reader((EXAMPLES / "datives.csv").read_text().splitlines())
    spoken = [["speaker", *header], *([f"s{n % 7}", *row] for n, row in enumerate(rows[::3]))]
    (folder / "datives.csv").write_text("\n".join(map(",".join, spoken)))
    nouns = (f"{noun.partition('-')[0]}\t{noun.replace('-', '')}\tN;PL" for noun in NOUNS.split())
    (folder / "nouns.tsv").write_text("\n".join(nouns))
    files = {
        "datives": (folder / "datives.csv", {"group": "speaker"}),
        "plurals": (EXAMPLES / "plurals.csv", {}),
        "who": (EXAMPLES / "who.yaml", {}),
        "inflect": (folder / "nouns.tsv", {"task": "inflect"}),
    }

    @functools.cache
    def cases(name):
        file, options = files.get(name, (EXAMPLES / "sentences.conllu", {"task": name}))
        return read_cases(file, **options)

    return cases


def votes(plan, cases):
    answers = Model(plan if "->" in plan else f"{plan} -> gcm", jobs=1).fit(cases[::2]).predict(cases)
    return [answers.votes(case) for case in range(len(answers))]


@pytest.mark.parametrize(("name", "line"), [row[1:] for row in HYPOTHESES if row[2]], ids=range(19))
def test_a_hypothesis_is_one_line_and_changes_the_votes(read, name, line):
    plain = next(other for start, other in WITHOUT.items() if line.startswith(start))
    assert votes(line, read(name)) != votes(plain, read(name))


@pytest.mark.parametrize("plan", ["base", "r2l", "candidates"])
def test_a_bias_of_choice_reads_the_constituent_that_an_answer_names(plan):
    phrases = {"s": {"value": "human", "upos": "PRON"}, "do": {"value": "human", "upos": "NOUN"}}
    stored = [Case(constituents=phrases, class_=answer) for answer in ("s", "do", "none")]
    model = Model(f'{plan} -> choice(knn, bias=if(@upos == "PRON", 0.5, 1))').fit(stored)
    found = model.predict([Case(constituents=phrases)]).votes(0)
    assert found == pytest.approx({"s": 0.2, "do": 0.4, "none": 0.4})
