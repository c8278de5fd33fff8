"""The ONNX models beside the same weights in PyTorch eager, with the same code around them and one thread each."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import Mock
from zipfile import ZipFile

import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from benchmarks.errands import errand
from benchmarks.serving import serving
from benchmarks.timing import Row, milliseconds, side_by_side
from emulator.action import Action
from emulator.android import AndroidDevice
from emulator.screen import Screen
from emulator.screenshots import decode
from emulator.virtual import AdbServer, VirtualPhone
from models.extractor import EXTRACTOR_FILE, Extractor
from models.grounder.grounder import GROUNDER_FILE, Grounder
from models.grounder.names import NAMES_FILE
from models.grounder.second_look import SECOND_LOOK_FILE
from models.runtime.sessions import SHIPPED_WEIGHTS, Provider
from models.screen.objects import objects_of
from models.step import Step, step_to_ground
from models.training.config import CONFIG
from models.training.encoder import Encoder
from models.training.export import restore
from models.training.extraction.network import LAYERS, Network
from models.training.grounding.network import GroundingNetwork, NameEncoder
from models.training.grounding.second_look import restored_second_look
from models.training.rows import read_file

COUNT = 100
_VNNI = ("avx512_vnni", "avx_vnni")
Case = tuple[Step, str]
_CACHED = type(lru_cache(str))


class Eager:
    """Stands in for a Graph."""

    def __init__(self, module: torch.nn.Module, device: str) -> None:
        self._module, self._device = module.eval().to(device), device

    @torch.inference_mode()
    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs = self._module(**{name: torch.from_numpy(value).to(self._device) for name, value in inputs.items()})
        return [output.cpu().numpy() for output in (outputs if isinstance(outputs, tuple) else [outputs])]


def eager_models(device: str) -> tuple[Extractor, Grounder]:
    torch.set_num_threads(1)
    extractor: Any = Extractor(provider="cpu")
    grounder: Any = Grounder(provider="cpu")
    for served, module, file in (
        (extractor, Network(Encoder(LAYERS)), EXTRACTOR_FILE),
        (grounder, GroundingNetwork(), GROUNDER_FILE),
        (grounder.names, NameEncoder(Encoder()), NAMES_FILE),
    ):
        restore(module, SHIPPED_WEIGHTS / file)
        served._graph = Eager(module, device)
    grounder._second_look._graph = Eager(restored_second_look(SHIPPED_WEIGHTS / SECOND_LOOK_FILE), device)
    # Each call costs PyTorch more, so on a CPU it is fastest with fewer and more padded batches than ours.
    in_batches = partial(grounder.names.encode_by_length, lengths_together=4)
    grounder.names.encode = in_batches if device == "cpu" else grounder.names.encode_together
    return extractor, grounder


def ground(grounder: Any, case: Case, *, cached: bool) -> object:
    """From the XML on, as POST /ground does."""
    if not cached:
        grounder.names.cache.clear()
    return grounder.ground(case[0], Screen(case[1]))


def model_rows(texts: list[str], cases: list[Case], provider: Provider = "cpu") -> Iterator[Row]:
    extractor, grounder = Extractor(provider=provider), Grounder(provider=provider)
    slow_extractor, slow_grounder = eager_models(provider)
    goal = 3 if provider == "cpu" and any(torch.cpu.get_capabilities().get(name) for name in _VNNI) else 2
    ours, theirs = side_by_side(extractor.extract, slow_extractor.extract, texts)
    yield Row("extraction, one instruction", ours, "PyTorch eager", theirs, goal)
    caches = _caches_of_words()

    def timed(grounder: Grounder, case: Case, *, seen: bool = False) -> float:
        # Both sides share these caches, so whichever went second would find its work done.
        for cache in caches:
            cache.cache_clear()
        grounder.names.cache.clear()
        if seen:
            # Another step on the same screen: its labels are known, and the step's own words are not.
            ground(grounder, (Step("tap").aimed_at("OK"), case[1]), cached=True)
        return milliseconds(partial(ground, cached=True), grounder, case)

    turns = [(timed(grounder, case), timed(slow_grounder, case), timed(grounder, case, seen=True)) for case in cases]
    new, eager, seen = zip(*turns[1:], strict=True)
    yield Row("grounding, all-new labels", new, "PyTorch eager, no cache", eager, goal)
    yield Row(
        "grounding, an app seen before", seen, "PyTorch eager, no cache", eager, 10 if provider == "cpu" else goal
    )


def _caches_of_words() -> set[Any]:
    """The bounded caches of `models`. Those without a bound hold what is loaded once."""
    modules = [module for name, module in sys.modules.items() if name.startswith("models.")]
    functions = {value for module in modules for value in vars(module).values() if isinstance(value, _CACHED)}
    return {function for function in functions if function.cache_info().maxsize}


def rows(data: Path | None) -> Iterator[Row]:
    texts, cases = samples(data)
    yield from model_rows(texts, cases)
    if data:
        for cached, what in ((False, "all-new labels"), (True, "an app seen before")):
            times = _hardest(data, cached=cached)
            yield Row(f"a second look and a screenshot, {what}", times, "the limit", [80], 1, faster=False)
    pretrained = CONFIG.pretrained.extractor
    tokenizer = AutoTokenizer.from_pretrained(pretrained.name, revision=pretrained.revision)
    bare = AutoModel.from_pretrained(pretrained.name, revision=pretrained.revision).eval()
    with tempfile.TemporaryDirectory() as folder, AdbServer({}) as none, serving(none, Path(folder)) as (_, http):
        ours, theirs = side_by_side(
            lambda text: http.post("/plan", json={"instruction": text}).raise_for_status(),
            torch.inference_mode()(lambda text: bare(**tokenizer(text, return_tensors="pt", truncation=True))),
            texts,
        )
    yield Row("`/plan` over HTTP", ours, "one bare eager pass of MiniLM-L12", theirs, 2)
    ours, theirs = side_by_side(
        lambda text: subprocess.run([sys.executable, "-m", "api", "plan", text], check=True, capture_output=True),
        lambda _: subprocess.run([sys.executable, "-c", "import torch, transformers"], check=True),
        texts[:11],
    )
    yield Row("`tapwise plan`, start to answer", ours, "`import torch, transformers`", theirs, 3)


def _hardest(data: Path, *, cached: bool) -> list[float]:
    """The times of those steps about wordless icons that take both, from the XML and the picture's file on."""
    extractor = Extractor(provider="cpu")
    grounder: Any = Grounder(provider="cpu")
    grounder._second_look._graph = look = Mock(wraps=grounder._second_look._graph)
    dumps = {row["id"]: row["xml"] for row in read_file(data / "screens/screens.jsonl.gz")}
    times = []
    with ZipFile(data / "screens/pictures.zip") as pictures:
        for row in read_file(data / "tasks/icons.jsonl.gz"):
            step = step_to_ground(row["text"], extractor.extract(row["text"]))
            screenshot = Mock(wraps=partial(decode, pictures.read(f"{row['screen']}.webp")))
            grounder.names.cache.clear()
            if cached:
                grounder.ground(Step("tap").aimed_at("OK"), Screen(dumps[row["screen"]]))
            look.reset_mock()
            taken = milliseconds(Screen, dumps[row["screen"]])
            taken += milliseconds(grounder.ground, step, Screen(dumps[row["screen"]]), screenshot)
            times += [taken] * (look.called and screenshot.called)
    return times


