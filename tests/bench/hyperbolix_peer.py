"""The Möbius network in hyperbolix, under `jax.jit`. It runs in an environment of its own.

Usage: hyperbolix_peer.py THREADS step BATCH INPUTS HIDDEN DIM CLASSES PRECISION SECONDS
       hyperbolix_peer.py THREADS epoch
The first prints the milliseconds of a step, and the second those of an epoch and the test accuracy.
"""

import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable

import fashion
import jax
import numpy as np
import optax
from flax import nnx
from hyperbolix.manifolds import Poincare
from hyperbolix.nn_layers import HypLinearPoincare, HypRegressionPoincare, poincare_relu
from hyperbolix.optim import riemannian_adam
from timing import median_milliseconds


class Network(nnx.Module):
    def __init__(self, widths: tuple[int, ...], c: float, precision: str) -> None:
        self.c, self.ball = c, Poincare(dtype=precision)
        common = {"rngs": nnx.Rngs(0), "param_dtype": precision, "curvature": c}
        self.first = HypLinearPoincare(self.ball, *widths[:2], input_space="tangent", **common)
        self.second = HypLinearPoincare(self.ball, *widths[1:3], **common)
        self.head = HypRegressionPoincare(self.ball, *widths[2:], **common)

    def __call__(self, v: jax.Array) -> jax.Array:
        hidden = poincare_relu(self.first(v, self.c), self.c, self.ball)
        return self.head(self.second(hidden, self.c), self.c)


class Trainer:
    """The state passes through `jit` as a flat list that it may overwrite, which costs less than `nnx.jit`."""

    def __init__(self, network: Network, rate: float | Callable[[jax.Array], jax.Array], smoothing: float = 0) -> None:
        self.graph, state = nnx.split((network, nnx.Optimizer(network, riemannian_adam(rate), wrt=nnx.Param)))
        self.leaves, self.tree = jax.tree.flatten(state)

        def update(leaves: list[jax.Array], x: jax.Array, y: jax.Array) -> tuple[list[jax.Array], jax.Array]:
            def loss_of(model: Network) -> jax.Array:
                logits = model(x)
                targets = optax.smooth_labels(jax.nn.one_hot(y, logits.shape[1], dtype=logits.dtype), smoothing)
                return optax.softmax_cross_entropy(logits, targets).mean()

            model, optimizer = self.modules(leaves)
            loss, gradients = nnx.value_and_grad(loss_of)(model)
            optimizer.update(model, gradients)
            return jax.tree.leaves(nnx.state((model, optimizer))), loss

        self.update = jax.jit(update, donate_argnums=0)
        self.score = jax.jit(lambda leaves, x, y: (self.modules(leaves)[0](x).argmax(1) == y).mean())

    def modules(self, leaves: list[jax.Array]) -> tuple[Network, nnx.Optimizer]:
        network, optimizer = nnx.merge(self.graph, jax.tree.unflatten(self.tree, leaves))
        return network, optimizer

    def step(self, x: jax.Array | np.ndarray, y: jax.Array | np.ndarray) -> jax.Array:
        self.leaves, loss = self.update(self.leaves, x, y)
        return loss

    def accuracy(self, x: np.ndarray, y: np.ndarray) -> float:
        return float(self.score(self.leaves, x, y))


def step_milliseconds(batch: int, widths: tuple[int, ...], precision: str, seconds: float) -> float:
    """JAX returns before a step is done, so each wait is for a round of batches."""
    jax.config.update("jax_enable_x64", precision == "float64")
    random = np.random.default_rng(0)
    data = jax.device_put([((random.normal(size=(batch, widths[0])) / np.sqrt(widths[0])).astype(precision),
                            random.integers(widths[-1], size=batch)) for _ in range(16)])
    trainer = Trainer(Network(widths, 1.0, precision), 1e-3)

    def steps() -> None:
        if not np.isfinite(list(itertools.starmap(trainer.step, data))[-1]):
            raise ArithmeticError("hyperbolix diverged, so its time means nothing")

    return median_milliseconds(steps, seconds, warm_up_calls=3) / len(data)


def epoch_milliseconds_and_accuracy() -> tuple[float, float]:
    """As in classifier_epoch.py, but that Riemannian Adam has no decay here."""
    (x, y), validation, test = fashion.scaled_parts()
    steps = len(x) // fashion.BATCH
    trainer = Trainer(Network(fashion.WIDTHS, fashion.C, "float32"),
                      optax.cosine_decay_schedule(fashion.RATE, fashion.EPOCHS * steps), fashion.SMOOTHING)
    random = np.random.default_rng(0)
    times = []
    for _ in range(fashion.EPOCHS):
        start = time.perf_counter()
        for rows in random.permutation(len(x))[: steps * fashion.BATCH].reshape(steps, -1):
            trainer.step(x[rows], y[rows])
        trainer.accuracy(*validation)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times), trainer.accuracy(*test)


def main(threads: str, work: str, *words: str) -> None:
    # XLA starts a thread for each core that the process may use.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(threads)])
    if work == "epoch":
        print(*epoch_milliseconds_and_accuracy())
    else:
        batch, *widths = map(int, words[:-2])
        print(step_milliseconds(batch, tuple(widths), words[-2], float(words[-1])))


if __name__ == "__main__":
    main(*sys.argv[1:])
