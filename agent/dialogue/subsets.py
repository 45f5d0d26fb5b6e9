"""Questions about the last list of answers: "which of those…", "how many is that?", "what else"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from clew.agent.dialogue.antecedents import lists_in, named_in_turn
from clew.agent.dialogue.gist import Before
from clew.agent.dialogue.paraphrases import Group, Paraphrase, said
from clew.agent.dialogue.spans import Span, inside
from clew.agent.english.analysis import Analysis, Token
from clew.agent.english.words import FUNCTION_WORDS
from clew.cypher.describe.english import plural, words

_THEM = ("those", "these", "them", "em")
_IDLE = frozenset(("total", "altogether", "exactly", "overall", "sum", "number", "count", "then"))
_IDLE |= {"list", "name", "names", "show", "give", "tell", "ones", "again", "make", "makes"}
_NOT_IDLE = frozenset(("i", "he", "she", "his", "her", "my", "else", "where", "when", "about"))
_SUPERLATIVES = ("JJS", "RBS", "JJR", "RBR")


def subsets(
    analysis: Analysis, names: Sequence[Span], window: Sequence[Before]
) -> list[Paraphrase]:
    """The question confined to a recent list, with the list's noun in place of "those"."""
    tokens = [each for each in analysis.tokens if not inside(each.start, each.end, names)]
    last, found = window[0].gist, []
    recount = _recount(tokens) if not names else None
    if (
        recount
        and last.kind == "question"
        and (last.of_a_set or (last.told and recount == "count"))
    ):
        again = replace(last.paraphrase, recount=recount, shape=last.shape)
        return [again.because("it is the last question again", 0.0, "pragmatic")]
    for group, weight in _lists(window):
        noun = words(group[0].label or "thing")
        whole = Paraphrase(analysis.text, among=group)
        if recount:
            edited = replace(whole, text=f"list the {plural(noun)}", recount=recount)
        elif len(group) > 1 and (edit := next(_edits(analysis, tokens, noun, bool(names)), None)):
            edited = whole.edited(*edit)
        else:
            continue
        found.append(edited.because(f"it is about {said(group)}", weight, "referential"))
    return found[:1] if found and found[0].recount else found


def without_else(
    paraphrase: Paraphrase, analysis: Analysis, known: Sequence[Before], names: Sequence[Span]
) -> Paraphrase:
    """If it asks what else, it leaves out what those turns named, or singled out as the answer."""
    marks = [
        token
        for token in analysis.tokens
        if token.lemma in ("else", "other", "another") and not inside(token.start, token.end, names)
    ]
    if not marks:
        return paraphrase
    without = [each for before in known for each in before.gist.named]
    for before in known:
        without += before.gist.answers if not lists_in(before.gist) else ()
    mark = marks[0]
    edited = paraphrase.edited(max(mark.start - 1, 0), mark.end, " a" * (mark.lemma == "another"))
    return replace(edited, without=tuple(without))


def _lists(window: Sequence[Before]) -> Iterator[tuple[Group, float]]:
    """The latest list, and less likely the one before it."""
    groups: dict[frozenset[str | None], Group] = {}
    for age, before in enumerate(window[:4]):
        gist = before.gist
        own = [] if gist.partial else lists_in(gist)
        if not age and not own and gist.answers[:1] and not gist.partial:
            own = [gist.answers[:1]] * (not named_in_turn(window))
        for group in (*own, gist.among, named_in_turn(window[age:])):
            if group and group[0].key:
                groups.setdefault(frozenset(each.key for each in group), group)
    lists = [group for group in groups.values() if len(group) > 1]
    yield from ((group, 0.0) for group in list(groups.values())[:1] if len(group) == 1)
    yield from zip(lists, (0.0, -3.0), strict=False)


def _recount(tokens: Sequence[Token]) -> Literal["count", "list"] | None:
    """What a question that says nothing new asks for: "how many is that?", "which ones?"."""
    spoken = {each.text.lower() for each in tokens if each.text.isalnum()}
    if spoken & _NOT_IDLE or not spoken <= FUNCTION_WORDS | _IDLE:
        return None
    if spoken & {"many", "number", "count"}:
        return "count"
    is_bare = spoken in ({"who"}, {"which"}, {"what"})
    return "list" if is_bare or spoken & {"ones", "they", *_THEM} else None


def _edits(
    analysis: Analysis, tokens: Sequence[Token], noun: str, has_names: bool
) -> Iterator[tuple[int, int, str]]:
    """Ways to put the noun in. The first is the one to take."""
    for token, after in pairwise(tokens):
        if token.lemma not in ("of", "among", "amongst", "from", "between"):
            continue
        both = analysis.span(after.index, min(after.index + 2, len(analysis.tokens))).lower()
        if after.text.lower() not in _THEM and both not in ("the two", "the three"):
            continue
        before = analysis.tokens[token.index - 1] if token.index else None
        rest = analysis.tokens[after.index + 1 :]
        named = bool(rest) and rest[0].tag in ("NNS", "CD") and rest[0].entity != "DATE"
        end = rest[0].end if named else after.end
        if before is None or before.lemma == "out":
            yield 0, len(analysis.text), _with_noun(analysis, end, noun)
        elif before.lemma in ("which", "many", "any", "what", "all", "each", "some"):
            yield token.start, end, plural(noun)
        elif before.lemma in ("one", "ones", "who", "either"):
            yield (
                before.start,
                end,
                {"who": "which ", "either": "any "}.get(before.lemma, "") + noun,
            )
        elif before.tag in _SUPERLATIVES or before.tag == "JJ":
            yield token.start, end, noun
        elif token.lemma != "of":
            yield token.start - 1, end, ""
    for token in tokens[1:]:
        before = analysis.tokens[token.index - 1]
        picked = before.lemma in ("which", "what", "any") or before.tag in _SUPERLATIVES
        picked |= token.index > 1 and analysis.tokens[token.index - 2].lemma in ("most", "least")
        if token.text.lower() == "ones" and before.text.lower() not in _THEM:
            yield token.start, token.end, plural(noun)
        elif token.text.lower() == "one" and picked:
            yield token.start, token.end, noun
    ranks = any(each.tag in _SUPERLATIVES or each.lemma in ("first", "last") for each in tokens)
    has_noun = any(each.tag in ("NN", "NNS") or each.lemma == "one" for each in tokens)
    for token, after in pairwise(tokens[:4]):
        bare = after.tag.startswith(("VB", "MD")) and after.index == token.index + 1
        if bare and token.lemma == "many" and not has_names:
            yield token.end, token.end, f" {plural(noun)}"
        elif bare and token.lemma == "which" and (ranks or after.lemma != "be"):
            yield token.end, token.end, f" {noun if ranks else plural(noun)}"
        elif bare and token.lemma in ("who", "what") and ranks and not (has_names or has_noun):
            yield token.start, token.end, f"which {noun}"


def _with_noun(analysis: Analysis, start: int, noun: str) -> str:
    """What follows "of those,"."""
    rest = [each for each in analysis.tokens if each.start >= start and each.text != ","]
    if not rest:
        return analysis.text
    at, end, words_ = next(_edits(analysis, rest, noun, False), (rest[0].start, rest[0].start, ""))
    return analysis.text[rest[0].start : at] + words_ + analysis.text[end:]
