"""A domain's relationships as seen from each label, with the words for that side."""

from dataclasses import dataclass

from clew.cypher.plan import Match, Step
from training.domains import Domain, Relation
from training.english import inflected
from training.notation import flip


@dataclass
class Way:
    """A relationship seen from one of its ends."""

    relation: Relation
    direction: str
    target: str
    verbs: list[str]
    roles: list[str]
    """What this end is to the other."""
    many: bool
    back: "Way" = None

    def step(self, target: Match, tests=()) -> Step:
        return Step(self.relation.names[0], self.direction, target, tests)


def ways_of(domain: Domain) -> dict[str, list[Way]]:
    ways = {label: [] for label in domain.kinds}
    for relation in domain.relations:
        said, mutual = relation.wordings, relation.cardinality == "sym"
        forward, backward = said.get("fwd", []), said.get("back", [])
        if not forward and not backward:
            continue
        direction = "both" if mutual else "out"
        many = [mutual or side == "n" for side in relation.cardinality[::2]]
        out = Way(
            relation,
            direction,
            relation.end,
            _both(forward, backward),
            said.get("start", []),
            many[0],
        )
        into = Way(
            relation,
            flip(direction),
            relation.start,
            _both(backward, forward),
            said.get("end", []),
            many[1],
        )
        out.back, into.back = into, out
        if out.verbs and into.verbs:
            ways[relation.start].append(out)
            ways[relation.end].append(into)
    return ways


def _both(own: list[str], inverse: list[str]) -> list[str]:
    passives = [f"be {inflected(v, 'VBN')} by" for v in inverse if " " not in v and v != "have"]
    return own + passives[:2]
