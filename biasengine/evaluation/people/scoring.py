"""From a plan's votes to each item's score: the probability of its answer, or of any answer in its pool."""

from dataclasses import dataclass, field

import numpy as np

from biasengine.cases.arrays import Bools, Floats, Ints
from biasengine.cases.casebase import CaseBase
from biasengine.cases.symbols import Symbols
from biasengine.core.errors import ExpressionError
from biasengine.evaluation.people.responses import Responses
from biasengine.plan.plan import Plan
from biasengine.plugin.functions import read_formula
from biasengine.plugin.registry import Registry
from biasengine.plugin.scores import Judged, judge, vote_shares


def pools_of(pool: str, registry: Registry, cases: CaseBase, answers: Symbols) -> Symbols:
    """The pool that the formula `pool` gives each of `answers` to these `cases`; `none` for nil."""
    formula = read_formula(pool, registry)
    if formula.supplied != {"answer"} or formula.learns:
        hint = "It computes from @answer and the problem case alone, as in: last(@answer, 2)"
        raise ExpressionError("this formula cannot name an answer's pool", hint, span=formula.span)
    formula.check_names([*cases.batch.names, *cases.carried], cases.class_name)
    found = formula.evaluate(cases.batch, {"answer": answers}).texts()
    return Symbols.of([name or "none" for name in found.tolist()])


@dataclass(eq=False)
class ItemScorer:
    """Scores the items of `responses`. Plans that vote for the same answers share the matching."""

    responses: Responses
    registry: Registry
    _matched: dict[tuple[bytes, tuple[str, ...]], tuple[Bools, Floats]] = field(default_factory=dict)

    def scores(self, judged: Judged, plan: Plan) -> Floats:
        """Each item's score, given the answers of `plan`.

        Where its last stage has a `lapse`, that share of the votes is spread again, so that the answers which
        only people gave get their part of it.
        """
        last = plan.answer_stages[-1:]
        lapse = float(last[0].keywords.get("lapse", 0)) if last else 0.0
        if judged.answers.numeric or (
            self.responses.kind == "ratings" and not (lapse or self.responses.pool)
        ):
            return self.responses.marks(judged)[:, 0]
        item, voted, shares = vote_shares(judged.answers)
        if (key := (item.tobytes(), tuple(voted.tolist()))) not in self._matched:
            self._matched = {key: self._match(judged, item, voted)}
        counts, guesses = self._matched[key]
        beyond_guessing = (shares - lapse / np.bincount(item)[item]).clip(min=0)
        return np.asarray(np.bincount(item, beyond_guessing * counts, len(guesses)) + lapse * guesses)

    def _match(self, judged: Judged, item: Ints, voted: Symbols) -> tuple[Bools, Floats]:
        """Which votes count for their item; and the share of each item's possible answers that would."""
        responses, unvoted = self.responses, dict[int, set[str]]()
        for problem, answer in zip(responses.given[0].tolist(), responses.given[1], strict=True):
            unvoted.setdefault(problem, set()).add(answer)
        for problem, answer in zip(responses.problem[item].tolist(), voted, strict=True):
            unvoted.get(problem, set()).discard(answer)
        more = [sorted(unvoted.get(problem, ())) for problem in responses.problem.tolist()]
        items = np.concatenate([item, np.repeat(np.arange(len(more)), list(map(len, more)))])
        answers = Symbols.concatenate([voted, Symbols.of([answer for own in more for answer in own])])
        if responses.pool is None:
            counts = judge(judged.task, responses.cases, answers, items)
        else:
            pools = pools_of(responses.pool, self.registry, responses.cases.take(items), answers)
            counts = pools.codes_in(responses.pools.vocabulary) == responses.pools.codes[items]
        return counts[: len(item)], np.bincount(items, counts) / np.bincount(items)
