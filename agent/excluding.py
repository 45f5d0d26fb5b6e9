"""Takes what a space now excludes out of the turns and lessons that came before."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from clew.agent.dialogue.gist import read_gist
from clew.agent.learning.verdicts import Memo
from clew.agent.results import Result
from clew.cypher.guard import tokens_of
from clew.graph_store.documents.said import Said
from clew.graph_store.excluded import excluded_properties, values
from clew.graph_store.folding import fold
from clew.graph_store.learning import Learning
from clew.graph_store.space import Space
from clew.graph_store.together import together
from clew.graph_store.turns import TurnRecord, all_turns, rewrite_turns

_SHORTEST, _MOST_WORDS = 4, 6
"""A shorter value, such as an age, turns up by chance. A long one is known by its opening."""


def scrub(space: Space) -> None:
    """A turn that asked for it or showed it goes, with what it taught. One that had it only in its
    trace or among its other readings loses those."""
    space.refresh()
    if space.profile.options.exclude_labels or space.profile.options.exclude_properties:
        secrets = _Secrets(space)
        together(space, lambda joined: scrub_turns(joined, secrets))


class Secrets(Protocol):
    """What is to leave the stored turns."""

    def are_in(self, text: str) -> bool: ...
    def are_named_in(self, text: str) -> bool: ...
    def were_read(self, result: Result) -> bool: ...
    def off(self, result: Result) -> Result: ...


class _Secrets:
    def __init__(self, space: Space) -> None:
        self._labels, self._options = {*space.profile.options.exclude_labels}, space.profile.options
        self._properties = excluded_properties(space)
        hidden, shown = set[int](), set[int]()
        for text, is_excluded in values(space):
            if len(text) >= _SHORTEST:
                (hidden if is_excluded else shown).add(hash((*fold(text).split()[:_MOST_WORDS],)))
        self._values = hidden - shown

    def are_in(self, text: str) -> bool:
        words = fold(text).split()
        runs = (words[at : at + n + 1] for at in range(len(words)) for n in range(_MOST_WORDS))
        return any(hash((*run,)) in self._values for run in runs)

    def are_named_in(self, text: str) -> bool:
        return any(fold(name) in fold(text) for name in (*self._labels, *self._properties))

    def were_read(self, result: Result) -> bool:
        """By the query that gave the answer, or on the way to it."""
        facts = [fact for each in result.evidence for fact in each.facts]
        nodes = [*result.answers, *(end for fact in facts for end in (fact.start, fact.end))]
        read = [value for each in result.evidence for value in each.values]
        nodes += [value.node for value in read]
        tokens = [each.strip("`") for each in tokens_of(result.cypher or "")]
        owners = {x for node in nodes for x in node.labels} | {fact.type for fact in facts}
        names = {name: 0 for name in self._properties if name.lower() in tokens}
        names |= {value.property: 0 for value in read}
        is_labelled = bool(owners & self._labels) or any(x.lower() in tokens for x in self._labels)
        return is_labelled or names != self._options.visible(sorted(owners), names)

    def off(self, result: Result) -> Result:
        evidence = tuple(
            each.model_copy(
                update={
                    "facts": tuple(
                        f.model_copy(
                            update={"properties": self._options.visible([f.type], f.properties)}
                        )
                        for f in each.facts
                    )
                }
            )
            for each in result.evidence
        )
        readings = tuple(
            each.model_copy(update={"answers": ()})
            for each in result.interpretations
            if not self.are_in(f"{each.text} {each.reason}")
        )
        margins = {"steps": (), "communities": (), "interpretations": readings}
        return result.model_copy(update=margins | {"evidence": evidence})


def scrub_turns(space: Space, secrets: Secrets) -> None:
    learning, gone = Learning(space), dict[str, list[str]]()
    rewrite_turns(space, list(_trimmed(space, secrets, gone)))
    for user, turns in gone.items():
        Said(space, user).forget(turns)
        learning.erase(user, turns)
    learning.unlearn(secrets.are_in)


def _trimmed(space: Space, secrets: Secrets, gone: dict[str, list[str]]) -> Iterator[TurnRecord]:
    """The turns that stay, changed. The ids of those that cannot are put in `gone`, by user."""
    exposed = set[tuple[str, str]]()
    for turn in all_turns(space):
        result, gist = Result.model_validate_json(turn.result), read_gist(turn.gist, turn.question)
        talk = turn.user, turn.conversation
        is_own = gist.kind == "statement" or gist.told or any(p.cited for p in result.passages)
        said = f"{result.question} {result.text} {json.dumps(result.rows, ensure_ascii=False)}"
        explains = gist.kind == "aside" and talk in exposed
        if secrets.were_read(result) or explains or (not is_own and secrets.are_in(said)):
            gone.setdefault(turn.user, []).append(turn.id)
            exposed.add(talk)
            continue
        if gist.kind != "aside":
            exposed.discard(talk)
        stored = f"{turn.result} {turn.readings} {turn.gist}"
        if secrets.are_in(stored) or secrets.are_named_in(stored):
            result, memo = secrets.off(result), Memo.from_json(turn.readings)
            asked = {id for ids in gone.values() for id in ids}
            passages = tuple(each for each in result.passages if each.id not in asked)
            listed = {each.number for each in result.interpretations}
            meanings = {n: each for n, each in memo.meanings.items() if n in listed}
            spoken = tuple(each for each in gist.referents if not secrets.are_in(each.text))
            yield replace(
                turn,
                result=result.model_copy(update={"passages": passages}).model_dump_json(),
                readings=replace(memo, meanings=meanings).to_json(),
                gist=replace(gist, referents=spoken).to_json(),
            )
