"""Hypotheses that a linguist might try (model-written), each said in one line.

One more cannot be said: "speakers repeat the construction of their own previous dative".
"""

from pathlib import Path

import pytest

from biasengine import Model, read_cases

EXAMPLES = Path(__file__).parents[3] / "examples"
SCALE = 'switch({}, "human", 0, "name", 1, 2)'
PAIR = 'lookup("pairs.csv", {}, "pair")'
HYPOTHESES = {
    "datives.csv": {
        "the theme's share matters": "derive(x = theme_length / (theme_length + recipient_length))",
        "length stops mattering at five": 'recode(min(@value, 5), "*_length")',
        "rare verbs behave alike": 'derive(verb = if(count(verb) > 18, verb, "rare"))',
        "only a contrast of pronouns counts": "derive(x = recipient != theme) | drop(recipient, theme)",
        "Latinate verbs differ": 'derive(origin = lookup("origins.csv", verb, "origin")) | drop(verb)',
        "the rarer construction leaves a stronger trace": "stored(1 / count(@class))",
        "long means long for this verb": "derive(x = theme_length - mean(theme_length, verb))",
    },
    "who.yaml": {
        "two phrases are kept, and the subject": 'when(@distance > 2 and @name != "s", drop("*"))',
        "humans are twice as accessible": 'weigh(if(@value == "human", 2, 1))',
        "a comma weakens recency": 'when(prev1 == "comma", decay(0.2), decay(1))',
        "likes interfere": "r2l | weigh(1 / max(1, (@value == s) + (@value == np1) + (@value == np2)))",
        "a scale": f"-> knn(metric=cost(abs({SCALE.format('@value')} - {SCALE.format('@stored')})))",
    },
    "nouns.csv": {
        "the last rhyme decides": "syllables | keep(nucleus1, coda1)",
        "frequent words are no models": "stored(@weight < 100)",
        "monosyllables are apart": 'derive(x = matches(word, "[aeiou].+[aeiou]")) | drop(x) -> knn(like=x)',
        "voicing": f"-> knn(metric=cost(if({PAIR.format('@value')} == {PAIR.format('@stored')}, 0.2, 1)))",
        "early words count more": "stored(1 / age)",
        "similarity is Gaussian, up to a limit": "-> similarity(if(@distance > 6, 0, exp(-@distance**2)))",
        "the last two vowels agree": 'derive(x = matches(word, "([aou][^aeiou]*){2}$|([ei][^aeiou]*){2}$"))',
    },
}
NOUNS = """word,frequency,age,plural
hund,200,2,e
bunt,30,7,s
tag,500,2,e
blume,40,3,n
katze,60,2,n
auto,300,2,s
kino,20,6,s
welt,90,5,en
feld,70,4,er
sofa,5,4,s
"""


@pytest.mark.parametrize(
    ("file", "plan"),
    [pytest.param(file, plan, id=name) for file, own in HYPOTHESES.items() for name, plan in own.items()],
)
def test_a_hypothesis_changes_which_cases_vote_and_how(cli, file, plan):
    Path("origins.csv").write_text("verb,origin\ngive,native\noffer,latin\npromise,latin\n")
    Path("pairs.csv").write_text("sound,pair\np,p\nb,p\nt,t\nd,t\n")
    Path("nouns.csv").write_text(NOUNS)
    if file == "nouns.csv":
        cases = read_cases(file, task="word", weight="frequency", ignore=["age"])
    else:
        cases = read_cases(EXAMPLES / file)

    def neighbours(plan):
        found = (
            Model(plan, jobs=1).fit(cases.take(slice(0, None, 2))).consult(cases, neighbours=True).neighbours
        )
        return [found.row.tolist(), found.stored.tolist(), found.distance.tolist(), found.vote.tolist()]

    assert neighbours(plan) != neighbours("r2l" if plan.startswith("r2l") else "base")
