"""What the extractor's weights take from the code."""

from functools import cache

from tokenizers import Tokenizer, models, pre_tokenizers

from models.extractor.decoding import (
    AFTER,
    CONVENTIONS,
    EXPECT,
    EXPECTS,
    FIELDS,
    KINDS,
    NEEDS_INPUT,
    ROLES,
    TARGET_END,
    WHENS,
)
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import clean
from models.extractor.text.pieces import BLOCK_KINDS, features_of, windows_of
from models.runtime.manifest import Fit, digest

_EXAMPLE = """# Sync

Tap "Wi-Fi" and then OK.

1. Open **Settings** > *Accounts*.
   - Type `ada` in [Name](name.md).
      - Wait.

Step 2: Go back.

> Sync may take a while. Tap ![gear](gear.png).

| Tab | Does |
| --- | --- |
| Mail | syncs |

```
adb sync
```
"""


@cache
def extractor_fit() -> Fit:
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    (window,) = windows_of(clean(read_markup(_EXAMPLE)), tokenizer)
    return {
        "kinds of step": digest(KINDS, WHENS, EXPECTS, FIELDS, CONVENTIONS),
        "places of outputs": digest(NEEDS_INPUT, EXPECT, TARGET_END, AFTER),
        "roles of clauses": digest(ROLES),
        "features of text": digest(BLOCK_KINDS, features_of(window.bits).tolist()),
    }
