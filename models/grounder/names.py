"""Vectors of English names, for the ranker and the policies."""

from pathlib import Path

from models.runtime.encoding import TextEncoder, first_ids
from models.runtime.sessions import Provider
from models.runtime.tokens import Tokens, load_tokens

NAMES_FILE = "names.onnx"
MOST_TOKENS = 16


def token_ids(tokens: Tokens, text: str) -> list[int]:
    return first_ids(tokens, text, MOST_TOKENS)


class Names(TextEncoder):
    def __init__(self, folder: Path, provider: Provider = "auto", capacity: int = 8192) -> None:
        super().__init__(folder / NAMES_FILE, load_tokens(folder), MOST_TOKENS, provider, capacity)
