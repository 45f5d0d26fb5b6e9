"""python -m training.memory.evaluate ADAPTER.npz [--fit]: scores a model on the held-out stories.

With `--fit` it first fits the confidence of answers to them, and writes that into the file.
"""

import argparse
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from clew.agent.english.terms import terms
from clew.agent.memory import understanding
from clew.agent.memory.listening import listen
from clew.agent.memory.network import Network
from clew.agent.memory.rereading import reread
from training.fitting import logistic
from training.memory import stories
from training.memory.stories import Line


def agree(one: str, other: str) -> bool:
    these, those = {*terms(one)}, {*terms(other)}
    return these <= those or those <= these


def score_facts(lines: list[Line], model: Network, verbose: bool) -> None:
    """A fact counts as right only if it is labelled, with that subject and as holding or not."""
    right = kept = 0
    for line in lines:
        heard = listen(line.text, tuple(line.before), model).facts
        for claim in understanding.readings(line.text, heard, datetime.now(UTC), lambda _: 0)[
            0
        ].facts:
            fact, kept = claim.fact, kept + 1
            is_labelled = any(
                agree(each.meant or each.value, fact.object)
                and agree(each.subject, fact.subject)
                and (each.subject == "me") == (fact.subject == "you")
                and (each.state in ("past", "over", "not")) == (fact.negated or not fact.current)
                for each in line.facts
            )
            right += is_labelled
            if verbose and not is_labelled:
                print(f"{line.text}\n    {fact.quote} ({fact.confidence})")
    labelled = sum(len(line.facts) for line in lines)
    print(f"facts: {right} of {kept} kept are labelled, of {labelled} labelled")


def answers(held: list[list[Line]], model: Network, verbose: bool) -> list[tuple[list, bool, bool]]:
    """For each question: its features, whether an answer would be right, and whether it has one."""
    found = []
    for lines in held:
        for at, line in enumerate(lines):
            text = "\n".join(each.text for each in lines[:at] if each.act in ("tell", "request"))
            if line.act == "recall" and text:
                read = reread(line.text, text, model)
                given = [(line.text if read.kind == "about" else text)[a:b] for a, b in read.spans]
                is_right = bool(line.spans) and read.kind == line.kind
                if is_right and line.kind not in ("yes", "no"):
                    is_right = len({*map(str.lower, given)}) == len(line.spans) and all(
                        any(agree(each, span) for each in given) for span in line.spans
                    )
                found.append((read, is_right, bool(line.spans)))
                if verbose and not (is_right if read.probability > 0.35 else not line.spans):
                    print(f"{text}\n    {line.text} {line.kind} {line.spans}")
                    print(f"    not {read.kind} {given} ({read.probability:.2f})")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="print the misses")
    options = parser.parse_args()
    held = [stories.read(story) for story in stories.written() if stories.is_held_out(story)]
    if options.fit:
        found = answers(held, Network(options.adapter), False)
        *weights, bias = logistic([read.features for read, *_ in found], [e[1] for e in found])
        trust = {"trust.weight": np.float16([weights]), "trust.bias": np.float16([bias])}
        np.savez_compressed(options.adapter, **dict(np.load(options.adapter)) | trust)
    model = Network(options.adapter)
    score_facts([line for lines in held for line in lines], model, options.verbose)
    found = answers(held, model, options.verbose)
    for least in (0.25, 0.35, 0.5, 0.8):
        given = [is_right for read, is_right, _ in found if read.probability > least]
        refused = sum(not has for read, _, has in found if read.probability <= least)
        print(f"over {least}: {sum(given)} of {len(given)} answers are right")
        print(f"    with refusals, {sum(given) + refused} of {len(found)}")


if __name__ == "__main__":
    main()
