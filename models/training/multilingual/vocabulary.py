"""Prunes the pretrained model's 250,000 word pieces to those that phones in sixteen languages need."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from models.languages.encoder import TABLE_FILE, TOKENIZER_FILE, readable
from models.runtime.tokens import HALF_ROW, MIDDLE, WIDTH, load_tokens
from models.training.config import Pretrained
from models.training.tokens import pretrained_tokenizer, pretrained_vectors

PIECES = 64_000
_SPECIAL = ("<s>", "<pad>", "</s>", "<unk>")
_SCRIPTS = re.compile(
    "[▁!-~¡-ÿăąćđęğĩıłńœśşũźżơưẠ-ỹа-яё\u0600-\u0670\u0900-\u097f\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7af₹€→✓]+"
)
_MODELS = Path(__file__).parents[2]
_WRITTEN = ("training/risk/written/*.txt", "languages/*.*", "english/*.txt", "training/grounding/written/wordings.txt")


def write_vocabulary(folder: Path, pretrained: Pretrained, texts: Iterable[str], size: int = PIECES) -> None:
    """Keep the single characters, the pieces of `texts` and of the project's word lists, and then the most frequent."""
    casings = defaultdict(list)
    for row, (piece, score) in enumerate(_pretrained_pieces(pretrained)):
        if piece != "<mask>" and (folded := readable(piece)) and " " not in folded:
            casings[folded].append((score, row))
    scores = {piece: float(np.logaddexp.reduce([score for score, _ in rows])) for piece, rows in casings.items()}
    written = (path.read_text(encoding="utf-8") for pattern in _WRITTEN for path in _MODELS.glob(pattern))
    words = {word for text in (*texts, *written) for word in text.split()}
    whole = _tokenizer(scores)
    used = {whole.id_to_token(one) for word in words for one in whole.encode(readable(word)).ids}
    known = [piece for piece in scores if piece not in _SPECIAL and (piece in used or _SCRIPTS.fullmatch(piece))]
    known.sort(key=lambda piece: (piece not in used and len(piece) > 1, -scores[piece]))
    kept = [*_SPECIAL, *known][:size]
    _tokenizer({piece: round(scores[piece], 2) for piece in kept}).save(str(folder / TOKENIZER_FILE), pretty=False)
    vectors = pretrained_vectors(pretrained)
    np.save(folder / TABLE_FILE, _in_four_bits(vectors[[max(casings[piece])[1] for piece in kept]]))


def common_words(folder: Path, pretrained: Pretrained) -> list[str]:
    """The English words that the pretrained model saw more often in lower case than with a capital."""
    scores, english = dict(_pretrained_pieces(pretrained)), load_tokens(folder).tokenizer.get_vocab()
    return [word for word in english if scores.get(f"▁{word}", -99) > scores.get(f"▁{word.title()}", -99)]


def _pretrained_pieces(pretrained: Pretrained) -> list[tuple[str, float]]:
    """Each with its log probability."""
    tokenizer = json.loads(pretrained_tokenizer(pretrained).to_str())
    return [(piece, score) for piece, score in tokenizer["model"]["vocab"]]


def _tokenizer(scores: dict[str, float]) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram(list(scores.items()), _SPECIAL.index("<unk>")))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    ends = [(piece, _SPECIAL.index(piece)) for piece in ("<s>", "</s>")]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", "<s> $A </s> </s> $B </s>", ends)
    return tokenizer


def _in_four_bits(vectors: NDArray[np.float32]) -> NDArray[np.void]:
    """Each row takes the scale that loses least, which clips its few largest values."""
    table, least = np.zeros(len(vectors), HALF_ROW), np.full(len(vectors), np.inf)
    for share in np.linspace(0.4, 1, 13, dtype=np.float32):
        scale = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9) * share / MIDDLE
        values = np.rint(vectors / scale + MIDDLE).clip(0, 15)
        loss = np.square((values - MIDDLE) * scale - vectors).sum(axis=1)
        better, least = loss < least, np.minimum(loss, least)
        table["scale"][better] = scale[better, 0]
        table["halves"][better] = (values[:, : WIDTH // 2] + 16 * values[:, WIDTH // 2 :])[better]
    return table
