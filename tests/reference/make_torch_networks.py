"""Writes torch_network.safetensors, as a user of PyTorch would save it, and torch_results.safetensors.

The second holds that network's inputs and outputs, and those of single layers of torch and hypll.
"""

from collections import OrderedDict
from pathlib import Path

import torch
from hypll.manifolds.poincare_ball import Curvature, PoincareBall
from hypll.nn import HConvolution2d
from hypll.tensors import ManifoldTensor
from safetensors.torch import save_file
from torch import nn


def network_results(folder: Path) -> dict[str, torch.Tensor]:
    features = nn.Sequential(nn.Conv2d(2, 3, 3, padding=1), nn.BatchNorm2d(3), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
    network = nn.Sequential(OrderedDict(features=features, flatten=nn.Flatten(), hidden=nn.Linear(18, 5),
                                        norm=nn.LayerNorm(5), activation=nn.GELU(), head=nn.Linear(5, 4)))
    for parameter in network.parameters():
        parameter.data += torch.randn_like(parameter) / 4
    images = torch.randn(3, 2, 6, 4)
    network(images)
    state = network.state_dict()
    state["features.0.weight"] = state["features.0.weight"].half()
    state["hidden.weight"] = state["hidden.weight"].bfloat16()
    save_file(state, folder / "torch_network.safetensors")
    network.load_state_dict(state)
    return {"network.images": images.permute(0, 2, 3, 1), "network.outputs": network.eval()(images)}


def rnn_results() -> dict[str, torch.Tensor]:
    """Two directions, on sequences of lengths 4 and 2."""
    rnn = nn.RNN(2, 3, bias=False, batch_first=True, bidirectional=True).double()
    x = torch.randn(2, 4, 2).double()
    packed, _ = rnn(nn.utils.rnn.pack_padded_sequence(x, torch.tensor([4, 2]), batch_first=True))
    states, _ = nn.utils.rnn.pad_packed_sequence(packed, batch_first=True)
    return {"rnn.x": x, "rnn.states": states, "rnn.input_weight": rnn.weight_ih_l0, "rnn.state_weight": rnn.weight_hh_l0,
            "rnn.backward.input_weight": rnn.weight_ih_l0_reverse, "rnn.backward.state_weight": rnn.weight_hh_l0_reverse}


def convolution_results() -> dict[str, torch.Tensor]:
    """On the ball with c = 0.5. Horo's normals and distances are twice hypll's."""
    torch.set_default_dtype(torch.float64)
    ball = PoincareBall(c=Curvature(0.5, constraining_strategy=lambda c: c))
    layer = HConvolution2d(2, 3, 3, ball, stride=2, padding=1)
    layer.weights.tensor.data.normal_(0, 0.3)
    layer.bias.data.normal_(0, 0.2)
    points = torch.rand(2, 2, 5, 4) - 0.5
    result = layer(ManifoldTensor(points, ball, man_dim=1)).tensor
    normals = layer.weights.tensor.reshape(2, 9, 3).permute(2, 1, 0).reshape(3, 18)
    return {"conv.points": points.permute(0, 2, 3, 1), "conv.result": result.permute(0, 2, 3, 1),
            "conv.planes.normals": 2 * normals, "conv.planes.distances": 2 * layer.bias}


def main() -> None:
    torch.manual_seed(0)
    folder = Path(__file__).parent
    results = network_results(folder) | rnn_results() | convolution_results()
    save_file({name: value.detach().contiguous() for name, value in results.items()}, folder / "torch_results.safetensors")


if __name__ == "__main__":
    main()
