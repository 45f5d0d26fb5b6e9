"""Running a plan that reads values whose meaning the data leaves open."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from clew.cypher.catalog import PropertyInfo
from clew.cypher.describe.english import listed, words
from clew.cypher.forms import OPEN_ORDER
from clew.cypher.plan import Measure, Plan
from clew.cypher.traversal import find
from clew.graph_store.dictionary import Dictionary
from clew.graph_store.running import Outcome
from clew.graph_store.space import Space


@dataclass(frozen=True)
class Undecided(Outcome):
    """One of two results, between which the data cannot decide. Its first warning says why."""


def doubt(name: str, info: PropertyInfo) -> str | None:
    """What a user should know of a property, which `name` stands for."""
    if info.form.endswith(OPEN_ORDER):
        return (
            f"The dates in {name}, such as {info.examples[0]}, could have the day or the month "
            "first. Give their format with `clew schema`."
        )
    if info.mixed:
        return f"The figures in {name} are in {listed(info.mixed, 'and')}, and are not converted."
    return None


def run_with_doubts(space: Space, plan: Plan, run: Callable[[Space], Outcome]) -> Outcome:
    """Dates of open order are read both ways, since many answers do not depend on it."""
    outcome, catalog = run(space), space.catalog
    read = {(x.property.name, x.property.on_edge) for x in find(plan, Measure) if x.property}
    held = [info for name, on_edge in sorted(read) for _, info in catalog.holders(name, on_edge)]
    if not any(words(name).endswith(("currency", "unit")) for name, _ in read):
        notes = {doubt(each.name, each) or "" for each in held if each.mixed}
        outcome = replace(outcome, warnings=(*outcome.warnings, *sorted(notes)))
    if not (unsure := [each for each in held if each.form.endswith(OPEN_ORDER)]):
        return outcome
    other = run(
        space.assuming(catalog=catalog.with_properties(_month_first), dictionary=Dictionary())
    )
    if plan.kind == "list" and other.nodes == outcome.nodes and other.rows != outcome.rows:
        return replace(outcome, columns=(), rows=())
    if (other.names, other.rows) == (outcome.names, outcome.rows):
        return outcome
    why = f"I cannot tell. {doubt(unsure[0].name, unsure[0])}"
    return replace(Undecided(**vars(outcome if outcome.matched else other)), warnings=(why,))


def _month_first(owner: str, info: PropertyInfo) -> PropertyInfo:
    form = info.form
    return replace(info, form=f"mm{form[2]}dd{form[5:]}") if form.endswith(OPEN_ORDER) else info