def samples(data: Path | None) -> tuple[list[str], list[Case]]:
    """Texts of the test split and screens of dev apps; without a data folder, those of the demo phone."""
    chance = random.Random(0)
    if data:
        texts = [row["text"] for row in read_file(data / "howto/androidhowto.jsonl.gz") if row["split"] == "test"]
        screens = read_file(data / "screens/screens.jsonl.gz")
        dumps = chance.sample(
            [row["xml"] for row in screens if (row["split"], row["geometry"]) == ("dev", "recorded")], COUNT
        )
    else:
        texts, dumps = [errand(chance).text for _ in range(COUNT)], list(_demo_dumps())
    labels = [[thing.label for thing in objects_of(Screen(xml)) if thing.label] or ["OK"] for xml in dumps]
    steps = [Step("tap").aimed_at(f"{chance.choice(some)} button") for some in labels]
    return texts[:COUNT], list(zip(steps, dumps, strict=True))


def _demo_dumps() -> Iterator[str]:
    with AdbServer({"demo": VirtualPhone(start="com.android.settings")}) as server:
        device = AndroidDevice("demo", adb=server.address)
        for row in [thing for thing in objects_of(device.observe()) if thing.role == "row" and thing.point]:
            device.perform(Action("CLICK", row.point))
            yield device.observe().xml
            device.perform(Action("KEY", text="back"))
