"""Whether the text bears out a statement, and whether two things share an attribute."""

import re
from dataclasses import replace

from clew.agent.documents.answering.answers import STAGE, Lead, concluded
from clew.agent.documents.answering.chains import best
from clew.agent.documents.answering.descriptions import phrase_start
from clew.agent.documents.answering.desk import SURE, Desk
from clew.agent.documents.answering.naming import NAMED, TITLED, stems
from clew.agent.documents.answering.pairs import Sides
from clew.agent.documents.answering.showing import shown
from clew.agent.documents.answering.values import moment
from clew.agent.documents.answering.wording import BE, NAME, Part, Wording, names, phrase, spelled
from clew.agent.documents.findings import Hit
from clew.agent.results import Step
from clew.graph_store.folding import fold

_PEOPLES = {
    r"united states( of america)?|u s( a)?|usa": "american",
    "united kingdom|uk|england|english|britain|scotland|scottish|wales|welsh": "british",
    "france": "french", "netherlands|holland": "dutch", "spain": "spanish", "poland": "polish",
    "denmark": "danish", "ireland": "irish", "switzerland": "swiss", "greece": "greek",
    "finland": "finnish", "norway": "norwegian", "philippines": "filipino",
}  # fmt: skip
"""Countries whose adjectives do not begin as their names do."""
_NEGATION = re.compile(r"\b(?:not|never|no longer|cannot|no)\b|n['\u2019]t\b", re.IGNORECASE)
_EMPTY = stems("located situated based type kind considered known true currently originally")


def shared(desk: Desk, sides: Sides, attribute: Wording) -> Lead | None:
    """Yes if the attribute's values agree."""
    verb = sides.verb
    questions = [
        phrase("What/WDT", attribute, "was/VBD", subject, [replace(verb[0], tag="VBN")], "in/IN")
        if verb
        else phrase("What/WP is/VBZ the/DT", attribute, "of/IN", subject)
        for subject in sides.subjects
    ]
    leads = [lead for question in questions if (lead := best(desk, question))]
    if len(leads) < len(questions):
        return None
    ignored = stems(spelled(attribute))
    same = all(_agree(leads[0].text, other.text, ignored) for other in leads[1:])
    thought = f"Is the {spelled(attribute)} the same?"
    return concluded("yes" if same else "no", min(each.score for each in leads), leads, thought)


def checked(desk: Desk, auxiliary: Part, subject: Wording, said: Wording) -> Lead | None:
    """Yes if a passage on the subject says it, and no if one denies it or says otherwise."""
    question = phrase([auxiliary], subject, said)
    share, hit = support(desk, subject, said)
    if hit is None:
        return None
    if share == 1:
        wanted = _roots(spelled(said))
        sentence = max(_sentences(hit), key=lambda each: len(wanted & _roots(each)))
        denied = any(wanted & _roots(rest[:40]) for rest in _NEGATION.split(sentence)[1:])
        step = Step(stage=STAGE, thought=f"{spelled(question)}?", observation=sentence)
        return Lead("no" if denied else "yes", SURE, (hit,), (step,))
    end = len(said)
    start = end - 1 if said and said[-1].tag in (NAME, "CD") else phrase_start(said, end)
    if start == end or not (start or auxiliary.word in BE):
        return None
    asking = "When/WRB" if moment(spelled(said[start:])) else "What/WP"
    other = best(
        desk, phrase(asking, [replace(auxiliary, text=auxiliary.word)], subject, said[:start])
    )
    if other is None:
        return None
    same = _roots(spelled(said[start:])) <= _roots(other.text)
    return concluded("yes" if same else "no", other.score - 4, [other], f"{spelled(question)}?")


def support(desk: Desk, subject: Wording, said: Wording) -> tuple[float, Hit | None]:
    """The greatest share of what is said that one passage on the subject holds, and that passage."""
    about = subject if names(subject) else phrase([Part(spelled(subject), NAME)])
    hits = [hit for hit in desk.at_hand(about) if desk.about(about, hit) >= TITLED]
    hits = hits or [
        h for h in desk.passages(phrase(subject, said)) if desk.about(about, h) >= NAMED
    ]
    wanted, topic = _roots(spelled(said)) - _roots(" ".join(_EMPTY)), stems(spelled(subject))

    def share(hit: Hit) -> float:
        """Where the passage is not all about the subject, only the sentences that name it count."""
        whole = desk.about(about, hit) >= TITLED
        text = " ".join(each for each in _sentences(hit) if whole or topic & stems(each))
        return len(wanted & _roots(text)) / len(wanted) if wanted else 0.0

    return max(((share(hit), hit) for hit in hits), key=lambda each: each[0], default=(0, None))


def _sentences(hit: Hit) -> list[str]:
    return re.split(r"(?<=\w\w[.!?])\s+", shown(hit))


def _roots(text: str) -> set[str]:
    """Cut so short that "Canada" meets "Canadian", and "direct" meets "director"."""
    folded = fold(text)
    for country, people in _PEOPLES.items():
        folded = re.sub(rf"\b(?:{country})\b", people, folded)
    return {each if each[0].isdigit() else each[:5] for each in stems(folded)}


def _agree(one: str, other: str, ignored: frozenset[str]) -> bool:
    first, second = moment(one), moment(other)
    if first is not None and second is not None:
        return first == second
    these, those = (_roots(each) - _roots(" ".join(ignored)) for each in (one, other))
    fewer, more = sorted((these, those), key=len)
    return all(any(a[:4] == b[:4] for b in more) for a in fewer)
