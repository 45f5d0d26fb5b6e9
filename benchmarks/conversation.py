"""Scripted conversations, needless questions, and what a long conversation costs."""

from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.bench import EMPTY, Bench, new_user
from benchmarks.datasets import HOPS
from benchmarks.dialogues import Held, Script, hold, read_scripts
from benchmarks.report import amount, at_least, at_most, figure, log, paragraph, rate, targets
from clew.graph_store.learning import new_id

BLIND = Path(__file__).parent / "conversations" / "blind.jsonl"
"""Nothing may print these conversations, or how one of them or one kind went."""
_SPACES = {None: EMPTY, "demo": "science"}
_ROUND = (
    "Who discovered polonium?",
    "Where was Marie Curie born?",
    "Who did she study under?",
    "The key to locker {0} is in drawer D{0}.",
    "Where is the key to locker {0}?",
)
_TIMED = 4 * len(_ROUND)


def run(bench: Bench) -> None:
    kinds: dict[str, list[bool]] = defaultdict(list)
    for held in hold_all(bench, development(bench)):
        kinds[held.script["kind"]].append(held.passed)
    passes = [passed for each in kinds.values() for passed in each]
    blind = hold_all(bench, read_scripts(BLIND)[: bench.options.conversations])
    size = bench.options.sample
    asked = [
        mark.status == "clarify"
        for hops in HOPS["metaqa"]
        for mark in bench.untaught("metaqa", bench.data.scored("metaqa", hops, size))
    ]
    early, late = _long_conversation(bench)
    paragraph("Each conversation is held by a new user, and passes if all that it expects holds.")
    targets(
        [
            at_least(f"development conversations that pass, of {len(passes)}", rate(passes), 0.85),
            *(at_least(f"{kind}, of {len(each)}", rate(each), 0.6) for kind, each in kinds.items()),
            at_least(f"blind ones, of {len(blind)}", rate(each.passed for each in blind), 0.7),
            at_most(f"`clarify`, of {len(asked):,} MetaQA questions", 100 * rate(asked), 3, "%", 1),
            figure("a turn near the tenth", amount(early, "ms")),
            figure(f"a turn near the {bench.options.long_turns:,}th", amount(late, "ms")),
            at_most("their ratio", late / early, 1.5, digits=2),
        ]
    )


def development(bench: Bench) -> list[Script]:
    return read_scripts(bench.options.data / "conversations.jsonl")[: bench.options.conversations]


def space_of(script: Script) -> str:
    return _SPACES.get(script["graph"], script["graph"])


def hold_all(bench: Bench, scripts: list[Script]) -> list[Held]:
    log(f"Holding {len(scripts)} conversations")
    return [hold(script, bench.agent(space_of(script))) for script in scripts]


def _long_conversation(bench: Bench) -> tuple[float, float]:
    """The time of a turn, early and late. Every fifth turn tells a new fact.

    The early turns are another user's, taken between the late ones, so that both meet the same
    caches and the same load. Each time is the mean over the kinds of turn of their medians.
    """
    agent, turns = bench.agent("science"), max(bench.options.long_turns, 2 * _TIMED)
    long, short = (new_user(), new_id()), (new_user(), new_id())

    def take(who: tuple[str, str], number: int) -> float:
        text = _ROUND[number % len(_ROUND)].format(number // len(_ROUND))
        return agent.ask(text, user=who[0], conversation=who[1]).usage.ms

    log(f"Taking {turns:,} turns")
    for number in range(turns - _TIMED // 2):
        take(long, number)
    first = turns - _TIMED // 2
    pairs = [(take(short, number), take(long, first + number)) for number in range(_TIMED)]
    early, late = (
        sum(median(times[kind :: len(_ROUND)]) for kind in range(len(_ROUND))) / len(_ROUND)
        for times in zip(*pairs, strict=True)
    )
    return early, late
