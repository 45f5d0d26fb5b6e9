"""Replies that speak of what this space holds: to a greeting, and where no source answers."""

from clew.agent.knowledge import View
from clew.cypher.describe import words
from clew.cypher.describe.english import listed, plural

NOT_ENGLISH = "That seems to be in another language, and I understand only English."
_LOADING = (
    "To ask about a graph or documents, load them with `clew load FILE`, adopt the graph in your "
    "database with `clew attach`, or see an example with `clew demo`."
)
_KINDS = 6


def introduction(view: View) -> str:
    kinds = [plural(words(each.name)) for each in view.space.catalog.labels if each.name][:_KINDS]
    held = [f"this graph of {listed(kinds or ['nodes'], 'and')}"] * bool(view.focus)
    count = view.space.documents
    held += [f"the {count:,} document{'s' * (count > 1)} here"] * bool(count)
    asking = f"Ask me about {listed(held, 'or')}; `clew suggest` gives questions that work."
    return (
        f"I am Clew. {asking if held else _LOADING} I also remember what you tell me, such as "
        "“I live in Lyon”, until you ask me to forget it. Say “why?” for what an answer rests on."
    )


def not_held(view: View, has_memories: bool, is_personal: bool) -> str:
    """Of the documents and the memory. It does not say that the user never told it."""
    texts = ["The documents do not say."] * bool(view.space.passages)
    if has_memories and (is_personal or not (view.focus or texts)):
        texts.append("I find no answer to that in what you have told me.")
    elif is_personal and not texts:
        texts.append("You have not told me anything yet.")
    is_bare = not view.focus and not view.space.passages
    texts = texts or ["I hold nothing on that."] * is_bare
    return " ".join([*texts, *[_LOADING] * (is_bare and not has_memories)])
