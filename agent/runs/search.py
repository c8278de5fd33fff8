"""The words by which a run is found, and the SQL that finds them.

They are one plain row a run. A full-text index would keep the words of a deleted or newly masked run in its segments.
"""

import unicodedata

TABLE = """CREATE TABLE IF NOT EXISTS search (
    number INTEGER PRIMARY KEY REFERENCES runs (number) ON DELETE CASCADE, device TEXT, words TEXT NOT NULL
)"""


def _field(column: str, path: str) -> str:
    """A damaged row must not keep the journal from opening."""
    return f"iif(json_valid({column}), json_extract({column}, '$.{path}'), NULL)"


_PARTS = "FROM parts WHERE run = runs.id AND part"
_SPANS = f"ifnull({_field('body', 'target.text')}, '') || ' ' || ifnull({_field('body', 'argument.text')}, '')"
_TEXT = f"SELECT {_field('body', 'instruction')} {_PARTS} = 'rest'"
_STEPS = f"SELECT group_concat({_SPANS}, ' ') {_PARTS} = 'steps'"
_DEVICE, _TITLE, _ERROR = (_field("summary", path) for path in ("device", "title", "error.message"))
NOTE = f"""INSERT OR REPLACE INTO search
SELECT number, {_DEVICE}, words_of(id, {_DEVICE}, {_TITLE}, {_ERROR}, ifnull(({_TEXT}), ({_STEPS}))) FROM runs WHERE"""
"""To be followed by a condition. It reads what is stored, which is masked already."""


def words_of(*texts: object) -> str:
    """Each once, so that a long how-to takes little room."""
    return " ".join(terms_of(" ".join(str(text) for text in texts if text)))


def terms_of(text: str) -> list[str]:
    """Without regard to case or accents. Any other character stands for itself."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.encode(errors="replace").decode())
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return list(dict.fromkeys(text.casefold().replace("\0", " ").split()))
