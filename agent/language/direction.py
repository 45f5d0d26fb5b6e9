"""Which way a relationship runs between two nodes of one label, by the order of the words.

Labels cannot settle that, and the parser's model is often unsure. But where a question uses the
relationship's own words beside a name, English says whether the name is their subject or object.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from clew.agent.language.mentions import Mention, Question
from clew.agent.language.words import name_words, stem
from clew.cypher.describe.english import base_form, is_past, past_forms, plural
from clew.cypher.plan import AnyOf, Clause, Direction, Match, Not, Plan, Step
from clew.cypher.shape import OPPOSITE, is_named

_BEFORE_A_SUBJECT = frozenset(
    {"do", "does", "did", "is", "are", "was", "were", "has", "have", "had"}
    | {"that", "which", "who", "whom"}
)
_COPULAS = ("is", "was", "are")
_ARTICLES = ("the", "a", "an")
_CONVERSES = (
    ("parent of, father of, mother of", "child of, son of, daughter of"),
    ("managed, supervised, boss of", "reports to, works under, report of, subordinate of"),
    ("taught, tutored, mentored, advised", "studied under, trained under, student of, pupil of"),
)
"""Ways to say one thing, and then the same from its other end."""


def runs_backwards(plan: Plan, question: Question, used: Iterable[Mention]) -> bool:
    """Whether the plan follows a relationship to a named node against the words."""
    mentions = {mention.nodes[0]: mention for mention in used if mention.nodes}
    words = [word.folded for word in question.words]
    return any(
        _direction(step.type, words, mentions[node]) not in (None, step.direction)
        for step in _steps_within_a_label(plan.subject, plan.subject.where)
        for node in step.target.nodes or ()
        if node in mentions
    )


def _steps_within_a_label(owner: Match, clauses: Iterable[Clause]) -> Iterator[Step]:
    for clause in clauses:
        match clause:
            case Not(inner):
                yield from _steps_within_a_label(owner, (inner,))
            case AnyOf():
                yield from _steps_within_a_label(owner, clause.clauses)
            case Step() if not is_named(clause.target):
                yield from _steps_within_a_label(clause.target, clause.target.where)
            case Step() if clause.direction != "both" and clause.target.label == owner.label:
                yield clause


def _direction(type: str, words: Sequence[str], name: Mention) -> Direction | None:
    """`out` if the name is at the relationship's end, `in` if at its start."""
    for wording, is_converse in _wordings(type):
        if found := _as_worded(wording, words, name):
            return OPPOSITE[found] if is_converse else found
    return None


@lru_cache(maxsize=1_024)
def _wordings(type: str) -> list[tuple[Sequence[str], bool]]:
    """Its own words first, in the active voice or with `of`. Each says if it is the converse."""
    own, is_converse = name_words(type), False
    own = own[own[0] in _COPULAS and len(own) > 1 :]
    if len(own) > 1 and (own[0] == "has" or own[-1] == "by"):
        own, is_converse = (*own[1:], "of") if own[0] == "has" else own[:-1], True
    found: list[tuple[Sequence[str], bool]] = [(own, is_converse)]
    for pair in _CONVERSES:
        sides = [[each.split() for each in side.split(",")] for side in pair]
        for same, converse in (sides, sides[::-1]):
            if any(_alike(own, each) for each in same):
                found += [(each, is_converse) for each in same]
                found += [(each, not is_converse) for each in converse]
    return found


def _as_worded(type: Sequence[str], words: Sequence[str], name: Mention) -> Direction | None:
    before, after = list(words[: name.start]), list(words[name.end :])
    if before and before[-1] in _ARTICLES:
        before.pop()
    if after[:2] == ["", "s"]:
        return _as_owner(type, after[2:][:1])
    return _as_argument(type, before, after) or (
        _as_owner(type, before[-2:-1]) if before[-1:] == ["of"] else None
    )


def _as_owner(type: Sequence[str], noun: Sequence[str]) -> Direction | None:
    """For "Ada's tutor" and "the tutor of Ada"."""
    match type, noun:
        case (own, "of"), [said] if plural(own) == plural(said):
            return "out"
        case (verb,), [said] if _is_doer(said, verb):
            return "out"
    return None


def _as_argument(type: Sequence[str], before: list[str], after: list[str]) -> Direction | None:
    """For "who tutors Ada", "who does Ada tutor", and their passives."""
    says_by = before[-1:] == ["by"]
    if _alike(before[: len(before) - says_by][-len(type) :], type):
        return "in" if says_by else "out"
    if _BEFORE_A_SUBJECT.intersection(before[-1:]) and _alike(after[: len(type)], type):
        return "out" if "by" in (*after[len(type) :][:1], before[0]) else "in"
    return None


def _is_doer(noun: str, verb: str) -> bool:
    """`TUTORS` may be a noun too, which runs the other way; `TUTORED` and `FOLLOWS` are not."""
    noun = noun.removesuffix("s")
    if is_past(verb) and stem(noun) == stem(verb):
        return True
    roots = noun[:-2], noun[:-1]
    return (
        noun.endswith(("er", "or"))
        and any(_same_verb(root, verb) for root in roots)
        and (noun != verb.removesuffix("s"))
    )


def _alike(words: Sequence[str], type: Sequence[str]) -> bool:
    return len(words) == len(type) and all(map(_same_verb, words, type))


def _same_verb(one: str, other: str) -> bool:
    pasts = (past_forms(base_form(x) if x.endswith("s") else x) for x in (one, other))
    return bool(one) and (stem(one) == stem(other) or len(set(pasts)) == 1)
