"""Gathers the clean sentences, before the teacher parses them and after.

`python -m training.tagger.collect WORDNET FOLDER` writes FOLDER/sentences.jsonl for the teacher.
Once FOLDER/parses.jsonl holds them all, the same command writes FOLDER/banks.json.gz.
"""

import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from clew.agent.english.cutting import cut
from training.tagger import frames, sources
from training.tagger.mending import mended

DRAWS = {
    ".": {"fact": 45, "everyday": 16, "wish": 28, "hypothetical": 36, "hearsay": 45, "plan": 32},
    "?": {"personal": 36, "query": 45, "checking": 40, "tagged": 40, "curious": 16},
    "": {"fragment": 14, "forgettable": 25, "supposing": 40}
    | dict.fromkeys(("forget", "forget_that", "forget_after", "right", "wrong", "no"), 24)
    | dict.fromkeys(("instead", "missing", "repair", "misread", "about", "linking"), 24)
    | dict.fromkeys(("remember", "opening", "closing", "noting", "chatter"), 40),
}
"""By the mark that ends a sentence: how many are drawn from each wording of each list."""
EXAMPLES = 14_000


def sentences(wordnet: Path, lists: dict[str, list[str]]) -> Iterator[tuple[str, str, str, str]]:
    """Each one's bank, wording, marked text and closing mark."""
    yield from (("corpus", each, each, "") for each in sources.questions())
    yield from (("wordnet", each, each, "") for each in sources.examples(wordnet, EXAMPLES))
    for mark, draws in DRAWS.items():
        for bank, count in draws.items():
            for wording in lists[bank]:
                rng = Random(wording)
                drawn = {frames.draw(wording, lists, rng) for _ in range(count)}
                yield from ((bank, wording, each, mark) for each in sorted(drawn) if each)


def main(wordnet: Path, folder: Path) -> None:
    lists = frames.read() | sources.wordings()
    rows = []
    for bank, wording, marked, mark in sentences(wordnet, lists):
        text, slots = frames.unmark(marked)
        if mark:
            text = text[0].upper() + text[1:] + mark
        rows.append((bank, wording, text, slots))
    lines = (json.dumps({"text": text, "spans": cut(text)}) + "\n" for _, _, text, _ in rows)
    (folder / "sentences.jsonl").write_text("".join(lines))
    (folder / "parses.jsonl").touch()
    parses = {r["text"]: r["words"] for r in map(json.loads, (folder / "parses.jsonl").open())}
    if waiting := sum(text not in parses for _, _, text, _ in rows):
        sys.exit(f"{waiting} of {len(rows)} sentences wait for the teacher.")
    banks: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for bank, wording, text, slots in rows:
        spans = cut(text)
        covered = [
            (kind, [i for i, span in enumerate(spans) if start <= span[0] < end])
            for kind, start, end in slots
        ]
        places = [(kind, found[0], found[-1] + 1) for kind, found in covered if found]
        banks[bank][wording].append((mended(parses[text], places, bank), places))
    kinds = {kind for *_, slots in rows for kind, _, _ in slots} & lists.keys()
    rng = Random(0)
    stock = {k: [frames.draw(w, lists, rng) for w in lists[k]] for k in sorted(kinds - {"name"})}
    with gzip.open(folder / "banks.json.gz", "wt") as out:
        json.dump({"banks": banks, "stock": stock, "pools": sources.pools(wordnet)}, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
