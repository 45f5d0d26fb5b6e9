"""A graph surveyed in memory: as much of a space as linking a question needs."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from clew.cypher.plan import Node
from clew.graph_store.folding import fold
from clew.graph_store.graph import Graph
from clew.graph_store.names import NameHit
from clew.graph_store.survey.cataloguing import describe
from clew.graph_store.survey.entries import node_entries, value_entries
from clew.graph_store.survey.profiling import choose_rules
from clew.graph_store.survey.wiring import Wiring


class Offline:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.names, self.nodes = graph, self, self
        profile, wiring = choose_rules(graph.nodes.values()), Wiring.of(graph)
        self._named = {key: profile.name(*node) for key, node in graph.nodes.items()}
        self.catalog = describe(graph, wiring, profile, self._named, ())
        leaves = dict.fromkeys(graph.nodes, 0)
        rows = node_entries(graph, self.catalog, self._named, wiring.degrees, leaves, {}, [])
        hits = [NameHit(*row[:5]) for row in rows]
        for text, folded, owner, name, on_edge, count in value_entries(graph, profile, []):
            hits.append(
                NameHit(text, folded, owner=owner, property=name, on_edge=on_edge, count=count)
            )
        self._whole: dict[str, list[NameHit]] = defaultdict(list)
        self._by_word: dict[str, list[NameHit]] = defaultdict(list)
        for hit in (each for each in hits if each.folded):
            self._whole[hit.folded].append(hit)
            for word in set(hit.folded.split()):
                self._by_word[word].append(hit)
        self._words = list(self._by_word)

    def exact(self, phrases: Iterable[str]) -> list[NameHit]:
        return [hit for phrase in dict.fromkeys(phrases) for hit in self._whole.get(phrase, ())]

    def similar(self, words: Iterable[str], limit: int = 40) -> list[NameHit]:
        scores: dict[NameHit, float] = defaultdict(float)
        for word in dict.fromkeys(part for each in words for part in fold(each).split()):
            slips = 0 if len(word) < 4 or word.isdigit() else 1 if len(word) < 6 else 2
            near = process.extract(
                word, self._words, scorer=Levenshtein.distance, score_cutoff=slips
            )
            for other, distance, _ in near:
                for hit in self._by_word[other][:200]:
                    scores[hit] += 1 / (1 + distance) / len(self._by_word[other]) ** 0.2
        return sorted(scores, key=lambda hit: (-scores[hit], len(hit.folded)))[:limit]

    def resolve(self, keys: Iterable[str]) -> list[Node]:
        return [
            Node(key, self._named[key] or key, self.graph.nodes[key].labels, element_id=key)
            for key in keys
        ]
