"""Causal attention by the fastest route that the device has."""

import torch
import torch.nn.functional as F
from torch import Tensor

from waga.lm.dropout import kept, runs_eagerly_on_cpu

_BLOCK = 192  # queries


def attend(query: Tensor, key: Tensor, value: Tensor, visible: Tensor | None, dropout: float = 0.0) -> Tensor:
    """From [rows, length, heads, size] to [rows, length, width]. `visible` replaces the causal mask."""
    query, key, value = (x.transpose(1, 2) for x in (query, key, value))
    if dropout and visible is None and runs_eagerly_on_cpu(query):
        mixed = _in_blocks(query.flatten(0, 1), key.flatten(0, 1), value.flatten(0, 1), dropout).view(
            value.shape
        )
    else:
        mixed = F.scaled_dot_product_attention(query, key, value, visible, dropout, is_causal=visible is None)
    return mixed.transpose(1, 2).flatten(2)


def _in_blocks(query: Tensor, key: Tensor, value: Tensor, dropout: float) -> Tensor:
    """The CPU's fused kernel has no dropout, and torch's fallback computes the masked half too."""
    _, length, size = query.shape
    future = query.new_full((length, length), -torch.inf).triu(1)
    blocks = []
    for start in range(0, length, _BLOCK):
        end = start + _BLOCK
        scores = torch.baddbmm(
            future[start:end, :end], query[:, start:end], key[:, :end].mT, alpha=size**-0.5
        )
        blocks.append((scores.softmax(-1) * kept(scores, dropout)) @ value[:, :end])
    return torch.cat(blocks, 1) / (1 - dropout)
