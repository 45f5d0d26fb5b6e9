from hypothesis import given
from hypothesis import strategies as st

from clew.agent.neural.text import familiarity, wordings
from clew.agent.neural.walks import Atlas
from clew.agent.parser.schema import Schema
from clew.cypher.catalog import Catalog, LabelInfo, Pattern

ATLAS = Atlas(
    Schema(
        Catalog(
            tuple(LabelInfo(name, 2, (), (), None) for name in ("Potter", "Studio")),
            (
                Pattern("Potter", "KNOWS", "Potter", 1, 1, 1),
                Pattern("Potter", "WORKS_AT", "Studio", 1, 1, 1),
            ),
        )
    )
)
KNOWS = "both Potter-KNOWS->Potter"


@given(st.data(), st.integers(1, 4))
def test_a_walk_comes_back_from_its_shapes(data, length):
    walk = (data.draw(st.sampled_from(ATLAS.hops)),)
    while len(walk) < length:
        walk += (data.draw(st.sampled_from(ATLAS.leaving[walk[-1].end])),)
    assert {ATLAS.route(shape).walks for shape in ATLAS.shapes(walk)} == {(walk,)}


def test_only_plain_walks_are_routes():
    named = "@node Potter", "end"
    assert len(ATLAS.route(("count", ":Potter", KNOWS, *named, "end", "end")).walks) == 2
    assert ATLAS.route(("none",)) is None
    assert ATLAS.route(("list", *named)) is None
    assert ATLAS.route(("list", ":Potter", "not", KNOWS, *named, "end")) is None
    assert ATLAS.route(("list", ":Potter", KNOWS, *named, KNOWS, *named, "end")) is None


def test_unfamiliar_wording_is_trusted_less():
    seen = wordings(["who knows @", "where does @ work"])
    trust = [familiarity(each, seen) for each in ("who knows @", "who taught @", "name a vase")]
    assert trust == [1, 0.25, 0]
