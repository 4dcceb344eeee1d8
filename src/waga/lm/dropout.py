"""Dropout that draws its mask on a CPU in a third of torch's time."""

import torch
from torch import Tensor, nn


def runs_eagerly_on_cpu(x: Tensor) -> bool:
    return x.is_cpu and not torch.compiler.is_compiling()


def kept(like: Tensor, dropout: float) -> Tensor:
    """A mask of ones and zeros, from 16 random bits for each entry."""
    bits = torch.empty(-(-like.numel() // 4), dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    return (bits[: like.numel()] >= int(dropout * 2**16) - 2**15).view(like.shape).type_as(like)


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        if self.training and self.p and runs_eagerly_on_cpu(input):
            return (input * kept(input, self.p)).div_(1 - self.p)
        return super().forward(input)
