"""The pretrained MiniLM encoder in plain torch, over the shared token table, in a form that exports cleanly."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

from models.runtime.tokens import WIDTH
from models.training.config import Pretrained

MAX_POSITIONS = 512


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """Written out, since in bf16 on a CPU torch's fused attention takes four times as long to train."""
    scores = (query * query.size(-1) ** -0.5) @ key.transpose(-1, -2)
    attended: Tensor = (scores + bias.to(scores.dtype)).softmax(-1) @ value
    return attended


class Layer(nn.Module):
    """A post-norm Transformer layer, as in BERT."""

    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        """`bias` is added to the attention scores, and broadcasts to (batch, heads, length, length)."""
        batch, length, width = states.shape
        query, key, value = self.qkv(states).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        attended = attend(query, key, value, bias)
        states = self.first_norm(
            states + self.dropout(self.mix(attended.transpose(1, 2).reshape(batch, length, width)))
        )
        mixed: Tensor = self.second_norm(states + self.dropout(self.narrow(nn.functional.gelu(self.widen(states)))))
        return mixed


def padding_bias(mask: Tensor) -> Tensor:
    """From (batch, length), 1.0 where there is a token, to an attention bias."""
    return (mask[:, None, None, :] - 1) * 1e4


class Encoder(nn.Module):
    def __init__(self, layers: int = 6, dropout: float = 0.1) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.zeros(MAX_POSITIONS, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer(WIDTH, 12, 4 * WIDTH, dropout) for _ in range(layers))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.norm(vectors.to(self.positions.dtype) + self.positions[: vectors.shape[1]])
        bias = padding_bias(mask)
        for layer in self.layers:
            states = layer(states, bias)
        return states


def pretrained_encoder(pretrained: Pretrained, dropout: float) -> Encoder:
    model = AutoModel.from_pretrained(pretrained.name, revision=pretrained.revision)
    source = model.state_dict()
    state = {
        "positions": source["embeddings.position_embeddings.weight"]
        + source["embeddings.token_type_embeddings.weight"][0]
    }
    renamed = {
        "mix": "attention.output.dense",
        "first_norm": "attention.output.LayerNorm",
        "widen": "intermediate.dense",
        "narrow": "output.dense",
        "second_norm": "output.LayerNorm",
    }
    encoder = Encoder(model.config.num_hidden_layers, dropout)
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for index in range(len(encoder.layers)):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            projections = [source[f"{theirs}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            state[f"{ours}.qkv.{part}"] = torch.cat(projections)
            state |= {f"{ours}.{new}.{part}": source[f"{theirs}.{old}.{part}"] for new, old in renamed.items()}
    encoder.load_state_dict(state)
    return encoder
