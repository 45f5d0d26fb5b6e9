"""Questions about projects' manuals: whether a reply of up to 900 characters holds the answer."""

from statistics import median

from benchmarks.bench import Bench
from benchmarks.dialogues import Script, read_scripts
from benchmarks.report import at_least, at_most, log, rate, targets
from clew.agent import Agent, Result

_LONGEST_REPLY = 900


def run(bench: Bench) -> None:
    marks: list[tuple[bool, Result]] = []
    for folder in sorted((bench.options.data / "manuals").iterdir()):
        log(f"Asking {folder.name}")
        with Agent(home=bench.home, space=f"manual-{folder.name}") as agent:
            agent.load(folder / "text")
            for question in read_scripts(folder / "questions.jsonl")[: bench.options.answered]:
                result = agent.ask(question["question"], learn=False)
                marks.append((_is_right(question, result), result))
    sure = [right for right, each in marks if each.status == "answered" and each.confidence >= 0.8]
    targets(
        [
            at_least(f"right, of {len(marks)}", rate(right for right, _ in marks), 0.7),
            at_least(f"of the {len(sure)} given at 0.8 or more", rate(sure), 0.88),
            at_most("a whole answer, median", median(r.usage.ms for _, r in marks), 1_000, "ms"),
        ]
    )


def _is_right(question: Script, result: Result) -> bool:
    if question["kind"] == "unanswerable":
        return result.status == "unknown"
    holds = all(each.lower() in result.text.lower() for each in question["mentions"])
    holds |= [each.name for each in result.answers] == question.get("answers")
    return result.status == "answered" and holds and len(result.text) <= _LONGEST_REPLY
