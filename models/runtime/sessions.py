"""The one place that opens an ONNX session, and checks which provider it really got."""

import ctypes
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy
from numpy.typing import NDArray

from emulator.errors import ProviderError, WeightsError
from models.runtime.heap import release_freed, release_now_and_then

# onnxruntime reads this as it is imported, and would otherwise report its use over the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Provider = Literal["auto", "cuda", "cpu"]

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights"
CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"


class Graph:
    """An ONNX file with int8 weights: multiplied as int8 on the CPU, and expanded to floats at load for CUDA."""

    def __init__(self, path: Path, provider: Provider = "auto") -> None:
        session, failure = None, ""
        if provider != "cpu" and _has_cuda_driver():
            try:
                session = _warmed_up(_open(path, CUDA))
            # An old driver, a full or hidden GPU, or one without kernels: onnxruntime has no class for these.
            except Exception as error:
                failure = f" It said: {error}"
        if session is None or session.get_providers()[0] != CUDA:
            # Tried even if CUDA is a must, as it tells damaged weights from a GPU that won't work.
            with loading(path):
                session = _open(path, CPU)
            if provider == "cuda":
                raise ProviderError(
                    "CUDA was asked for, but onnxruntime could not start it. It needs an NVIDIA GPU from 2018 or later "
                    "with free memory, driver 580 or later, and the libraries of the extra 'cuda'. Install those, or "
                    f"use --provider cpu.{failure}"
                )
            if failure:
                logging.getLogger("tapwise").warning("%s runs on the CPU, as CUDA failed.%s", path.name, failure)
        # Loading holds the weights several times over.
        release_freed()
        self._session = session
        self.provider: str = session.get_providers()[0]

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(None, inputs)
        release_now_and_then()
        return outputs


def session_options(provider: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Runs on different phones are parallel already, and a pool of spinning threads would only take their cores.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    # It would keep a plan of its buffers for each shape of input that it has ever seen.
    options.enable_mem_pattern = False
    if provider == CUDA:
        # Lets constant folding turn the int8 weights into floats, as CUDA has no fast int8 path.
        options.add_session_config_entry("session.disable_quant_qdq", "1")
    return options


def _open(path: Path, provider: str) -> Any:
    # On the CPU the fused residual-and-norm kernel is slower than the two apart.
    unfused = ["SkipLayerNormFusion"] if provider == CPU else []
    return onnxruntime.InferenceSession(
        path, session_options(provider), providers=[provider], enable_fallback=0, disabled_optimizers=unfused
    )


def _warmed_up(session: Any) -> Any:
    """A GPU for which the wheel has no kernels fails only at its first inference."""
    inputs = {}
    for one in session.get_inputs():
        kind = numpy.dtype("float32" if one.type == "tensor(float)" else one.type.removeprefix("tensor(")[:-1])
        shape = [size if isinstance(size, int) else 2 for size in one.shape]
        # Zero is an index into any table, and ones leave nothing masked.
        inputs[one.name] = numpy.full(shape, kind.kind != "i", kind)
    session.run(None, inputs)
    return session


@contextmanager
def loading(path: Path) -> Iterator[None]:
    # onnxruntime and tokenizers raise no narrower class for a file that is missing or damaged.
    try:
        yield
    except Exception as error:
        raise WeightsError(f"{path} can't be loaded: {error} Give --models a whole folder of weights.") from error


@cache
def _has_cuda_driver() -> bool:
    """onnxruntime lists CUDA on any machine, and only logs an error where it can't start."""
    if CUDA not in onnxruntime.get_available_providers():
        return False
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    # It prints each library that is missing, and standard output may be JSON or an MCP stream.
    with redirect_stdout(io.StringIO()):
        onnxruntime.preload_dlls()
    return True
