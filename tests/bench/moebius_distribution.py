"""Sampling a Möbius distribution and finding its centre, as a user of torch and geoopt would write them."""

import time

import geoopt
import torch

BALL = geoopt.PoincareBall(c=1.0).double()


def draws(dim: int, count: int) -> torch.Tensor:
    centre = BALL.expmap0(torch.full((dim,), 0.25, dtype=torch.float64))
    normal = torch.randn(count, dim, dtype=torch.float64)
    gamma = torch.distributions.Gamma(torch.tensor(4.0, dtype=torch.float64), 1.0).rsample((count, 1))
    return BALL.mobius_add(centre, normal / torch.sqrt(normal.square().sum(1, keepdim=True) + 2 * gamma))


def sample_milliseconds(dim: int, count: int, threads: int) -> float:
    torch.set_num_threads(threads)
    draws(dim, count)
    start = time.perf_counter()
    draws(dim, count)
    return 1000 * (time.perf_counter() - start)


def fit_milliseconds(dim: int, count: int, threads: int) -> float:
    """Newton's method from the mean of the coordinates, as in Horo."""
    torch.set_num_threads(threads)
    points = draws(dim, count)
    start = time.perf_counter()
    centre = points.mean(0)
    while (pull := (seen := BALL.mobius_add(-centre, points)).mean(0)).norm() > 1e-13:
        products = seen.T @ seen / count
        step = torch.linalg.solve((1 + products.trace()) * torch.eye(dim) - 2 * products, pull)
        centre = BALL.mobius_add(centre, BALL.expmap0(step))
    return 1000 * (time.perf_counter() - start)
