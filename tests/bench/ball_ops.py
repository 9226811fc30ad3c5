"""Single ops on the ball in the peer libraries, forward and backward, in float32."""

from collections.abc import Callable

import geoopt
import torch
from hypll.manifolds.poincare_ball.math import diffgeom
from timing import median_milliseconds

C = torch.tensor(1.0)


def pairwise_by_product(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """As people write it for speed. It loses the distances of near points."""
    xx, yy = x.square().sum(1, keepdim=True), y.square().sum(1)
    squares = torch.addmm(xx + yy, x, y.T, alpha=-2).clamp_min(1e-12)
    z = squares * (2 / (1 - xx)) * (1 / (1 - yy))
    return torch.log1p(z + (z * (z + 2)).sqrt())


Op = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def ops_of(ball: geoopt.PoincareBall) -> dict[str, Op]:
    return {"add": ball.mobius_add, "distance": ball.dist, "exp0": lambda x, _: ball.expmap0(x),
            "log0": lambda x, _: ball.logmap0(x), "pairwise": lambda x, y: ball.dist(x[:, None], y)}


OTHERS: dict[str, dict[str, Op]] = {
    "add": {"hypll": lambda x, y: diffgeom.mobius_add(x, y, C)},
    "distance": {"hypll": lambda x, y: diffgeom.dist(x, y, C)},
    "exp0": {"hypll": lambda x, _: diffgeom.expmap0(x, C)},
    "log0": {"hypll": lambda x, _: diffgeom.logmap0(x, C)},
    "pairwise": {"hypll": lambda x, y: diffgeom.cdist(x[None], y[None], C), "by hand": pairwise_by_product},
}
OPS = {name: {"geoopt": op, **OTHERS[name]} for name, op in ops_of(geoopt.PoincareBall(c=1.0)).items()}


def shape_for(name: str) -> tuple[int, int]:
    return (512, 16) if name == "pairwise" else (4096, 32)


def op_milliseconds(name: str, peer: str, threads: int) -> float:
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    x, y = ((0.08 * torch.randn(shape_for(name))).requires_grad_() for _ in range(2))
    op = OPS[name][peer]
    arriving = torch.randn_like(op(x, y))
    return median_milliseconds(lambda: torch.autograd.grad(op(x, y), (x, y), arriving, allow_unused=True))
