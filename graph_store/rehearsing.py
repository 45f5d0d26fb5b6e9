"""Having Neo4j plan the commonest queries before anyone waits for them.

In a small graph a query's text depends only on the shape of its plan. So plans about a node, label
and type that do not exist have the texts of real questions, and find nothing.
"""

from dataclasses import replace

from clew.cypher.compiler.dialects import SMALL_HUB, SMALL_SCAN
from clew.cypher.plan import Clause, Match, Measure, Node, Not, Plan, Property, Rank, Step, Test
from clew.graph_store.beliefs import EVERYONE, Belief
from clew.graph_store.evidence import evidence
from clew.graph_store.learning import Learning
from clew.graph_store.progress import Progress
from clew.graph_store.running import Outcome, run
from clew.graph_store.space import Space

_STAGE = "planning common queries"
_NOTHING = "ClewNothing"
_NODE = Node(_NOTHING, _NOTHING, element_id=_NOTHING)
_ANY, _NAMED = Match(_NOTHING), Match(_NOTHING, (_NODE,))
_TO_ANY, _TO_NAMED = Step(_NOTHING, "out", _ANY), Step(_NOTHING, "out", _NAMED)
_TEXT = Measure("value", property=Property(_NOTHING))
_NUMBER = Measure("value", property=Property(_NOTHING, "number"))
_DEGREE = Measure("count", (_TO_ANY,))


def _those(*clauses: Clause) -> Match:
    return Match(_NOTHING, where=clauses)


_FROM_A_NAME = (
    Plan("list", _those(_TO_NAMED)),
    Plan("list", replace(_those(_TO_NAMED), excluding=(_NODE,))),
    Plan("list", _those(_TO_NAMED, replace(_TO_NAMED, direction="in"))),
    Plan("list", _those(_TO_NAMED, Not(_TO_NAMED))),
    Plan("list", replace(_NAMED, where=(_TO_NAMED,))),
    Plan("list", replace(_NAMED, rank=Rank(_NUMBER, descending=False))),
    Plan("list", replace(_NAMED, rank=Rank(_DEGREE, descending=True))),
    Plan("measure", _NAMED, _TEXT),
    Plan("measure", _NAMED, _DEGREE),
)
_OVER_A_LABEL = (
    Plan("list", _those(Test(_TEXT, "=", _NOTHING))),
    Plan("list", _those(Test(_NUMBER, ">", 0))),
    Plan("list", _those(Not(_TO_ANY))),
    Plan("list", replace(_ANY, rank=Rank(_NUMBER, descending=True))),
    Plan("list", replace(_ANY, rank=Rank(_DEGREE, descending=True))),
)


def rehearse(space: Space, progress: Progress) -> None:
    """Changes nothing. A large graph, whose questions share few texts, is left as it is."""
    space.refresh()
    catalog = space.catalog
    if not catalog.nodes or catalog.relationships > SMALL_HUB:
        return
    scans_share_texts = catalog.marker is not None and catalog.nodes <= SMALL_SCAN
    plans = _FROM_A_NAME + _OVER_A_LABEL * scans_share_texts
    for done, plan in enumerate(plans):
        progress(_STAGE, done, len(plans))
        run(space, plan)
        evidence(space, plan, Outcome(nodes=(_NODE,)))
    space.names.similar([_NOTHING])
    space.communities.around([_NOTHING])
    learning = Learning(space)
    learning.facts([Belief("fact", EVERYONE, _NOTHING, _NOTHING, _NOTHING)])
    learning.write([])
    progress(_STAGE, len(plans), len(plans))
