"""Reads corpus files into domains and their questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from pathlib import Path

from clew.cypher.plan import Plan
from training.domains import CorpusError, Domain
from training.notation import Slot, read_plan

CORPUS = Path(__file__).parent / "corpus"
BRACKETED = re.compile(r"\[([^\[\]]+)\]")


@dataclass(frozen=True)
class Question:
    text: str
    """With its slots in square brackets, and what the schema lacks in braces."""
    plan: Plan | None
    labels: tuple[tuple[Slot, str], ...] = ()
    """The label of each named node, where that is known without a plan."""


def parts(value) -> Iterator:
    """The value and everything nested in it."""
    yield value
    if isinstance(value, tuple):
        for item in value:
            yield from parts(item)
    elif is_dataclass(value):
        for item in vars(value).values():
            if item is not None and not isinstance(item, str):
                yield from parts(item)


def read_file(path: Path) -> tuple[list[Domain], list[str]]:
    """The file's domains, and a message for each line that was left out."""
    domains, problems, owner = [], [], None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        try:
            if line.startswith("#"):
                domains.append(Domain(f"{path.stem} {line.strip('# ')}"))
            elif line.strip() and not domains:
                raise CorpusError("expected: # the domain's name")
            elif line.startswith("Q "):
                domains[-1].questions.append(_question(line[2:], domains[-1]))
            elif line.strip():
                owner = domains[-1].add(line, owner)
        except CorpusError as error:
            problems.append(f"{path.name}:{number}: {error}\n    {line.strip()}")
    for domain in domains:
        for relation in list(domain.relations):
            if not {relation.start, relation.end} <= set(domain.kinds):
                problems.append(f"{domain.name}: {relation.names[0]} joins an undeclared label")
                domain.relations.remove(relation)
    return domains, problems


def read_corpus() -> list[Domain]:
    return [domain for path in sorted(CORPUS.glob("*.txt")) for domain in read_file(path)[0]]


def _question(line: str, domain: Domain) -> Question:
    text, arrow, notation = line.rpartition("=>")
    if not arrow:
        raise CorpusError("expected: question => plan")
    plan = read_plan(notation, domain)
    used = {part.index for part in parts(plan) if isinstance(part, Slot)}
    spans = len(BRACKETED.findall(text))
    if plan is None and "{" not in text:
        raise CorpusError("put braces around what the schema lacks")
    if plan is not None and used != set(range(spans)):
        raise CorpusError(f"{spans} bracketed, but the plan uses {sorted(i + 1 for i in used)}")
    return Question(text.strip(), plan)
