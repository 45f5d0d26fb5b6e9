"""Finding a space that the demo may empty."""

from itertools import chain, count
from typing import Any

from clew.agent.agent import Agent
from clew.agent.demo.bundled import bundled
from clew.cypher.catalog import KEY_PROPERTY
from clew.cypher.labels import is_reserved, marker
from clew.cypher.statements import statement
from clew.graph_store.store import SpaceInfo

SPACE = "demo"


def choose_space(agent: Agent, wanted: str = SPACE) -> str:
    """`wanted`, or else the first of `wanted-2`, `wanted-3`... that holds nothing of the user's."""
    spaces = {space.name: space for space in agent.spaces()}
    names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    return next(name for name in names if name not in spaces or _is_free(agent, spaces[name]))


def _is_free(agent: Agent, space: SpaceInfo) -> bool:
    """Whether all that the space holds is in the bundled graph, as after a demo, whole or cut."""
    if space.source != "loaded":
        return space.source == "empty"
    graph = bundled()
    if space.nodes > len(graph.nodes):
        return False
    for row in agent.cypher(statement("demo.contents", marker=marker(space.name))):
        labels = [label for label in row["labels"] if not is_reserved(label)]
        if (labels, _own(row["properties"])) not in graph.nodes:
            return False
        for type, end, properties in row["outgoing"]:
            if (row["properties"]["name"], type, end, _own(properties)) not in graph.relationships:
                return False
    return True


def _own(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if name != KEY_PROPERTY}
