"""Parses clean sentences with spaCy: `python teacher.py FOLDER`.

It runs in spaCy's own environment, so it imports nothing of Clew's. It reads
FOLDER/sentences.jsonl, adds to FOLDER/parses.jsonl, and skips what is there already.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc


def parsed(nlp: spacy.Language, sentences: dict[str, list[list[int]]]) -> Iterator[Doc]:
    def unparsed(text: str) -> Doc:
        words = [text[start:end] for start, end in sentences[text]]
        spaces = [text[end : end + 1] == " " for _, end in sentences[text]]
        starts = [True, *(word in (".", "?", "!") for word in words[:-1])]
        return Doc(nlp.vocab, words, spaces, sent_starts=starts)

    return nlp.pipe(map(unparsed, sentences), batch_size=256)


def agreed(first: Doc, second: Doc) -> Iterator[list]:
    """The first model's labels, with None for those that the second does not share."""
    for a, b in zip(first, second, strict=True):
        tag = a.tag_ if a.tag_ == b.tag_ else None
        head = a.head.i if a.head.i == b.head.i else None
        relation = a.dep_ if head is not None and a.dep_ == b.dep_ else None
        yield [a.text, tag, head, relation, a.ent_type_]


def main(folder: Path) -> None:
    parses = folder / "parses.jsonl"
    done = {json.loads(line)["text"] for line in parses.open()}
    rows = map(json.loads, (folder / "sentences.jsonl").open())
    waiting = {row["text"]: row["spans"] for row in rows if row["text"] not in done}
    unused = ["lemmatizer", "attribute_ruler"]
    first = parsed(spacy.load("en_core_web_md", exclude=unused), waiting)
    second = parsed(spacy.load("en_core_web_sm", exclude=[*unused, "ner"]), waiting)
    with parses.open("a") as out:
        for text, a, b in zip(waiting, first, second, strict=True):
            print(json.dumps({"text": text, "words": list(agreed(a, b))}), file=out, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
