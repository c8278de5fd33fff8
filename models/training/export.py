"""A torch module to an ONNX file with int8 weights, which serves both the CPU and CUDA."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor, nn

from models.training.quantising import matrices_in, quantise


def export(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    axes: Mapping[str, Mapping[int, str]],
    outputs: Sequence[str],
    path: Path,
) -> None:
    """`inputs` are example arguments of `forward`, in order, and `axes` names the axes of theirs that vary."""
    program = torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_shapes=tuple(dict(axes.get(name, {})) for name in inputs),
        opset_version=21,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _name_weights(model.graph, module)
    quantise(model.graph)
    # The exporter notes the source file and line of each node, and these files are published.
    graph = model.graph
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    onnx.save(model, path)


def export_recurrent(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    axes: Mapping[str, Mapping[int, str]],
    outputs: Sequence[str],
    path: Path,
) -> None:
    """The same for a small module with an LSTM, by tracing: `torch.export` would fix the length of its input."""
    arguments = tuple(inputs.values())
    torch.onnx.export(
        module.eval(), arguments, path, input_names=list(inputs), output_names=outputs, dynamic_axes=axes, dynamo=False
    )


def stored_in(path: Path) -> dict[str, NDArray[Any]]:
    return {weight.name: numpy_helper.to_array(weight) for weight in onnx.load(path).graph.initializer}


def restore(module: nn.Module, path: Path, **folded: NDArray[Any]) -> None:
    """Load an exported file back into its module, so that fine-tuning needs nothing but the served weights.

    `folded` gives the parameters that the exporter has worked into constants.
    """
    stored = stored_in(path) | folded
    stored |= matrices_in(stored)
    stored |= {name.removesuffix(".T"): matrix.T for name, matrix in stored.items() if name.endswith(".T")}
    module.load_state_dict({name: torch.tensor(stored[name]) for name in module.state_dict() if name in stored}, False)
    if lost := [name for name, _ in module.named_parameters() if name not in stored]:
        raise ValueError(f"{path} does not hold {', '.join(lost)}.")


def _name_weights(graph: onnx.GraphProto, module: nn.Module) -> None:
    """The exporter transposes the matrix of a linear layer and forgets its name, which `restore` needs."""
    transposed = {
        parameter.detach().T.numpy().tobytes(): f"{name}.T"
        for name, parameter in module.named_parameters()
        if parameter.ndim == 2
    }
    known, renamed = module.state_dict().keys(), {}
    for weight in graph.initializer:
        if weight.name not in known and (name := transposed.pop(numpy_helper.to_array(weight).tobytes(), None)):
            renamed[weight.name], weight.name = name, name
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
