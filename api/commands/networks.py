"""Loads the networks on another thread, while a command imports and opens the rest of what it needs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

from models.extractor import Extractor
from models.grounder.grounder import Grounder
from models.runtime.sessions import SHIPPED_WEIGHTS, Provider


class Networks:
    """onnxruntime loads outside Python's lock. Asking for a network waits for it, and raises if it can't be loaded."""

    def __init__(self, folder: Path | None, provider: Provider, *, grounds: bool = True) -> None:
        """Unless the command `grounds`, the grounder is not loaded ahead."""
        self.folder = folder or SHIPPED_WEIGHTS
        # One thread, as the two share a tokenizer that is loaded once.
        loader = ThreadPoolExecutor(1, "loading")
        self._extractor = loader.submit(Extractor, self.folder, provider).result
        load_grounder = partial(Grounder, self.folder, provider)
        self._grounder: Callable[[], Grounder] = loader.submit(load_grounder).result if grounds else load_grounder
        loader.shutdown(wait=False)

    @property
    def extractor(self) -> Extractor:
        return self._extractor()

    @cached_property
    def grounder(self) -> Grounder:
        return self._grounder()
