"""Draws training examples: a question, one naming of its schema, and the actions to predict."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date
from random import Random

import numpy as np

from clew.agent.english.words import split, stem
from clew.agent.language.actions import KEYWORD, Actions
from clew.agent.language.drafts import Draft
from clew.agent.language.features import MAX_WORDS, SchemaFeatures, encode
from clew.agent.language.grammar import MAX_ACTIONS, Place
from clew.agent.language.literals import find_literals
from clew.agent.language.mentions import Mention, Question
from clew.agent.language.schema import Schema
from clew.agent.language.tags import Tag
from clew.cypher.plan import Match
from training import noise
from training.catalogs import Namer, needs
from training.domains import CorpusError, Domain
from training.oddities import Measures, Oddities
from training.phrases import Unsayable
from training.questions import Asker
from training.reading import BRACKETED, parts
from training.reifying import Reifier
from training.remixing import Remixer, is_unlike, stems_of
from training.spelling import Speller
from training.ways import ways_of

UNTAGGED = -100
MAX_PIECES = 280


class Unusable(Exception):
    """This drawing of the example does not fit the grammar or the size limits."""


class Sampler:
    def __init__(self, domains: list[Domain], written_share: float, seed: int) -> None:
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

    def draw(self) -> dict:
        while True:
            domain = self.rng.choice(self.domains)
            try:
                if domain.questions and self.rng.random() < self.written_share:
                    return self.example(domain, self.rng.choice(domain.questions))
                remixed = self.rng.random() < 0.3
                domain = self.remixer.domain() if remixed else domain
                ways = ways_of(domain) if remixed else self.ways[domain.name]
                [kind] = self.rng.choices((Asker, Oddities, Measures), (83, 8, 9))
                domain = self.remixer.with_everyday(domain) if kind is Measures else domain
                asker = kind(domain, ways, self._name, self.remixer.borrow, self.rng)
                return self.example(
                    domain, asker.question(chains=remixed or self.rng.random() < 0.15)
                )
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

    def example(self, domain: Domain, asked, spoil: bool = True) -> dict:
        rng = self.rng
        text, slots, marked = noise.unmark(noise.roughen(asked.text, rng) if spoil else asked.text)
        words = split(text)
        spans = {slot: _words_in(words, *span) for slot, span in slots.items()}
        tags = np.zeros(len(words), np.int64)
        for mark, first, last in marked:
            inside = [i for i, w in enumerate(words) if w.start < last and first < w.end]
            if mark == "«":
                tags[inside] = Tag.FURTHER
            else:
                tags[[i for i in inside if words[i].is_content] or inside] = Tag.UNKNOWN
        for start, end in spans.values():
            tags[start:end] = Tag.NAME
        texts = {slot: text[slice(*span)] for slot, span in slots.items()}
        plain = [
            w.folded for w, tag in zip(words, tags, strict=True) if w.is_content and tag != Tag.NAME
        ]
        try:
            domain, plan, triples = self._reified(domain, asked.plan, texts)
            needed = needs(plan, domain)
            named = {} if plan else {s: self._guess(domain, t) for s, t in texts.items()}
            named |= {} if plan else dict(asked.labels)
            needed |= set(named.values())
            removed = (
                self._removal(domain, plan, needed, words, tags)
                if spoil and rng.random() < 0.07
                else None
            )
            namer = Namer(domain, self.domains, triples, rng)
            naming = namer.name(needed, None, lambda name: is_unlike(name, plain))
            spelled = Speller(domain, naming, {slot: span[0] for slot, span in spans.items()}).plan(
                plan
            )
        except (CorpusError, KeyError, AttributeError, TypeError) as error:
            raise Unusable(f"spelling: {error!r}") from error
        roles = dict(action for action in spelled if isinstance(action, tuple))
        roles |= {slot: ("node", naming.labels[label]) for slot, label in named.items() if label}
        catalog = naming.catalog
        if removed:
            catalog, spelled = _without(naming, domain, removed), [KEYWORD["none"]]
        schema = Schema(catalog)
        if len(words) > MAX_WORDS or not schema.elements:
            raise Unusable("size")
        literals = find_literals(text, words, date(2025, 6, 15))
        linked = {
            s: noise.true_mention(r, words, *spans[s], rng)
            for s, r in roles.items()
            if r[0] in ("node", "value")
        }
        if spoil and linked and plan and rng.random() < 0.05:
            spelled = [KEYWORD["none"]]
            self._unlink(linked, tags)
        mentions = _merged(
            [*linked.values(), *noise.decoys([*linked.values()], words, schema, rng)]
        )
        sure = [m for m in mentions if m.sure]
        mentions += [
            m
            for m in literals
            if not any(m.overlaps(s) and m.end - m.start < s.end - s.start for s in sure)
        ]
        question = Question(
            text, words, tuple(sorted(mentions, key=lambda m: (m.start, m.end, rng.random())))
        )
        encoded = encode(question, SchemaFeatures(schema))
        if len(encoded.arrays["pieces"]) > MAX_PIECES or len(spelled) > MAX_ACTIONS:
            raise Unusable("size")
        actions = Actions(question, schema, encoded.kept)
        steps = _steps(spelled, actions, spans)
        return {**encoded.arrays, **steps, "tags": tags[encoded.kept]}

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

    def _removal(self, domain: Domain, plan, needed: set, words, tags):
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
        tags[asking] = Tag.UNKNOWN
        return part if asking else None

    def _unlink(self, linked: dict, tags) -> None:
        """One name is not in the graph, though a part of it may be another node's name."""
        slot = self.rng.choice([*linked])
        mention = linked.pop(slot)
        if mention.end - mention.start > 1 and self.rng.random() < 0.4:
            cut = self.rng.choice(({"start": mention.start + 1}, {"end": mention.end - 1}))
            linked[slot] = replace(mention, **cut, quality=self.rng.choice((1.0, 0.85, 0.75)))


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


