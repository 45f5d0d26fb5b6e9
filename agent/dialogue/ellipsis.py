"""Fragments, completed from the message before: "and Oslo?", "what about its owner?"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from clew.agent.dialogue.gist import Before, Gist
from clew.agent.dialogue.paraphrases import Group, Paraphrase, said
from clew.agent.dialogue.spans import names_in
from clew.agent.english import analyse
from clew.agent.english.analysis import Analysis
from clew.agent.english.words import split
from clew.agent.parser.mentions import Mention, Question

Link = Callable[[str], Question | None]
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "poss", "oprd", "appos", "npadvmod")
_MODIFIERS = ("det", "poss", "compound", "amod", "nummod", "case", "nmod")
_IDLE = ("same", "thing", "please", "pls", "instead", "now", "question", "again", "one")
_ONLY = ("only", "just", "the", "ones", "those", "one")


@dataclass(frozen=True)
class _Slot:
    """Words of the earlier message that the fragment may stand in for."""

    start: int
    end: int
    kinds: frozenset[str]


def completions(fragment: str, window: Sequence[Before], link: Link) -> list[Paraphrase]:
    last = window[0].gist
    text = fragment.rstrip("?!. ") or fragment
    analysis, question = analyse(text), link(text)
    named = _slots(question) if question else []
    if reranked := _reranked(analysis, window):
        return [reranked]
    is_a_number = text.isdigit() and not names_in(question)  # It can stand only for another.
    has_a_place = not is_a_number or any(map(str.isdigit, last.text))
    found = list(_swapped(analysis, named, last, link)) if has_a_place else []
    if last.kind == "question":
        found += _narrowed(analysis, last, bool(found))
        found += _reworded(analysis, last)
    is_a_name = any(slot.kinds - {"value"} and _is_whole(slot, text) for slot in named)
    if not is_a_name and not names_in(question):
        found += _of_the_topic(analysis, window)
    return found


def _swapped(
    analysis: Analysis, named: Sequence[_Slot], last: Gist, link: Link
) -> Iterator[Paraphrase]:
    """The earlier message about another thing."""
    whole, earlier = replace(last.paraphrase, shape=last.shape), link(last.text)
    lead = analysis.tokens[0]
    text = analysis.text
    bare = analysis.span(1, len(analysis.tokens)) if lead.tag in ("IN", "TO") else text
    slots = _slots(earlier) if earlier else []
    for new in named:
        words = text[new.start : new.end]
        around = split(text[: new.start] + " " + text[new.end :])
        rest = sum(word.is_content and word.folded not in _IDLE for word in around)
        for old in slots:
            was = last.text[old.start : old.end]
            weight = -3.0 * (not new.kinds & old.kinds) - 1.5 * rest
            if was.lower() != words.lower() and (new.kinds & old.kinds or bare == text):
                yield _swap(whole, old, words, weight)
                if " " not in words and " " in was:  # another of the same family
                    kin = f"{words} {was.split()[-1]}"
                    if _names_a_node(link(kin)):
                        yield _swap(whole, old, kin, 4.0)
    if slots and named:
        return
    [own] = _phrases(analysis)[:1] or [
        _Slot(0, len(text), _kinds(analysis, 0, len(analysis.tokens)))
    ]
    for old in _phrases(analyse(last.text)):
        if shared := own.kinds & old.kinds:
            yield _swap(whole, old, bare, len(shared) - 2.0 - 1.0 * bool(slots))
        elif not slots and "time" not in own.kinds:
            yield _swap(whole, old, bare, -3.0)


def _swap(whole: Paraphrase, old: _Slot, words: str, weight: float) -> Paraphrase:
    reason = f'"{words}" takes the place of "{whole.text[old.start : old.end]}"'
    return whole.edited(old.start, old.end, words).because(reason, weight, "pragmatic")


def _narrowed(analysis: Analysis, last: Gist, has_rivals: bool) -> Iterator[Paraphrase]:
    """The earlier question with one more condition: "in 2020?", "only the ones from Peru"."""
    rest = [token for token in analysis.tokens if token.text.lower() not in _ONLY]
    if rest and (rest[0].tag in ("IN", "RB", "VBG", "VBN") or rest[0].entity == "DATE"):
        condition = analysis.text[rest[0].start :].removesuffix(" that")
        whole = last.paraphrase.edited(
            len(last.text.rstrip("?!. ")), len(last.text), f" {condition}"
        )
        yield whole.because("it adds to the last question", -3.0 * has_rivals, "pragmatic")


def _reranked(analysis: Analysis, window: Sequence[Before]) -> Paraphrase | None:
    """A recent question with another superlative: "and the smallest?"."""
    new = _superlative(analysis)
    if new is None or {*(analysis.text[: new.start] + analysis.text[new.end :]).lower().split()} - {
        *_ONLY
    }:
        return None
    for before in window[:3]:
        if before.gist.kind == "question" and (old := _superlative(analyse(before.gist.text))):
            return _swap(before.gist.paraphrase, old, analysis.text[new.start : new.end], 0.0)
    return None


def _superlative(analysis: Analysis) -> _Slot | None:
    for token, after in zip_longest(analysis.tokens, analysis.tokens[1:]):
        is_quality = after is not None and after.text.isalpha() and after.tag not in ("NNS", "IN")
        if token.text.lower() in ("most", "least") and is_quality:
            return _Slot(token.start, after.end, frozenset())
        if token.tag in ("JJS", "RBS") or token.lemma in ("first", "last"):
            return _Slot(token.start, token.end, frozenset())
    return None


def _reworded(analysis: Analysis, last: Gist) -> Iterator[Paraphrase]:
    """The earlier question with another verb: "and edited?"."""
    if analysis.tokens[0].tag.startswith("VB") and len(analysis.tokens) <= 2:
        for token in analyse(last.text).tokens:
            if token.tag.startswith("VB") and token.lemma not in ("be", "do", "have", "list"):
                slot = _Slot(token.start, token.end, frozenset())
                yield _swap(last.paraphrase, slot, analysis.text, 0.0)


def _of_the_topic(analysis: Analysis, window: Sequence[Before]) -> Iterator[Paraphrase]:
    """Another thing about what was last spoken of."""
    if analysis.tokens[0].tag == "IN" or any(each.tag == "PRP$" for each in analysis.tokens):
        return
    gist, text = window[0].gist, analysis.text
    asked = text if analysis.tokens[0].tag == "DT" else f"the {text}"
    verb = "are" if analysis.tokens[-1].tag == "NNS" else "is"
    topics: list[tuple[Group, float]] = [((each,), 0.0) for each in gist.named if each.key]
    if gist.answers and gist.answers[0].key and not gist.partial:
        topics.append((tuple(a for a in gist.answers if a.label == gist.answers[0].label), -2.5))
    for group, weight in topics:
        start = f"what {verb} {asked} of "
        whole = Paraphrase(start).edited(len(start), len(start), said(group), group)
        yield whole.because(f"it is still about {said(group)}", weight, "pragmatic")


def _slots(question: Question) -> list[_Slot]:
    """The names, values and numbers, each with all the kinds that it may be."""
    kinds: dict[tuple[int, int], frozenset[str]] = {}
    good = [m for m in question.mentions if m.sure or _is_telling(m, question)]
    for mention in good:
        own = [mention.label or mention.kind, *(each.property for each in [mention.holder] if each)]
        span = mention.start, mention.end
        kinds[span] = kinds.get(span, frozenset()).union(own)
    words = question.words
    return [
        _Slot(words[start].start, words[end - 1].end, own)
        for (start, end), own in kinds.items()
        if not any(
            m.start <= start and end <= m.end and m.end - m.start > end - start for m in good
        )
    ]


def _is_telling(mention: Mention, question: Question) -> bool:
    """Whether a mention that could also be plain English is likely to be meant."""
    whole = sum(bool(word.folded) for word in question.words) <= mention.end - mention.start + 1
    if whole and question.words[0].folded == "the" and mention.text.islower():
        return mention.end - mention.start > 2
    return mention.quality > 0.85 or (whole and mention.quality > 0.7)


def _is_whole(slot: _Slot, text: str) -> bool:
    return not (text[: slot.start] + text[slot.end :]).strip() and not text.islower()


def _names_a_node(question: Question | None) -> bool:
    return question is not None and any(
        m.nodes and m.quality > 0.9 and m.end - m.start == len(question.words)
        for m in question.mentions
    )


def _phrases(analysis: Analysis) -> list[_Slot]:
    """The noun phrases, by grammar alone."""
    slots = []
    for head in analysis.tokens:
        if head.tag.startswith(("NN", "CD")) and head.relation in (*_ARGUMENTS, "ROOT"):
            below = [t for c in analysis.children(head, *_MODIFIERS) for t in analysis.subtree(c)]
            inner = [t for t in below if t.index < head.index or t.tag == "CD"]
            if not any(token.tag.startswith("W") for token in inner):
                indexes = [token.index for token in (head, *inner)]
                first, last = analysis.tokens[min(indexes)], analysis.tokens[max(indexes)]
                slots.append(
                    _Slot(first.start, last.end, _kinds(analysis, first.index, last.index + 1))
                )
    return [replace(slot, kinds=slot.kinds or frozenset({"plain"})) for slot in slots]


def _kinds(analysis: Analysis, start: int, end: int) -> frozenset[str]:
    tokens = analysis.tokens[start:end]
    marks = {
        "name": tokens[-1].tag.startswith("NNP"),
        "mine": tokens[0].text.lower() in ("my", "our"),
        "the": tokens[0].text.lower() == "the",
        "number": any(each.tag == "CD" for each in tokens),
        "time": tokens[-1].entity in ("DATE", "TIME"),
        tokens[-1].entity: bool(tokens[-1].entity),
    }
    return frozenset(mark for mark, holds in marks.items() if holds)
