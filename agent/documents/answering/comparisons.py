"""Which is first, older, larger or has more: a date or an amount is read for each side."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from clew.agent.documents.answering.answers import Lead
from clew.agent.documents.answering.chains import follow
from clew.agent.documents.answering.descriptions import phrase_end
from clew.agent.documents.answering.desk import Desk
from clew.agent.documents.answering.naming import TITLED
from clew.agent.documents.answering.pairs import Sides
from clew.agent.documents.answering.wording import Wording, phrase, words
from clew.agent.english.numbers import amount, moment

Measured = tuple[float, list[Lead]]
_AGES = {"older": -1, "oldest": -1, "elder": -1, "eldest": -1, "younger": 1, "youngest": 1}
_TIMES = _AGES | dict.fromkeys(("first", "earlier", "earliest", "before", "sooner"), -1)
_TIMES |= dict.fromkeys(("later", "latest", "last", "after", "recently", "recent"), 1)
_TIMES |= {"newer": 1, "newest": 1, "second": 1}
_COUNTS = {"more": 1, "most": 1, "fewer": -1, "fewest": -1, "less": -1, "least": -1}
_OPPOSITES = {
    "small": "large", "short": "long", "low": "high", "light": "heavy", "narrow": "wide",
    "shallow": "deep", "slow": "fast", "cheap": "expensive", "close": "far", "near": "far",
}  # fmt: skip
_DEGREES = ("JJR", "JJS", "RBR", "RBS")
_OWN_PASSAGE = 4.0
"""The reader doubts that "a 1961 film" says when it came out."""
_CONSIDERED = 4


def compared(desk: Desk, sides: Sides) -> tuple[int, list[Lead]] | None:
    """Which side wins, and the values behind that. None if one is missing or the best two tie."""
    if not (scale := scale_of(desk, sides)):
        return None
    sign, measure = scale
    found = [each for subject in sides.subjects if (each := measure(subject))]
    values = [sign * value for value, _ in found]
    if len(found) < len(sides.options) or values.count(max(values)) > 1:
        return None
    return values.index(max(values)), [lead for _, leads in found for lead in leads]


def scale_of(desk: Desk, sides: Sides) -> tuple[int, Callable[[Wording], Measured | None]] | None:
    """Whether more or less wins, and how to measure a side. None if nothing is compared."""
    rest, verb = sides.rest, sides.verb
    said = words(rest)
    if verb and verb[0].lemma == "live" and (long := {"longer", "longest", "shorter"} & {*said}):
        return -1 if "shorter" in long else 1, lambda subject: _life(desk, subject)
    if word := next((each for each in reversed(said) if each in _TIMES), None):
        sign = _TIMES[word] * (-1 if {"less", "least"} & {*said} else 1)
        if word in _AGES or not verb:
            return sign, lambda subject: _beginning(desk, subject)
        return sign, lambda subject: _value(desk, sides.when(subject), moment)
    degrees = [at for at, part in enumerate(rest) if part.word in _COUNTS or part.tag in _DEGREES]
    if not degrees:
        return None
    sign, before, after = _quantity(rest, degrees[0], verb)
    return sign, lambda subject: _value(desk, phrase(before, subject, after), amount)


def _quantity(rest: Wording, at: int, verb: Wording) -> tuple[int, Wording, Wording]:
    """The words before and after the subject in the question that asks for its amount."""
    word, noun = rest[at].word, rest[at + 1 : phrase_end(rest, at + 1)]
    if word in _COUNTS:
        if noun and not noun[-1].is_noun:
            return _COUNTS[word], phrase("How/WRB", noun, "is/VBZ"), ()
        action = phrase(f"{verb[0].lemma if verb else 'have'}/VB")
        return _COUNTS[word], phrase("How/WRB many/JJ", noun, "does/VBZ"), action
    plain = next((each for each in _OPPOSITES if word.startswith(each)), None)
    sign = -1 if plain else 1
    if noun and noun[-1].is_noun and "have" in (part.lemma for part in rest[:at]):
        return sign, phrase("What/WP is/VBZ the/DT", noun, "of/IN"), ()
    return sign, phrase("How/WRB", _OPPOSITES[plain] if plain else rest[at].lemma, "is/VBZ"), ()


def _beginning(desk: Desk, subject: Wording) -> Measured | None:
    """A person's birth, or else a thing's making."""
    born = _value(desk, phrase("When/WRB was/VBD", subject, "born/VBN"), moment)
    if born and born[1][0].score >= 0:
        return born
    made = _value(desk, phrase("When/WRB was/VBD", subject, "created/VBN"), moment)
    return max(filter(None, (born, made)), key=lambda each: each[1][0].score, default=None)


def _life(desk: Desk, subject: Wording) -> Measured | None:
    born = _value(desk, phrase("When/WRB was/VBD", subject, "born/VBN"), moment)
    died = _value(desk, phrase("When/WRB did/VBD", subject, "die/VB"), moment)
    return (died[0] - born[0], born[1] + died[1]) if born and died else None


def _value(desk: Desk, question: Wording, number: Callable[[str], float | None]) -> Measured | None:
    leads: Sequence[Lead] = follow(desk, question)[:_CONSIDERED]
    values = ((number(lead.text), lead) for lead in leads)
    for value, lead in values:
        if value is not None:
            own = desk.about(question, lead.hits[0]) >= TITLED and lead.hits[0].kind == "prose"
            return value, [replace(lead, score=lead.score + _OWN_PASSAGE * own)]
    return None
