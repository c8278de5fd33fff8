"""A small convolutional network from a crop to its icon."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from models.icons.crops import SIDE
from models.icons.table import icons


class IconNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _convolution(3, 32, stride=2, kernel=5),
            _convolution(32, 32),
            _convolution(32, 64, stride=2),
            _Residual(64),
            _convolution(64, 128, stride=2),
            _Residual(128),
            _convolution(128, 256, stride=2),
            _convolution(256, 512, kernel=1),
            nn.AvgPool2d(SIDE // 16),
            nn.Flatten(),
            nn.Linear(512, len(icons()) + 2),
        )

    def forward(self, crops: Tensor) -> Tensor:
        # A pale icon, as of a disabled button, then looks like any other.
        centred = crops - crops.mean((2, 3), keepdim=True)
        scores: Tensor = self.layers(centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 4))
        return scores


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(_convolution(width, width), _convolution(width, width)[:-1])

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.branch(features))


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def export(network: IconNetwork, path: Path) -> None:
    """Writes a graph from `crops` to probabilities. Its weights are stored as int8, and widened at load."""
    program = torch.onnx.export(
        nn.Sequential(network, nn.Softmax(1)).eval(),
        (torch.zeros(2, 3, SIDE, SIDE),),
        input_names=["crops"],
        dynamic_shapes=({0: "batch"},),
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    for weight in list(model.graph.initializer):
        if len(weight.dims) > 1 and weight.data_type == onnx.TensorProto.FLOAT:
            _narrow(weight, model.graph)
    for node in model.graph.node:
        # The exporter notes each node's source file, with this machine's paths.
        del node.metadata_props[:]
    onnx.save(model, path)


def _narrow(weight: onnx.TensorProto, graph: onnx.GraphProto) -> None:
    """Each output channel gets a scale of its own."""
    name, values = weight.name, numpy_helper.to_array(weight)
    scales = (abs(values).max(axis=tuple(range(1, values.ndim)), keepdims=True) / 127).clip(min=1e-12)
    weight.CopyFrom(numpy_helper.from_array((values / scales).round().astype(np.int8), f"{name}.levels"))
    graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
    graph.node.insert(0, helper.make_node("Mul", [f"{name}.wide", f"{name}.scales"], [name]))
    graph.node.insert(0, helper.make_node("Cast", [weight.name], [f"{name}.wide"], to=onnx.TensorProto.FLOAT))
