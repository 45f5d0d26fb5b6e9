"""Scores the shipped tagger on what it was not trained on.

`python -m training.tagger.evaluate BANKS.json.gz`
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from clew.agent.english import analyse
from training.tagger.messages import STATEMENTS, is_held_out

MESSAGES = Path(__file__).parent / "held_out.tsv"


def acts(text: str) -> str:
    found = (each.act for each in analyse(text).segments if each.act != "filler")
    return " ".join(act for act, _ in groupby(found)) or "filler"


def _checks(text: str, parse: list[list]) -> Iterator[tuple[str, bool]]:
    """On the labels that both teachers gave."""
    for token, (_, tag, head, relation, entity) in zip(analyse(text).tokens, parse, strict=False):
        if tag is not None:
            yield "tag", token.tag == tag
        if relation not in (None, "punct"):
            yield "head", token.head == head
            yield "head and relation", (token.head, token.relation) == (head, relation)
        yield "entity", token.entity == entity


def main(path: Path) -> None:
    banks = json.loads(gzip.decompress(path.read_bytes()))["banks"]
    for bank in ("corpus", "wordnet"):
        parses = [drawn[0][0] for key, drawn in banks[bank].items() if is_held_out(bank, key)]
        for case in ("as written", "lower case, no closing mark"):
            right, total = Counter(), Counter()
            for parse in parses:
                text = " ".join(word[0] for word in parse).replace(" n't", "n't")
                text = text if case == "as written" else text.lower().rstrip(".?")
                found = set(acts(text).split())
                stated = "ask" not in found and not found.isdisjoint(STATEMENTS)
                checks = [*_checks(text, parse), ("ask", "ask" in found), ("statement", stated)]
                total.update(name for name, _ in checks)
                right.update(name for name, holds in checks if holds)
            shares = ", ".join(f"{name} {right[name] / total[name]:.1%}" for name in total)
            print(f"{bank} ({len(parses)}), {case}: {shares}")
    rows = [line.split("\t") for line in MESSAGES.read_text("utf-8").splitlines()]
    missed = [(wanted, text) for wanted, text in rows if acts(text) != wanted]
    print(f"messages: {len(rows) - len(missed)} of {len(rows)} have the right acts")
    for wanted, text in missed:
        print(f"  {text!r}: {acts(text)}, not {wanted}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
