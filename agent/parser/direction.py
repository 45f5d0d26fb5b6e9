"""Which way a relationship runs between two nodes of one label, by the order of the words.

Labels cannot settle that, and the parser's model is often unsure. English can: a name is a verb's
subject or its object, and in "Ada's tutor" the noun says which end is wanted.
"""

from collections.abc import Iterable, Iterator, Sequence

from clew.agent.english.words import name_words
from clew.agent.parser.ends import End, is_plain_role, named_end, same_words, verbs_for
from clew.agent.parser.mentions import Mention, Question
from clew.cypher.plan import AnyOf, Clause, Match, Measure, Not, Plan, Step

_AGAINST_THE_WORDS = 3.0
_ROUNDABOUT = 1.0
"""For the people whose parent is Ada, where the graph may have her children outright."""
_BEFORE_A_SUBJECT = frozenset(
    {"do", "does", "did", "is", "are", "was", "were", "has", "have", "had"}
    | {"that", "which", "who", "whom"}
)
_ARTICLES = ("the", "a", "an")
_ANYONE = ("anyone", "anybody", "someone", "somebody", "nobody")
_AMOUNTS = ("most", "more", "fewest", "fewer")

Span = tuple[int, int]


def direction_cost(plan: Plan, question: Question, used: Sequence[Mention]) -> float:
    steps = list(_steps_within_a_label(plan.subject, plan.subject.where))
    words = [word.folded for word in question.words]
    names = {m.nodes[0]: (m.start, m.end) for m in used if m.nodes}
    anyone = [(at, at + 1) for at, word in enumerate(words) if word in _ANYONE]
    is_against = len(names) == 1 and not _reach(steps, _roles(words, *names.values()))
    for step in steps:
        spans = [names[node] for node in step.target.nodes or () if node in names]
        for span in spans or (() if step.target.where else anyone):
            is_against |= _end_of(span, step.type, words) == _reached(step)
    rank = plan.subject.rank
    if rank and isinstance(rank.measure, Measure) and len(rank.measure.steps) == 1:
        [step] = rank.measure.steps
        if step.direction != "both" and step.target.label == plan.subject.label:
            is_against |= _counted(step.type, words) == _reached(step)
    is_roundabout = any(_reached(step) == "start" and is_plain_role(step.type) for step in steps)
    return _AGAINST_THE_WORDS * is_against + _ROUNDABOUT * is_roundabout


def _steps_within_a_label(owner: Match, clauses: Iterable[Clause]) -> Iterator[Step]:
    """In the order that they are taken, from what is named to what is asked for."""
    for clause in clauses:
        match clause:
            case Not(inner):
                yield from _steps_within_a_label(owner, (inner,))
            case AnyOf():
                yield from _steps_within_a_label(owner, clause.clauses)
            case Step():
                yield from _steps_within_a_label(clause.target, clause.target.where)
                if clause.direction != "both" and clause.target.label == owner.label:
                    yield clause


def _reached(step: Step) -> End:
    """A step is written from the node that it reaches."""
    return "start" if step.direction == "out" else "end"


def _roles(words: Sequence[str], name: Span) -> list[str]:
    """From the name outwards: "the c of the b of Ada's a" gives a, b, c."""
    start, end = name
    owned = [
        words[at]
        for at in range(end + 2, len(words))
        if "s" in (words[at - 1], words[at - 2] if words[at - 1] else "")
    ]
    owning = [words[at - 1] for at in range(start - 1, 0, -1) if words[at] == "of"]
    return [] if "whose" in words or [*filter(None, words)][-1:] == ["of"] else owned + owning


def _reach(steps: Sequence[Step], roles: Iterable[str]) -> bool:
    """Whether the steps reach these in order, so far as any of them is about a role."""
    ahead = iter(steps)
    return all(
        any(named_end(step.type, role) == _reached(step) for step in ahead)
        for role in roles
        if any(named_end(step.type, role) for step in steps)
    )


def _counted(type: str, words: Sequence[str]) -> End | None:
    """For "who has the most pupils" and "who taught the most people"."""
    at = next((at for at, word in enumerate(words[:-1]) if word in _AMOUNTS), None)
    return None if at is None else named_end(type, words[at + 1]) or _end_of((at, at), type, words)


def _end_of(name: Span, type: str, words: Sequence[str]) -> End | None:
    """For "who tutors Ada", "who does Ada tutor", and their passives."""
    before, after = list(words[: name[0]]), list(words[name[1] :])
    if after[:2] == ["", "s"]:
        return None
    if before and before[-1] in _ARTICLES:
        before.pop()
    is_agent = before[-1:] == ["by"]
    for verb, subject, object in verbs_for(name_words(type)):
        if same_words(before[: len(before) - is_agent][-len(verb) :], verb):
            return subject if is_agent else object
        if _BEFORE_A_SUBJECT.intersection(before[-1:]) and same_words(after[: len(verb)], verb):
            return object if "by" in (*after[len(verb) :][:1], before[0]) else subject
    return None
