"""Dropout for the wide layers of Waldis and Mazzola's networks.

On a CPU, torch draws its own mask at less than half the speed of uniform numbers. With a mask for
each span length, that would take a sixth of a training step.
"""

import torch
from torch import nn


class Dropout(nn.Dropout):
    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        if not (self.training and vectors.is_cpu and 0 < self.p < 1):
            return super().forward(vectors)
        factors = torch.rand(vectors.shape).ge_(self.p).div_(1 - self.p)
        return vectors * factors.to(vectors.dtype)
