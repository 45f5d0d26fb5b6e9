"""A tiny training, from written graphs to models that the package can run."""

from itertools import islice

import numpy as np
import onnxruntime
import torch

from clew.agent.parser.lexicon import lexicon
from training.batches import ENCODER_INPUTS, batches_of, loss_of
from training.books import book_of
from training.checker import shard, train_checker
from training.confidence import fitted
from training.export import export, export_checker
from training.mixing import Mixer
from training.network import Network
from training.options import options_of
from training.sketches import written
from training.train import train


def test_a_few_steps_learn_go_on_from_a_checkpoint_and_export(tmp_path):
    shelf = [book_of("written", x.name, x.surveyed(), x.questions) for x in islice(written(), 2)]
    mixer, paths = Mixer(shelf, 1), [str(tmp_path)] * 2
    examples = [mixer.draw() for _ in range(8)]
    [batch] = batches_of(examples, 8)
    torch.manual_seed(0)
    before = loss_of((network := Network(1)).eval(), batch).item()
    train(
        network, shelf, options_of([*paths, "--steps", "2", "--chain-steps", "0", "--rate", "0.05"])
    )
    trained = train(
        Network(1),
        shelf,
        options_of([*paths, "--steps", "3", "--chain-steps", "1", "--rate", "0.05"]),
    )
    assert torch.load(tmp_path / "parser.pt")[0] == 4
    assert loss_of(trained.eval(), batch).item() < before

    export(trained, tmp_path)
    export_checker(train_checker(trained, shelf, tmp_path, 1, 6), tmp_path)
    inputs = lexicon().embedded({name: examples[0][name] for name in ENCODER_INPUTS})
    tags = onnxruntime.InferenceSession(tmp_path / "encoder.onnx").run(None, inputs)[2]
    assert np.allclose(tags.sum(axis=1), np.ones(len(inputs["sorts"])))
    pair = lexicon().embedded(shard(shelf, tmp_path, 0, 6)[0][0][0])
    assert np.isfinite(onnxruntime.InferenceSession(tmp_path / "checker.onnx").run(None, pair)[0])


def test_the_confidence_follows_the_sign_that_tells():
    random = np.random.default_rng(0)
    rows = random.normal(size=(2_000, 2))
    trials = [
        ({"tells": a, "idle": b}, random.random() < 1 / (1 + np.exp(-2 * a))) for a, b in rows
    ]
    weights = fitted(trials)
    assert abs(weights["tells"] - 2) < 0.25 and abs(weights["idle"]) < 0.15
