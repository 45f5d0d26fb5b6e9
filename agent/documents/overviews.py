"""Questions about the whole space, answered coarse to fine: communities, then what they hold."""

from collections import defaultdict

from clew.agent.documents.findings import Hit, Overview, Theme
from clew.agent.documents.hits import fetch
from clew.agent.documents.names import entity_key
from clew.agent.documents.quoting import quote
from clew.agent.documents.scopes import whole
from clew.agent.documents.searching import question
from clew.agent.english.terms import terms
from clew.agent.english.words import name_words, stem
from clew.agent.models.embedding import Embedder
from clew.agent.results import Step
from clew.graph_store.documents.finder import Finder
from clew.graph_store.documents.themes import Themes
from clew.graph_store.folding import fold
from clew.graph_store.space import Space

_MAIN = 7
_ON_TOPIC = 4
_SEARCHED = 30
_QUOTES = 3
_HITS = 10
_CLOSE = 0.35
"""The cosine from which a passage is on a topic without holding its words."""
_BEHIND = 0.35
"""A passage that trails the best by more is left out."""


def overview(space: Space, embedder: Embedder, text: str) -> Overview | None:
    asked = whole(text)
    if asked is None or not (space.passages or space.edition) or _in_schema(space, asked.noun):
        return None
    topic = asked.topic
    themes: list[Theme] = []
    if space.passages:
        themes += _on_topic(space, embedder, topic) if topic else _main(space)
    if space.edition:
        themes += _graph_on_topic(space, topic) if topic else _graph_main(space)
    ranks = [(rank, hit) for theme in themes for rank, hit in enumerate(theme.hits)]
    hits = tuple(hit for _, hit in sorted(ranks, key=lambda each: each[0])[:_HITS])
    step = Step(
        stage="route",
        thought=f"Which communities are about {topic}?" if topic else "Which are the largest?",
        action="read the summaries of the communities",
        observation="; ".join(theme.title for theme in themes) or "none",
        results=len(themes),
    )
    return Overview(hits, (step,), {}, 0, tuple(themes), topic, written_out(themes, topic))


def written_out(themes: list[Theme], topic: str) -> str:
    """The reply, a line for each theme."""
    if not themes:
        return f"Nothing here is about {topic}." if topic else "There are no themes here."
    lines = [f"On {topic}:" if topic else "The main themes:"]
    for number, theme in enumerate(themes, 1):
        unit = ("passage" if theme.source == "documents" else "node") + "s" * (theme.size != 1)
        lines.append(f"{number}. {theme.title} ({theme.size:,} {unit}). {theme.summary}")
    return "\n".join(lines)


def _in_schema(space: Space, noun: str) -> bool:
    """In a graph of topics, "what are the topics?" is a question about its nodes."""
    labels = (word for label in space.catalog.labels for word in name_words(label.name))
    return bool(noun) and stem(noun.lower()) in map(stem, labels)


def _main(space: Space) -> list[Theme]:
    stored = Themes(space).all()[:_MAIN]
    hits = fetch(space, (key for theme in stored for key in theme.exemplars))
    return [
        Theme(
            each.id,
            "documents",
            each.title,
            each.written or each.summary,
            each.size,
            round(each.size / space.passages, 4),
            each.written is not None,
            tuple(hits[key] for key in each.exemplars if key in hits),
        )
        for each in stored
    ]


def _on_topic(space: Space, embedder: Embedder, topic: str) -> list[Theme]:
    """A theme counts for as much as its passages on the topic do, and is quoted from those."""
    asked, store = question(space, embedder, topic), Themes(space)
    scores = {
        each.key: each.cosine + asked.share(each.held) / 2
        for each in Finder(space).nearest(asked.probe, _SEARCHED, asked.phrases)
        if each.cosine >= _CLOSE or (asked.words and each.held.issuperset(asked.words))
    }
    floor = max(scores.values(), default=0.0) - _BEHIND
    keys = sorted((key for key in scores if scores[key] > floor), key=lambda key: -scores[key])
    homes, hits = store.of(keys), fetch(space, keys)
    held: dict[int, list[Hit]] = defaultdict(list)
    for key, hit in hits.items():
        held[homes[key]].append(hit)
    total = sum(scores[key] - floor for key in hits)
    themes = []
    for each in store.all():
        if found := held.get(each.id):
            quotes = dict.fromkeys(quote(hit, asked.rarities) for hit in found[:_QUOTES])
            score = round(sum(scores[hit.key] - floor for hit in found) / total, 4)
            shown = each.title, " ".join(quotes), each.size, score
            themes.append(Theme(each.id, "documents", *shown, hits=tuple(found[:_QUOTES])))
    return sorted(themes, key=lambda theme: -theme.score)[:_ON_TOPIC]


def _graph_main(space: Space) -> list[Theme]:
    found = space.communities.list(level=0, limit=_MAIN)
    written = Themes(space).written_on_graph(each.id for each in found)
    return [
        Theme(
            each.id,
            "graph",
            ", ".join(each.key_entities[:3]),
            written.get(each.id, f"{each.description}."),
            each.size,
            round(each.size / max(1, space.catalog.nodes), 4),
            each.id in written,
        )
        for each in found
    ]


def _graph_on_topic(space: Space, topic: str) -> list[Theme]:
    """The communities of the nodes whose names hold the topic, then those most linked to them."""
    wanted = set(terms(topic))
    found = space.names.exact({fold(topic), entity_key(topic)})
    found += space.names.similar([word for word in topic.split() if terms(word)])
    names = {
        hit.key: hit.text
        for hit in found
        if hit.key and (hit.folded == fold(topic) or (wanted and wanted <= set(terms(hit.text))))
    }
    order = {key: rank for rank, key in enumerate(names)}
    nearby = space.communities.around(names, limit=_ON_TOPIC)
    nearby.sort(key=lambda each: min(map(order.__getitem__, each.anchors), default=len(order)))
    themes = []
    for each in nearby[:_ON_TOPIC]:
        held = ", ".join(names[key] for key in sorted(each.anchors, key=order.__getitem__)[:5])
        why = f"Holds {held}" if held else "Closely linked"
        score = round(len(each.anchors) / len(names) if held else each.share / len(names), 4)
        shown = ", ".join(each.key_entities[:3]), f"{why}: {each.description}.", each.size, score
        themes.append(Theme(each.id, "graph", *shown))
    return themes
