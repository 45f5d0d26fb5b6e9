"""GraphML, as TinkerPop, NetworkX, APOC, Gephi and yEd write it."""

import json
import math
import re
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from clew.agent.readers.attributed import Attributed, Attributes, Link
from clew.agent.readers.building import blamed
from clew.agent.readers.decoding import malformed

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class _Key(NamedTuple):
    name: str
    kind: str = "string"
    of: str = "all"
    is_list: bool = False
    default: str | None = None


def read_graphml(text: str, path: Path) -> Attributed:
    from lxml import etree

    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    if "<!DOCTYPE" in text and (at := text.find("<!ENTITY")) >= 0:
        problem = "it defines an XML entity, and Clew expands none. Save it without them"
        raise malformed(path, text.count("\n", 0, at) + 1, problem)
    graph = Attributed()
    keys: dict[str, _Key] = {}
    elements = etree.iterparse(
        BytesIO(text.encode()),
        tag=("{*}key", "{*}node", "{*}edge", "{*}hyperedge"),
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
    )
    try:
        for _, element in elements:
            with blamed(path, element.sourceline or 0):
                _add(element, graph, keys)
            element.clear()
    except etree.XMLSyntaxError as error:
        problem = f"this is not well-formed XML ({error.msg.partition(', line')[0]})"
        raise malformed(path, error.lineno or 1, problem) from None
    return graph


def _add(element: Any, graph: Attributed, keys: dict[str, _Key]) -> None:
    tag = element.tag.rpartition("}")[2]
    if tag == "key":
        id = _required(element, "id")
        name = "label" if "graphics" in element.get("yfiles.type", "") else id
        keys[id] = _Key(
            element.get("attr.name") or name,
            (element.get("attr.list") or element.get("attr.type", "string")).lower(),
            element.get("for", "all"),
            "attr.list" in element.attrib,
            element.findtext("{*}default"),
        )
    elif tag == "node":
        if (id := _required(element, "id")) in graph.nodes:
            raise ValueError(f"two nodes have the id {id!r}")
        graph.nodes[id] = _attributes(element, tag, keys)
    elif tag == "edge":
        ends = _required(element, "source"), _required(element, "target")
        attributes = _attributes(element, tag, keys)
        graph.links.append(Link(*ends, attributes, element.get("id", ""), element.sourceline or 0))
    else:
        raise ValueError("a hyperedge has no place in a property graph. Make it a node")


def _required(element: Any, name: str) -> str:
    if not (value := element.get(name)):
        raise ValueError(f"the {element.tag.rpartition('}')[2]} has no {name}")
    return str(value)


def _attributes(element: Any, tag: str, keys: dict[str, _Key]) -> Attributes:
    texts = {key: key.default for key in keys.values() if key.default and key.of in (tag, "all")}
    texts |= {_Key(name): element.get(name) for name in ("labels", "label") if element.get(name)}
    for data in element.iterfind("{*}data"):
        key = keys.get(id := data.get("key", "")) or _Key(id)
        if len(data):  # yEd's drawing, of which only the caption means anything
            texts[key] = data.findtext(f".//{{*}}{tag.capitalize()}Label") or ""
        else:
            texts[key] = data.text or ""
    return {key.name: _value(text.strip(), key) for key, text in texts.items() if text.strip()}


def _value(text: str, key: _Key) -> Any:
    try:
        if key.is_list:
            return json.loads(text)
        if key.kind in ("int", "integer", "long"):
            return int(re.sub(r"\.0+$", "", text))
        if key.kind in ("float", "double"):
            return None if math.isnan(number := float(text)) else number
        return _TRUTHS[text.lower()] if key.kind == "boolean" else text
    except (ValueError, KeyError):
        raise ValueError(f"{key.name} is declared as {key.kind}, but is {text[:40]!r}") from None
