"""From a message and the turns before it to the paraphrases that are worth reading."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from clew.agent.dialogue.antecedents import Antecedent, antecedents
from clew.agent.dialogue.ellipsis import Link, completions
from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.paraphrases import Paraphrase, said
from clew.agent.dialogue.pointers import Pointer, pointers_in
from clew.agent.dialogue.spans import Span, names_in
from clew.agent.dialogue.subsets import subsets, without_else
from clew.agent.english import analyse
from clew.agent.english.analysis import Analysis
from clew.agent.parser.mentions import Question

MOST_PARAPHRASES = 5
_SHORT = 9
"""A longer first message is taken to stand alone, whatever pronouns it has."""
_TRAILS = 4.5
_FACE_VALUE = -4.0
"""The weight of taking as it stands a message that seems to lean on an earlier one."""


@dataclass(frozen=True)
class Resolution:
    paraphrases: tuple[Paraphrase, ...]
    """Likeliest first; the first weighs 0."""
    dangling: str = ""
    """Words that point to nothing that was spoken of. There are then no paraphrases."""


def resolve(text: str, is_fragment: bool, window: Sequence[Before], link: Link) -> Resolution:
    analysis, question = analyse(text), link(text)
    names = _names(analysis, question)
    if not window and (names or len(analysis.tokens) > _SHORT):
        return Resolution((Paraphrase(text),))
    pointers = pointers_in(analysis, names)
    found = subsets(analysis, names, window) if window else []
    if not found and (word := _lone_word(analysis)):
        if word not in ("when", "where") or not window:
            return Resolution((), text)
        found = [Paraphrase(f"{word} was it")]
    if is_fragment and window and not found:
        found = [] if _owns(pointers) else completions(text, window, link)
        if not found and not names and not any(map(str.isalpha, text)):
            return Resolution((), text)
        found = found or [Paraphrase(f"what is {text}" if _owns(pointers) else text)]
        found.append(Paraphrase(text, _FACE_VALUE - 0.4))
    elif not found:
        found = [Paraphrase(text), *_with_topic(analysis, names, pointers, window)]
    filled = [each for draft in found for each in _filled(draft, text, window, link)]
    if not filled:
        return Resolution((), next((each.text for each in pointers), "that"))
    best: dict[str, Paraphrase] = {}
    for each in sorted(filled, key=lambda each: -each.weight):
        best.setdefault(each.signature, each)
    top = max(each.weight for each in filled)
    kept = [replace(e, weight=e.weight - top) for e in best.values() if e.weight > top - _TRAILS]
    return Resolution(tuple(kept[:MOST_PARAPHRASES]))


def _names(analysis: Analysis, question: Question | None) -> list[Span]:
    """Those that the graph is sure of, and those that are written as names."""
    proper = [t for t in analysis.tokens[1:] if t.tag.startswith("NNP") and not t.text.islower()]
    return [*names_in(question), *((token.start, token.end) for token in proper)]


def _lone_word(analysis: Analysis) -> str:
    """The question word, if it is all that there is."""
    spoken = [token for token in analysis.tokens if token.text.isalnum()]
    return spoken[0].lemma if len(spoken) == 1 and spoken[0].tag.startswith("W") else ""


def _owns(pointers: Sequence[Pointer]) -> bool:
    """Whether a fragment is like "his address"."""
    return bool(pointers) and pointers[0].possessive


def _with_topic(
    analysis: Analysis, names: Sequence[Span], pointers: Sequence[Pointer], window: Sequence[Before]
) -> list[Paraphrase]:
    """A question that stops short of its subject: "who is the owner?"."""
    tokens = [token for token in analysis.tokens if token.text.isalnum()]
    if names or not window or any(not each.doubt for each in pointers) or len(tokens) > 6:
        return []
    last, spoken = tokens[-1], {token.text.lower() for token in tokens}
    ranks = any(token.tag in ("JJS", "RBS", "CD") for token in tokens)
    if ranks or not spoken.isdisjoint(("my", "i", "all", "there")):
        return []
    if last.tag in ("NN", "NNS") and "the" in spoken:
        tail, weight = " of it", 2.5 if last.tag == "NN" else 1.5
    elif last.tag.startswith("VB") and not any(token.tag[:2] == "NN" for token in tokens):
        tail, weight = " it", 2.5
    else:
        return []
    tails = {tail, tail.replace("it", "that one")} if tail == " of it" else {tail}
    return [Paraphrase(analysis.text[: last.end] + each, weight) for each in sorted(tails)]


def _filled(
    draft: Paraphrase, said_: str, window: Sequence[Before], link: Link
) -> list[Paraphrase]:
    """The draft with each pointer replaced, in every likely way."""
    if draft.recount:
        return [draft]
    question = link(draft.text) if not draft.pins else None
    analysis = analyse(draft.text)
    names = [*_names(analysis, question), *((pin.start, pin.end) for pin in draft.pins)]
    pointers = pointers_in(analysis, names)[:3]
    choices: list[list[Antecedent | None]] = []
    for pointer in pointers:
        found: list[Antecedent | None] = [*antecedents(pointer, window)]
        # With nothing to point to, a pronoun beside a name may just be idle: "is it true that".
        if pointer.doubt or (not found and (names or _may_be_a_name(pointer, draft, link))):
            found.append(None)
        choices.append(found)
    results = []
    for chosen in product(*choices):
        paraphrase = draft
        for pointer, antecedent in reversed(list(zip(pointers, chosen, strict=True))):
            if antecedent:
                paraphrase = _put(paraphrase, pointer, antecedent)
            else:
                paraphrase = replace(paraphrase, weight=paraphrase.weight - 1.0 * bool(window))
        mentions = [m for m in question.mentions if m.sure] if question else []
        keys = {n.key for m in mentions for n in (*m.nodes, *(n for n, _ in m.namesakes))}
        keys |= {one.key for each in chosen if each for one in each.group if one.key}
        turns = [b for b in window[:4] if any(each.key in keys for each in b.gist.referents)]
        turns += [each.before for each in chosen if each]
        if turns and draft.text == said_:
            pinned = [(pin.start, pin.end) for pin in paraphrase.pins]
            own = [] if any(chosen) else names
            paraphrase = without_else(paraphrase, analyse(paraphrase.text), turns, pinned + own)
        results.append(paraphrase)
    return results


def _may_be_a_name(pointer: Pointer, draft: Paraphrase, link: Link) -> bool:
    """Whether the question has some other thing to be about, such as a value or a plain name."""
    question = link(draft.text)
    if question is None:
        return pointer.start > 0 and pointer.text[0].isupper()
    own = [m for m in question.mentions if m.text.lower() != pointer.text.lower()]
    before = (m for m in own if m.nodes and question.words[m.end - 1].end < pointer.start)
    return any(m.quality > 0.9 and m.end - m.start > 1 for m in own) or any(
        m.quality == 1 and m.text[0].isupper() for m in before
    )


def _put(paraphrase: Paraphrase, pointer: Pointer, antecedent: Antecedent) -> Paraphrase:
    name = said(antecedent.group)
    words = f"{name}'s" if pointer.possessive else f"in {name}" if pointer.sort == "there" else name
    edited = paraphrase.edited(pointer.start, pointer.end, words, antecedent.group)
    weight = antecedent.weight - pointer.doubt
    return edited.because(f'"{pointer.text}" is {name}', weight, "referential")
