"""`fashion_classifier` under `torch.compile`, with its shuffling, batching and validation."""

import statistics
import time

import fashion
import torch
from compiled_torch import SimplifiedNetwork


def epoch_milliseconds_and_accuracy(threads: int) -> tuple[float, float]:
    """The median epoch leaves out compiling. So that one shape is compiled, an incomplete last batch is dropped."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    (x, y), validation, test = ([torch.from_numpy(array) for array in part] for part in fashion.scaled_parts())
    network = SimplifiedNetwork(fashion.WIDTHS, fashion.C)
    optimizer = torch.optim.AdamW(network.parameters(), lr=fashion.RATE, weight_decay=fashion.DECAY, fused=True)
    steps = len(x) // fashion.BATCH
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, fashion.EPOCHS * steps)

    def loss_of(rows: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.cross_entropy(network(x[rows]), y[rows], label_smoothing=fashion.SMOOTHING)

    def accuracy(rows: torch.Tensor, classes: torch.Tensor) -> float:
        with torch.no_grad():
            return float((network(rows).argmax(1) == classes).float().mean())

    compiled_loss_of = torch.compile(loss_of)
    times = []
    for _ in range(fashion.EPOCHS):
        start = time.perf_counter()
        for rows in torch.randperm(len(x)).split(fashion.BATCH)[:steps]:
            optimizer.zero_grad()
            torch.autograd.backward(compiled_loss_of(rows))
            optimizer.step()
            schedule.step()
        accuracy(*validation)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times), accuracy(*test)
