"""The parser's network. Nothing in it belongs to any schema: it points at what it is shown.

A pretrained encoder reads the question and the schema's names together. Layers that know how the
items are tied to each other follow, and a recurrent decoder then scores the allowed actions.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from clew.agent.parser.actions import KEYWORDS, WAYS
from clew.agent.parser.checking import MARKS
from clew.agent.parser.drafts import CUES, DEPTHS
from clew.agent.parser.features import TIES, TRAITS
from clew.agent.parser.likeness import LIKENESSES
from clew.agent.parser.routes import Place
from clew.agent.parser.schema import Sort
from clew.agent.parser.tags import Tag

PRETRAINED, WIDTH, HEADS, VECTOR = 384, 256, 8, 128
PAIR = -(-(LIKENESSES + TIES) // 8) * 8
"""The features of a pair of items, padded to a round number."""
NEVER = -1e4


def _heads(x: Tensor, count: int) -> Tensor:
    return x.reshape(x.shape[0], x.shape[1], count, -1).transpose(1, 2)


def _joined(x: Tensor) -> Tensor:
    return x.transpose(1, 2).flatten(2)


def _attended(q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    """On a CPU this trains three times as fast as torch's fused attention."""
    scores = (q * q.shape[-1] ** -0.5) @ k.transpose(2, 3)
    return _joined((scores + bias.to(scores.dtype)).softmax(-1) @ v)


def _rows(table: Tensor, indexes: Tensor) -> Tensor:
    return table.gather(1, indexes.unsqueeze(-1).expand(-1, -1, table.shape[-1]))


class PretrainedLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project, self.merge = (
            nn.Linear(PRETRAINED, 3 * PRETRAINED),
            nn.Linear(PRETRAINED, PRETRAINED),
        )
        self.widen, self.narrow = (
            nn.Linear(PRETRAINED, 4 * PRETRAINED),
            nn.Linear(4 * PRETRAINED, PRETRAINED),
        )
        self.first_norm, self.second_norm = (nn.LayerNorm(PRETRAINED, eps=1e-12) for _ in range(2))

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        q, k, v = (_heads(part, 12) for part in self.project(x).chunk(3, dim=-1))
        x = self.first_norm(x + F.dropout(self.merge(_attended(q, k, v, bias)), 0.1, self.training))
        fed = self.narrow(F.gelu(self.widen(x)))
        return self.second_norm(x + F.dropout(fed, 0.1, self.training))


class Pretrained(nn.Module):
    """MiniLM, less its table of word pieces: those stay as they are, so that words that training
    never saw keep their meaning."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.positions, self.sides = nn.Embedding(512, PRETRAINED), nn.Embedding(2, PRETRAINED)
        self.norm, self.drop = nn.LayerNorm(PRETRAINED, eps=1e-12), nn.Dropout(0.1)
        self.layers = nn.ModuleList(PretrainedLayer() for _ in range(layers))

    @torch.no_grad()
    def start_from(self, path: str) -> None:
        weights = {name: torch.from_numpy(array) for name, array in np.load(path).items()}
        self.positions.weight.copy_(weights["embeddings.position_embeddings.weight"])
        self.sides.weight.copy_(weights["embeddings.token_type_embeddings.weight"])
        sources = {self.norm: ["embeddings.LayerNorm"]}
        for index, layer in enumerate(self.layers):
            own = {
                layer.project: [f"attention.self.{part}" for part in ("query", "key", "value")],
                layer.merge: ["attention.output.dense"],
                layer.first_norm: ["attention.output.LayerNorm"],
                layer.widen: ["intermediate.dense"],
                layer.narrow: ["output.dense"],
                layer.second_norm: ["output.LayerNorm"],
            }
            sources |= {
                module: [f"encoder.layer.{index}.{n}" for n in names]
                for module, names in own.items()
            }
        for module, names in sources.items():
            for part in ("weight", "bias"):
                getattr(module, part).copy_(
                    torch.cat([weights[f"{name}.{part}"] for name in names])
                )

    def forward(self, pieces: Tensor, positions: Tensor, segments: Tensor, extra: Tensor) -> Tensor:
        x = pieces + extra + self.positions(positions) + self.sides((segments > 0).long())
        x = self.drop(self.norm(x))
        rows, columns = segments[:, :, None], segments[:, None, :]
        # The question sees everything; an element sees itself and the question.
        seen = ((rows == columns) | (rows == 0) | (columns == 0)) & (columns >= 0)
        bias = (~seen).float()[:, None] * NEVER
        for layer in self.layers:
            x = layer(x, bias)
        return x


class FeedForward(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 2 * WIDTH),
            nn.GELU(),
            nn.Linear(2 * WIDTH, WIDTH),
            nn.Dropout(0.1),
        )


class TiedLayer(nn.Module):
    """Attention among items, steered by their ties and by how alike their words are."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.project = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH)
        self.steer = nn.Linear(WIDTH, HEADS * PAIR)
        self.merge, self.drop, self.feed = nn.Linear(WIDTH, WIDTH), nn.Dropout(0.1), FeedForward()
        nn.init.zeros_(self.steer.weight)
        nn.init.normal_(self.steer.bias, std=1.5)
        self.steer.bias.data.view(HEADS, PAIR)[:, :LIKENESSES] += 0.7

    def forward(self, x: Tensor, pairs: Tensor, absent: Tensor) -> Tensor:
        normed = self.norm(x)
        q, k, v = (_heads(part, HEADS) for part in self.project(normed).chunk(3, dim=-1))
        steering = self.steer(normed).reshape(x.shape[0], x.shape[1], HEADS, PAIR) @ pairs
        bias = steering.transpose(1, 2) + absent.to(steering.dtype)
        x = x + self.drop(self.merge(_attended(q, k, v, bias)))
        return x + self.feed(x)


