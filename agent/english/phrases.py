"""Noun phrases that stand for a name."""

from collections.abc import Iterator

from clew.agent.english.analysis import Analysis


def descriptions(analysis: Analysis) -> Iterator[tuple[int, int]]:
    """The characters of each that hangs on a name: "the maker of Dawn Heron", "Ada's boat"."""
    for noun in analysis.tokens:
        if noun.tag in ("NN", "NNS") and analysis.children(noun, "prep", "poss"):
            own = analysis.subtree(noun)
            if any(each.tag.startswith("NNP") for each in own):
                yield own[0].start, own[-1].end


def own_things(analysis: Analysis) -> Iterator[tuple[int, int]]:
    """The same for the speaker's own, outermost first: "my boat", "the town where I live"."""
    for noun in reversed([token for token in analysis.tokens if token.tag.startswith("NN")]):
        clauses = [t for each in analysis.children(noun, "relcl") for t in analysis.subtree(each)]
        own = [
            t
            for t in analysis.subtree(noun)
            if t.folded and (t.index <= noun.index or t in clauses)
        ]
        if own and (own[0].folded in ("my", "our") or any(t.folded == "i" for t in clauses)):
            yield own[0].start, own[-1].end
