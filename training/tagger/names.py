"""Stand-ins for the names and nouns that the teacher saw, so that the tagger relies on none."""

import string
from random import Random

ENTITY = {
    **dict.fromkeys(("person", "first", "pet"), "PERSON"),
    **{"place": "GPE", "org": "ORG", "title": "WORK_OF_ART", "product": "PRODUCT", "name": None},
}
"""The kinds of name. `name` is one whose entity is not known."""
NOUNS = ("thing", "animal", "food", "job", "kin", "noun", "role", "spot", "event", "hobby")
_ONSETS = "b br ch d f g h j k kh l m n p r s sh st t th v w y z  ".split(" ")  # noqa: SIM905
_VOWELS = "a a e e i o o u ai ia ou y".split()  # noqa: SIM905
_CODAS = "n r l s k m th nd tt x       ".split(" ")  # noqa: SIM905
_ORGS = "Labs Inc Group Bank University Ltd Hospital School Corp".split()  # noqa: SIM905
_TITLES = """_ | _ | _ _ | _ _ | The _ | The _ _ | _ of the _ | The _ of _ | _ and _ | _ 2
    | A _ in _
    | _ 's _ | My _ | My _ _ | The _ : _ _ | _ , _ and _ | _ to _ | The _ Who _ | No _ | _ for _
    | _ Me | _ It | _ with the _ | Mr. _ | 3 _ | _ III | _ & _ | The Last _ | Our _ | _ on _ _"""
_CLAUSES = """Forget _ | Forget Me Not | Remember the _ | I Want _ | If I Were _ | What _ Wants
    | Who 's That _ | Do n't _ | Yes _ | Wrong _ | The Right _ | How to _ a _ | Where the _ Is
    | Wish You Were _ | Thank You for _ | Hello , _ | Let 's _ | Say _ | I Am _ | _ Is _ | It 's a _
    | When _ Met _ | And Then _ | Goodbye _ | I 'll _ You | Maybe _ | Tell Me _ | All About _"""


class Names:
    def __init__(self, stock: dict[str, list[str]], pools: dict[str, list[str]], rng: Random):
        self.stock, self.pools, self.rng = stock, pools, rng

    def name(self, kind: str, clauses: float) -> tuple[str, str]:
        """A name and its kind. `clauses` is the share of titles that read as a sentence."""
        rng = self.rng
        if kind == "name":
            kind = rng.choice(("name", "name", "title", "title", "title", "person", "org", "place"))
        if kind == "title":
            return self._title(clauses), kind
        if kind == "name":
            return rng.choice(self.pools[kind]), kind
        if kind in ("first", "pet") or (kind == "person" and rng.random() < 0.4):
            return self._first(0.5 if kind == "pet" else 0.05), kind
        if kind == "person":
            last = rng.choice((self._invented(), rng.choice(self.pools[kind]), self._word()))
            return f"{self._first(0.03)} {last}", kind
        made = rng.choice((self._invented(), self._invented(), self._word()))
        if kind == "place":
            return rng.choice(self.pools[kind]) if rng.random() < 0.7 else made, kind
        if kind == "org":
            own = (made, made, f"{made} {rng.choice(_ORGS)}", f"{made} {self._word()}")
            return rng.choice((*own, rng.choice(self.pools[kind]))), kind
        return rng.choice((made, f"{self._invented()} {made}")), kind

    def noun(self, kind: str) -> str:
        is_pooled = kind in self.pools and self.rng.random() < 0.6
        return self.rng.choice((self.pools if is_pooled else self.stock)[kind])

    def code(self) -> str:
        form = self.rng.choice(("99", "999", "999", "9999", "99999", "A99", "9A", "AA-999", "A9A9"))
        signs = {"9": string.digits, "A": string.ascii_uppercase, "-": "-"}
        return "".join(self.rng.choice(signs[sign]) for sign in form)

    def _first(self, words: float) -> str:
        if self.rng.random() < words:
            return self._word()
        known = self.rng.choice(self.rng.choice((self.stock, self.pools))["first"])
        return known if self.rng.random() < 0.7 else self._invented()

    def _title(self, clauses: float) -> str:
        rng = self.rng
        if rng.random() < clauses / 2:
            return string.capwords(rng.choice(self.pools["clause"]))
        form = rng.choice((_CLAUSES if rng.random() < clauses / 2 else _TITLES).split("|"))
        fill = (self._word, self._word, self._word, self._invented)
        return " ".join(rng.choice(fill)() if word == "_" else word for word in form.split())

    def _word(self) -> str:
        return self.rng.choice(self.pools["word"]).title()

    def _invented(self) -> str:
        parts = (_ONSETS, _VOWELS) * self.rng.choice((1, 2, 2, 2, 3)) + (_CODAS,)
        return "".join(map(self.rng.choice, parts)).title()