class Encoder(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        self.pretrained = Pretrained(layers)
        self.hints = nn.Linear(TRAITS, PRETRAINED, bias=False)
        nn.init.zeros_(self.hints.weight)
        self.narrow, self.sorts, self.traits = (
            nn.Linear(PRETRAINED, WIDTH),
            nn.Embedding(len(Sort), WIDTH),
            nn.Linear(TRAITS, WIDTH),
        )
        self.vectors = nn.Linear(VECTOR, WIDTH, bias=False)
        nn.init.normal_(self.sorts.weight, std=0.3)
        self.owners = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.layers = nn.ModuleList(TiedLayer() for _ in range(3))
        self.norm, self.tags = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(Tag))
        self.keywords = nn.Parameter(torch.randn(len(KEYWORDS), WIDTH) * 0.5)
        self.ways, self.memory = nn.Linear(WIDTH, len(WAYS) * WIDTH), nn.Linear(WIDTH, 4 * WIDTH)

    def forward(
        self, pieces, positions, segments, pooling, sorts, traits, vectors, owners, ties, pairs
    ):
        """A vector for every action, the decoder's memory of the items, and each item's tag."""
        extra = 0.1 * self.hints((pooling > 0).float().transpose(1, 2) @ traits)
        narrowed = self.narrow(pooling @ self.pretrained(pieces, positions, segments, extra))
        x = narrowed + self.sorts(sorts) + self.traits(traits) + self.vectors(vectors)
        owned = [
            _rows(x, owners[..., side].clamp(min=0)) * (owners[..., side, None] >= 0)
            for side in (0, 1)
        ]
        x = x + self.owners(torch.cat(owned, dim=-1))
        absent = (pooling.sum(-1) == 0).float()[:, None, None] * NEVER
        tied = ties[:, :, None] == torch.arange(PAIR - LIKENESSES, device=ties.device)[:, None]
        pairs = torch.cat(
            [pairs.transpose(2, 3).to(narrowed.dtype), tied.to(narrowed.dtype)], dim=2
        )
        for layer in self.layers:
            x = layer(x, pairs, absent)
        x = self.norm(x)
        pointers = self.ways(x).reshape(x.shape[0], -1, WIDTH)
        keys = torch.cat(
            [self.keywords.expand(x.shape[0], -1, -1).to(pointers.dtype), pointers], dim=1
        )
        return keys, self.memory(x), self.tags(x), absent


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Linear(7 * WIDTH, WIDTH)
        self.places, self.depths = nn.Embedding(len(Place), WIDTH), nn.Embedding(DEPTHS, WIDTH)
        self.cells = nn.ModuleList(nn.GRU(WIDTH, WIDTH, batch_first=True) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(5))
        self.queries = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(2))
        self.merges = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(2))
        self.feed, self.drop = FeedForward(), nn.Dropout(0.1)
        self.point, self.cues = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, CUES)

    def forward(self, keys, memory, absent, state, waiting, cues, recur=None):
        """Log probabilities of the actions at each step. `recur` stands in for the cells."""
        context = [_rows(keys, state[..., column]) for column in range(5)]
        context += [(waiting == kind).to(keys.dtype) @ keys * 0.5 for kind in (1, 2)]
        x = self.read(torch.cat(context, dim=-1))
        x = self.drop(x + 0.5 * (self.places(state[..., 5]) + self.depths(state[..., 6])))
        remembered = [_heads(part, HEADS) for part in memory.chunk(4, dim=-1)]
        for index in range(2):
            x = x + self.drop((recur or self._recur)(index, self.norms[2 * index](x)))
            q = _heads(self.queries[index](self.norms[2 * index + 1](x)), HEADS)
            k, v = remembered[2 * index : 2 * index + 2]
            x = x + self.drop(self.merges[index](_attended(q, k, v, absent)))
        x = self.norms[4](x + self.feed(x))
        cues = cues.long()
        scores = self.point(x) @ keys.transpose(1, 2) / WIDTH**0.5 + self.cues(x).gather(2, cues)
        return scores.float().masked_fill(cues == 0, NEVER).log_softmax(-1)

    def _recur(self, index: int, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return self.cells[index](x.float())[0]


class Checker(nn.Module):
    """The log odds that the plan, on the second side, answers the question on the first."""

    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__()
        self.pretrained, self.marks = pretrained, nn.Linear(MARKS, PRETRAINED, bias=False)
        self.faults = nn.Sequential(nn.Linear(PRETRAINED, 128), nn.GELU(), nn.Linear(128, 1))
        self.whole = nn.Linear(PRETRAINED, 1)
        nn.init.normal_(self.marks.weight, std=0.2)

    def forward(self, pieces: Tensor, sides: Tensor, marks: Tensor) -> Tensor:
        """One word that is wrong or unanswered is enough, so the worst one counts most."""
        positions = torch.ones_like(sides).cumsum(1) - 1
        x = self.pretrained(pieces, positions, sides, 0.1 * self.marks(marks))
        faults = self.faults(x)[..., 0].float().masked_fill(sides < 0, NEVER)
        return self.whole(x[:, 0])[:, 0].float() + 4 - faults.logsumexp(1)


class Network(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(layers), Decoder()
