"""What the trained model made of a question: for the trace, and for ordering evidence."""

from itertools import islice

from clew.agent.interpreting import Candidate
from clew.agent.knowledge import View
from clew.agent.results import Evidence, Result, Step

_SHOWN = 5


def network_steps(best: Candidate, view: View) -> list[Step]:
    opinion = view.rescorer and view.rescorer.opinion_of(best.reading)
    if not view.rescorer or not opinion or not opinion.walks:
        return []
    walk, share = opinion.likeliest
    hops = ", ".join(f"{hop.type} {'→' if hop.forward else '←'}" for hop in walk)
    steps = [
        Step(
            stage="deepen",
            thought=f"Which way does trained model {view.rescorer.layer.version} favour?",
            action=f"score {len(opinion.walks)} walks over {opinion.nodes} nodes",
            observation=f"{hops} ({share:.0%}); its trust in this wording is {opinion.trust:.0%}",
        )
    ]
    if heaviest := [f"{n.name} {w:.0%}" for n, w in islice(opinion.focus.items(), _SHOWN)]:
        steps.append(
            Step(stage="deepen", thought="Where is its focus?", observation=", ".join(heaviest))
        )
    return steps


def by_focus(result: Result, view: View) -> Result:
    """The paths that drew the most attention first, since a chat model is shown only some."""
    opinions = view.rescorer.opinions.values() if view.rescorer else ()
    weights = {node.key: weight for each in opinions for node, weight in each.focus.items()}

    def attention(evidence: Evidence) -> float:
        keys = {end.key for fact in evidence.facts for end in (fact.start, fact.end)}
        return sum(weight for key, weight in weights.items() if key in keys)

    ordered = sorted(result.evidence, key=attention, reverse=True)
    return result.model_copy(update={"evidence": tuple(ordered)})
