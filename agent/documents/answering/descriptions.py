"""The phrases of a question that describe a thing instead of naming it.

Parsers often misplace the end of a relative clause inside a question, so the ends are found from
parts of speech, by counting the verbs that each clause needs.
"""

from collections.abc import Iterator

from clew.agent.documents.answering.naming import Stretch, stems
from clew.agent.documents.answering.wording import (
    AUXILIARIES,
    BE,
    NAME,
    Wording,
    phrase,
    spelled,
    words,
)

_IN_NOUN_PHRASE = ("JJ", "JJS", "JJR", "RBS", "CD", "NN", "NNS", "HYPH", NAME)
_ARTICLES = ("the", "a", "an", "this")
RELATIVES = ("who", "whom", "whose", "which", "that", "where")
_NO_THING = frozenset(
    """name kind type sort part member one number amount year date day time era period century end
    beginning rest term example""".split()  # noqa: SIM905
)
"""Heads that pick out nothing that a passage could be about."""
_PEOPLE = frozenset(
    """person people man woman child son wife husband spouse sibling parent friend boss head chief
    president king queen actress executive chairman architect uncle aunt""".split()  # noqa: SIM905
)
_NO_AGENTS = frozenset(
    """river water border number chapter quarter center computer server cluster order paper
    newspaper sensor sector color error motor floor list tower meter letter""".split()  # noqa: SIM905
)


def innermost(parts: Wording) -> list[Stretch]:
    """Those that hold no other, and are not the very thing asked for. Ones with a name lead."""
    found = [each for each in descriptions(parts) if _leaves_a_question(parts, each)]
    inner = [a for a in found if not any(a != b and a[0] <= b[0] and b[1] <= a[1] for b in found)]
    return sorted(inner, key=lambda each: all(p.tag != NAME for p in parts[slice(*each)]))


def question_for(description: Wording) -> Wording:
    """The question that asks what it describes."""
    head = len(description) if description[0].tag == NAME else _head_end(description, 0)
    noun, clause = description[head - 1].lemma, description[head:]
    if words(clause[:1]) in (["who"], ["that"], ["which"]) and clause[1:] and clause[1].is_verb:
        kind = description[description[0].word in _ARTICLES : head]
        return phrase("Who/WP" if noun == "person" else phrase("Which/WDT", kind), clause[1:])
    article = "" if description[0].tag in ("DT", NAME) else "the/DT"
    person = noun in _PEOPLE or _is_agent(noun)
    return phrase("Who/WP" if person else "What/WP", "is/VBZ", article, description)


def descriptions(parts: Wording) -> Iterator[Stretch]:
    for at, part in enumerate(parts):
        if part.tag == "POS" and at and parts[at - 1].tag == NAME:
            end = _compound_end(parts, phrase_end(parts, at + 1))
            if parts[end - 1].is_noun:
                yield at - 1, end
        elif part.word in _ARTICLES or _is_bare_head(parts, at):
            head = _head_end(parts, at)
            if parts[head - 1].is_noun and parts[head - 1].lemma not in _NO_THING:
                head = _compound_end(parts, head)
                end = _modifier_end(parts, head)
                if _picks_out(parts, at, head, end):
                    yield at, end


def phrase_end(parts: Wording, at: int) -> int:
    """Of the plain noun phrase that starts there."""
    start = at = at + (at < len(parts) and parts[at].tag in ("DT", "PRP$"))
    while at < len(parts) and (
        parts[at].tag in _IN_NOUN_PHRASE
        or (at == start and parts[at].tag in ("VBN", "VBG") and _is_noun(parts, at + 1))
        or (at > start and parts[at - 1].tag == "HYPH")
    ):
        at += 1
    return at


def phrase_start(parts: Wording, end: int) -> int:
    while end and parts[end - 1].tag in _IN_NOUN_PHRASE:
        end -= 1
    return end - (end > 0 and parts[end - 1].word in _ARTICLES)


def _head_end(parts: Wording, start: int) -> int:
    end = phrase_end(parts, start)
    return end - 1 if end - start > 2 and _opens_bare_clause(parts, end - 1) else end


def _is_noun(parts: Wording, at: int) -> bool:
    return at < len(parts) and parts[at].is_noun


def _is_bare_head(parts: Wording, at: int) -> bool:
    """As in "the age of director of Jaws": writers drop articles."""
    if not (at and parts[at].is_noun and words(parts[at + 1 : at + 2]) == ["of"]):
        return False
    before = parts[at - 1]
    return before.word in (*AUXILIARIES, "both", "and", "or") or (
        before.word == "of" and _is_agent(parts[at].lemma)
    )


def _is_agent(noun: str) -> bool:
    return noun.endswith(("er", "or", "ist")) and noun not in _NO_AGENTS