def _merged(mentions: list[Mention]) -> list[Mention]:
    """One mention for each stretch and label, as the linker gives them."""
    merged = {}
    for mention in mentions:
        first = merged.setdefault((mention.start, mention.end, mention.label), mention)
        if first is not mention:
            merged[mention.start, mention.end, mention.label] = replace(
                first, holders=first.holders + mention.holders
            )
    return [*merged.values()]


def _steps(spelled: list, actions: Actions, spans: dict) -> dict:
    """Runs the actions through the grammar, and gathers what the decoder sees at each."""
    draft, inputs = Draft(actions, 4, [""] * len(actions.question.words)), []
    for said in spelled:
        choice = draft.choice
        if said == "no factor" and (not choice or choice.place != Place.TIMES):
            continue
        options = choice.options if choice else ()
        action = next((option for option in options if _is(said, option, actions, spans)), None)
        if action is None:
            raise Unusable(f"grammar: {said}")
        inputs.append(draft.inputs())
        draft.take(action)
    if draft.choice:
        raise Unusable("unfinished")
    return {name: np.stack([step[name] for step in inputs]) for name in inputs[0]} | {
        "targets": np.array(draft.history)
    }


def _is(said, option: int, actions: Actions, spans: dict) -> bool:
    if not isinstance(said, tuple):
        return (
            option == KEYWORD["end"]
            if said == "no factor"
            else said in (option, actions.title(option))
        )
    (start, end), role = spans[said[0]], said[1]
    mention = actions.mentions.get(option)
    if mention is None:
        return role == ("word",) and actions.words.get(option) == start
    if role[0] == "literal":
        return mention.kind in ("number", "date") and mention.start < end and start < mention.end
    kind = "quoted" if role == ("word",) else role[0]
    return (mention.kind, mention.start, mention.end) == (kind, start, end) and (
        kind != "node" or mention.label == role[1]
    )
