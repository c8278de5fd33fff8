"""What fills the templates' holes: real labels and app names, and awkward values to type."""

import html
import random
import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from models.step import words
from models.training.extraction.examples import Example, spans_of
from models.training.extraction.texts.grammar import Fillers, rules, write
from models.training.rows import Row, read_rows

SCREEN_WORDS = re.compile(r' (?:text|content-desc)="([^"]{2,45})"')
LABEL = re.compile(r"[A-Z0-9][\w&,'/%+() -]*[\w)%]", re.A)
SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Z][^.!?\n*`<>\[\]]{15,140}[.!?](?= |$)")
HEADING = re.compile(r"^#+ ([A-Z][\w ,?'-]{3,60})$", re.M)
LONGEST_LABEL = 6
ALPHABETS = (
    "אבגדהוזחטיכלמנסעפצקרשת",
    "你好世界東京天気谢明日",
    "приветмсказ",
    "مرحباسلكتن",
    "😀🎉👍🔥🍕",
    "äöüßéèñçaeiolnrst",
    "नमसतकरद",
    "안녕하세요",
)


@dataclass(frozen=True, slots=True)
class Vocabulary:
    written_labels: Sequence[str]
    shown_labels: Sequence[str]
    apps: Sequence[str]
    icons: Sequence[str]
    values: Sequence[str]
    places: Sequence[str]
    idle: Sequence[str]
    """Real sentences that hold no step."""
    headings: Sequence[str]


def is_label(text: str) -> bool:
    return bool(LABEL.fullmatch(text)) and len(text.split()) <= LONGEST_LABEL and "  " not in text


def is_one_label(text: str) -> bool:
    return is_label(text) and not re.search(" (or|to) ", text)


def read_vocabulary(examples: Sequence[Example], data: Path | None) -> Vocabulary:
    """From labelled texts, a few words of the templates' own, and the data sets if there are any."""

    def rows(name: str) -> list[Row]:
        return read_rows(data, name, "train") if data else []

    steps = [step for example in examples for step in example.labels["steps"] if not step.needs_input]
    shown = {html.unescape(found) for row in rows("screens/screens") for found in SCREEN_WORDS.findall(row["xml"])}
    written = {words(step.target) for step in steps if step.kind in ("tap", "on", "off", "toggle")}
    written |= {label for row in rows("screens/wordings") for label in (row["label"], *row["same"], *row["different"])}
    commands = rows("howto/androidcontrol")
    apps = {row["argument"] for row in commands if row["action"] == "open_app"}
    apps |= {words(step.target).removesuffix(" app") for step in steps if step.kind == "open"}
    values = {row["argument"].strip(" .") for row in commands if row["action"] == "input_text"}
    icons = {name for row in rows("screens/icons") for name in row["names"]}
    places = {words(step.context) for step in steps}
    return Vocabulary(
        written_labels=sorted(filter(is_one_label, {*written, *rules()["button"]})),
        shown_labels=sorted(filter(is_label, {*shown, *rules()["tricky"]})),
        apps=sorted(filter(is_label, {*apps, *rules()["stock_app"]})),
        icons=sorted(name for name in {*icons, *rules()["stock_icon"]} if name.islower()),
        values=sorted(filter(None, {*values, *rules()["phrase"]})),
        places=sorted({place[0].lower() + place[1:] for place in {*places, "At the top"} if is_label(place)}),
        idle=sorted({"That is all.", *(sentence for example in examples for sentence in _idle_sentences(example))}),
        headings=sorted({"Settings", *(title for example in examples for title in HEADING.findall(example.text))}),
    )


def _idle_sentences(example: Example) -> list[str]:
    """Those without a word of command, since one that is no step only in its own text would teach the wrong thing."""
    spans = [span for step in example.labels["steps"] for span in spans_of(step) if span]
    return [
        match[0]
        for match in SENTENCE.finditer(example.text)
        if re.match(r"(?:The|This|These|Your?|It|A|An|There|Some|That)\b", match[0])
        and not re.search(r"\b(?:tap|select|click|press|choose|open|enter|should|must)\b", match[0], re.I)
        and not any(span.start < match.end() and match.start() < span.end for span in spans)
    ]


def make_fillers(vocabulary: Vocabulary) -> Fillers:
    group: list[str] = []
    closers: list[str] = []

    def one_of(options: Sequence[str]) -> Callable[[random.Random], str]:
        return lambda rng: rng.choice(options)

    def label(rng: random.Random) -> str:
        chosen = rng.choice(vocabulary.written_labels if rng.random() < 0.6 else vocabulary.shown_labels)
        return chosen.replace(" & ", " and ") if rng.random() < 0.3 else chosen

    def member(rng: random.Random) -> str:
        group[:] = rng.choice(rules()["groups"]).split("|")
        return rng.choice(group)

    def bracket(rng: random.Random) -> str:
        opener, closers[:] = rng.choice([("[", ["]"]), ("[", ["]"]), ("<", [">"]), ("{", ["}"])])
        return opener

    def value_words(rng: random.Random) -> str:
        return rng.choice(vocabulary.values if rng.random() < 0.6 else rules()["phrase"]).rstrip(".!?")

    def bare_value(rng: random.Random) -> str:
        return rng.choices([value_words, _number, _address, _noise, _foreign, label], [8, 4, 3, 3, 1, 1])[0](rng)

    def value(rng: random.Random) -> str:
        return write(rng.choice(["phrase", "order"]), rng, fillers).text if rng.random() < 0.3 else bare_value(rng)

    fillers: Fillers = {
        "label": label,
        "member": member,
        "sibling": one_of(group),
        "bracket": bracket,
        "bracket_end": one_of(closers),
        "value_words": value_words,
        "bare_value": bare_value,
        "value": value,
        "number": _number,
        "noise": _noise,
        "app": one_of(vocabulary.apps),
        "icon": one_of(vocabulary.icons),
        "real_place": one_of(vocabulary.places),
        "idle": one_of(vocabulary.idle),
        "heading": one_of(vocabulary.headings),
    }
    return fillers


def _number(rng: random.Random) -> str:
    shapes = "# ## ## ### #### ###### ##.# #.## #,### #,###.## $## ##% ###-#### (###)~###-#### +#~###~###~#### ##:## -#"
    shape = rng.choice([*shapes.split(), "##/##/20##", "20##-##-##", "192.168.#.##", "*#?", "##~kg", "#,#"])
    return "".join(rng.choice(string.digits) if mark == "#" else mark for mark in shape).replace("~", " ").rstrip("?")


def _word(rng: random.Random) -> str:
    return str(rng.choice(re.findall(r"[a-z]{2,}", " ".join(rng.choices(rules()["phrase"], k=4)).lower())))


def _address(rng: random.Random) -> str:
    shapes = "W@W.com W.W@example.org W+W@W.co.uk www.W.com W.org https://W.com/W?q=W&W=1 W_W.txt @W #W W.W.net/W W-W_2"
    return re.sub("W", lambda _: _word(rng), rng.choice(shapes.split()))


def _noise(rng: random.Random) -> str:
    """Passwords, codes and lines of shell."""

    def chunk() -> str:
        word, mark, digits = _word(rng), rng.choice("!@#$%&*_-+=/\\|~^"), str(rng.randrange(10 ** rng.randint(1, 4)))
        scrambled = "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(1, 8)))
        plain = [word + digits, word.title() + mark + digits, scrambled + mark + word, scrambled, digits + mark]
        return rng.choice(
            [
                *plain,
                *plain,
                f"$({word})",
                mark + digits,
                f"{digits}{mark}{word[0]}",
                f"{word}'s",
                word[0] + mark + word,
            ]
        )

    text = chunk()
    for _ in range(rng.choice([0, 0, 0, 1, 2, 4, 5])):
        joint = rng.choice([" ", " ", " ", "; ", " & ", " | ", " && ", f' "{_word(rng)}" ', " -", ", "])
        text += joint + rng.choice([chunk(), chunk(), rng.choice(["echo", "ls", "cat", "rm"]) + " " + chunk()[0]])
    return text


def _foreign(rng: random.Random) -> str:
    parts = ["".join(rng.choices(rng.choice(ALPHABETS), k=rng.randint(1, 6))) for _ in range(rng.randint(1, 3))]
    return " ".join(parts) + rng.choice(["", "", "!"])
