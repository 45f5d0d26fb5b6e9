"""The text and the words that are taken from the parser's corpus and from WordNet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from lemminflect import getInflection

from clew.agent.parser.lexicon import lexicon

CORPUS = Path(__file__).parent.parent / "corpus"
FILMS = re.compile(r"\b(film|movie|cinema|actor|actress|hollywood)", re.IGNORECASE)
_SUBJECT = re.compile(r"(?i:i|we|my|our|he|she|they|his|her|it|the|this|these|there|you)\b")
_WORDNET_FILES = {"05": "animal", "06": "thing", "13": "food", "18": "job"}
_WORDNET_NAMES = {"14": "org", "15": "place", "18": "person"}


def _corpus_lines(start: str) -> Iterator[str]:
    for path in sorted(CORPUS.glob("*.txt")):
        lines = path.read_text("utf-8").splitlines()
        yield from (line[len(start) :] for line in lines if line.startswith(start))


def questions() -> list[str]:
    """With each name as `[name:Red Heron]`."""
    found = []
    for line in _corpus_lines("Q "):
        text = re.sub(r"\[([A-Z][^\]]*)\](?!\w)", r"<\1>", line.split(" => ")[0])
        found.append(re.sub(r"<([^<>]*)>", r"[name:\1]", re.sub(r"[\[\]{}]", "", text)))
    return found


def _synsets(wordnet: Path, part: str) -> list[str]:
    lines = (wordnet / f"data.{part}").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith(" ") and not FILMS.search(line)]


def examples(wordnet: Path, count: int) -> list[str]:
    """Those of WordNet's examples that begin as a statement does, the first person first."""
    lines = (line for part in ("verb", "noun", "adj", "adv") for line in _synsets(wordnet, part))
    quoted = {each for line in lines for each in re.findall(r'"([\w ,\'.-]{16,110})"', line)}
    found = sorted(each.strip(" .") for each in quoted if _SUBJECT.match(each))
    Random(0).shuffle(found)
    found.sort(key=lambda each: not re.search(r"\b(I|[Mm]y|[Ww]e|[Oo]ur|me)\b", each))
    return [f"{each[0].upper()}{each[1:]}." for each in found[:count]]


def _inflected(phrase: str, tag: str) -> str:
    verb, *rest = phrase.split()
    if verb == "be":
        return " ".join([{"VBZ": "is", "VBD": "was"}[tag], *rest])
    return " ".join([getInflection(verb, tag)[0], *rest])


def wordings() -> dict[str, list[str]]:
    """The corpus's nouns and verb phrases, as parts for frames."""
    found = defaultdict(set)
    for line in _corpus_lines("N "):
        for noun in line.split(";")[2].split(","):
            *first, last = noun.split()
            found["noun"].add(noun.strip())
            found["nouns"].add(" ".join([*first, getInflection(last, "NNS")[0]]))
    for line in _corpus_lines("  "):
        if line.split(";")[0].split()[-1] != "bool" and ";" in line:
            found["property"].update(each.strip() for each in line.split(";")[1].split(","))
    for line in _corpus_lines("R "):
        for key, listed in re.findall(r"(fwd|back|start|end)=([^;]+)", line):
            for phrase in map(str.strip, listed.split(",")):
                if key in ("start", "end"):
                    found["role"].add(phrase)
                    continue
                found["verbs"].add(_inflected(phrase, "VBZ"))
                found["verbed"].add(_inflected(phrase, "VBD"))
                if not phrase.startswith("be "):
                    found["verb"].add(phrase)
                elif phrase.endswith(" by"):
                    found["doneby"].add(phrase[3:])
    plain = re.compile("[a-z ]+")
    return {key: sorted(filter(plain.fullmatch, each)) for key, each in found.items()}


def pools(wordnet: Path) -> dict[str, list[str]]:
    """Names and nouns of each kind, to stand in for those that the teacher saw."""
    found = defaultdict(set)
    for line in _synsets(wordnet, "noun"):
        _, file, _, _, word, *_ = line.split()
        words = word.split("_")
        if file == "18" and " @i " in line:
            found["first"].update(re.findall(r" ([A-Z][a-z]{2,})_[A-Z]", line.split(" | ")[0]))
        if len(words) > 3 or not all(map(str.isalpha, words)):
            continue
        if word.istitle() and file in _WORDNET_NAMES and (" @i " in line or file == "14"):
            found[_WORDNET_NAMES[file]].add(" ".join(words))
        elif word.islower() and file in _WORDNET_FILES and words[-1] in lexicon().ids:
            found[_WORDNET_FILES[file]].add(" ".join(words))
    for question in questions():
        for name in re.findall(r"\[name:([A-Za-z ]+)\]", question):
            found["name"].add(name)
    for example in examples(wordnet, 100_000):
        found["clause"].add(" ".join(example.strip(".").split()[: 2 + len(example) % 4]))
    plain = (
        line.split()[4] for part in ("noun", "adj", "verb") for line in _synsets(wordnet, part)
    )
    found["word"].update(word for word in plain if word.isalpha() and word in lexicon().ids)
    return {kind: sorted(words) for kind, words in found.items()}
