"""The reader with its adapter and heads, in torch. Only those two learn."""

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional as F

from clew.agent.memory.listening import ACTS, POINTERS, RELATIONS, STATES
from clew.agent.memory.rereading import KINDS
from clew.agent.models.hub import model_file
from clew.agent.models.reading import READER
from training.memory.examples import Example

RANK, WIDTH, LAYERS, HEADS, POINTER = 16, 768, 12, 12, 32
FROZEN = 3
"""The lowest layers stay as they are, which saves an eighth of the time."""
_POINTS = 1 + 2 * len(POINTERS)
_DENSE = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


class Adapted(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.base = load_file(model_file(READER, "model.safetensors"))
        every = [f"roberta.encoder.layer.{n}.{part}" for n in range(LAYERS) for part in _DENSE]
        self.names = every[FROZEN * len(_DENSE) :]
        self.down, self.up = nn.ParameterList(), nn.ParameterList()
        for name in self.names:
            wide, narrow = self.base[f"{name}.weight"].shape
            self.down.append(torch.randn(narrow, RANK) / narrow**0.5)
            self.up.append(torch.zeros(RANK, wide))
        for name in (f"{dense}.{part}" for dense in every for part in ("weight", "bias")):
            self.base[name] = self.base[name].bfloat16()
        sizes = {"act": len(ACTS), "relation": len(RELATIONS), "state": len(STATES), "value": 1}
        sizes |= {
            "kind": len(KINDS),
            "span": 2,
            "key": _POINTS * POINTER,
            "query": _POINTS * POINTER,
        }
        self.heads = nn.ModuleDict({name: nn.Linear(WIDTH, size) for name, size in sizes.items()})
        with torch.no_grad():
            self.heads["span"].weight.copy_(self.base["qa_outputs.weight"])
            self.heads["value"].bias.fill_(-3)

    def _dense(self, state, name):
        rows = state.bfloat16().flatten(0, 1)
        made = F.linear(rows, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if name in self.names:
            at = self.names.index(name)
            made = torch.addmm(made, rows @ self.down[at].bfloat16(), self.up[at].bfloat16())
        return made.unflatten(0, state.shape[:2])

    def _normalised(self, state, stem):
        scale, shift = (self.base[f"{stem}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return F.layer_norm(state.float(), (WIDTH,), scale, shift, 1e-5)

    def forward(self, ids, present):
        word, place, sort = (
            self.base[f"roberta.embeddings.{part}_embeddings.weight"]
            for part in ("word", "position", "token_type")
        )
        state = self._normalised(
            word[ids] + place[2 : 2 + ids.shape[1]] + sort[0], "roberta.embeddings"
        )
        state = F.dropout(state, 0.05, self.training)
        for number in range(LAYERS):
            stem = f"roberta.encoder.layer.{number}"
            parts = (self._dense(state, f"{stem}.{part}") for part in _DENSE[:3])
            parts = (each.unflatten(2, (HEADS, -1)).transpose(1, 2) for each in parts)
            asked, keys, values = (each.float() for each in parts)
            scores = (asked @ keys.mT / 8).masked_fill(~present[:, None, None], -1e4)
            seen = scores.softmax(-1) @ values
            seen = self._dense(seen.transpose(1, 2).flatten(2), f"{stem}.{_DENSE[3]}")
            state = self._normalised(state + seen, f"{stem}.attention.output")
            wide = F.gelu(self._dense(state, f"{stem}.{_DENSE[4]}"))
            state = self._normalised(
                state + self._dense(wide, f"{stem}.{_DENSE[5]}"), f"{stem}.output"
            )
        return state

    def loss(self, batch: list[Example]):
        ids = nn.utils.rnn.pad_sequence([torch.tensor(e.pair.ids) for e in batch], True, 1)
        ids = F.pad(ids, (0, -ids.shape[1] % 4), value=1)  # Each new shape costs a compiled kernel.
        states = self(ids, ids != 1)
        own = [rows[: len(each.pair.ids)] for rows, each in zip(states, batch, strict=True)]
        losses = (
            self._heard(rows, each) if each.answers is None else self._found(rows, each)
            for rows, each in zip(own, batch, strict=True)
        )
        return sum(losses) / len(batch)

    def _chosen(self, head, state, wanted):
        return -self.heads[head](state).log_softmax(-1)[wanted]

    def _heard(self, states, example: Example):
        wanted = torch.zeros(len(states))
        wanted[[fact[0][0] for fact in example.facts]] = 1
        scores = self.heads["value"](states)[:, 0]
        loss = F.binary_cross_entropy_with_logits(scores, wanted, reduction="sum")
        loss = loss + 0.5 * self._chosen("act", states[0], example.act)
        keys = self.heads["key"](states).unflatten(1, (_POINTS, -1))
        for (first, last), relation, state, parts in example.facts:
            asked = self.heads["query"](states[first]).unflatten(0, (_POINTS, -1))
            points = torch.einsum("pd,tpd->pt", asked, keys).log_softmax(-1)
            ends = [[last], *([each[side] for each in part] for part in parts for side in (0, 1))]
            own = -0.5 * sum(row[at].logsumexp(0) for row, at in zip(points, ends, strict=True))
            own = own + self._chosen("relation", states[first], relation)
            loss = (
                loss
                + (own + self._chosen("state", states[first], state)) / len(example.facts) ** 0.5
            )
        return loss / 2

    def _found(self, states, example: Example):
        """Each answer must beat piece 0 and every wrong piece, and piece 0 every wrong piece."""
        loss = self._chosen("kind", states[0], example.kind) if example.kind >= 0 else 0
        for side, scores in enumerate(self.heads["span"](states).T):
            rights = [[place[side] for place in answer] for answer in example.answers]
            is_wrong = torch.ones(len(scores), dtype=torch.bool)
            is_wrong[[at for places in rights for at in places]] = False
            rest = scores[is_wrong].logsumexp(0)
            loss = loss + (rest - scores[0]) * (0.5 if rights else 0.75)
            for places in rights:
                right = scores[places].logsumexp(0)
                loss = loss + 0.5 * F.softplus(rest - right) / len(rights) ** 0.5
        return loss

    def arrays(self) -> dict[str, np.ndarray]:
        found = dict(self.heads.state_dict())
        for name, down, up in zip(self.names, self.down, self.up, strict=True):
            found |= {f"{name}.down": down, f"{name}.up": up}
        found |= {"trust.weight": torch.tensor([[1.0, 0, 0, 0, 0]]), "trust.bias": torch.zeros(1)}
        return {name: each.detach().numpy().astype(np.float16) for name, each in found.items()}
