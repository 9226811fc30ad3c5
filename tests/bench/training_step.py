"""The benchmark's training step in the peer libraries: forward, backward and update.

The network is exp0, two Möbius layers with a wrapped ReLU between them, and logistic regression.
"""

import itertools
import math
from collections.abc import Callable

import geoopt
import hypll.nn
import hypll.optim
import torch
from compiled_torch import SimplifiedNetwork
from hypll.manifolds.poincare_ball import Curvature, PoincareBall
from hypll.tensors import TangentTensor
from timing import median_milliseconds

# batch, inputs, hidden, dim, classes
SIZES = {"large": (128, 784, 256, 64, 10), "small": (64, 16, 16, 16, 4)}
Network = tuple[Callable[[torch.Tensor], torch.Tensor], torch.optim.Optimizer]


def geoopt_network(widths: tuple[int, ...]) -> Network:
    ball = geoopt.PoincareBall(c=1.0)
    weights = [torch.nn.Parameter(torch.randn(m, n) / math.sqrt(n)) for n, m in itertools.pairwise(widths)]
    biases = [geoopt.ManifoldParameter(torch.zeros(m), manifold=ball) for m in widths[1:3]]
    offsets = geoopt.ManifoldParameter(torch.zeros(widths[3], widths[2]), manifold=ball)

    def forward(x: torch.Tensor) -> torch.Tensor:
        x = ball.mobius_add(ball.mobius_matvec(weights[0], ball.expmap0(x)), biases[0])
        x = ball.mobius_fn_apply(torch.relu, x)
        x = ball.mobius_add(ball.mobius_matvec(weights[1], x), biases[1])
        return ball.dist2plane(x.unsqueeze(1), offsets, weights[2], signed=True, scaled=True)

    return forward, geoopt.optim.RiemannianAdam([*weights, *biases, offsets], lr=1e-3)


def hypll_network(widths: tuple[int, ...]) -> Network:
    ball = PoincareBall(c=Curvature(1.0))
    first, second, head = (hypll.nn.HLinear(n, m, ball) for n, m in itertools.pairwise(widths))
    layers = torch.nn.Sequential(first, hypll.nn.HReLU(ball), second, head)

    def forward(x: torch.Tensor) -> torch.Tensor:
        return layers(ball.expmap(TangentTensor(data=x, man_dim=1, manifold=ball))).tensor

    return forward, hypll.optim.RiemannianAdam(layers.parameters(), lr=1e-3)


def flat_network(widths: tuple[int, ...]) -> Network:
    first, second, head = (torch.nn.Linear(n, m) for n, m in itertools.pairwise(widths))
    layers = torch.nn.Sequential(first, torch.nn.ReLU(), second, head)
    return layers, torch.optim.Adam(layers.parameters(), lr=1e-3, fused=True)


def simplified_network(widths: tuple[int, ...]) -> Network:
    network = SimplifiedNetwork(widths)
    return network, torch.optim.Adam(network.parameters(), lr=1e-3, fused=True)


NETWORKS = {"torch.compile": simplified_network, "geoopt": geoopt_network, "hypll": hypll_network, "torch": flat_network}


def step_of(peer: str, size: str) -> Callable[[], torch.Tensor]:
    """A function that takes the next step, and returns its loss."""
    torch.manual_seed(0)
    batch, inputs, *_, classes = SIZES[size]
    forward, optimizer = NETWORKS[peer](SIZES[size][1:])
    data = [(torch.randn(batch, inputs) / math.sqrt(inputs), torch.randint(classes, (batch,))) for _ in range(16)]
    batches = itertools.cycle(data)

    def loss_of(x: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.cross_entropy(forward(x), labels)

    loss_of_batch = torch.compile(loss_of, dynamic=False) if peer == "torch.compile" else loss_of

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = loss_of_batch(*next(batches))
        torch.autograd.backward(loss)
        optimizer.step()
        return loss.detach()

    return step


def step_milliseconds(peer: str, size: str, precision: str, threads: int, seconds: float) -> float:
    """The median time of a step."""
    torch.set_num_threads(threads)
    torch.set_default_dtype(getattr(torch, precision))
    step = step_of(peer, size)
    milliseconds = median_milliseconds(step, seconds)
    if not math.isfinite(step()):
        raise ArithmeticError(f"{peer} diverged, so its time means nothing")
    return milliseconds
