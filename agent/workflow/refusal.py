"""Why a question has no answer: what was not found or not understood, and what can be asked."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.parser.mentions import Mention
from clew.agent.parser.parser import Parser
from clew.agent.parser.readings import runs
from clew.agent.parser.tags import Tag
from clew.agent.workflow.state import Branch, State
from clew.cypher.describe import words
from clew.cypher.describe.english import listed, plural
from clew.graph_store.doubts import Undecided
from clew.graph_store.folding import fold

EMPTY_SPACE = (
    "This space holds no graph yet. Load one, or documents, with `clew load FILE`, adopt the one "
    "in your database with `clew attach`, or see an example with `clew demo`."
)
_REJECTED = 1.0
_NEAR = 62
_LISTED = 12


def found_nothing(said: str, branch: Branch) -> str:
    text = f"I looked for {said}, and the graph has none."
    *earlier, _ = branch.solution.hops
    empty = next((hop for hop in earlier if hop.status == "empty"), None)
    return f"{text} The trail ends at {empty.question.text}." if empty else text


def obstacle(state: State) -> str:
    """Why even the right reading can have no answer: what it names has left the graph, or the data
    leaves the answer open."""
    if not state.standing:
        return ""
    leader = state.candidates[state.standing.leaders[0]]
    question, tags = leader.parser.question, leader.parser.tags
    used = {index for each in leader.reading.used for index in range(each.start, each.end)}
    gone = {
        span.start: why
        for span, why in question.gone
        if not used.issuperset(span)
        if any(tags[i, Tag.NAME] > 0.5 or (i and question.words[i].text[0].isupper()) for i in span)
    }
    hops = state.leading.solution.hops if state.leading else ()
    doubts = (each.outcome.warnings[0] for each in hops if isinstance(each.outcome, Undecided))
    return " ".join(gone.values()) or next(doubts, "")


def refusal(parser: Parser, candidates: Sequence[Candidate], winner: Candidate, view: View) -> str:
    """Why the reading that has no plan won."""
    if winner.reading.too_far:
        return (
            f"That seems to take more than {view.settings.max_hops} hops, which is as far as I "
            "may walk. Ask it in parts, or raise CLEW_MAX_HOPS."
        )
    untaught = max(candidates, key=lambda candidate: candidate.meaning.prior)
    if untaught.reading.plan and untaught.score < untaught.meaning.prior - _REJECTED:
        return (
            f"I was told that this does not mean {untaught.said}, and I have no better reading. "
            "Give the right answer as feedback, or undo that with `clew learned`."
        )
    return _not_understood(parser, view)


def _not_understood(parser: Parser, view: View) -> str:
    question = parser.question
    linked = {i for m in question.mentions if m.sure or not m.nodes for i in range(m.start, m.end)}
    linked |= {i for m in question.mentions if m.quality > 0.9 for i in range(m.start, m.end)}
    marked = {
        i
        for i, word in enumerate(question.words)
        if i and word.text[1:].islower() and word.text[0].isupper()
    }
    numbered = {i + 1 for i in marked for x in question.words[i + 1 : i + 2] if x.text.isdigit()}
    tagged = {i for i in range(len(question.words)) if parser.tags[i, Tag.NAME] > 0.5}
    names = runs(sorted(tagged | marked | numbered))
    absent = [
        question.span(start, end)
        for start, end in names
        if any(question.words[i].is_content and i not in linked for i in range(start, end))
    ]
    if absent:
        return " ".join(_not_found(name, view) for name in absent)
    inside = {index for start, end in names for index in range(start, end)}
    doubts = {
        index: float(parser.tags[index, Tag.UNKNOWN])
        for index, word in enumerate(question.words)
        if word.folded and index not in inside
    }
    least = max(max(doubts.values(), default=0) / 2, 0.02)
    strange = [question.span(*run) for run in runs(i for i, p in doubts.items() if p > least)]
    quoted = listed([f'"{stretch}"' for stretch in dict.fromkeys(strange)], "or")
    text = (
        f"I found nothing in the graph for {quoted}."
        if strange
        else "I could not match this question to the graph."
    )
    about = max(
        (m for m in question.mentions if m.nodes), key=lambda m: (m.sure, m.quality), default=None
    )
    return f"{text} {_can_be_asked(about, parser)}"


def _not_found(name: str, view: View) -> str:
    folded = fold(name)
    scores = {
        hit.text: fuzz.WRatio(folded, hit.folded) + fuzz.ratio(folded, hit.folded)
        for hit in view.space.names.similar([name])
    }
    near = sorted(
        (text for text in scores if scores[text] >= 2 * _NEAR), key=lambda text: -scores[text]
    )[:3]
    return f'The graph has no "{name}".' + (f" Did you mean {listed(near, 'or')}?" if near else "")


def _can_be_asked(about: Mention | None, parser: Parser) -> str:
    schema = parser.schema
    if about is None or about.label not in schema.labels:
        kinds = [plural(words(label)) for label in schema.labels if label][:_LISTED]
        return (
            f"It holds {listed(kinds or ['nodes'], 'and')}; "
            "`clew suggest` gives questions that work."
        )
    label = schema.labels[about.label]
    held = [*(hop.pattern for hop in schema.hops[label]), *schema.properties[label]]
    topics = [*dict.fromkeys(words(schema.elements[index].name) for index in held)]
    more = ["more"] * (len(topics) > _LISTED)
    return f"For {about.nodes[0].name} it holds: {listed(topics[:_LISTED] + more, 'and')}."
