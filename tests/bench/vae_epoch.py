"""The Euclidean form of `fashion_vae` in torch."""

import time

import fashion
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, softplus


def images_a_second(threads: int) -> float:
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_default_dtype(torch.float32)
    images = torch.from_numpy(fashion.images("train")) / 255
    encoder = torch.nn.Sequential(torch.nn.Linear(784, 600), torch.nn.ReLU(), torch.nn.Linear(600, 4))
    decoder = torch.nn.Sequential(torch.nn.Linear(2, 600), torch.nn.ReLU(), torch.nn.Linear(600, 784))
    optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], lr=5e-4, amsgrad=True, fused=True)
    batches = torch.randperm(len(images)).split(128)
    warm_up = 20
    for step, rows in enumerate([*batches[:warm_up], *batches]):
        if step == warm_up:
            start = time.perf_counter()
        x = images[rows]
        centre, spread = encoder(x).chunk(2, dim=1)
        deviation = softplus(spread) + 1e-4
        logits = decoder(centre + deviation * torch.randn_like(centre))
        kl = (0.5 * (centre.square() + deviation.square() - 1) - deviation.log()).sum()
        optimizer.zero_grad()
        torch.autograd.backward((binary_cross_entropy_with_logits(logits, x, reduction="sum") + kl) / len(x))
        optimizer.step()
    return len(images) / (time.perf_counter() - start)
