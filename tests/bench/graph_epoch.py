"""The `graph` starter in geoopt, on a random graph with the sizes of Cora."""

import statistics
import time
from pathlib import Path

import geoopt
import numpy as np
import torch
from torch.nn.functional import softplus

NODES, WORDS, LINKS, DIM = 2708, 1433, 5278, 16
HIDDEN_FRACTION = 0.3


def write_graph(folder: Path) -> tuple[Path, Path]:
    random = np.random.default_rng(0)
    edges, features = folder / "edges.tsv", folder / "features.csv"
    ring = np.stack([np.arange(NODES), np.roll(np.arange(NODES), 1)], 1)
    np.savetxt(edges, np.concatenate([ring, random.integers(NODES, size=(LINKS - NODES, 2))]), "%d", "\t")
    np.savetxt(features, random.random((NODES, WORDS)) < 18 / WORDS, "%d", ",")
    return edges, features


def mean_over_neighbours(links: torch.Tensor) -> torch.Tensor:
    indices = torch.cat([links, links.flip(0), torch.arange(NODES).expand(2, -1)], 1)
    weights = 1 / torch.bincount(indices[0])[indices[0]]
    return torch.sparse_coo_tensor(indices, weights, (NODES, NODES), check_invariants=False).coalesce()


def epoch_milliseconds(edges: Path, features: Path, threads: int) -> float:
    """One step and one validation pass. The features' exp0 is taken once, outside the loop."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    ball = geoopt.PoincareBall(c=1.0)
    links = torch.from_numpy(np.loadtxt(edges, dtype=np.int64)).T[:, torch.randperm(LINKS)]
    train, validation = links[:, : int(0.85 * LINKS)], links[:, -int(0.05 * LINKS) :]
    words = torch.from_numpy(np.loadtxt(features, dtype=np.float32, delimiter=","))
    points = ball.expmap0((words - words.mean(0)) / words.var(0).sum().sqrt())
    weights = [torch.nn.Parameter(torch.randn(DIM, n) / n**0.5) for n in (WORDS, DIM)]
    biases = [geoopt.ManifoldParameter(torch.zeros(DIM), manifold=ball) for _ in weights]
    r, log_t = torch.nn.Parameter(torch.tensor(2.0)), torch.nn.Parameter(torch.tensor(0.0))
    optimizer = geoopt.optim.RiemannianAdam([*weights, *biases, r, log_t], lr=0.01, weight_decay=0.001)

    def encode(neighbours: torch.Tensor) -> torch.Tensor:
        x = points
        for depth, (weight, bias) in enumerate(zip(weights, biases)):
            summed = torch.sparse.mm(neighbours, ball.logmap0(ball.mobius_add(ball.mobius_matvec(weight, x), bias)))
            x = ball.expmap0(summed.relu() if depth == 0 else summed)
        return x

    def logits(x: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
        return (r - ball.dist2(x[pairs[0]], x[pairs[1]])) * torch.exp(-log_t)

    whole = mean_over_neighbours(train)
    hidden = int(HIDDEN_FRACTION * train.shape[1])
    times = []
    for _ in range(30):
        start = time.perf_counter()
        shuffled = train[:, torch.randperm(train.shape[1])]
        x = encode(mean_over_neighbours(shuffled[:, hidden:]))
        loss = softplus(-logits(x, shuffled[:, :hidden])).mean() + softplus(logits(x, torch.randint(NODES, (2, hidden)))).mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        with torch.no_grad():
            logits(encode(whole), validation)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[5:])
