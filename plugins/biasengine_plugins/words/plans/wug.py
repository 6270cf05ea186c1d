"""The plan for rating the forms of made-up words."""

from biasengine.plugin import hookimpl


def wug() -> str:
    """Score the forms of made-up words as people rate them, in any language (Berko 1958).

    Every stored word votes, once however frequent it is, and the more the more of its end it shares with
    the problem word. The start of the form has a vote of its own. For the task `inflect`.
    """
    return (
        "biasengine.known_segments | r2l | biasengine.word_shape"
        ' | base(missing=100)*0.01 + decay(1)*7 + focus("end?")*0.5 | biasengine.frequency(0)'
        " -> biasengine.piecewise(k=all, apart=start, spelling=0.2, paradigms=0, scaling=0.85)"
    )


@hookimpl
def biasengine_plans() -> list[object]:
    return [wug]