def _compound_end(parts: Wording, end: int) -> int:
    """ "Place of birth" is one head."""
    joined = words(parts[end : end + 1]) == ["of"] and _is_noun(parts, end + 1)
    alone = joined and phrase_end(parts, end + 1) == end + 2
    return end + 2 if alone and not _is_agent(parts[end + 1].lemma) else end


def _opens_bare_clause(parts: Wording, at: int) -> bool:
    """Whether the name there is a subject, as in "the city Ann lives in"."""
    if parts[at].tag != NAME or not parts[at - 1].is_noun or at + 1 == len(parts):
        return False
    verb, last = parts[at + 1], at + 2 == len(parts)
    finite = verb.word in BE or (verb.tag in ("VBD", "VBZ") and not last)
    return finite and any(part.is_verb for part in parts[:at])


def _opens_clause(parts: Wording, at: int) -> bool:
    if parts[at].word not in RELATIVES or at + 1 == len(parts):
        return False
    return parts[at].word != "which" or not (
        parts[at - 1].is_preposition and parts[at + 1].tag in ("NN", "NNS", "JJ")
    )


def _modifier_end(parts: Wording, head: int) -> int:
    """Of all that hangs on the noun that ends at `head`."""
    at = end = head
    needed, clause = 0, False
    while at < len(parts):
        part, before = parts[at], parts[at - 1]
        after = parts[at + 1] if at + 1 < len(parts) else None
        if _opens_clause(parts, at) or (at == head and part.tag == NAME):
            needed, clause, at = needed + 1, True, at + 1
        elif part.is_verb:
            if not needed and (before.is_preposition or not _is_participle(parts, at)):
                break
            needed, clause = max(needed - 1, 0), True
            end = at = _verb_end(parts, at)
        elif part.is_preposition:
            named = not clause and before.tag == NAME and part.word != "of"
            if (after is None and not clause) or named or before.is_preposition:
                break
            at += 1
            if clause and (after is None or after.is_verb or after.is_preposition):
                end = at
        elif (stop := phrase_end(parts, at)) > at:
            if part.tag == "DT" and not needed and (before.is_noun or before.tag == NAME):
                break
            opens = stop - at > 2 and part.word == "the" and not needed
            needed += opens and _opens_bare_clause(parts, stop - 1)
            end = at = stop
        elif part.tag in ("POS", "RB", "RBR", "PRP") or (clause and part.word == "and"):
            at += 1
        else:
            break
    return end


def _is_participle(parts: Wording, at: int) -> bool:
    """Whether the verb there hangs on the noun before it, and is not the question's own."""
    if parts[at].word in AUXILIARIES or parts[at].tag not in ("VBN", "VBG", "VBD"):
        return False
    later = parts[at + 1 :]
    if parts[at].tag == "VBD":
        return words(later[:1]) == ["by"]
    asked = any(part.tag in ("WP", "WDT") and part.word != "that" for part in later)
    goes_on = len(later) > 1 and not asked
    return goes_on and (any(part.is_verb for part in later) or not _needs_verb(parts[:at]))


def _needs_verb(before: Wording) -> bool:
    lexical = any(part.is_verb and part.word not in AUXILIARIES for part in before[:4])
    return not lexical and words(before[:2]) not in ([w, be] for w in ("what", "who") for be in BE)


def _verb_end(parts: Wording, at: int) -> int:
    while parts[at].word in AUXILIARIES:
        ahead = at + 1
        while ahead < len(parts) and parts[ahead].tag.startswith("RB"):
            ahead += 1
        wanted = ("VBN", "VBG", "VBD") if parts[at].word in BE else ("VBN", "VB", "VBD")
        if ahead == len(parts) or parts[ahead].tag not in wanted:
            break
        at = ahead
    return at + 1


def _picks_out(parts: Wording, start: int, head: int, end: int) -> bool:
    """Whether it says enough, and does not merely describe something that is already named."""
    if parts[start].word in ("a", "an") and words(parts[start - 1 : start]) in ([be] for be in BE):
        return False
    named = any(part.tag == NAME for part in parts[head:end])
    return named or len(stems(spelled(parts[head:end]))) > 1


def _leaves_a_question(parts: Wording, stretch: Stretch) -> bool:
    rest = (*parts[: stretch[0]], *parts[stretch[1] :])
    if stems(spelled(rest)) - {"name"}:
        return True
    inside = parts[slice(*stretch)]
    head = inside[-1] if inside[0].tag == NAME else inside[_head_end(inside, 0) - 1]
    asks_itself = head.lemma.endswith(("day", "date", "place", "location", "deadline"))
    return bool({"where", "when"} & set(words(rest))) and not asks_itself
