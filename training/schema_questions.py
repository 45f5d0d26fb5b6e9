"""Makes up questions about what a graph holds."""

from random import Random

from clew.agent.english.words import name_words, split
from clew.agent.parser.building import schema_plan
from clew.agent.parser.mentions import Question
from clew.cypher.catalog import Catalog
from training import noise
from training.cases import Case, Unusable
from training.catalogs import Namer
from training.domains import Domain

_PLACES = ("this graph", "the graph", "the database", "here", "our data", "your data")
_FIELDS = ("properties", "attributes", "fields", "columns", "keys", "details")
_FRAMES = {
    "schema": (
        *("what schema does {place} have", "show me the schema", "describe {place}"),
        *("how is {place} structured", "what does the data model look like", "schema"),
        *("what is in {place}", "give me an overview of the structure", "what links to what"),
    ),
    "labels": (
        *("what labels are in {place}", "which node types exist", "list the node labels"),
        *("what kinds of things does {place} hold", "what sorts of entities are there"),
    ),
    "types": (
        *("what relationship types are in {place}", "which kinds of link are there"),
        *("list the relationships", "what types of edges exist", "what relations do you know"),
    ),
    "keys": (
        *("what {fields} does a {name} have", "which {fields} are stored for a {name}"),
        *("list the {fields} of {name} nodes", "what is recorded about each {name}"),
    ),
    "link keys": (
        *("what {fields} do {name} relationships carry", "{fields} on {name} edges"),
        *("which {fields} are stored on a {name} link", "{fields} of the {name} relationship"),
    ),
}


def about_the_schema(domain: Domain, others: list[Domain], rng: Random) -> tuple[Catalog, Case]:
    catalog = Namer(domain, others, False, rng).name(set(), None, lambda _: True).catalog
    if not catalog.patterns:
        raise Unusable("no schema")
    kind, label, pattern = (rng.choice(x) for x in ([*_FRAMES], catalog.labels, catalog.patterns))
    owner = {"keys": label.name, "link keys": pattern.type}.get(kind)
    name = rng.choice((owner, " ".join(name_words(owner or ""))))
    frame = rng.choice(_FRAMES[kind])
    text = frame.format(place=rng.choice(_PLACES), fields=rng.choice(_FIELDS), name=name)
    text = noise.roughen(f"{text[0].upper()}{text[1:]}?", rng)
    return catalog, Case(Question(text, split(text), ()), schema_plan(kind, owner, False, catalog))
