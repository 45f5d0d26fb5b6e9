"""Stories put together from `frames.txt`, whose answers follow from what happens in them.

A block of frames opens with `# RELATION one|many $values [$nouns] [of $things]`, and has a row of
wordings for each way to tell or ask. In a wording, X is the subject (Y as an object), V the value,
O the value before it, N the noun, T a time, and <words> the relation's own words. AM, HAVE, DO
and +s agree with X. A wording without X is the writer's alone.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

HERE = Path(__file__).parent
_SYLLABLES = "ba ko mi ru ze do fa len tor vi sha nel qui ar os ith wyn bre ta lu gan mer".split()  # noqa: SIM905
_NAMED = ("name", "city", "firm", "pet", "title", "brand")


@dataclass
class Block:
    relation: str
    is_single: bool
    values: str
    nouns: str
    things: str
    rows: dict[str, list[str]] = field(default_factory=dict)


def _rows(name: str) -> list[tuple[str, list[str]]]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    parted = (line.partition(": ") for line in lines if line and not line.startswith("//"))
    return [(head, rest.split(" | ")) for head, _, rest in parted]


@cache
def pools() -> dict[str, list[str]]:
    return dict(_rows("words.txt"))


@cache
def blocks() -> list[Block]:
    found: list[Block] = []
    for head, wordings in _rows("frames.txt"):
        if opening := re.fullmatch(r"# (\S+) (\w+) \$(\w+)(?: \$(\w+))?(?: of \$(\w+))?", head):
            relation, number, *slots = opening.groups("")
            found.append(Block(relation, number == "one", *slots))
        else:
            found[-1].rows[head] = wordings
    return found


def draw(pool: str, random: Random) -> str:
    number, pick = random.randint, random.choice
    if pool in _NAMED and random.random() < 0.25:
        return "".join(random.choices(_SYLLABLES, k=number(2, 3))).title()
    if pool in pools():
        return pick(pools()[pool])
    month, day = pick(pools()["month"]), number(1, 28)
    dates = [f"{month} {day}", f"{day} {month}", f"{month} {number(4, 20)}th"]
    made = {
        "date": dates,
        "day": [pick(dates), pick(pools()["weekday"]), f"the {number(4, 20)}th"],
        "age": [number(3, 90)],
        "number": [number(2, 60), number(60, 3000), pick(["three", "four", "six", "nine", "ten"])],
        "code": [number(10, 99999), f"{number(10, 99)}-{number(100, 9999)}", f"KX{number(1, 999)}"],
        "dose": [f"{5 * number(1, 99)}mg", f"{5 * number(1, 99)} mg"],
        "weight": [f"{number(50, 120)} kg", f"{number(110, 260)} pounds"],
        "money": [f"${number(9, 2400)}", f"{number(9, 2400)} euros", f"£{number(9, 900)}"],
        "duration": [f"{number(5, 55)} minutes", f"{number(2, 9)} hours", "an hour", "two days"],
        "clock": [f"{number(1, 11)}:{pick([15, 30, 45])}", f"{number(1, 11)}{pick(['am', ' pm'])}"],
        "item": [f"{pick(['ticket', 'lot', 'print'])} {number(1, 400)}"],
    }
    return str(pick(made[pool]))


@dataclass
class Person:
    name: str
    """`me`, a name, or a thing."""
    calls: list[str]
    """What a question may call them."""


@dataclass
class Thread:
    """What is told of one relation of one subject."""

    block: Block
    who: Person
    noun: str
    now: list[str] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)
    denied: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)


class Story:
    def __init__(self, random: Random) -> None:
        self.random, self.pick, self.rows = random, random.choice, list[str]()
        self.used, self.threads, self.people = set[str](), list[Thread](), [Person("me", ["me"])]
        self.last = ""
        """The subject of the message before, if a pronoun can stand for it."""

    def text(self) -> str:
        chance = self.random.random
        if (sort := chance()) < 0.04:
            self._crowd()
        elif sort < 0.13:
            self._pronoun()
        elif sort < 0.33:
            self.pick([self._several, self._several, self._within])()
            return "\n".join(self.rows)
        for _ in range(self.pick([0, 0, 0, 1, 1, 2, 3])):
            self._introduce()
        for _ in range(self.random.randint(1, 5)):
            self._tell(self.pick(self.threads) if self.threads and chance() < 0.55 else self._new())
            if chance() < 0.2:
                self._aside()
            if chance() < 0.3:
                self.rows.append("--")
                self.last = ""
        for thread in self.random.sample(self.threads * 2, min(len(self.threads) + 1, 4)):
            self._ask(thread if chance() < 0.85 else self._new(keep=False))
        self._last_word()
        return "\n".join(self.rows)

    def _fresh(self, pool: str) -> str:
        """No value is part of another, so each can be found again by its letters."""
        for _ in range(30):
            value = draw(pool, self.random)
            if not any(value in each or each in value for each in self.used):
                break
        self.used.add(value)
        return value

    def _from(self, pool: str, **slots: str) -> str:
        return re.sub(r"\b[SQFVOP]\b", lambda m: slots[m[0]], self.pick(pools()[pool]))

    def _new(self, keep: bool = True) -> Thread:
        """Often a near miss: the same relation of another subject, or with another noun."""
        for _ in range(50):
            is_near = self.threads and self.random.random() < 0.4
            block = self.pick(self.threads).block if is_near else self.pick(blocks())
            who = self.pick([self.people[0], *self.people])
            if block.things:
                thing = draw(block.things, self.random)
                who = Person(thing, [thing])
            elif block.relation in ("-", "name"):
                who = self.people[0]
            noun = draw(block.nouns, self.random) if block.nouns else ""
            apart = block.relation not in ("partner", "many") and block.values != "brand"
            same = (t for t in self.threads if t.block is block and t.who.name == who.name)
            if not any(t.noun == noun or not apart for t in same):
                break
        thread = Thread(block, who, noun)
        self.threads += [thread] * keep
        return thread

    def _introduce(self) -> None:
        """Someone of the writer's, or of a person already known."""
        owner = self.pick([self.people[0], *self.people])
        block = self.pick([b for b in blocks() if b.nouns in ("role", "kin", "partner")])
        noun = draw(block.nouns, self.random)
        if any(t.block is block and t.who is owner for t in self.threads):
            return
        whose = "my" if owner.name == "me" else f"{owner.calls[-1]}'s"
        if owner.name == "me" and self.random.random() < 0.2:
            self.people.append(Person(f"my {noun}", [f"my {noun}"]))
            self.used.add(noun)
            self.threads.append(Thread(block, owner, noun, idle=["?"]))
            return
        name = self._fresh("name")
        self.threads.append(thread := Thread(block, owner, noun, [name], idle=["?"]))
        self.people.append(person := Person(name, [name, f"{whose} {noun}", f"{whose} {noun}"]))
        if owner.name == "me" and self.random.random() < 0.5:  # "my sister Ana works at"
            more = self.pick([b for b in blocks()[:14] if b.relation != "name"])
            self.threads.append(other := Thread(more, person, "", [self._fresh(more.values)]))
            said, fact = self._say(other, "say", other.now[0], f"my {noun} {name}")
            self._message(said, [f"me | {block.relation}:{noun} | {name}", fact])
        else:
            said, fact = self._say(thread, "say", name)
            self._message(said, [fact])
        self.last = name

    def fill(self, wording: str, who: str, thread: Thread, value: str = "", old: str = "") -> str:
        mine = who == "me"
        forms = {"X's": "my", "X AM": self.pick(["I'm", "I am"]), "X": "I", "Y": "me", "AM": "am"}
        forms |= {"HAVE": "have", "DO": "do", "study+s": "study", "+s": "", "+es": ""}
        if not mine:
            owns, him = {"he": ("his", "him"), "she": ("her", "her")}.get(who, (f"{who}'s", who))
            forms = {"X's": owns, "X": who, "Y": him, "AM": "is", "HAVE": "has", "DO": "does"}
            forms |= {"study+s": "studies", "+s": "s", "+es": "es"}
        forms |= {"V": value, "O": old, "N": thread.noun}
        pattern = "|".join(rf"{re.escape(f)}(?![A-Z])" for f in sorted(forms, key=len)[::-1])
        return re.sub(rf"(?<![A-Z])(?:{pattern})", lambda m: forms[m[0]], wording)

    def _wording(self, thread: Thread, row: str, old: str = "", called: str = "") -> str:
        is_mine = thread.who.name == "me" and not called
        fits = [
            each
            for each in thread.block.rows.get(row, ())
            if (is_mine or re.search(r"\b[XY]\b", each)) and (old or not re.search(r"\bO\b", each))
            if not called or re.match(r"X (?!.*\bX\b)", each)
        ]
        return self.pick(fits) if fits else ""

    def _say(
        self, thread: Thread, row: str, value: str, called: str = "", old: str = ""
    ) -> tuple[str, str]:
        """The words, and their fact."""
        who, relation = thread.who.name, row.partition(" ")[2] or thread.block.relation
        wording, when = self._wording(thread, row, old, called), ""
        if not wording:
            return "", ""
        if other := re.search(r"\$(\w+)=V", wording):
            wording = wording.replace(other[0], "V")
            if value in thread.now:
                thread.now[thread.now.index(value)] = value = self._fresh(other[1])
        if wording.endswith(" T") or " T " in wording:
            when = self.pick(["", draw("when", self.random)])
            wording = re.sub(r" T\b", f" {when}".rstrip(), wording)
        if not called and who == self.last and self.random.random() < 0.6:
            called = "it" if thread.block.things else ("he", "she")[len(who) % 2]
        said = self.fill(wording, called or who, thread, value, old)
        verb = re.search("<(.*)>", said)
        words = verb[1] if verb else thread.noun if re.search(r"\bN\b", wording) else ""
        state = f" | {row}" * (row in ("new", "also", "past", "over", "not"))
        fact = f"{who} | {relation}{':' * bool(words)}{words} | {value}{state}"
        fact += f" @ {when}" * bool(when)
        return re.sub("[<>]", "", said), fact * (relation != "-" and row not in ("idle", "hint"))

    def _message(self, said: str, facts: list[str], plain: bool = False) -> None:
        mark, sort = ">", 1.0 if plain else self.random.random()
        told = [at for at, row in enumerate(self.rows) if not row.startswith("  ")][-1:]
        facts = [f"  {each}" for each in facts if each]
        if sort < 0.15 and told and self.rows[told[0]][0] == ">":
            self.rows[told[0]] += self.pick([" and ", ", ", ". ", ". Also ", " "]) + said
            self.rows += facts
            return
        if sort < 0.4:
            said = self._from("around", S=said)
        elif sort < 0.48:
            mark, said = "!", self._from("with", S=said)
        self.rows += [f"{mark} {said}", *facts]

    def _tell(self, thread: Thread) -> None:
        block, chance = thread.block, self.random.random()
        if "?" in thread.idle:
            return  # Questions go through this person.
        old, value = [*thread.now, ""][0], self._fresh(block.values)
        rows = ["say"] * 7 + ["idle", "unreal", "task", "not", "past"]
        if old:
            more = ["new"] * 5 + ["fix"] * 2 + ["hint"] * 3 if block.is_single else ["say"] * 4
            against = [row for row in block.rows if row.startswith("against")]
            rows = [*more, *against * 2, "also", "also", "over", "over", "idle", "idle", "task"]
        elif thread.earlier or thread.denied:
            rows = ["new", "say"]
        row = self.pick([r for r in rows if r in (*block.rows, "fix", "unreal", "task")])
        value = old if row == "over" or row.startswith("against") else value
        if row in ("say", "also"):
            thread.now.append(value)
        worded = "say" if row in ("fix", "unreal", "task") else row
        said, fact = self._say(thread, worded, value, old=old)
        if not said:
            thread.now = [each for each in thread.now if each != value or value == old]
            return
        if row in ("unreal", "task"):
            thread.idle.append(value)
            self.rows.append(f"{'!' if row == 'task' else '>'} {self._from(row, S=said)}")
        elif row == "fix":
            last = next((r for r in reversed(self.rows) if not r.startswith("  ")), "")
            is_short = old in last and chance < 0.7 and len(thread.now) == 1
            said = self._from("mend" if is_short else "fix", S=said, V=value, O=old)
            if is_short:
                fact = next((r.strip() for r in self.rows[::-1] if f"| {old}" in r), "")
                fact = fact and " | ".join([*fact.split(" | ")[:2], value])
            self._message(said, [fact and f"{fact.partition(' @ ')[0]} | fix"], plain=True)
            thread.now[0] = value
            thread.denied.append(old)
        else:
            self._message(said, [fact])
        if row in ("new", "hint"):
            thread.earlier, thread.now = [*thread.earlier, *thread.now], [value]
        elif row == "over" or row.startswith("against"):
            thread.earlier.append(thread.now.pop(0))
        elif row in ("past", "not", "idle"):
            {"past": thread.earlier, "not": thread.denied, "idle": thread.idle}[row].append(value)
        self.last = thread.who.name * (row not in ("unreal", "task") and thread.who.name != "me")
        self.last *= not any(b.nouns and b.values in ("name", "pet") for b in [block])

    def _ask(self, thread: Thread) -> None:
        block, now = thread.block, thread.now
        if thread.idle == ["?"] and not now:
            return
        row = self.pick(["ask"] * 6 + ["whether"] * 2 + ["before"] * 3 * bool(thread.earlier))
        if self.random.random() < 0.2:
            row = self.pick(["who", "who", "number", "number", "any", "none", "count", "reverse"])
        wrong = [*thread.earlier, *thread.denied]
        value = self.pick([*now, *now, *wrong, *wrong, *thread.idle, self._fresh(block.values)])
        peers = [t for t in self.threads if t.block is block and t.noun == thread.noun]
        holders = [t.who.name for t in peers if value in t.now]
        is_other = block.is_single and now and block.relation not in ("job", "employer", "car")
        no = value if value in wrong else now[0] if is_other else ""
        answer = {
            "ask": "; ".join(now),
            "before": "".join(thread.earlier[-1:]),
            "whether": f"YES: {value}"
            if value in now
            else no and f"NO: {now[0] if now and block.is_single else no}",
            "who": "; ".join(holders),
            "count": holders and f"COUNT: {'; '.join(holders)}",
            "number": now and f"COUNT: {'; '.join(now)}",
            "any": now and f"YES: {now[0]}",
            "none": "",
            "reverse": thread.noun * (value in now),
        }[row]
        others = {t.block.relation for t in self.threads if t.who.name == thread.who.name}
        is_unclear = row == "none" and others - {block.relation, "one", "many", "-", "likes"}
        is_unclear = is_unclear or (row in ("who", "count") and "me" in holders) or value == "?"
        if (wording := self._wording(thread, row)) and not is_unclear:
            asked = self.fill(wording, self.pick(thread.who.calls), thread, value)
            self.rows.append(f"? {self._from('asking', Q=asked)} => {answer or 'NONE'}")

    def _aside(self) -> None:
        sort = self.pick(["hello", "help", "mood", "mood", "boilerplate", "general", "general"])
        said = draw(sort, self.random)
        if sort == "boilerplate":
            said = " ".join(self.random.sample(pools()[sort], self.random.randint(1, 3)))
        self.rows.append(f"{ {'hello': '~', 'help': 'h', 'general': '!'}.get(sort, '>') } {said}")
        is_undated = not any(" @ " in row for row in self.rows)
        if sort in ("boilerplate", "mood") and is_undated and self.random.random() < 0.5:
            self.rows.append(f"? {self._from('asking', Q=draw('stale', self.random))} => NONE")
        self.last = ""

    def _last_word(self) -> None:
        thread, sort = self.pick(self.threads), self.random.random()
        if sort < 0.1:
            topic = self.pick([*self.pick(self.people).calls, *thread.now])
            self.rows.append(f"? {self._from('about', V=topic)} => ABOUT: {topic}")
        elif sort < 0.4 and (wording := self._wording(thread, "forget")):
            what = self.fill(wording, self.pick(thread.who.calls), thread)
            values = "; ".join([*thread.now, *thread.earlier]) or "NONE"
            self.rows.append(f"/ {self._from('forget', F=what)} => {values}")

    def _several(self) -> None:
        """Things of one kind, told together and apart, and asked for by a wider word."""
        wide, narrow, pool, relation, *wordings = self.pick(pools()["several"]).split(" / ")
        values, nouns = (
            [self._fresh(pool) for _ in range(self.random.randint(2, 4))],
            narrow.split(),
        )
        at = 0
        while at < len(values):
            own, noun = values[at : at + self.pick([1, 1, 2, 3])], self.pick(nouns)
            both = " and ".join(filter(None, [", ".join(own[:-1]), own[-1]]))
            wording = self.pick(wordings[len(own) > 1].split("; "))
            self.rows.append(f"> {wording.replace('N', noun).replace('V', both)}")
            word = re.search(rf"{noun}s?", self.rows[-1])
            self.rows += [
                f"  me | {relation.replace('N', word[0] if word else '')} | {v}" for v in own
            ]
            at += len(own)
        for asked in self.random.sample(wordings[2].split("; "), 2):
            kind = "COUNT: " * asked.startswith("how many") or "YES: " * asked.startswith("do ")
            answer = values[0] if kind == "YES: " else "; ".join(values)
            self.rows.append(
                f"? {self._from('asking', Q=asked.replace('W', wide))} => {kind}{answer}"
            )

    def _within(self) -> None:
        """A question that goes through one told thing to another."""
        first, second, asked, *pool = self.pick(pools()["within"]).split(" / ")
        middle, value, other = (self._fresh(pool[min(at, 1)]) for at in range(3))
        rows = [first.replace("V", middle), second.replace("O", middle).replace("V", value)]
        rows.append(second.replace("O", self._fresh(pool[0])).replace("V", other))
        rows[1:] = self.random.sample(rows[1:], 2)
        for row in rows:
            said, *facts = row.split(" + ")
            self.rows += [f"> {said}", *(f"  {fact.replace(', ', ' | ')}" for fact in facts)]
        self.rows.append(f"? {self._from('asking', Q=self.pick(asked.split('; ')))} => {value}")

    def _crowd(self) -> None:
        """Many like statements, in few messages."""
        block = self.pick([each for each in blocks() if "count" in each.rows])
        values = [self._fresh(block.values) for _ in range(2)]
        same = self.pick(block.rows["say"][:3]) if self.random.random() < 0.7 else ""
        for at in range(self.random.randint(5, 22)):
            name = self._fresh("name")
            thread = Thread(block, Person(name, [name]), "", [values[self.random.random() < 0.2]])
            self.threads.append(thread)
            said = self.fill(same or self.pick(block.rows["say"][:3]), name, thread, thread.now[0])
            opening = [at for at, row in enumerate(self.rows) if row[0] == ">"][-1:]
            if at % 11 and self.random.random() < 0.9:
                self.rows[opening[0]] += f" {said}."
            else:
                self.rows.append(f"> {said}.")
            self.rows.append(f"  {name} | {block.relation} | {thread.now[0]}")
        for row, kind in (("who", ""), ("count", "COUNT: ")):
            names = "; ".join(t.who.name for t in self.threads if t.now == values[:1])
            asked = self.pick(block.rows[row]).replace("V", values[0])
            self.rows.append(f"? {asked}? => {kind + names if names else 'NONE'}")

    def _pronoun(self) -> None:
        """ "I got it", in each of its senses, and an "it" that could be either of two things."""
        sense = self.pick(["retrieved", "understood", "received", "sold", "either"])
        if sense in ("sold", "either"):
            things = [self._fresh("thing") for _ in range(1 + (sense == "either"))]
            self.rows += [
                f"> I own a {' and a '.join(things)}",
                *(f"  me | owns | {t}" for t in things),
            ]
            if self.random.random() < 0.4:
                self.rows[-1 - len(things)] = (
                    f"> {self._from('selling', V=' and my '.join(things))}"
                )
            self.rows += [
                f"> {draw('sold', self.random)}",
                f"  me | owns | it={self.pick(things)} | over",
                "--",
            ]
            self.rows += [f"? what did I sell => {things[0]}"] * (sense == "sold")
            return
        opening, pool = {"retrieved": ("lost", "lostthing"), "understood": ("puzzled", "idea")}.get(
            sense, ("awaited", "wanted")
        )
        thing, place = self._fresh(pool), self._fresh("lostplace")
        self.rows.append(f"> {self._from(opening, V=thing, P=place)}")
        self.rows += [f"  {thing} | place | {place}"] * (sense == "retrieved")
        thing = thing.removeprefix("a ")
        self.rows += [f"> {draw('got', self.random)}", f"  me | {sense} | it={thing}", "--"]
        asked = {
            "retrieved": [f"what did I get out of the {place}", "what did I get back"],
            "understood": ["what did I finally understand", "what did I figure out"],
            "received": ["what did I get", "what came through"],
        }[sense]
        self.rows.append(f"? {self.pick(asked)} => {thing}")
        self.rows.append(f"? {self.pick(['did I get ', 'have I got '])}{thing} => YES: got it")


def invented(random: Random) -> str:
    return Story(random).text()
