"""A training step of a hyperbolic GRU in geoopt, and of a residual block in hypll.

The loss is the mean square of the output, and the input gets a gradient too.
"""

import math
from collections.abc import Callable

import geoopt
import hypll.nn
import hypll.optim
import torch
from hypll.manifolds.poincare_ball import Curvature, PoincareBall
from hypll.tensors import ManifoldTensor, TangentTensor
from timing import median_milliseconds


def step_milliseconds(forward: Callable[[], torch.Tensor], optimizer: torch.optim.Optimizer) -> float:
    def step() -> float:
        optimizer.zero_grad()
        loss = forward().square().mean()
        torch.autograd.backward(loss)
        optimizer.step()
        return float(loss.item())

    milliseconds = median_milliseconds(step, seconds=1.5, warm_up_calls=4)
    if not math.isfinite(step()):
        raise ArithmeticError("the peer diverged, so its time means nothing")
    return milliseconds


def gru_milliseconds(width: int, threads: int) -> float:
    """As in Horo, the state stays in the tangent space, and the inputs' products are taken for all steps at once."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    ball = geoopt.PoincareBall(c=1.0)
    of_state, of_input = ([torch.nn.Parameter(torch.randn(width, width) / math.sqrt(width)) for _ in range(3)] for _ in range(2))
    biases = [geoopt.ManifoldParameter(torch.zeros(width), manifold=ball) for _ in range(3)]
    points = ball.expmap0(0.05 * torch.randn(20, 64, width)).detach().requires_grad_()

    def gate(part: int, tangent: torch.Tensor, entering: torch.Tensor) -> torch.Tensor:
        return ball.logmap0(ball.mobius_add(ball.mobius_add(ball.expmap0(tangent @ of_state[part]), entering), biases[part]))

    def forward() -> torch.Tensor:
        tangents = ball.logmap0(points)
        states = [torch.zeros(64, width)]
        for inputs in zip(*(ball.expmap0(tangents @ weight).unbind() for weight in of_input), strict=True):
            tangent = ball.logmap0(states[-1])
            reset, update = (torch.sigmoid(gate(part, tangent, inputs[part])) for part in (1, 2))
            candidate = ball.expmap0(torch.tanh(gate(0, reset * tangent, inputs[0])))
            step = ball.expmap0(update * ball.logmap0(ball.mobius_add(-states[-1], candidate)))
            states.append(ball.mobius_add(states[-1], step))
        return torch.stack(states[1:])

    return step_milliseconds(forward, geoopt.optim.RiemannianAdam([*of_state, *of_input, *biases], lr=1e-3))


def block_milliseconds(side: int, channels: int, threads: int) -> float:
    """Batch norm takes the midpoint, as Horo's does, and not hypll's slower default."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    ball = PoincareBall(c=Curvature(1.0, constraining_strategy=lambda c: c))
    relu = hypll.nn.HReLU(ball)
    first, second = (torch.nn.Sequential(hypll.nn.HConvolution2d(channels, channels, 3, ball, padding=1),
                                         hypll.nn.HBatchNorm2d(channels, ball, use_midpoint=True)) for _ in range(2))
    layers = torch.nn.Sequential(first, relu, second)
    points = ball.expmap(TangentTensor(0.05 * torch.randn(32, channels, side, side), manifold=ball, man_dim=1))
    images = ManifoldTensor(points.tensor.detach().requires_grad_(), ball, man_dim=1)
    return step_milliseconds(lambda: relu(ball.mobius_add(images, layers(images))).tensor,
                             hypll.optim.RiemannianAdam(layers.parameters(), lr=1e-3))
