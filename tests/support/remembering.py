"""Tells a `Memory` facts as the model would hear them, so that what follows is logic alone."""

import uuid
from datetime import UTC, datetime, timedelta

from clew.agent.memory.listening import Heard
from clew.agent.memory.memory import Memory
from support.shelves import WordEmbedder

START = datetime(2025, 6, 11, 9, tzinfo=UTC)


def heard(relation, value, state="holds", subject="", when="", sureness=1.0):
    relation, _, words = relation.partition(":")
    parts = (relation, state, subject, words, "", when)
    return Heard(value, 0, sureness, *({each: 1.0} for each in parts))


class Talk:
    def __init__(self, space, user=None):
        self.memory = Memory(space, user or uuid.uuid4().hex, WordEmbedder())
        self.now = START

    def tell(self, *facts):
        self.now += timedelta(minutes=1)
        text = " ".join(f"{next(iter(each.subject))} {each.value}" for each in facts)
        [reading] = self.memory.understand(text, facts, self.now)
        return self.memory.keep(reading, uuid.uuid4().hex, self.now) if reading.facts else None

    @property
    def holding(self):
        return sorted(fact.quote for fact in self.memory.facts() if fact.current)
