"""What the network is given and what it gives back, as plain arrays."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Engine = Literal["semantic", "structural", "focus"]
ENGINES: tuple[Engine, ...] = get_args(Engine)

BUCKETS = 2048
"""The rows of each table that hashes point into."""
POWERS = 4
"""Of the degree-normalised adjacency, from the zeroth."""
NOTHING = -1
"""Pads a row of indexes."""


@dataclass(frozen=True)
class Hops:
    """A row for each hop of the schema."""

    hashes: Ints
    text: Floats


@dataclass(frozen=True)
class Sample:
    """A question, with the subgraph around the node that it names. That node comes first."""

    words: Floats
    spelling: Ints
    names: Floats
    labels: Ints
    distances: Ints
    """Of each node from the first."""
    pairs: Ints
    """[2, pairs]: the nodes that are attended to, and those that attend."""
    pair_hops: Ints
    """The hop that joins each pair, or `NOTHING`."""
    pair_powers: Floats
    """The probabilities that random walks of each length lead from one to the other, and back."""
    walks: Ints
    """A row of hops for each walk."""
    ends: Ints
    """For each walk, up to two nodes at which it ends."""
    right: NDArray[np.bool_]
    """For each walk, whether it gives the answers. Only training reads it."""


@dataclass(frozen=True)
class Verdict:
    places: Floats
    """From the words alone: the log probability of each hop at each place, the last being none."""
    walks: Floats
    """The log probability of each of the sample's walks."""
    focus: Floats | None
    """Each node's share of the attention."""


@dataclass(frozen=True)
class Riddles:
    """Facts that were hidden, each with the options for what it was."""

    owners: Ints
    """For each option, its riddle."""
    right: Ints
    """For each riddle, its right option."""
    options: Ints
    rules: Ints
    features: Floats
    """A row for each time that a rule speaks for an option."""
