"""Writes network_layers.csv from torch and geoopt, in float64 and far from the boundary, where they are exact."""

import csv
import math
from pathlib import Path

import geoopt
import torch
from torch.nn import functional

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)


def drawn(*shape, bound=0.4):
    return torch.round((2 * torch.rand(shape) - 1) * bound * 256) / 256


def beta(dim):
    return math.exp(math.lgamma(dim / 2) + math.lgamma(0.5) - math.lgamma(dim / 2 + 0.5))


def case(c):
    ball = geoopt.PoincareBall(c=c)
    ball.isp_c.data = torch.log(torch.expm1(torch.tensor(c)))
    x, weight, bias, time_weight = drawn(4, 3), drawn(3, 3, bound=1), drawn(3), drawn(3)
    moved = ball.mobius_add(ball.mobius_matvec(weight, x), bias)

    path = torch.eye(4) + torch.diag(torch.ones(3), 1) + torch.diag(torch.ones(3), -1)
    graph_conv = ball.expmap0(torch.relu(path / path.sum(1, keepdim=True) @ ball.logmap0(moved)))

    # geoopt's own weighted_midpoint adds 1e-10 to this denominator.
    factors = ball.lambda_x(x, keepdim=True)
    midpoint = ball.mobius_scalar_mul(torch.tensor(0.5), (factors * x).sum(0) / (factors - 1).sum())
    deviation = (ball.dist2(midpoint, x).mean() + 1e-5).sqrt()
    batch_norm = ball.mobius_add(bias, ball.mobius_scalar_mul(1 / deviation, ball.mobius_add(-midpoint, x)))

    spatial = 2 * x / (1 - c * x.square().sum(1, keepdim=True))
    time = (1 / c + spatial.square().sum(1, keepdim=True)).sqrt()
    new_spatial = spatial @ weight.T + (math.sqrt(c) * time - 1) * time_weight + bias

    images, filters = drawn(1, 5, 4, 2), drawn(3, 3, 3, 2)
    planes = images.permute(0, 3, 1, 2)
    of_planes = {
        "conv": functional.conv2d(planes, filters.permute(0, 3, 1, 2), bias, stride=2, padding=1),
        "max_pool": functional.max_pool2d(planes, 3, 2, ceil_mode=True),
        "mean_pool": functional.avg_pool2d(planes, 2, ceil_mode=True),
    }
    return {
        "c": torch.tensor(c), "x": x, "weight": weight, "bias": bias, "time_weight": time_weight,
        "graph_conv": graph_conv, "batch_norm": batch_norm, "residual": ball.mobius_add(x, moved),
        "concatenation": ball.expmap0(torch.cat([ball.logmap0(x), ball.logmap0(moved)], 1) * beta(6) / beta(3)),
        "lorentz_spatial": new_spatial, "images": images, "filters": filters,
        **{name: result.permute(0, 2, 3, 1) for name, result in of_planes.items()},
    }


cases = [case(c) for c in (0.3, 1.0)]
with Path(__file__).with_name("network_layers.csv").open("w", newline="") as file:
    table = csv.writer(file, lineterminator="\n")
    table.writerow(cases[0])
    table.writerows([" ".join(map(repr, cell.flatten().tolist())) for cell in row.values()] for row in cases)
