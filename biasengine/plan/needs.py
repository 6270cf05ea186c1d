"""Whether cases have what a stage says that it needs."""

from biasengine.cases.batch import Batch, RowKind
from biasengine.core.errors import ExpressionError
from biasengine.plan.plan import Stage
from biasengine.plugin.hooks import PHASES
from biasengine.plugin.offers import Offer
from biasengine.plugin.registry import Registry

_REMEDIES = {
    "constituents": "Constituents come from a YAML case file, a treebank with --task, or --task inflect.",
    "positions": "Give each column its distance from the focus, as in --positions 2,1,1,2.",
    "words": "Words come from lemmas and their forms, with --task inflect.",
    "letters": "Letters come from words and their symbols, with --task transcribe.",
    "words or letters": "They come with --task word, --task inflect or --task transcribe.",
    "candidates": "Put `candidates` before it.",
}


class UnmetNeedError(ExpressionError):
    """A plan does not suit these cases. A search passes over such a plan."""


def unmet(offer: Offer, rows: Batch) -> str | None:
    """The first need of `offer` that `rows` do not meet."""
    are_letters = rows.source is not None and {"letter", "left1"} <= {*rows.names}
    for need in offer.needs:
        if need == "constituents":
            met = rows.kind is RowKind.REFERRING or bool(rows.slots.any())
        elif need == "positions":
            met = rows.refers or bool((rows.distance >= 0).any())
        elif need == "words":
            met = rows.of_words
        elif need == "letters":
            met = are_letters
        elif need == "words or letters":
            met = rows.of_words or are_letters
        elif need == "candidates":
            met = rows.kind is RowKind.CANDIDATES
        else:
            met = need in rows.constituents.attributes
        if not met:
            return need
    return None


def require(stage: Stage, rows: Batch, registry: Registry) -> None:
    """Raise an `UnmetNeedError` unless `rows` have all that `stage` and its arguments need."""
    for part in (stage, *stage.inner):
        if need := unmet(part.offer, rows):
            usable = sorted(offer.name for offer in registry.offers(*PHASES) if not unmet(offer, rows))
            what = need if need in _REMEDIES else f"constituents with the attribute `{need}`"
            remedy = _REMEDIES.get(need, f"Give it in their long form: {{value: human, {need}: …}}.")
            if need == "constituents" and rows.kind is RowKind.CANDIDATES:
                remedy = "Put it before the bias that makes the candidates."
            elif need in ("words", "constituents") and rows.source is not None:
                remedy = "Put it before the bias that makes several rows of a case, such as `letters`."
            raise UnmetNeedError(
                f"`{part.offer.name}` needs {what}, and these cases have none",
                f"{remedy}\nThe biases that suit these cases are: {', '.join(usable)}.",
                span=part.span,
            )
