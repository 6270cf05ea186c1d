"""The plan for rating the forms of made-up words."""

from biasengine.plugin import hookimpl


def wug() -> str:
    """Score the forms of made-up words as people rate them, in any language (Berko 1958).

    Every stored word votes, once however frequent it is, and the more the more of its last syllables it
    shares with the problem word. The start of the form has a vote of its own. A form gains if its segments
    often follow each other in the stored forms. For the task `inflect`.
    """
    return (
        "biasengine.known_segments | biasengine.syllables | biasengine.word_shape"
        ' | base(missing=100)*0.01 + decay(1)*7 + focus("end?")*0.7 | biasengine.frequency(0)'
        " -> biasengine.piecewise(k=all, apart=start, spelling=0, paradigms=0)"
        " -> biasengine.phonotactics(0.25, context=1) -> biasengine.scaling(0.55)"
    )


@hookimpl
def biasengine_plans() -> list[object]:
    return [wug]
