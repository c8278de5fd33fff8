"""Names to build commands from: other wordings of labels, look-alikes, and the targets of real how-tos."""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random

from models.english.synonyms import Synonyms, groups
from models.screen.objects import ScreenObject, objects_of
from models.step import Step, words
from models.training.grounding.corpus import Corpus, labelled_step
from models.training.rows import Row
from models.wording import identifier_words, word_set, wording

_QUALIFIERS = sorted(
    word_set(
        "calling scanning history usage sharing manager saver preferences access backup sync alerts volume style size "
        "level timeout lock limit help shortcut format password address hotspot direct assistant schedule protection "
        "all later feedback account"
    )
)
_MODIFIERS = sorted(
    word_set("Advanced Private Saved Emergency Adaptive Automatic Mobile Reset Recent Smart Work Other")
)


def read_wordings(path: Path) -> list[Row]:
    """Those that come with the project, in the form of `screens/wordings`."""
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("# ")]
    return [
        {"label": label, "same": same.split("; "), "different": different.split("; "), "intent": ""}
        for label, same, different in (re.split(" [=!] ", line) for line in lines)
    ]


class LabelVocabulary:
    def __init__(self, corpus: Corpus, screens: list[Row]) -> None:
        self.labels: dict[str, list[str]] = defaultdict(list)
        """Of the things that can be touched, by app."""
        seen, siblings = set(), set()
        for row in screens:
            objects = objects_of(corpus.screen(row["id"]))
            brief = [
                o for o in objects if o.source == "text" and o.touchable and o.place == "app" and len(o.label) < 22
            ]
            siblings |= {(one.label, other.label) for one, other in pairwise(brief) if one.role == other.role}
            for found in objects:
                seen |= {wording(found.label).key, wording(identifier_words(found.node.resource_id)).key}
                if found.touchable and found.place == "app" and found.source in ("text", "description"):
                    self.labels[row.get("package", "")].append(found.label[:60])
        self.siblings = sorted(pair for pair in siblings if all(label.replace(" ", "").isalpha() for label in pair))
        """Labels that stand next to each other, and so are of one kind and not the same."""
        self.all_labels = sorted({label for labels in self.labels.values() for label in labels})
        # Entries for labels that only held-out screens have would flatter the figures on those screens.
        self.wordings = [row for row in corpus.rows("screens/wordings") if wording(row["label"]).key in seen]
        self.wordings += read_wordings(Path(__file__).with_name("written") / "wordings.txt")
        self._wordings = {wording(row["label"]).key: row for row in reversed(self.wordings)}
        self.icons: dict[str, list[str]] = {}
        for row in corpus.rows("screens/icons"):
            value = identifier_words(row["value"]) if row["attribute"] == "resource-id" else row["value"]
            if value and wording(value).key in seen:
                self.icons.setdefault(wording(value).plain, []).extend(row["names"])
        self._groups: dict[tuple[str, str], list[Synonyms]] = defaultdict(list)
        for group in groups():
            for rank, name in enumerate(group.names):
                self._groups[wording(name).key, group.section] += [group] * (4 if rank == 0 else 1)
        self.steps: list[Step] = [
            labelled_step(row["text"], step)
            for row in corpus.rows("howto/steps")
            if row["split"] == "train"
            for step in row["labellings"][0]
            if step["target"] and step["kind"] in ("tap", "on", "off", "toggle") and not step["needs_input"]
        ]
        self.contexts = [words(step.context) for step in self.steps if step.context]
        self.contexts = [
            text for text in self.contexts if not re.search("top|bottom|left|right|next|upper", text, re.I)
        ]

    def other_names(self, found: ScreenObject) -> list[str]:
        """What else a person might call it."""
        label, pictured = wording(found.label), found.role in ("icon", "tab") or found.source != "text"
        names = list(self._wordings.get(label.key, {}).get("same", ()))
        if pictured:
            names += 2 * self.icons.get(label.plain, [])
            names += self.icons.get(identifier_words(found.node.resource_id), []) if found.source != "text" else []
        for section in ("names", "icons")[: 1 + pictured]:
            listed = self._groups.get((label.key, section), [])
            names += [name for group in listed for name in group.names[:6]][:: max(len(listed) // 2, 1)]
        if pictured and not names:
            # "More options for Good Vibes" is three dots too.
            runs = [label.words[start : start + size] for size in (3, 2, 1) for start in (0, len(label.words) - size)]
            holding = next(filter(None, (self._groups.get(("".join(run), "icons")) for run in runs)), [])
            names = [name for group in holding[:1] for name in group.names[:6]]
        return [name for name in names if wording(name).key != label.key]

    def intent(self, label: str) -> str:
        return str(self._wordings.get(wording(label).key, {}).get("intent") or "")

    def look_alike(self, label: str, random: Random) -> str:
        """A label that is easily taken for this one, and is another thing."""
        different = self._wordings.get(wording(label).key, {}).get("different")
        if different and random.random() < 0.7:
            return str(random.choice(different))
        if re.search(r"\d", label):
            return re.sub(r"\d+", lambda number: random.choice(("1", "2")) + number[0], label, count=1)
        parts = label.split()
        if len(parts) > 1 and random.random() < 0.6:
            parts[random.choice((0, -1, -1))] = random.choice(random.choice(self.all_labels).split() or _QUALIFIERS)
            return " ".join(parts)
        if random.random() < 0.7:
            return f"{label} {random.choice(_QUALIFIERS)}"
        return f"{random.choice(_MODIFIERS)} {label}"
