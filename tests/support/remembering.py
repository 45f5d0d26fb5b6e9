"""Talks to a `Memory` directly, keeping the recency window as the workflow does."""

import uuid
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from clew.agent.english import analyse
from clew.agent.english.referents import DECAY, WINDOW, Recent
from clew.agent.memory.memory import CONFIDENT, Memory

START = datetime(2025, 6, 11, 9, tzinfo=UTC)


class Talk:
    def __init__(self, space, user=None):
        self.memory = Memory(space, user or uuid.uuid4().hex)
        self.now = START
        self.turns = []

    def understand(self, text):
        latest = reversed(self.turns[-WINDOW:])
        window = [Recent(id, said, DECAY**age, of) for age, (id, said, of) in enumerate(latest)]
        return self.memory.understand(analyse(text), window, self.now)

    def tell(self, text, choice=None):
        """With `choice`, the message must be unclear, and the reading with those words is taken."""
        understanding = self.understand(text)
        reading = understanding.readings[0]
        if choice:
            offered = understanding.readings if reading.probability <= CONFIDENT else ()
            chosen = [replace(each, probability=1.0) for each in offered if choice in each.text]
            reading = chosen[0] if chosen else replace(reading, facts=())
        turn = self._turn(text, (*understanding.referents, *reading.used))
        return self.memory.keep(reading, turn, self.now)

    def recall(self, text, ask_graph=None):
        recollection = self.memory.answer(analyse(text), self.now, ask_graph)
        self._turn(text, recollection.referents if recollection else ())
        return recollection

    def ask(self, text, ask_graph=None):
        recollection = self.recall(text, ask_graph)
        return [each.name for each in recollection.answers] if recollection else []

    def forget(self, text):
        analysis = analyse(text)
        found = self.memory.matching(analysis, 1, len(analysis.tokens))
        return self.memory.forget(fact.id for fact in found)

    def play(self, script):
        """Runs a line of `conversations.txt`, and returns what went wrong."""
        wrong = []
        for turn in script.split(" | "):
            said, asks, expected = turn.partition(" => ")
            if asks:
                wanted, names = [w for w in expected.split("; ") if w != "-"], self.ask(said)
                found = all(any(w.lower() in name.lower() for name in names) for w in wanted)
                if not found or len(names) != len(wanted):
                    wrong.append(f"{turn}, not {names}")
            elif said.startswith("forget "):
                self.forget(said)
            else:
                self.tell(*said.split(" ?? "))
        return wrong

    def _turn(self, text, referents):
        self.now += timedelta(minutes=1)
        self.turns.append((uuid.uuid4().hex, text, tuple(referents)))
        return self.turns[-1][0]
