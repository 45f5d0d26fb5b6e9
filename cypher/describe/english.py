"""Just enough English word forms to inflect the names in a schema."""

import re
from collections.abc import Sequence
from functools import lru_cache

_BOUNDARY = re.compile(r"(?<=[^\W_A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_SINGULARS = {many: one for one, many in _PLURALS.items()}
_UNCOUNTED = frozenset(
    re.findall(
        r"\w+",
        """aircraft data equipment feedback fish furniture hardware information luggage media
        metadata news personnel research series sheep software species staff""",
    )
)
_IRREGULAR = """
    bear bore born, begin began begun, bring brought brought, build built built, buy bought bought,
    catch caught caught, choose chose chosen, come came come, do did done, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, feed fed fed, fight fought fought,
    find found found, fly flew flown, get got got, give gave given, go went gone, grow grew grown,
    have had had, hear heard heard, hold held held, keep kept kept, know knew known, lead led led,
    leave left left, lend lent lent, lose lost lost, make made made, meet met met, pay paid paid,
    read read read, ride rode ridden, run ran run, see saw seen, sell sold sold, send sent sent,
    shoot shot shot, show showed shown, sing sang sung, sit sat sat, speak spoke spoken,
    spend spent spent, steal stole stolen, take took taken, teach taught taught, tell told told,
    wear wore worn, win won won, write wrote written
"""
_VERBS = {forms[0]: forms for forms in map(str.split, _IRREGULAR.split(","))}
_BY_PAST_FORM = {form: forms for forms in _VERBS.values() for form in forms[1:]}


@lru_cache(maxsize=4096)
def words(identifier: str) -> str:
    """`unitPrice`, `UNIT_PRICE` and `unit-price` are all "unit price"."""
    spaced = re.sub(r"[_\-\s]+", " ", _BOUNDARY.sub(" ", identifier))
    return spaced.strip().lower() or identifier


def listed(items: Sequence[str], conjunction: str) -> str:
    if len(items) < 3:
        return f" {conjunction} ".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def _parts(noun: str) -> tuple[str, str, str]:
    """The word that takes the plural, with what stands before and after it."""
    phrase = re.split(" (?:of|to|for|in) ", noun)[0]
    before, space, head = phrase.rpartition(" ")
    return before + space, head, noun[len(phrase) :]


def is_plural(noun: str) -> bool:
    head = _parts(noun)[1]
    return head in _SINGULARS or bool(re.search("[aeiouy].*(?<![sui])(?<!alia)s$", head))


def singular(noun: str) -> str:
    before, head, rest = _parts(noun)
    if not is_plural(head) or head in _UNCOUNTED or len(head) < 4:
        return noun
    if head.endswith(("movies", "cookies", "caches")):
        head = head[:-1]
    elif re.search("(t|p|^b)uses$", head):
        head = head[:-2]
    else:
        head = _SINGULARS.get(head) or base_form(head)
    return before + head + rest


def plural(noun: str) -> str:
    if is_plural(noun):
        return noun
    before, head, rest = _parts(noun)
    if head in _UNCOUNTED or (head.endswith("s") and not re.search("[aeiouy]", head)):
        return noun
    if head in _PLURALS:
        head = _PLURALS[head]
    elif re.search("[^aeiou]y$", head):
        head = head[:-1] + "ies"
    elif head.endswith("sis"):
        head = head[:-2] + "es"
    else:
        head += "es" if head.endswith(("s", "x", "z", "ch", "sh")) else "s"
    return before + head + rest


def indefinite(noun: str) -> str:
    return noun if is_plural(noun) else f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def base_form(verb: str) -> str:
    """From the third person singular: "carries" gives "carry"."""
    if verb == "has":
        return "have"
    if re.search("..[^aeiou]ies$|^[ft][lr]ies$", verb):
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("sses", "xes", "ches", "shes", "oes")) else verb[:-1]


def is_past(verb: str) -> bool:
    """Whether it is a past tense or a past participle."""
    return verb in _BY_PAST_FORM or (len(verb) > 3 and bool(re.search("[^e]ed$", verb)))


def past_forms(verb: str) -> tuple[str, str]:
    """The past tense and past participle, from either of them or from the base form."""
    if forms := _BY_PAST_FORM.get(verb) or _VERBS.get(verb):
        return forms[1], forms[2]
    if is_past(verb):
        regular = verb
    elif re.search("[^aeiou]y$", verb):
        regular = verb[:-1] + "ied"
    elif re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]|.*(trol|mit|fer)", verb) and verb != "offer":
        regular = verb + verb[-1] + "ed"
    else:
        regular = verb.removesuffix("e") + "ed"
    return regular, regular
