"""A step of `fashion_dlme` in torch: the copies, both networks, the released loss and AdamW."""

import itertools
import math

import torch
from timing import median_milliseconds

BATCH, INPUTS, WIDTH = 300, 200, 256
NU_Y, NU_Z, ALPHA, EPS = 100.0, 0.03, 1e-4, 1e-5


def network(*widths: int) -> torch.nn.Sequential:
    """Each width but the last has batch norm and a leaky ReLU."""
    layers = [layer for n, m in itertools.pairwise(widths)
              for layer in (torch.nn.Linear(n, m), torch.nn.BatchNorm1d(m), torch.nn.LeakyReLU(inplace=True))]
    return torch.nn.Sequential(*layers[:-2])


def squared_distances(x: torch.Tensor) -> torch.Tensor:
    lengths = x.square().sum(1)
    return torch.addmm(lengths[:, None] + lengths, x, x.T, alpha=-2).clamp_min(0)


def kernel(squares: torch.Tensor, nu: float) -> torch.Tensor:
    height = 2 * math.exp(2 * (math.lgamma((nu + 1) / 2) - math.lgamma(nu / 2))) / nu
    k = height * torch.exp(-(nu + 1) * torch.log1p(squares / nu))
    return k * (2 - k)


def step_milliseconds(threads: int) -> float:
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    torch.set_flush_denormal(True)
    rows = torch.randn(60_000, INPUTS)
    neighbours = torch.randint(len(rows), (len(rows), 3))
    structure, embedding = network(INPUTS, WIDTH, WIDTH, 48), network(48, WIDTH, 64, 2)
    optimizer = torch.optim.AdamW([*structure.parameters(), *embedding.parameters()], lr=0.005, fused=True)
    apart = torch.diag(torch.full((BATCH,), math.inf))

    def step() -> None:
        batch = torch.randint(len(rows), (BATCH,))
        others = neighbours[batch, torch.randint(3, (BATCH,))]
        y = structure(torch.cat([rows[batch], rows[batch].lerp(rows[others], torch.rand(BATCH, 1))]))
        among_rows = squared_distances(y[:BATCH])
        to_copy = torch.cat([torch.zeros(BATCH), ALPHA * (among_rows.detach() + apart).amin(1)])
        p = kernel(among_rows.repeat(2, 2) + to_copy[:, None] + to_copy, NU_Y)
        q = kernel(squared_distances(embedding(y)), NU_Z)
        optimizer.zero_grad()
        torch.autograd.backward(-(p * (q + EPS).log() + (1 - p) * (1 + EPS - q).log()).mean())
        optimizer.step()

    milliseconds = median_milliseconds(step, 2)
    torch.set_flush_denormal(False)
    return milliseconds
