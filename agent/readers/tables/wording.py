"""What the English of a table's name and of its headings tells."""

import re
from collections.abc import Sequence
from functools import lru_cache

from clew.cypher.labels import is_reserved
from clew.graph_store.loading import english
from clew.graph_store.loading.english import PERSON, ends
from clew.graph_store.loading.triples import FALLBACK_LABEL
from clew.graph_store.spelling import spelled_words

FALLBACK_TYPE = "LINKED_TO"


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_IDS = _set("id uuid guid key fk pk ref no nr")
_KEY_ENDINGS = _IDS | _set("code number num name ids")
_CODES = _set(
    "barcode code zip postcode zipcode phone telephone mobile fax isbn ean sku ssn iban version"
)
_NAMES = _set("name title surname firstname lastname nickname username label")
_GLUED = re.compile(r"([a-z]{3,})(id|name|code|(?<=[b-df-hj-np-tv-z])no)")
_NOT_GLUED = _set(
    """acid android barcode firstname fluid grid hybrid inferno lastname lipid liquid nickname paid
    pyramid rapid solid surname techno unicode username valid"""
)
_TIMES = _set("at birthday born date day deadline dob due end on since start time until when")
_PREPOSITIONS = _set("at by for from in of on to under via with")
_ABOVE = _set("boss manager mentor parent predecessor mgr previous reports successor supervisor")
_ROLES = _ABOVE | _set(
    """assignee buyer captain creator follower followee head lead leader owner recipient rep
    reviewer seller sender"""
)
_PEOPLE = _set("employee member person staff user")
_SAYS_NOTHING = _set(
    """csv data detail dim edge export fact item line link list map mapping node rel relation
    relationship sheet table tbl vertex vertice xref"""
)
_COLUMNS = (
    _IDS
    | (_CODES - {"mobile"})
    | _NAMES
    | _set(
        """address age amount author category city company cost count country customer date
        department description email employee gender item location manager number owner person price
        product quantity region role salary score size status team text time total type value weight
        year"""
    )
)


@lru_cache(4096)
def words_of(heading: str) -> tuple[str, ...]:
    """Databases export `customerid` and `DEPTNO` as one word."""
    words = spelled_words(heading)
    whole = not words or words[-1].endswith(tuple(_NOT_GLUED))
    glued = None if whole else _GLUED.fullmatch(words[-1])
    return (*words[:-1], *glued.groups()) if glued else tuple(words)


def singular(word: str) -> str:
    return word[:-2] if re.search("[^aoe]uses$|..iases$", word) else english.singular(word)


def is_id(heading: str) -> bool:
    words = words_of(heading)
    return bool(words) and (words[-1] in _IDS or words[0] in ("id", "fk"))


def is_code(heading: str) -> bool:
    """Whether its digits are not a quantity."""
    words = words_of(heading)
    return not _CODES.isdisjoint(words[-2:] if words[-1:] == ("number",) else words[-1:]) or (
        words[-1:] == ("ids",)
    )


def is_name(heading: str) -> bool:
    return not _NAMES.isdisjoint(words_of(heading)[-1:])


def is_flag(heading: str) -> bool:
    """Whether its 1 and 0 mean yes and no."""
    words = words_of(heading) or ("",)
    state = len(words) == 1 and re.fullmatch(r"\w{2,}[^e]ed|\w*active|available", words[0])
    return bool(state) or words[0] in ("is", "has", "can") or words[-1] == "flag"


def is_time(heading: str) -> bool:
    words = words_of(heading)
    return not _TIMES.isdisjoint(words) or (len(words) == 1 and words[0].endswith("ed"))


def is_heading(text: str) -> bool:
    """Whether this is far likelier a column's name than a thing's."""
    words = spelled_words(text)
    return 0 < len(words) <= 3 and words[-1] in _COLUMNS


def is_pointer(heading: str) -> bool:
    """Whether it is named like a column that refers to something."""
    words = words_of(heading)
    return is_id(heading) or not _PREPOSITIONS.isdisjoint(words[-1:]) or names_a_role(heading)


def names_a_role(heading: str) -> bool:
    subject = subject_of(heading)
    if not subject:
        return False
    return subject[-1] in (*_ROLES, "by") or are_people(subject)


def points_upward(heading: str) -> bool:
    """Whether it names a row of its own table, as `parent_id` does."""
    return not _ABOVE.isdisjoint(subject_of(heading))


def are_people(noun: Sequence[str]) -> bool:
    return bool(noun) and (noun[-1] in _PEOPLE or ends(f"has_{noun[-1]}").object == PERSON)


def are_anybody(noun: Sequence[str]) -> bool:
    """Whether they are people who could have any role, as artists or customers could not."""
    return not _PEOPLE.isdisjoint(noun[-1:])


def subject_of(heading: str) -> tuple[str, ...]:
    """`home team` of `homeTeamID`."""
    words = list(words_of(heading))
    while words and words[-1] in _KEY_ENDINGS:
        words.pop()
    if words and words[0] in ("id", "fk"):
        words.pop(0)
    return (*words[:-1], singular(words[-1])) if words else ()


def noun_of(name: str) -> tuple[str, ...]:
    """What each row of a table of this name is: `order line` of `tbl_order_lines (2)`."""
    words = [w for w in spelled_words(re.sub(r"[-_ ]part[-_ ]?\d+", "", name)) if not w.isdigit()]
    while words and words[0] in ("tbl", "dim", "dbo", "public", "nodes"):
        words.pop(0)
    while words and words[-1] in ("csv", "data", "export", "table", "copy", "nodes", "header"):
        words.pop()
    return (*words[:-1], singular(words[-1])) if words else ()


def label_of(noun: Sequence[str]) -> str:
    label = "".join(word.capitalize() for word in noun)
    if not label or set(noun) <= {"node", "vertex", "vertice", "sheet", "entity"}:
        return FALLBACK_LABEL
    return f"{label}Row" if is_reserved(label) else label


def pointer_type(heading: str, target: Sequence[str]) -> str:
    """`supplierID` gives HAS_SUPPLIER, and `reportsTo` gives REPORTS_TO."""
    subject = subject_of(heading) or target
    if subject and (subject[-1] in _PREPOSITIONS or subject[0] in ("has", "is", *_PREPOSITIONS)):
        return "_".join(subject).upper()
    return "_".join(("has", *subject)).upper() if subject else FALLBACK_TYPE


def link_type(name: str, start: Sequence[str] = (), end: Sequence[str] = ()) -> str:
    """From the name of a table of links, without the words that only name its two ends."""
    known = {*start, *end, *_SAYS_NOTHING}
    own = [
        word for word in spelled_words(name) if singular(word) not in known and not word.isdigit()
    ]
    if own and not set(own) <= {"to", "has", "x", "part", "header"}:
        return "_".join(word for word in own if word != "header").upper()
    return "_".join(("has", *end)).upper() if end else FALLBACK_TYPE
