"""The Möbius network as an expert would write it in torch, for `torch.compile` and fused Adam.

The maps between its layers are cancelled by hand, each Möbius addition is reduced to two coefficients for each row,
and points are trained as tangent vectors, so that no Riemannian optimizer is needed.
"""

import itertools
import math

import torch

TINY = 1e-12


def squares(x: torch.Tensor) -> torch.Tensor:
    return x.square().sum(-1, keepdim=True)


class SimplifiedNetwork(torch.nn.Module):
    def __init__(self, widths: tuple[int, ...], c: float = 1.0) -> None:
        super().__init__()
        self.c = c
        self.weights = torch.nn.ParameterList(torch.randn(m, n) / math.sqrt(n) for n, m in itertools.pairwise(widths))
        self.biases = torch.nn.ParameterList(torch.zeros(m) for m in widths[1:3])
        self.offsets = torch.nn.Parameter(torch.zeros(widths[3], widths[2]))

    def exp0_scale(self, vv: torch.Tensor) -> torch.Tensor:
        angle = (self.c * vv + TINY).sqrt()
        return torch.tanh(angle / 2) / angle

    def add_bias(self, v: torch.Tensor, bias: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """exp0(v) ⊕ exp0(bias), and its squared norm."""
        c, vv, y = self.c, squares(v), bias * self.exp0_scale(squares(bias))
        scale = self.exp0_scale(vv)
        xx, xy, yy = scale.square() * vv, scale * (v * y).sum(-1, keepdim=True), squares(y)
        divisor = 1 + 2 * c * xy + c * c * xx * yy
        return (1 + 2 * c * xy + c * yy) * scale / divisor * v + (1 - c * xx) / divisor * y, (xx + 2 * xy + yy) / divisor

    def forward(self, v: torch.Tensor) -> torch.Tensor:
        c = self.c
        x, xx = self.add_bias(v @ self.weights[0].T, self.biases[0])
        radius = (c * xx + TINY).sqrt().clamp_max(1 - 1e-5)
        hidden = (x * (2 * torch.atanh(radius) / radius)).relu()
        x, xx = self.add_bias(hidden @ self.weights[1].T, self.biases[1])

        normals, p = self.weights[2], self.offsets * self.exp0_scale(squares(self.offsets))
        xp, xa = (x @ torch.cat([p, normals]).T).chunk(2, dim=1)
        pp, pa, length = squares(p).T, (p * normals).sum(1), normals.norm(dim=1) / math.sqrt(c)
        height = 2 * (xa - pa - c * (xx + pp - 2 * xp) * pa / (1 - c * pp)) / (1 - c * xx).clamp_min(1e-5)
        return length * torch.asinh(height / length)
