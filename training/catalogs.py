"""Gives a domain one of its many possible catalogs: names are drawn, parts dropped and added."""

from dataclasses import dataclass, replace
from random import Random

from clew.agent.english.words import name_words
from clew.cypher.catalog import Catalog, LabelInfo, Pattern, PropertyInfo
from clew.cypher.plan import Match, Measure, Plan, Step, Test, Within
from training.domains import Attribute, Domain, Kind, Relation
from training.english import inflected
from training.notation import PROPERTY_KINDS, properties_in
from training.reading import parts

ORDINARY = (
    "address", "city", "country", "phone", "email", "description", "notes", "url", "code", "status",
    "type", "createdAt", "updatedAt", "postcode", "comment", "source", "summary", "uuid",
)  # fmt: skip


@dataclass
class Naming:
    """A catalog, and what each part of the domain is called in it."""

    catalog: Catalog
    labels: dict[str, str]
    types: dict[int, tuple[str, bool]]
    """By the relation's id: its type, and whether it points the other way."""
    properties: dict[tuple[str | int, str], str]
    """By the label or the relation's id, and the property."""


def needs(plan: Plan | None, domain: Domain) -> set:
    """The labels, relations (by id) and (owner, property) pairs that the plan uses."""
    found = set()

    def measured(label, measure, relation=None):
        for step in measure.steps:
            relation, label = stepped(label, step), step.target.label
        for prop in properties_in(measure):
            found.add((id(relation) if prop.on_edge else label, prop.name))

    def stepped(label, step):
        relation = domain.relation(label, step.type, step.direction, step.target.label)
        found.add(id(relation))
        for test in step.tests:
            measured(None, test.measure, relation)
        return relation

    def conditions(clause):
        if isinstance(clause, Step | Test | Within):
            return [clause] * (not isinstance(clause, Within))
        inner = getattr(clause, "clauses", None) or (clause.clause,)
        return [leaf for each in inner for leaf in conditions(each)]

    for match in (part for part in parts(plan) if isinstance(part, Match)):
        found.add(match.label)
        for leaf in (leaf for clause in match.where for leaf in conditions(clause)):
            stepped(match.label, leaf) if isinstance(leaf, Step) else measured(
                match.label, leaf.measure
            )
        if match.rank:
            measured(match.label, match.rank.measure)
    for measure in (
        (plan.measure, plan.group_by and Measure("value", (), plan.group_by), *plan.columns)
        if plan
        else ()
    ):
        if measure:
            measured(plan.subject.label, measure)
    return found


