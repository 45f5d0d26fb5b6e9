"""Stories as examples: a message with its facts, or a question with the messages before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from clew.agent.english.sentences import sentences
from clew.agent.english.terms import terms
from clew.agent.english.words import FUNCTION_WORDS
from clew.agent.memory.listening import ACTS, RELATIONS, STATES, preamble
from clew.agent.memory.network import Pair, paired
from clew.agent.memory.rereading import KINDS
from training.memory.inventing import Story, Thread, blocks, draw
from training.memory.stories import Line, read

Stretch = tuple[int, int]
_POOLS = {"home": "city", "origin": "city", "employer": "firm", "many": "name", "partner": "name"}
_POOLS |= {"name": "name", "school": "school", "car": "car", "job": "job"}
_ROOM = 750


@dataclass
class Example:
    pair: Pair
    act: int = -100
    facts: list[tuple[Stretch, int, int, list[list[Stretch]]]] = field(default_factory=list)
    """The value, relation and state, and the places where each other part could stand."""
    kind: int = -100
    answers: list[list[Stretch]] | None = None
    """Each with all its places. None unless it is a question."""


def varied(story: str, random: Random, is_invented: bool) -> str:
    """With other names and numbers, and typed another way."""
    if not is_invented and random.random() < 0.7:
        facts = [fact for line in read(story) for fact in line.facts if fact.relation in _POOLS]
        for value, relation in {fact.value.lower(): fact.relation for fact in facts}.items():
            if len(value) > 2 and value.split()[0] not in FUNCTION_WORDS and "|" not in value:
                other = draw(_POOLS[relation], random)
                story = re.sub(rf"(?i)(?<![\w:]){re.escape(value)}(?![\w:])", _cased(other), story)
        digits = dict(zip("23456789", random.sample("23456789", 8), strict=True))
        story = re.sub(r"\b(?!19|20)(\d+)(\d)\b", lambda m: m[1] + digits.get(m[2], m[2]), story)
    if random.random() < (0.35 if is_invented else 0.15):
        story = re.sub(r"\b(?!YES|NO|COUNT|ABOUT)\w+", lambda m: m[0].lower(), story)
        return story.replace("'", "") if random.random() < 0.5 else story
    if random.random() < (0.7 if is_invented else 0.15):
        story = re.sub(r"(?m)^(\S )(\w)", lambda m: m[1] + m[2].upper(), story)
        story = re.sub(r"(?m)^(> .*\w)$", r"\1.", re.sub(r"(?<![:|])\bi\b", "I", story))
        story = re.sub(r"(?m)^(\? .*\w) =>", r"\1? =>", story)
    return story


def _cased(other: str):
    return lambda match: other.lower() if match[0].islower() else other


def places(pair: Pair, words: str, start: int = 0, end: int | None = None) -> list[Stretch]:
    """The first and last piece of each place where these words stand."""
    firsts = {a: at for at, (a, b) in reversed(list(enumerate(pair.places))) if a < b}
    lasts = {b: at for at, (a, b) in enumerate(pair.places) if a < b}
    found = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.I).finditer(pair.text[:end], start)
    return [
        (firsts[m.start()], lasts[m.end()])
        for m in found
        if m.start() in firsts and m.end() in lasts
    ]


def of_a_message(tokenizer, line: Line, random: Random) -> Example | None:
    pair = paired(tokenizer, preamble(line.before), line.text)
    example, after = Example(pair, ACTS.index(line.act)), 0
    for fact in line.facts:
        taken = {each[0] for each in example.facts}
        free = [each for each in places(pair, fact.value, pair.second) if each not in taken]
        parts = ["" if fact.subject == "me" else fact.subject, fact.words, fact.meant, fact.when]
        found = [places(pair, part) if part else [(0, 0)] for part in parts]
        if not free or not all(found) or fact.relation not in RELATIONS:
            return None
        value = next((each for each in free if each[0] > after), free[0])
        after = value[0]
        example.facts.append(
            (value, RELATIONS.index(fact.relation), STATES.index(fact.state), found)
        )
    return example


def of_a_question(tokenizer, line: Line, told: list[str], random: Random) -> Example | None:
    """Long messages lose sentences that hold no answer, as they do in a search."""
    pieces = [sentences(each) for each in told]
    spare = [
        (own, each)
        for own in pieces
        for each in own
        if own[1:] and not any(span.lower() in each.lower() for span in line.spans)
    ]
    for own, each in random.sample(spare, len(spare)):
        if sum(len(s) for message in pieces for s in message) > _ROOM and own[1:]:
            own.remove(each)
    pair = paired(tokenizer, line.text, "\n".join("".join(own).strip() for own in pieces))
    within = (0, pair.second) if line.kind == "about" else (pair.second, None)
    answers = [places(pair, span, *within) for span in line.spans]
    kind = KINDS.index(line.kind) if line.spans else -100
    return Example(pair, kind=kind, answers=answers) if all(answers) else None


def others(story: str, strangers: list[Line], random: Random, count: int) -> list[str]:
    """Messages from other stories that bear on nothing in this one."""
    words = set(re.findall(r"[a-z]{4}", story.lower())) - FUNCTION_WORDS
    return [
        each.text
        for each in random.sample(strangers, 3 * count)
        if not any(f"| {fact.relation}" in story for fact in each.facts)
        and len(words & set(re.findall(r"\b[a-z]{4}", each.text.lower()))) < 2
    ][:count]


def _needed(line: Line, told: list[str]) -> list[str]:
    """Without the opening messages that have nothing to do with the question or its answer."""
    holding = [each for each in told if any(span.lower() in each.lower() for span in line.spans)]
    words = {*terms(" ".join([line.text, *holding]))}
    first = next((at for at, each in enumerate(told) if words & {*terms(each)}), len(told) - 1)
    return told[max(first - (len(terms(told[first])) < 4), 0) :]


def _plainly(line: Line, story: str, random: Random) -> Line | None:
    """A frame's question about the writer, which this message answers or only seems to."""
    fact = random.choice(line.facts)
    block = next((b for b in blocks() if b.relation == fact.relation and b.is_single), None)
    own = story.count(f"me | {fact.relation} |")
    if not block or block.nouns or block.things or own != (fact.subject == "me") or fact.meant:
        return None
    writer = Story(random)
    asked = writer.fill(random.choice(block.rows["ask"]), "me", Thread(block, writer.people[0], ""))
    holds = own and fact.state in STATES[:4]
    return Line(
        "recall",
        random.choice([asked, f"{asked.capitalize()}?"]),
        [],
        [],
        "list",
        [fact.value] if holds else [],
    )


def examples(tokenizer, story: str, strangers: list[Line], random: Random) -> Iterator[Example]:
    told: list[str] = []
    for line in read(story):
        found = []
        if line.act in ("tell", "request") or random.random() < (
            0.15 if line.act == "recall" else 1
        ):
            found.append(of_a_message(tokenizer, line, random))
        if line.act in ("recall", "forget") and told:
            extra = others(story, strangers, random, random.choice([0, 0, 0, 0, 1, 2, 4]))
            kept = _needed(line, told) if random.random() < 0.25 else told
            cut = random.randint(0, len(extra))
            found.append(
                of_a_question(tokenizer, line, [*extra[:cut], *kept, *extra[cut:]], random)
            )
        elif line.act in ("tell", "request"):
            told.append(line.text)
            if line.facts and random.random() < 0.15 and (asked := _plainly(line, story, random)):
                found.append(of_a_question(tokenizer, asked, told[-random.randint(1, 4) :], random))
            if line.act == "request" and not line.facts and random.random() < 0.25:
                asked = Line("recall", line.text, [])  # What was once asked is no answer to itself.
                found.append(of_a_question(tokenizer, asked, told, random))
        yield from filter(None, found)
