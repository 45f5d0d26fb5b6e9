"""English words for relatives that stand for two steps."""

from collections.abc import Callable

from clew.agent.parser.glossary import Reworded
from clew.agent.parser.mentions import Question
from clew.cypher.describe.english import plural

STEPS: dict[str, tuple[tuple[str, str], ...]] = {
    **dict.fromkeys(("grandmother", "grandma", "granny"), (("parent", "mother"),)),
    **dict.fromkeys(("grandfather", "grandpa", "granddad"), (("parent", "father"),)),
    **dict.fromkeys(("grandchild", "grandkid"), (("child", "child"),)),
    "grandparent": (("parent", "parent"),),
    "grandson": (("child", "son"),),
    "granddaughter": (("child", "daughter"),),
    "aunt": (("parent", "sister"),),
    "uncle": (("parent", "brother"),),
    "niece": (("sibling", "daughter"),),
    "nephew": (("sibling", "son"),),
    "cousin": (("aunt", "child"), ("uncle", "child")),
    "stepfather": (("mother", "husband"),),
    "stepmother": (("father", "wife"),),
    "mother-in-law": (("spouse", "mother"),),
    "father-in-law": (("spouse", "father"),),
    "brother-in-law": (("spouse", "brother"), ("sibling", "husband")),
    "sister-in-law": (("spouse", "sister"), ("sibling", "wife")),
    "son-in-law": (("child", "husband"),),
    "daughter-in-law": (("child", "wife"),),
}
"""For each word, the ways from a person to that relative."""


def generations_spelled_out(question: Question, known: Callable[[str], bool]) -> Reworded:
    """A grandparent or grandchild as its two steps, unless the word is `known` or in a name."""
    named = question.named
    text, applied = question.text, []
    for at, word in reversed(list(enumerate(question.words))):
        one = word.folded.removesuffix("s").removesuffix("ren")
        if not one.startswith("gran") or one not in STEPS or at in named or known(word.folded):
            continue
        [(first, second)] = STEPS[one]
        many = one != word.folded
        second = plural(second) if many else second
        if question.text[: word.start].rstrip().endswith(("'s", "\u2019s", "s'", "s\u2019")):
            meant = f"{first}'s {second}"
        else:
            meant = f"{second} of the {plural(first) if many else first}"
        text = text[: word.start] + meant + text[word.end :]
        applied.append((word.text, meant))
    return Reworded(text, tuple(applied))
