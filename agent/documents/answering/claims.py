"""Whether the text bears out a statement, and whether two things share an attribute."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from clew.agent.documents.answering.answers import STAGE, SURE, Lead, concluded
from clew.agent.documents.answering.chains import best
from clew.agent.documents.answering.descriptions import phrase_start
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.naming import TITLED
from clew.agent.documents.answering.pairs import Sides
from clew.agent.documents.answering.roots import roots, share
from clew.agent.documents.answering.showing import shown
from clew.agent.documents.answering.wording import BE, NAME, Part, Wording, asked, phrase, spelled
from clew.agent.documents.findings import Hit
from clew.agent.documents.hits import label
from clew.agent.english.numbers import moment
from clew.agent.english.sentences import sentences
from clew.agent.results import Step

_NEGATION = re.compile(
    r"\b(?:not(?! only)|never|cannot|no(?![.,!])|forbidden|prohibited|banned)\b|n['\u2019]t\b", re.I
)
_DOUBT = re.compile(r"\?|\b(?:if|whether|might|maybe|perhaps|hopes?|wish(?:es)?|would)\b", re.I)
_COPULA = re.compile(r"\b(?:am|is|are|was|were|be|been|became|as)(?:n['\u2019]t)?\b|: .*: |, an? ")
_CLAUSE_END = re.compile(r",? (?:but|so|because|although|whereas|while) |; (?=[a-z])")
_PRONOUN = re.compile(r"\s*(?:He|She|It|They|His|Her|Its|Their)\b")
_EMPTY = roots(
    """located situated based type kind considered known true currently originally allowed may
    possible ok okay still already really"""
)
_SCATTERED = 2.0
"""The score of a statement whose words are spread over a passage on its subject."""
_OTHERWISE = 4.0
"""That the text says something else does not always rule a statement out."""


class Support(NamedTuple):
    share: float
    """How much of a statement the clause holds, with what its place implies."""
    clause: str
    hit: Hit
    scattered: bool

    def lead(self, text: str, score: float, thought: str) -> Lead:
        action, quote = f"read {label(self.hit)}", self.clause.strip()
        step = Step(stage=STAGE, thought=thought, action=action, observation=quote)
        return Lead(text, score, (self.hit,), (step,))


def shared(desk: Desk, sides: Sides, attribute: Wording) -> Lead | None:
    """Yes if the attribute's values agree."""
    leads = [best(desk, sides.attribute_of(subject, attribute)) for subject in sides.subjects]
    found = [lead for lead in leads if lead]
    if len(found) < len(leads):
        return None
    ignored = roots(spelled(attribute))
    same = all(_agree(found[0].text, other.text, ignored) for other in found[1:])
    thought = f"Is the {spelled(attribute)} the same?"
    return concluded("yes" if same else "no", min(each.score for each in found), found, thought)


def checked(desk: Desk, auxiliary: Part, subject: Wording, said: Wording) -> Lead | None:
    """Yes if a passage says it, and no if one denies it or says otherwise."""
    question = asked(phrase([auxiliary], subject, said))
    found = _support(desk, subject, said)
    if found and found.share == 1 and _asserts(found.clause, auxiliary, said):
        verdict = "no" if _NEGATION.search(found.clause) else "yes"
        return found.lead(verdict, _SCATTERED if found.scattered else SURE, question)
    if not said or not (said[-1].is_noun or said[-1].tag in (NAME, "CD")):
        return None
    start = len(said) - 1 if said[-1].tag in (NAME, "CD") else phrase_start(said, len(said))
    if not (start or auxiliary.word in BE):
        return None
    value = spelled(said[start:])
    asking = "When/WRB" if moment(value) else "What/WP"
    other = best(
        desk, phrase(asking, [replace(auxiliary, text=auxiliary.word)], subject, said[:start])
    )
    if not other or share(roots(spelled(subject)), " ".join(map(shown, other.hits))) < 0.6:
        return None
    same = roots(value) <= roots(other.text)
    return concluded(
        "yes" if same else "no", other.score - _OTHERWISE * (not same), [other], question
    )


def likeliest(desk: Desk, sides: Sides, thought: str) -> Lead | None:
    """The option of which the text says the most of what the question does."""
    found = [_support(desk, option, sides.rest) for option in sides.options]
    values = [each.share if each and not _NEGATION.search(each.clause) else 0.0 for each in found]
    winner = values.index(max(values))
    if values.count(max(values)) > 1 or not (ground := found[winner]):
        return None
    return ground.lead(spelled(sides.options[winner]), SURE * (3 * ground.share - 2), thought)


def _support(desk: Desk, subject: Wording, said: Wording) -> Support | None:
    """The clause that holds the most of a statement."""
    statement = phrase(subject, said)
    wanted, topic = roots(asked(statement)) - _EMPTY, roots(asked(subject)) - _EMPTY
    found = [
        Support(share(wanted, f"{context} {clause}"), clause, hit, scattered)
        for hit in desk.at_hand(subject)
        for clause, context, scattered in _clauses(hit, desk.about(subject, hit) >= TITLED)
        if share(topic, f"{context} {clause}") > 0.6 and (wanted - topic) & roots(clause)
    ]
    return max(
        found,
        key=lambda each: (each.share, not each.scattered, share(wanted, each.clause)),
        default=None,
    )


def _asserts(clause: str, auxiliary: Part, said: Wording) -> bool:
    """ "Ann met a nurse" has the words of "is Ann a nurse?", and so has "if Ann is a nurse"."""
    describes = auxiliary.word in BE and not any(p.is_verb or p.is_preposition for p in said)
    return not _DOUBT.search(clause) and (not describes or bool(_COPULA.search(clause)))


def _clauses(hit: Hit, on_subject: bool) -> Iterator[tuple[str, str, bool]]:
    """Each with the words that it takes from its heading and from what a pronoun stands for."""
    text, antecedent = shown(hit), ""
    for sentence in sentences(text):
        if not _PRONOUN.match(sentence):
            antecedent = " ".join(re.findall(r"^\W*(?:[A-Z]\w+ )+", sentence))
        for clause in _CLAUSE_END.split(sentence):
            yield clause, f"{hit.context} {hit.title} {hit.speaker or ''} {antecedent}", False
            if on_subject and hit.kind == "prose":
                yield clause, f"{hit.title} {text}", True


def _agree(one: str, other: str, ignored: frozenset[str]) -> bool:
    first, second = moment(one), moment(other)
    if first is not None and second is not None:
        return first == second
    these, those = (roots(each) - ignored or roots(each) for each in (one, other))
    return these <= those or those <= these
