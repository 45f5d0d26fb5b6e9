"""Learning from answers: find the reading that gives them, and put it above those that do not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from clew.agent.comparing import normal, overlap
from clew.agent.interpreting import (
    USUAL_SEARCH,
    WIDE_SEARCH,
    Candidate,
    candidates,
    extracted,
    parser_for,
)
from clew.agent.knowledge import View
from clew.agent.learning.chains import chains
from clew.agent.learning.policy import Meaning, Policy
from clew.agent.parser.shapes import Shape, without_other
from clew.agent.workflow.decomposition import decompose
from clew.agent.workflow.scheduling import solve
from clew.graph_store.beliefs import Belief
from clew.graph_store.folding import fold

MARGIN = 4.0
"""How far, in log odds, a reading that a user vouched for is put above each rival."""
LEAST_FIT = 0.5
MAX_RUNS = 120
"""Readings run in the search for one that gives the answers."""
_RIVALS = 8
_FAR_FETCHED = 4.0
"""A reading this much less likely than one that holds the answers given fits them by chance."""
_UNASKED = 2.5
"""No word asks for a filter or a ranking that makes a reading this much less likely."""


class Lesson:
    """A question with the answers that it should get; none means that it should get `unknown`.

    Unless they are `complete`, the answers may be only some of the right ones.
    """

    def __init__(
        self, text: str, answers: Sequence[str], view: View, *, complete: bool, earlier: str = ""
    ) -> None:
        self.text, self._answers, self._complete = text, answers, complete
        self._view, self._earlier = view, earlier
        self._question = extracted(text, view)[0]
        self._candidates: dict[object, Candidate] = {}
        self._fits: dict[object, float] = {}
        self._holders: dict[object, Meaning] = {}
        """The readings that give every answer, and others."""
        self._tried: set[Shape] = set()
        self._widened = False
        self.best: Candidate | None = None
        """The reading that gives the answers, once `study` has found one."""
        self.doubted: tuple[Meaning, Meaning] | None = None
        """A reading that gives the answers and more, and a far less likely one that merely narrows
        it to them. One example cannot tell that from an incomplete list of answers."""
        self.is_wary = False
        """Whether such a narrowing is passed over."""

    @property
    def is_exact(self) -> bool:
        return self.best is not None and self._fits[self.best.reading.identity] == 1

    def study(self, policy: Policy, user: str) -> list[Belief]:
        """Changes the policy as little as the lesson needs, and returns the changes."""
        view = replace(self._view, policy=policy, _outcomes={})
        phrases = {each.meaning.phrase for each in self._candidates.values()}
        if not phrases or not self._tried.issuperset(policy.shapes(phrases)):
            self._propose(view, USUAL_SEARCH, policy.shapes(phrases))
        self.best = self._explanation(view, _RIVALS)
        if not self._widened and (self.best is None or self._fit(self.best, view) < 1):
            self._widened = True
            self._propose(view, WIDE_SEARCH, None)
        self.best = self._explanation(view, MAX_RUNS)
        if self.best is None:
            return []
        needed = self._fit(self.best, view)
        better, changes = self.best.described, []
        for _ in range(_RIVALS):
            rival = next(
                (c for c in self._close(view, better) if self._fit(c, view) < needed), None
            )
            if rival is None or not (
                made := policy.separate(better, rival.described, MARGIN, user)
            ):
                break
            changes += made
        return changes

    def _propose(self, view: View, search: tuple[int, float], shapes: list[Shape] | None) -> None:
        parser = parser_for(self._question, view, self._earlier)
        if shapes is None:
            hits = view.space.names.exact(map(fold, self._answers[:20]))
            ends = {label for hit in hits for label in hit.labels}
            walks = (self._question, parser.schema)
            shapes = chains(*walks, ends, view.settings.max_hops) if ends else []
            if not ends or len(self._answers) == 1:
                shapes += chains(*walks, (), min(view.settings.max_hops, 2 - bool(ends)))
        self._tried.update(shapes)
        for found in candidates(parser, view, search, shapes):
            self._candidates.setdefault(found.reading.identity, found)
            self._tried.add(found.meaning.shape)

    def _ranked(self, view: View) -> list[Candidate]:
        return sorted(self._candidates.values(), key=lambda c: -view.policy.score(c.meaning))

    def _close(self, view: View, better: Meaning) -> Iterator[Candidate]:
        least = view.policy.score(better) - MARGIN
        return (c for c in self._ranked(view)[:MAX_RUNS] if view.policy.score(c.meaning) > least)

    def _explanation(self, view: View, runs: int) -> Candidate | None:
        """The likeliest reading that fits exactly; failing that, the one that fits best."""
        best, best_fit = None, LEAST_FIT - 1e-9
        for candidate in self._ranked(view):
            if best and not self._complete and _is_far_fetched(candidate.meaning, best.meaning):
                continue
            runs -= candidate.reading.identity not in self._fits
            if runs < 0 or best_fit == 1:
                break
            if (fit := self._fit(candidate, view)) <= best_fit:
                continue
            wider = (each for each in self._holders.values() if _narrows(candidate.meaning, each))
            if self.is_wary and (plain := next(wider, None)):
                self.doubted = self.doubted or (plain, candidate.meaning)
            else:
                best, best_fit = candidate, fit
        return best

    def _fit(self, candidate: Candidate, view: View) -> float:
        key, plan = candidate.reading.identity, candidate.reading.plan
        if key not in self._fits:
            outcome = solve(decompose(plan), view.run).outcome if plan else None
            names = outcome.names if outcome else ()
            self._fits[key] = overlap(names, self._answers)
            if self._answers and self._fits[key] < 1:
                holds = set(map(normal, self._answers)) <= set(map(normal, names))
                if holds:
                    self._holders[key] = candidate.meaning
                if not self._complete:  # The fewer others, the better.
                    self._fits[key] = holds * (LEAST_FIT + 0.4 * self._fits[key])
        return self._fits[key]


def _narrows(meaning: Meaning, plain: Meaning) -> bool:
    """Whether it is that reading with more added, for which the words give no ground."""
    own, other = (Counter(without_other(each.shape)[1:]) for each in (meaning, plain))
    return other < own and plain.prior - meaning.prior > _UNASKED


def _is_far_fetched(meaning: Meaning, best: Meaning) -> bool:
    """Merely leaving out the named node never is."""
    differs = without_other(meaning.shape) != without_other(best.shape)
    return differs and best.prior - meaning.prior > _FAR_FETCHED
