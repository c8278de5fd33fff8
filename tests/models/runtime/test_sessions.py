"""The choice of provider and graph, as far as a machine without a GPU can test it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto

from emulator.errors import ProviderError, WeightsError
from models.grounder.names import Names
from models.runtime import sessions as runtime
from models.runtime.batching import Batcher
from models.runtime.sessions import CPU, CUDA, SHIPPED_WEIGHTS, Graph

FILES = sorted(SHIPPED_WEIGHTS.glob("*.onnx"))


def users_of_int8_weights(path, provider, tmp_path):
    options = runtime.session_options(provider)
    options.optimized_model_filepath = str(tmp_path / "loaded.onnx")
    onnxruntime.InferenceSession(path, options, providers=[CPU])
    graph = onnx.load(tmp_path / "loaded.onnx").graph
    int8 = {weight.name for weight in graph.initializer if weight.data_type in (TensorProto.INT8, TensorProto.UINT8)}
    return {node.op_type for node in graph.node if int8.intersection(node.input[:2])} - {"GatherND"}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_graph_for_cuda_has_no_integer_weights_left(path, tmp_path):
    assert not users_of_int8_weights(path, CUDA, tmp_path)


def test_the_graph_for_the_cpu_multiplies_in_int8(tmp_path):
    assert users_of_int8_weights(SHIPPED_WEIGHTS / "names.onnx", CPU, tmp_path) == {"MatMulIntegerToFloat"}


def test_a_session_that_fell_back_is_fatal_for_cuda_and_reopened_as_int8_for_auto(monkeypatch):
    asked = []

    def falls_back(path, provider):
        asked.append(provider)
        return onnxruntime.InferenceSession(path, providers=[CPU])

    monkeypatch.setattr(runtime, "_has_cuda_driver", lambda: True)
    monkeypatch.setattr(runtime, "_open", falls_back)
    with pytest.raises(ProviderError, match="--provider cpu"):
        Graph(FILES[0], "cuda")
    assert (Graph(FILES[0], "auto").provider, Graph(FILES[0], "cpu").provider) == (CPU, CPU)
    assert asked == [CUDA, CPU, CUDA, CPU, CPU]


@pytest.mark.parametrize("failing", ["opening", "running"])
def test_a_gpu_that_fails_is_passed_over_or_blamed(monkeypatch, tmp_path, failing):
    real = runtime._open

    def fail(*_):
        raise RuntimeError("CUDA failure 35")

    def open_on_a_bad_gpu(path, provider):
        if provider == CPU:
            return real(path, CPU)
        return fail() if failing == "opening" else SimpleNamespace(get_inputs=list, run=fail)

    monkeypatch.setattr(runtime, "_has_cuda_driver", lambda: True)
    monkeypatch.setattr(runtime, "_open", open_on_a_bad_gpu)
    assert Graph(FILES[0], "auto").provider == CPU
    with pytest.raises(ProviderError, match="CUDA failure 35"):
        Graph(FILES[0], "cuda")
    with pytest.raises(WeightsError):
        Graph(tmp_path / "none.onnx", "cuda")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_graph_takes_the_warm_up_so_that_only_a_gpu_can_fail_it(path):
    session = runtime._open(path, CPU)
    assert runtime._warmed_up(session) is session


def test_looking_for_the_cuda_libraries_prints_nothing(monkeypatch, capsys):
    monkeypatch.setattr(runtime.ctypes, "CDLL", str)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Failed to load libcublas"))
    assert (runtime._has_cuda_driver.__wrapped__(), capsys.readouterr().out) == (True, "")


def test_weights_that_are_missing_or_damaged_are_named(tmp_path):
    (tmp_path / "bad.onnx").write_text("no model")
    for name in ("bad.onnx", "none.onnx"):
        with pytest.raises(WeightsError, match=name):
            Graph(tmp_path / name, "cpu")


def test_the_shipped_weights_keep_to_their_size():
    sizes = [path.stat().st_size for path in SHIPPED_WEIGHTS.iterdir()]
    assert sum(sizes) <= 120_000_000
    assert max(sizes) <= 50_000_000


def test_names_in_a_padded_batch_are_those_of_one_by_one():
    names, texts = Names(SHIPPED_WEIGHTS, "cpu"), ["wi-fi", "erase all data (factory reset)", "ok"]
    assert np.allclose(names.encode_together(texts), names.vectors(texts), atol=0.01)


def test_a_name_has_the_same_bits_whatever_was_asked_with_it():
    names = Names(SHIPPED_WEIGHTS, "cpu")
    texts = ["ok", "cancel", "wi-fi", "dark theme", "erase all data (factory reset)", *map("row {}".format, range(40))]
    assert np.array_equal(names.encode(texts)[:8], [names.encode([text])[0] for text in texts[:8]])


def test_callers_that_wait_are_served_by_one_call():
    calls, entered, go_on = [], threading.Event(), threading.Event()

    def work(texts):
        calls.append(sorted(texts))
        entered.set()
        go_on.wait()
        return [text.upper() for text in texts]

    batcher = Batcher(work)
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(batcher, ["a"])]
        entered.wait()
        replies += [pool.submit(batcher, ["b", "c"]), pool.submit(batcher, ["c", "d"])]
        while len(batcher._waiting) < 2:
            go_on.wait(0.001)
        go_on.set()
    assert [reply.result() for reply in replies] == [["A"], ["B", "C"], ["C", "D"]]
    assert calls == [["a"], ["b", "c", "d"]]
