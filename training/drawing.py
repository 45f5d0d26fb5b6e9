"""Draws a case from the corpus: a written or generated question, and one naming of its schema."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from clew.agent.english.words import split, stem
from clew.agent.parser.literals import find_literals
from clew.agent.parser.mentions import Question
from clew.agent.parser.schema import Schema
from clew.agent.parser.tags import Tag
from clew.cypher.catalog import Catalog
from clew.cypher.plan import Match
from training import noise
from training.cases import Case, Unusable
from training.catalogs import Namer, needs
from training.domains import CorpusError, Domain
from training.filling import Filler
from training.oddities import Measures, Oddities
from training.phrases import Unsayable
from training.questions import Asker
from training.reading import BRACKETED, parts
from training.reifying import Reifier
from training.remixing import Remixer, is_unlike, stems_of
from training.schema_questions import about_the_schema
from training.sketches import TODAY
from training.ways import ways_of


class Drawer:
    def __init__(
        self, domains: list[Domain], written_share: float, seed: int, remixed_share: float = 0.3
    ) -> None:
        self.remixed_share = remixed_share
        self.domains, self.written_share, self.rng = domains, written_share, Random(seed)
        self.ways = {domain.name: ways_of(domain) for domain in domains}
        self.written = [question for domain in domains for question in domain.questions]
        self.remixer = Remixer(domains, self.rng)
        self.names = defaultdict(list)
        self.label_of = defaultdict(dict)
        for domain in domains:
            for question in domain.questions:
                spans = BRACKETED.findall(question.text)
                for match in (p for p in parts(question.plan) if isinstance(p, Match)):
                    for name in (spans[slot.index] for slot in match.nodes or ()):
                        self.names[domain.name, match.label].append(name)
                        self.names[domain.kinds[match.label].style].append(name)
                        self.label_of[domain.name][name.lower()] = match.label

    def draw(self) -> tuple[Catalog, Case]:
        while True:
            domain = self.rng.choice(self.domains)
            try:
                if domain.questions and self.rng.random() < self.written_share:
                    return self.case(domain, self.rng.choice(domain.questions))
                if self.rng.random() < 0.025:
                    return about_the_schema(domain, self.domains, self.rng)
                remixed = self.rng.random() < self.remixed_share
                domain = self.remixer.domain() if remixed else domain
                ways = ways_of(domain) if remixed else self.ways[domain.name]
                [kind] = self.rng.choices((Asker, Oddities, Measures), (76, 15, 9))
                domain = self.remixer.with_everyday(domain) if kind is Measures else domain
                asker = kind(domain, ways, self._name, self.remixer.borrow, self.rng)
                return self.case(domain, asker.question(chains=remixed or self.rng.random() < 0.15))
            except (Unusable, Unsayable):
                continue

    def _name(self, domain: Domain, label: str, rng: Random) -> str:
        style = domain.kinds[label].style
        if style == "title" and rng.random() < 0.2:
            # Titles are often ordinary English, which must not be read as part of the question.
            words = re.findall(r"[a-z]+", rng.choice(self.written).text)
            at = rng.randrange(len(words) + 1)
            return " ".join(words[at : at + rng.randint(1, 4)]).title() or "Untitled"
        own = self.names[domain.name, label]
        return rng.choice(own if own and rng.random() < 0.5 else self.names[style])

    def case(self, domain: Domain, asked) -> tuple[Catalog, Case]:
        rng = self.rng
        text, slots, marked = noise.unmark(noise.roughen(asked.text, rng))
        bare = Question(text, words := split(text), ())
        spans = {
            slot: replace(bare.quoting(*_words_in(words, *span)), kind="node")
            for slot, span in slots.items()
        }
        tags = [Tag.PLAIN] * len(words)
        for _, first, last in marked:
            inside = [i for i, w in enumerate(words) if w.start < last and first < w.end]
            for index in [i for i in inside if words[i].is_content] or inside:
                tags[index] = Tag.UNKNOWN
        for span in spans.values():
            tags[span.start : span.end] = [Tag.NAME] * (span.end - span.start)
        texts = {slot: span.text for slot, span in spans.items()}
        plain = [w.folded for i, w in enumerate(words) if w.is_content and tags[i] != Tag.NAME]
        literals = find_literals(text, words, TODAY)
        try:
            domain, plan, triples = self._reified(domain, asked.plan, texts)
            named = {} if plan else {s: self._guess(domain, t) for s, t in texts.items()}
            named |= {} if plan else dict(asked.labels)
            needed = needs(plan, domain) | set(named.values())
            removed = rng.random() < 0.05 and self._removal(domain, needed, words, tags)
            namer = Namer(domain, self.domains, triples, rng)
            naming = namer.name(needed, None, lambda name: is_unlike(name, plain))
            filler = Filler(domain, naming, spans, literals)
            plan = plan and filler.plan(plan)
            for slot, label in named.items():
                label and filler.node(slot, label)
        except (CorpusError, KeyError, AttributeError, TypeError) as error:
            raise Unusable(f"filling: {error!r}") from error
        catalog = _without(naming, domain, removed) if removed else naming.catalog
        if not catalog.labels:
            raise Unusable("no schema")
        linked = [*filler.mentions(words, rng).values()]
        found = [*linked, *noise.decoys(linked, words, Schema(catalog), rng)]
        found += noise.twins(linked, catalog, rng)
        mentions = [*{(m.start, m.end, m.label, m.holder): m for m in found[::-1]}.values()]
        sure = [m for m in mentions if m.sure]
        mentions += [
            m
            for m in literals
            if not any(m.overlaps(s) and m.end - m.start < s.end - s.start for s in sure)
        ]
        mentions.sort(key=lambda m: (m.start, m.end, rng.random()))
        question = replace(bare, mentions=tuple(mentions))
        return catalog, Case(question, None if removed else plan, tags=tuple(tags))

    def _reified(self, domain: Domain, plan, texts: dict):
        rng, used = self.rng, needs(plan, domain)
        pairs = [
            (label, n, a.kind) for label, k in domain.kinds.items() for n, a in k.attributes.items()
        ]
        flags = {(label, name) for label, name, kind in pairs if kind == "bool"}
        on_edges = any(isinstance(part, tuple) and isinstance(part[0], int) for part in used)
        triples = (
            rng.random() < (0.55 if domain.name == "remix" else 0.25)
            and not on_edges
            and not flags & used
        )
        if triples:
            chosen = {
                (label, n) for label, n, _ in pairs if (label, n) in used or rng.random() < 0.45
            } - flags
        else:
            chosen = {
                (label, n)
                for label, n, kind in pairs
                if kind in ("cat", "list") and rng.random() < 0.15
            }
        reifier = Reifier(domain, chosen, texts)
        if triples:
            for label in domain.kinds:
                reifier.domain.kinds[label].attributes = {}
            reifier.domain.relations = [replace(r, attributes={}) for r in reifier.domain.relations]
        return reifier.domain, plan and reifier.plan(plan), triples

    def _guess(self, domain: Domain, name: str) -> str | None:
        """The label of a name in a question that has no plan to give it."""
        known = self.label_of[domain.name]
        if name.lower() in known or name[0].isdigit():
            return known.get(name.lower())
        return self.rng.choice([label for label in domain.kinds if "." not in label])

    def _removal(self, domain: Domain, needed: set, words, tags):
        """A part that the plan needs and the question's own words ask for; tags those words."""
        options = [
            (id(r), r.names + [w for ws in r.wordings.values() for w in ws])
            for r in domain.relations
        ]
        owners = [*domain.kinds.items(), *((id(r), r) for r in domain.relations)]
        for key, owner in owners:
            for name, a in owner.attributes.items():
                said = [
                    *a.wordings.get("high", ()),
                    *a.wordings.get("low", ()),
                    *a.wordings.get("ask", ()),
                ]
                options.append(((key, name), a.names + a.nouns + said))
        used = [option for option in options if option[0] in needed]
        if not used:
            return None
        part, wordings = self.rng.choice(used)
        elsewhere = [w for other, ws in options if other != part for w in ws]
        elsewhere += [
            w
            for label, kind in domain.kinds.items()
            if "." not in label
            for w in kind.nouns + kind.names
        ]
        own = stems_of(wordings) - stems_of(elsewhere)
        asking = [
            i for i, w in enumerate(words) if w.is_content and stem(w.folded) in own and not tags[i]
        ]
        for index in asking:
            tags[index] = Tag.UNKNOWN
        return part if asking else None


def _words_in(words, first: int, last: int) -> tuple[int, int]:
    inside = [index for index, word in enumerate(words) if word.start < last and first < word.end]
    if not inside:
        raise Unusable("empty span")
    return inside[0], inside[-1] + 1


def _without(naming, domain: Domain, part):
    """The catalog, less a relation or a property."""
    owner, name = part if isinstance(part, tuple) else (part, None)
    own = naming.properties.get(part)

    def stripped(info):
        return replace(info, properties=tuple(p for p in info.properties if p.name != own))

    catalog = naming.catalog
    if isinstance(owner, str):
        labels = (stripped(i) if i.name == naming.labels[owner] else i for i in catalog.labels)
        return replace(catalog, labels=tuple(labels))
    type_ = naming.types[owner][0]
    patterns = (
        stripped(p) if p.type == type_ else p for p in catalog.patterns if name or p.type != type_
    )
    gone = {naming.labels[r.end] for r in domain.relations if id(r) == owner and "." in r.end}
    return replace(
        catalog,
        patterns=tuple(patterns),
        labels=tuple(i for i in catalog.labels if i.name not in gone),
    )
