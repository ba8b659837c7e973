"""The encoder with a low-rank delta (LoRA), and the two heads, in PyTorch. askonce.semantic runs the same sums."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from askonce.semantic.pieces import MAX_PIECES
from askonce.semantic.verifier import SHARPNESS

RANK = 24
TAPS = (0, 4, 8, 11)  # The inputs of these layers make the piece vectors.
PIECE_WIDTH = 96
NEUTRAL_COSINE = 0.8
_HIDDEN = 96
_ROW = MAX_PIECES  # Texts are packed into rows this long, so that no time goes on padding.
_LINEARS = ("attn.Wqkv", "attn.Wo", "mlp.Wi", "mlp.Wo")


@dataclass
class States:
    """What the heads read of one text."""

    first: Tensor  # [width]
    taps: Tensor  # [piece, len(TAPS) * width]


@dataclass
class Encoded:
    vectors: Tensor  # [text, width], of length 1
    pieces: Tensor  # [text, piece, PIECE_WIDTH], of length 1
    present: Tensor  # [text, piece]
    asking: Tensor  # [text], log-odds

    def pieces_of(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        longest = int(self.present[rows].sum(1).max())
        return self.pieces[:, :longest][rows], self.present[rows, :longest]


class TunedEncoder(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.config = json.loads((folder / "config.json").read_bytes())
        self.base = {name: weight.float() for name, weight in load_file(folder / "model.safetensors").items()}
        self.names = [f"layers.{n}.{part}.weight" for n in range(self.config["num_hidden_layers"]) for part in _LINEARS]
        shapes = [self.base[name].shape for name in self.names]
        self.down = nn.ParameterList(torch.randn(RANK, inputs) / inputs**0.5 for _, inputs in shapes)
        self.up = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes)
        width = self.config["hidden_size"]
        # A few dimensions are huge, and much the same in every piece. The heads learn faster without that.
        self.standardise = nn.BatchNorm1d(len(TAPS) * width, affine=False)
        self.project = nn.Linear(len(TAPS) * width, PIECE_WIDTH)
        self.asking = nn.Linear((len(TAPS) + 1) * width, 1)

    def forward(self, texts: list[list[int]]) -> Encoded:
        return self.heads(self.states(texts))

    def states(self, texts: list[list[int]]) -> list[States]:
        ids, positions, owners, places = _packed(texts)
        same_text = (owners[:, :, None] == owners[:, None, :])[:, None]
        near = (positions[:, :, None] - positions[:, None, :]).abs()[:, None] <= self.config["local_attention"] // 2
        states = self._norm(self.base["embeddings.tok_embeddings.weight"][ids], "embeddings.norm")
        tapped = []
        for layer in range(self.config["num_hidden_layers"]):
            if layer in TAPS:
                tapped.append(functional.layer_norm(states, states.shape[-1:]))
            is_global = layer % self.config["global_attn_every_n_layers"] == 0
            theta = self.config["global_rope_theta" if is_global else "local_rope_theta"]
            states = self._layer(states, f"layers.{layer}", positions, theta, same_text & (near | is_global))
        firsts = self._norm(states.flatten(0, 1)[places[:, 0]], "final_norm")
        taps = torch.cat(tapped, -1).flatten(0, 1)[places[places >= 0]].split([len(text) for text in texts])
        return [States(*each) for each in zip(firsts, taps, strict=True)]

    def heads(self, states: list[States]) -> Encoded:
        lengths = torch.tensor([len(each.taps) for each in states])
        firsts = torch.stack([each.first for each in states]).float()
        taps = self._standardised(torch.cat([each.taps for each in states]).float())
        owners = torch.arange(len(states)).repeat_interleave(lengths)
        means = taps.new_zeros(len(states), taps.shape[1]).index_add(0, owners, taps) / lengths[:, None]
        summary = functional.dropout(torch.cat([firsts, means], -1), 0.1, self.training)
        present = torch.arange(int(lengths.max())) < lengths[:, None]
        pieces = taps.new_zeros(*present.shape, PIECE_WIDTH)
        pieces[present] = functional.normalize(self.project(taps), dim=-1)
        return Encoded(functional.normalize(firsts, dim=-1), pieces, present, self.asking(summary)[:, 0])

    def _standardised(self, taps: Tensor) -> Tensor:
        """By the running figures, in training too: a batch is one FAQ, and its own mean is that FAQ's subject."""
        norm = self.standardise
        if self.training:
            norm.momentum = max(1 / (int(norm.num_batches_tracked) + 1), 0.01)
            norm(taps.detach())
        return (taps - norm.running_mean) / (norm.running_var + norm.eps).sqrt()

    def _layer(self, states: Tensor, name: str, positions: Tensor, theta: float, allowed: Tensor) -> Tensor:
        heads = self.config["num_attention_heads"]
        mixed = self._linear(self._norm(states, f"{name}.attn_norm"), f"{name}.attn.Wqkv")
        query, key, value = mixed.unflatten(-1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        size = query.shape[-1]
        angles = (positions[..., None] * theta ** (-torch.arange(0, size, 2) / size)).repeat(1, 1, 2)[:, None]
        sine = angles.sin() * torch.tensor([-1.0, 1.0]).repeat_interleave(size // 2)
        query, key = (part * angles.cos() + part.roll(size // 2, -1) * sine for part in (query, key))
        attended = functional.scaled_dot_product_attention(query, key, value, allowed).transpose(1, 2).flatten(2)
        states = states + self._linear(attended, f"{name}.attn.Wo")
        inner, gate = self._linear(self._norm(states, f"{name}.mlp_norm"), f"{name}.mlp.Wi").chunk(2, -1)
        return states + self._linear(functional.silu(inner) * gate, f"{name}.mlp.Wo")

    def _linear(self, states: Tensor, name: str) -> Tensor:
        at = self.names.index(f"{name}.weight")
        return _LowRankLinear.apply(states, self.base[self.names[at]], self.up[at], self.down[at])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        scale = self.base.get(f"{name}.weight")  # The first layer's attention has no norm.
        return states if scale is None else functional.layer_norm(states, scale.shape, scale)


class _LowRankLinear(torch.autograd.Function):
    """Adds the delta to the weight first, which on a CPU is quicker than a second product over all the pieces."""

    @staticmethod
    def forward(context, states, weight, up, down):
        merged = torch.addmm(weight, up, down)
        context.save_for_backward(states, merged, up, down)
        return states @ merged.T

    @staticmethod
    def backward(context, slope):
        states, merged, up, down = context.saved_tensors
        flat_slope, flat_states = slope.flatten(0, -2), states.flatten(0, -2)
        return slope @ merged, None, flat_slope.T @ (flat_states @ down.T), (flat_slope @ up).T @ flat_states


def _packed(texts: list[list[int]]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For each cell of the rows its id, its position in its text, and its text; and for each piece its cell, or -1."""
    used: list[int] = []
    starts = {}
    for text in sorted(range(len(texts)), key=lambda at: -len(texts[at])):
        row = next((row for row, length in enumerate(used) if length + len(texts[text]) <= _ROW), len(used))
        used += [0] * (row == len(used))
        starts[text] = row * _ROW + used[row]
        used[row] += len(texts[text])
    ids, positions = torch.zeros(2, len(used) * _ROW, dtype=torch.long)
    owners = torch.full_like(ids, -1)
    places = torch.full((len(texts), max(map(len, texts))), -1)
    for text, start in starts.items():
        steps = torch.arange(len(texts[text]))
        cells = start + steps
        ids[cells], positions[cells], owners[cells], places[text, steps] = torch.tensor(texts[text]), steps, text, cells
    return ids.view(-1, _ROW), positions.view(-1, _ROW), owners.view(-1, _ROW), places


class Verifier(nn.Module):
    """Decomposable attention: each piece is aligned with the other text, compared with what it finds, and pooled."""

    def __init__(self) -> None:
        super().__init__()
        self.message = _Comparison(others=2)  # with the phrasing, and with the answer
        self.phrasing = _Comparison(others=1)  # with the message
        self.joined = nn.Linear(4 * _HIDDEN, _HIDDEN)
        self.verdict = nn.Linear(_HIDDEN, 1)
        self.cosines = nn.Parameter(torch.ones(2))

    def forward(self, message, phrasing, answer, cosines: Tensor) -> Tensor:
        """Each text is its pieces and their mask. `cosines` are the message's with the phrasing and the answer.

        They are only added at the end, and are not shipped: the calibration joins the verdict with them.
        """
        pooled = torch.cat([self.message(message, phrasing, answer), self.phrasing(phrasing, message)], -1)
        verdict = self.verdict(self.joined(functional.dropout(pooled, 0.1, self.training)).relu())[:, 0]
        return verdict + (cosines - NEUTRAL_COSINE) * 10 @ self.cosines


class _Comparison(nn.Module):
    def __init__(self, others: int) -> None:
        super().__init__()
        self.first = nn.Linear(PIECE_WIDTH + others * (2 * PIECE_WIDTH + 1), _HIDDEN)
        self.second = nn.Linear(_HIDDEN, _HIDDEN)
        self.weight = nn.Linear(PIECE_WIDTH, 1)

    def forward(self, own, *others) -> Tensor:
        pieces, present = own
        size = PIECE_WIDTH**0.5  # It brings the entries of a vector of length 1 to about 1.
        features = [pieces * size / 2]
        for other, other_present in others:
            likeness = (pieces @ other.mT).masked_fill(~other_present[:, None], -1e4)
            aligned = (likeness * SHARPNESS).softmax(-1) @ other
            features += [(pieces - aligned) * size, pieces * aligned * size**2 / 2, likeness.amax(-1, True) * size]
        compared = self.second(self.first(torch.cat(features, -1)).relu()).relu() * present[..., None]
        weights = self.weight(pieces * size).masked_fill(~present[..., None], -1e4).softmax(1)
        return torch.cat([(compared * weights).sum(1), compared.amax(1)], -1)
