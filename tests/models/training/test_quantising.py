"""The int8 form of a matrix product."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from models.runtime.sessions import Graph
from models.training.export import stored_in
from models.training.quantising import matrices_in, quantise

MATRIX = np.random.default_rng(0).normal(size=(256, 200)).astype(np.float32)


def saved(matrix, path):
    rows, result = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in ("rows", "result"))
    product = helper.make_node("MatMul", ["rows", "matrix"], ["result"])
    graph = helper.make_graph([product], "product", [rows], [result], [numpy_helper.from_array(matrix, "matrix")])
    quantise(graph)
    onnx.save(helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)]), path)
    return path


@pytest.fixture
def path(tmp_path):
    return saved(MATRIX, tmp_path / "product.onnx")


def test_each_row_is_near_the_float_product_however_large_the_others(path):
    rows = np.random.default_rng(1).normal(size=(4, 256)).astype(np.float32) * np.float32([[1], [1e4], [1], [0]])
    rows[2, 7] = 50
    errors = np.linalg.norm(Graph(path, "cpu")(rows=rows)[0] - rows @ MATRIX, axis=1)
    assert (errors <= 0.02 * np.linalg.norm(rows @ MATRIX, axis=1)).all()


def test_no_two_neighbouring_products_overflow_16_bits(path):
    values = stored_in(path)["matrix.rotated"].astype(int)
    assert 255 * np.abs(values[::2] + values[1::2]).max() < 2**15


def test_tuning_that_is_finer_than_a_level_is_not_rounded_away(path):
    before = matrices_in(stored_in(path))["matrix"]
    change = 0.002 * np.random.default_rng(1).standard_normal(before.shape, np.float32)
    after = matrices_in(stored_in(saved(before + change, path)))["matrix"]
    assert ((after - before) * change).sum() / (change**2).sum() == pytest.approx(1, abs=0.1)


def test_the_matrix_is_read_back_also_from_an_earlier_file(path):
    assert np.allclose(matrices_in(stored_in(path))["matrix"], MATRIX, atol=0.06)
    earlier = {"matrix.int8": np.ones((256, 1), np.int8), "matrix.scale": np.float32([[2], [3]])}
    assert matrices_in(earlier)["matrix"][[127, 128], 0].tolist() == [2, 3]
