"""Vectors of English names, for the ranker and the policies."""

from pathlib import Path

from models.runtime.encoding import TextEncoder, first_ids
from models.runtime.manifest import Fit, digest, verify
from models.runtime.sessions import Provider
from models.runtime.tokens import Tokens, load_tokens
from models.wording import wording

NAMES_FILE = "names.onnx"
MOST_TOKENS = 16


def token_ids(tokens: Tokens, text: str) -> list[int]:
    return first_ids(tokens, text, MOST_TOKENS)


def names_fit() -> Fit:
    return {"spellings of names": digest(wording("Wi‑Fi & Café (2)…").plain, MOST_TOKENS)}


class Names(TextEncoder):
    def __init__(self, folder: Path, provider: Provider = "auto", capacity: int = 8192) -> None:
        verify(folder, "names", names_fit)
        super().__init__(folder / NAMES_FILE, load_tokens(folder), MOST_TOKENS, provider, capacity)
