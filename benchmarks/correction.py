"""One correction against a wrong reading that has won many times, on untaught MetaQA."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from benchmarks.bench import Bench, new_user
from benchmarks.datasets import HOPS
from benchmarks.report import Row, figure, holds, paragraph, targets
from clew.agent.comparing import normal
from clew.agent.evaluating import Mark
from clew.agent.readers import read_graph
from clew.agent.readers.questions import Question
from clew.graph_store.errors import UserError

TWINS_TRIED = 3


def run(bench: Bench) -> None:
    triples = read_graph([bench.data.graph("metaqa")]).triples
    names = {name for start, _, end in triples for name in (start, end)}
    paragraph(
        f"For each hop count, the first wording that is misread untaught wins "
        f"{bench.options.wins} turns and is then given its answers once. "
        "Unrelated questions are those of the other hop counts."
    )
    rows: list[Row] = []
    for hops in HOPS["metaqa"]:
        if pair := _misread_pair(bench, bench.data.scored("metaqa", hops), names):
            rows += _overturn(bench, hops, *pair)
        else:
            what = f"{hops}-hop: no misread wording in {bench.options.searched} questions"
            rows.append(holds(what, None))
    targets(rows)


def _misread_pair(
    bench: Bench, questions: Sequence[Question], names: set[str]
) -> tuple[Question, Question] | None:
    """Two questions that differ only in their entity, and whose answers both lack a right name."""
    alike = defaultdict(list)
    for question in questions:
        alike[_wording(question.text, names)].append(question)

    def misread(some: Sequence[Question]) -> list[Question]:
        marks = bench.untaught("metaqa", some)
        return [mark.question for mark in marks if mark.status == "answered" and _lacking(mark)]

    for question in misread(questions[: bench.options.searched]):
        twins = [each for each in alike[_wording(question.text, names)] if each != question]
        if found := misread(twins[:TWINS_TRIED]):
            return question, found[0]
    return None


def _wording(text: str, names: set[str]) -> str:
    """The text with its longest name blanked."""
    words = text.split()
    spans = (" ".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
    found = [span for span in spans if span in names]
    name = max(found, key=lambda span: (not span.islower(), len(span)), default=None)
    return text.replace(name, "@") if name else text


def _overturn(bench: Bench, hops: int, question: Question, twin: Question) -> list[Row]:
    count, wins = bench.options.unrelated, bench.options.wins
    others = [bench.data.scored("metaqa", each, count) for each in HOPS["metaqa"] if each != hops]
    unrelated = [each for mixed in zip(*others, strict=True) for each in mixed][:count]
    misread, *before = bench.untaught("metaqa", [question, *unrelated])
    bench.forget("metaqa")
    agent, user = bench.agent("metaqa"), new_user()
    turns = [agent.ask(question.text, user=user) for _ in range(wins)]
    won = sum(tuple(each.name for each in turn.answers) == misread.found for turn in turns)
    try:
        reply = agent.feedback(turns[-1].turn, answers=question.answers, user=user).text
    except UserError as error:
        reply = str(error)
    again = [replace(each, user=user) for each in (question, twin, *unrelated)]
    corrected, mended, *after = bench.marks("metaqa", again)
    changed = [new for old, new in zip(before, after, strict=True) if _said(old) != _said(new)]
    rows = [
        figure(f'{hops}-hop: "{question.text}"', f"{misread.reading}; won {won} of {wins} turns"),
        figure("the reply to the correction", reply),
        holds(f"it then gets the exact set{_fault(corrected)}", corrected.exact),
        holds(f'so does "{twin.text}"{_fault(mended)}', mended.exact),
        holds(f"{len(unrelated)} unrelated answers are unchanged", not changed),
    ]
    if changed:
        right = sum(mark.exact for mark in changed)
        rows.append(figure("unrelated answers changed", f"{len(changed)}, now exact: {right}"))
    return rows


def _lacking(mark: Mark) -> int:
    return len(set(map(normal, mark.question.answers)) - set(map(normal, mark.found)))


def _fault(mark: Mark) -> str:
    extra = len(set(map(normal, mark.found)) - set(map(normal, mark.question.answers)))
    return "" if mark.exact else f" ({_lacking(mark)} lacking, {extra} extra: {mark.reading})"


def _said(mark: Mark) -> tuple[str, frozenset[str]]:
    return mark.status, frozenset(mark.found)
