"""The plan for judging how much a made-up word is like the stored ones."""

from biasengine.plugin import hookimpl


def wordlike() -> str:
    """Make a word as familiar as people find it like the words of a lexicon, in any language.

    As in Bailey and Hahn (2001), two things count: the votes of its 20 nearest words, which fall with the
    number of edits, and the chance of its segments in their context. Each stored word counts once, however
    frequent. For the task `word`. Under this plan, `--measure distance` is OLD20.
    """
    return (
        "biasengine.known_segments | biasengine.whole_word | keep(word) | biasengine.frequency(0)"
        " -> knn(k=20, metric=biasengine.edit_distance, vote=biasengine.gcm(4))"
        " -> biasengine.phonotactics"
    )


@hookimpl
def biasengine_plans() -> list[object]:
    return [wordlike]
