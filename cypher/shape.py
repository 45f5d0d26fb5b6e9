"""What a plan's tree says about where its evaluation can start."""

from clew.cypher.earlier import Earlier
from clew.cypher.plan import AnyOf, Clause, Direction, Match, Measure, Plan, Step, Test, Within

OPPOSITE: dict[Direction, Direction] = {"out": "in", "in": "out", "both": "both"}


def is_anchored(part: Match | Clause) -> bool:
    """Whether every node that meets it can be reached from named nodes or from a rank's winners."""
    match part:
        case Earlier():
            return True
        case Match(nodes=None, rank=None):
            return any(map(is_anchored, part.where))
        case Match():
            return True
        case Step():
            return is_anchored(part.target)
        case Within():
            return is_anchored(part.match)
        case AnyOf():
            return bool(part.clauses) and all(map(is_anchored, part.clauses))
    return False


def is_named(match: Match) -> bool:
    """Whether it is just nodes that the question names, with nothing to work out."""
    plain = not match.where and match.rank is None
    return match.nodes is not None and plain and not isinstance(match, Earlier)


def is_direct(clause: Clause) -> bool:
    """Whether it asks only for a relationship with a named node."""
    if isinstance(clause, AnyOf):
        return bool(clause.clauses) and all(map(is_direct, clause.clauses))
    return isinstance(clause, Step) and not clause.repeats and is_named(clause.target)


def pins_a_value(clause: Clause) -> bool:
    """Whether it fixes a property of its node, or of a node that its steps lead to."""
    match clause:
        case Step():
            return any(map(pins_a_value, clause.target.where))
        case Test(Measure(steps=()), "="):
            return True
    return False


def is_portrait(plan: Plan) -> bool:
    """Whether the plan asks for one named node and nothing more."""
    subject = plan.subject
    bare = plan == Plan("list", Match(subject.label, subject.nodes))
    return bare and subject.label is not None and len(subject.nodes or ()) == 1
