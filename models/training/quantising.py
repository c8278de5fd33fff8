"""Rewrites the large matrix products of an ONNX graph so that a CPU multiplies them in int8.

Each row of activations is rounded by its own scale, so a text's result does not depend on the others in its batch.
"""

from functools import reduce
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

SMALLEST_QUANTISED = 50_000
_NEAR_ITS_LEVELS = 0.24
"""Other weights lie a quarter of a level from the nearest, on average."""
_GROUP = 16
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 4) / 4).astype(np.float32)
"""Hadamard's matrix, which is its own inverse. It spreads the few huge activations of a BERT over their groups."""
_CONSTANTS: dict[str, NDArray[Any]] = {
    "rotation": _ROTATION,
    "last_axis": np.array([-1]),
    "least_peak": np.array(1e-12, np.float32),
    "level": np.array(1 / 127, np.float32),
    "middle_level": np.array(128, np.uint8),
}


def quantise(graph: onnx.GraphProto) -> None:
    multiplied = {node.input[1] for node in graph.node if node.op_type == "MatMul"}
    large = {weight.name: weight for weight in graph.initializer if weight.name in multiplied and _pays(weight)}
    if not large:
        return
    ranks = {value.name: len(value.type.tensor_type.shape.dim) for value in (*graph.input, *graph.value_info)}
    constants, nodes = dict(_CONSTANTS), []
    for name, weight in large.items():
        constants[f"{name}.rotated"], constants[f"{name}.scale"] = _rounded(numpy_helper.to_array(weight))
        nodes.append(helper.make_node("DequantizeLinear", [f"{name}.rotated", f"{name}.scale"], [name], axis=1))
        graph.initializer.remove(weight)
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in large:
            rank = ranks[node.input[0]]
            constants[f"grouped.{rank}"] = np.array([0] * (rank - 1) + [-1, _GROUP])
            constants[f"ungrouped.{rank}"] = np.array([0] * (rank - 1) + [-1])
            nodes += _product(node.input[0], node.input[1], node.output[0], rank)
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())


def matrices_in(stored: dict[str, NDArray[Any]]) -> dict[str, NDArray[np.float32]]:
    """The float matrices that a file's int8 ones stand for, by their first names."""
    matrices = {}
    for name, values in stored.items():
        matrix, _, form = name.rpartition(".")
        if form == "rotated":
            matrices[matrix] = _rotated(values * stored[f"{matrix}.scale"])
        elif form == "int8":
            # Folders that were fine-tuned with an earlier tapwise have a scale for each 128 rows.
            matrices[matrix] = values * np.repeat(stored[f"{matrix}.scale"], 128, axis=0)
    return matrices


def _pays(weight: onnx.TensorProto) -> bool:
    rows, *columns = weight.dims
    return len(columns) == 1 and rows * columns[0] >= SMALLEST_QUANTISED and rows % _GROUP == 0


def _rotated(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    groups: NDArray[np.float32] = _ROTATION @ matrix.reshape(-1, _GROUP, matrix.shape[1])
    return groups.reshape(matrix.shape)


def _rounded(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Without VNNI, two neighbouring products are summed in 16 bits. So no two neighbours may add up to over 128."""
    rotated = _rotated(matrix)
    peaks = np.abs(np.concatenate([rotated, rotated[::2] + rotated[1::2]])).max(axis=0)
    scale = np.maximum(peaks, 1e-12) / 127
    exact = rotated / scale
    levels = np.rint(exact)
    if np.abs(exact - levels).mean() < _NEAR_ITS_LEVELS:
        # It was read from such a file and tuned a little. The nearest levels would undo that, and chance keeps it.
        levels = np.floor(exact + np.random.default_rng(0).random(exact.shape)).clip(-127, 127)
    return levels.astype(np.int8), scale


def _product(rows: str, matrix: str, result: str, rank: int) -> list[onnx.NodeProto]:
    """On the CPU, onnxruntime fuses the MatMul and its two DequantizeLinear into one product of integers."""
    nodes: list[onnx.NodeProto] = []

    def then(operation: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operation, inputs, [f"{result}.{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    grouped = then("Reshape", rows, f"grouped.{rank}")
    rotated = then("Reshape", then("MatMul", grouped, "rotation"), f"ungrouped.{rank}")
    peaks = then("Max", then("ReduceMax", then("Abs", rotated), "last_axis"), "least_peak")
    levels = then("QuantizeLinear", then("Div", rotated, peaks), "level", "middle_level")
    product = then("MatMul", then("DequantizeLinear", levels, "level", "middle_level"), matrix)
    return [*nodes, helper.make_node("Mul", [product, peaks], [result])]