class Namer:
    def __init__(self, domain: Domain, others: list[Domain], triples: bool, rng: Random) -> None:
        self.domain, self.others, self.triples, self.rng = domain, others, triples, rng
        self.labels, self.types, self.properties = {}, {}, {}

    def name(self, needed: set, removed, unsaid) -> Naming:
        """`removed` is left out. `unsaid` tells whether a name is far from the question's words."""
        rng, domain = self.rng, self.domain
        drop = rng.choice((0, 0.1, 0.3))

        def kept(part):
            return part != removed and (part in needed or rng.random() >= drop)

        relations = [r for r in domain.relations if kept(id(r))]
        joined = {label for r in relations for label in (r.start, r.end)}
        kinds = {name: k for name, k in domain.kinds.items() if name in joined or name in needed}
        for relation in relations:
            self.types[id(relation)] = self._type(relation)
        for label, kind in kinds.items():
            self.labels[label] = self._label(label, kind, relations)
        labels = [self._label_info(label, kind, kept, unsaid) for label, kind in kinds.items()]
        patterns = [self._pattern(relation, kept) for relation in relations]
        if not self.triples and rng.random() < 0.15:
            self._graft(labels, patterns, unsaid)
        catalog = Catalog(tuple(labels), tuple(patterns))
        return Naming(catalog, self.labels, self.types, self.properties)

    def _type(self, relation: Relation) -> tuple[str, bool]:
        rng, said = self.rng, relation.wordings
        options = [(n.lstrip("~"), n.startswith("~")) for n in relation.names if n[0] != "."]
        derived = []
        for key, flipped in (("fwd", False), ("back", True)):
            for verb in said.get(key, ()):
                tag = rng.choice(("VBZ", "VBD"))
                derived.append(
                    (verb[3:] if verb.startswith("be ") else inflected(verb, tag), flipped)
                )
        for key, flipped in (("end", False), ("start", True)):
            for role in said.get(key, ()):
                forms = (role, f"has {role}", inflected(role, "NNS") if " " not in role else role)
                derived += [(rng.choice(forms), flipped), (f"{role} of", not flipped)]
        taken = {name_words(name) for name, _ in self.types.values()}
        for _ in range(5):
            name, flipped = rng.choice(derived if derived and rng.random() < 0.3 else options)
            if name_words(name) not in taken:
                break
        return name, flipped and relation.cardinality != "sym"

    def _label(self, label: str, kind: Kind, relations: list[Relation]) -> str:
        rng = self.rng
        name = rng.choice(kind.nouns if kind.nouns and rng.random() < 0.15 else kind.names)
        if self.triples and rng.random() < (0.15 if "." in label else 0.75):
            into = [
                n
                for r in relations
                for n, flipped in [self.types[id(r)]]
                if label == (r.start if flipped else r.end)
            ]
            name = rng.choice(into) if into and rng.random() < 0.3 else "Entity"
            inferred = {"person": "Person", "title": "Work", "place": "Place"}
            name = inferred.get(kind.style, name) if rng.random() < 0.55 else name
        taken = set(self.labels.values())
        return next(n for n in (name, *(f"{name}{i}" for i in range(2, 99))) if n not in taken)

    def _infos(self, owner, attributes: dict[str, Attribute], kept) -> list[PropertyInfo]:
        infos = []
        for key, attribute in attributes.items():
            nouns = attribute.nouns if self.rng.random() < 0.2 else None
            name = self.rng.choice(nouns or attribute.names)
            if kept((owner, key)) or key == "value":
                self.properties[owner, key] = name
                values = attribute.wordings.get("values", ()) if self.rng.random() < 0.5 else ()
                infos.append(_info(name, attribute.kind, tuple(values)))
        return infos

    def _label_info(self, label: str, kind: Kind, kept, unsaid) -> LabelInfo:
        rng, name = self.rng, self.labels[label]
        infos = self._infos(label, kind.attributes, kept)
        namings = {
            "title": ("title", "name"),
            "code": ("code", f"{name} id", "ref"),
            "number": ("id", f"{name} id", "number", f"{name} no"),
        }
        naming = rng.choice(namings.get(kind.style, ("name", "name", f"{name} name", "full name")))
        naming = "name" if self.triples else naming
        extra = []
        if not self.triples and rng.random() < 0.35:
            extra = [
                _info(n, "date" if n.endswith("At") else "text")
                for n in rng.sample(ORDINARY, rng.randint(1, 4))
            ]
            extra.append(_info(f"{name} id", rng.choice(("number", "text"))))
            foreign = rng.choice([*rng.choice(self.others).kinds.values()]).attributes.values()
            extra += [_info(a.names[0], a.kind) for a in foreign]
            extra = [
                info
                for info in extra[: rng.randint(1, 8)]
                if info.name.endswith(" id") or unsaid(info.name)
            ]
        self.properties[label, "name"] = naming
        unique = {
            i.name: i
            for i in [
                *extra,
                _info(naming, "number" if kind.style == "number" and not self.triples else "text"),
                *infos,
            ]
        }
        return LabelInfo(name, 100, tuple(unique.values()), (naming,), None)

    def _pattern(self, relation: Relation, kept) -> Pattern:
        type_, flipped = self.types[id(relation)]
        many = [relation.cardinality == "sym" or side == "n" for side in relation.cardinality[::2]]
        many = [side != (self.rng.random() < 0.15) for side in many]
        ends, distinct = (
            [relation.start, relation.end],
            [50 if many[1] else 100, 50 if many[0] else 100],
        )
        if flipped:
            ends, distinct = ends[::-1], distinct[::-1]
        infos = self._infos(id(relation), relation.attributes, kept)
        start, end = (self.labels[each] for each in ends)
        mutual = relation.cardinality == "sym" and self.rng.random() < 0.5
        return Pattern(start, type_, end, 100, *distinct, tuple(infos), mutual=mutual)

    def _graft(self, labels: list[LabelInfo], patterns: list[Pattern], unsaid) -> None:
        """Adds labels and a relationship of another domain, as larger databases have."""
        other = self.rng.choice(self.others)
        for relation in other.relations[:3]:
            ends = (relation.start, relation.end)
            if set(ends) & set(self.labels.values()) or not all(
                map(unsaid, (*ends, relation.names[0]))
            ):
                continue
            for end in ends:
                if all(label.name != end for label in labels):
                    infos = [
                        _info(n, a.kind)
                        for n, a in other.kinds[end].attributes.items()
                        if unsaid(n)
                    ]
                    labels.append(
                        LabelInfo(end, 100, (_info("name", "text"), *infos), ("name",), None)
                    )
            patterns.append(Pattern(ends[0], relation.names[0], ends[1], 100, 50, 50))


def _info(name: str, kind: str, values: tuple[str, ...] = ()) -> PropertyInfo:
    low, high = (1900, 2020) if kind == "year" else (0, 500)
    distinct, is_id = len(values) or 50, name.endswith(" id")
    info = PropertyInfo(name, PROPERTY_KINDS.get(kind, "text"), 100, distinct, kind == "list")
    return replace(info, low=low, high=high, examples=values, is_code=is_id)
