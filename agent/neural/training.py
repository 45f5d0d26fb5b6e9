"""`clew train`: gather the examples, fit a network, and switch it on if it reads better."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

from clew.agent.knowledge import View
from clew.agent.neural.arrays import ENGINES, Engine, Sample
from clew.agent.neural.examples import Case, Fact, facts_of, generated_cases, given_cases
from clew.agent.neural.layer import INSTALL, Layer, is_installed
from clew.agent.neural.models import SUMMARY, Summary, TrainedModel
from clew.agent.neural.rules import learn_rules
from clew.agent.neural.sampling import sampled, surroundings
from clew.agent.neural.text import hops_of, wordings
from clew.agent.neural.validation import grades, is_held_out
from clew.agent.neural.walks import Atlas
from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress
from clew.graph_store.surroundings import Surroundings
from clew.graph_store.trained import save_model

WEIGHTS = (0.5, 1.0, 2.0)
_LEAST_HELD_OUT, _MOST_HELD_OUT = 20, 200
_SEEN, _LEAST_EPOCHS, _MOST_EPOCHS = 25_000, 10, 100
"""Samples in all epochs together, so that few examples and many take about as long."""


@dataclass(frozen=True)
class Material:
    atlas: Atlas
    around: Surroundings
    facts: list[Fact]
    given: list[Case]
    generated: list[Case]
    """These two are trained on."""
    held_out: list[Case]

    def samples(self, depth: int) -> list[Sample]:
        return [
            sampled(case.phrase, case.graph, self.atlas, depth, case.right).sample
            for case in (*self.given, *self.generated)
            if case.graph
        ]


def train(
    view: View, engines: Collection[str] | None, epochs: int | None, seed: int, progress: Progress
) -> TrainedModel:
    began = time.perf_counter()
    chosen = _engines(engines or ())
    if (epochs is not None and not 0 < epochs <= 10_000) or not 0 <= seed < 2**32:
        raise UserError("Epochs are from 1 to 10,000, and a seed is from 0 to 4,294,967,295.")
    if not is_installed():
        raise UserError(INSTALL)
    material = gather(view, seed, progress)
    new = fitted(material, view, chosen, epochs, seed, progress)
    current = view.rescorer.layer if view.rescorer else None
    rivals = [current, *map(new.weighted, WEIGHTS)]
    before, *after = grades(
        rivals, material.held_out, view, material.around, material.atlas, progress
    )
    grade, weight = max(zip(after, WEIGHTS, strict=True), key=lambda pair: pair[0])
    rules = learn_rules(material.facts, view, material.atlas, seed, progress)
    summary = Summary(
        engines=chosen,
        seed=seed,
        examples=len(material.given),
        generated=len(material.generated),
        held_out=len(material.held_out),
        accuracy=grade.accuracy,
        accuracy_before=before.accuracy,
        seconds=round(time.perf_counter() - began, 1),
    )
    stored, active = replace(new, weight=weight, rules=rules).stored(), grade > before
    saved = save_model(view.space, SUMMARY.dump_json(summary).decode(), *stored, active=active)
    return TrainedModel(**vars(summary), **saved, active=active)


def gather(view: View, seed: int, progress: Progress) -> Material:
    """Generated questions validate only where too few were given."""
    if view.focus is None or not (atlas := Atlas(view.focus.whole.schema)).hops:
        raise UserError("This space holds no relationships to train on. Load or attach a graph.")
    random = Random(seed)
    around = surroundings(view)
    facts = facts_of(view, atlas, random)
    given = given_cases(view, around, atlas, random, progress)
    generated = generated_cases(view, facts, around, atlas, random)
    held_out = [*filter(is_held_out, given)][:_MOST_HELD_OUT]
    if len(held_out) < _LEAST_HELD_OUT:
        held_out += filter(is_held_out, generated)
    material = Material(atlas, around, facts, _kept(given), _kept(generated), held_out)
    if not held_out or not (material.given or material.generated):
        raise UserError("This graph gives too few different questions to train on. Teach it some.")
    return material


def fitted(
    material: Material,
    view: View,
    engines: tuple[Engine, ...],
    epochs: int | None,
    seed: int,
    progress: Progress,
) -> Layer:
    from clew.agent.neural.network.fitting import fit

    samples = material.samples(view.settings.max_hops)
    total = epochs or min(max(_SEEN // len(samples), _LEAST_EPOCHS), _MOST_EPOCHS)
    network = fit(
        samples,
        hops_of(material.atlas),
        engines,
        epochs=total,
        seed=seed,
        on_epoch=lambda done: progress("Training", done, total),
    )
    seen = wordings(case.phrase for case in (*material.given, *material.generated))
    return Layer(0, network, material.atlas, engines, 1.0, seen, {})


def _kept(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if case.graph and not is_held_out(case)]


def _engines(names: Collection[str]) -> tuple[Engine, ...]:
    if unknown := set(names) - set(ENGINES):
        raise UserError(f"There is no engine {min(unknown)!r}. Engines: {', '.join(ENGINES)}.")
    return tuple(engine for engine in ENGINES if engine in names)
