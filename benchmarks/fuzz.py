"""Fuzzes the readers of screens and of TFRecords with atheris. Anything but a TapwiseError, or a hang, is a finding."""

import argparse
import io
import random
import string
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["emulator", "models"]):
    from emulator.errors import TapwiseError
    from emulator.screen import Screen
    from models.records.example import serialised
    from models.records.pixelhelp import pixelhelp_task
    from models.records.subtokens import SubtokenVocabulary
    from models.records.tfrecord import framed, payloads
    from models.screen.objects import objects_of

_SEEDS = 24
_PIECES = ["<pad>_", "<EOS>_", "tap_", "type_", *string.ascii_lowercase, *string.digits, *"\\;_ ."]
_VOCABULARY = SubtokenVocabulary(io.BytesIO("\n".join(f"'{piece}'" for piece in _PIECES).encode()))
_CLASSES = ("TextView", "EditText", "Switch", "CheckBox", "ImageView", "Button", "ListView", "SeekBar", "FrameLayout")
_FLAGS = ("clickable", "long-clickable", "checkable", "scrollable", "password", "focused")
_IDS = ("title", "summary", "tab_home", "btnAdd", "status_bar", "inputArea", "design_bottom_sheet")
_PACKAGES = ("com.app", "com.android.systemui", "com.google.android.inputmethod.latin", "com.permissioncontroller")


def read_screen(data: bytes) -> None:
    with suppress(TapwiseError):
        screen = Screen(data.decode(errors="surrogateescape"))
        assert screen.id
        objects_of(screen)


def read_records(data: bytes) -> None:
    """Once as a file, and once as a payload, as no mutation gets past the checksums."""
    for content in (data, framed(data)):
        with suppress(TapwiseError):
            for _, payload in payloads(io.BytesIO(content)):
                task = pixelhelp_task(payload, _VOCABULARY)
                for action in task.actions:
                    objects_of(task.screen_of(action))


def seed_screen(chance: random.Random) -> bytes:
    def node(depth: int, package: str, left: int, top: int, right: int, bottom: int) -> str:
        count = chance.randint(0, 3) if depth < 3 else 0
        edges = [top + (bottom - top) * index // max(count, 1) for index in range(count + 1)]
        inside = [node(depth + 1, package, left + 9, edges[i], right, edges[i + 1]) for i in range(count)]
        flags = " ".join(f'{flag}="true"' for flag in chance.sample(_FLAGS, chance.randint(0, 2)))
        words = f'{chance.choice(["text", "content-desc", "hint"])}="{chance.choice(["", "Wi-Fi", "On", "a&#10;b"])}"'
        return (
            f'<node class="android.widget.{chance.choice(_CLASSES)}" package="{package}" {words} {flags} '
            f'resource-id="android:id/{chance.choice(_IDS)}" drawing-order="{chance.randint(0, 3)}" '
            f'bounds="[{left},{top}][{right},{bottom}]">{"".join(inside)}</node>'
        )

    over = node(1, chance.choice(_PACKAGES), 0, *chance.choice([(0, 1080, 80), (1500, 1080, 2400), (900, 900, 1400)]))
    return f"<hierarchy>{node(0, 'com.app', 0, 0, 1080, 2400)}{over}</hierarchy>".encode()


def seed_record(chance: random.Random) -> bytes:
    steps, slots, text = chance.randint(1, 2), chance.randint(2, 5), "tap wi_fi. type é 1"
    total = steps * slots
    features: dict[str, list[Any]] = {
        "instruction_str": [text],
        "instruction_word_id_seq": [*_VOCABULARY.encode(text), 0],
        "task_id": ["seed"],
        "verb_id_seq": chance.choices([2, 3, 3, 4, 9], k=steps),
        "ui_target_id_seq": chance.choices(range(slots), k=steps),
        "input_str_position_seq": [1, 4] * steps,
        "ui_obj_str_seq": chance.choices(["wi fi", "on", "icon", ""], k=total),
        "ui_obj_type_id_seq": chance.choices([12, 12, 12, 10, 6, 4, 0], k=total),
        "ui_obj_clickable_seq": chance.choices([1, 1, 1, 0], k=total),
        "ui_obj_cord_x_seq": [x for _ in range(total) for x in chance.choice([(0.2, 0.6), (0.0, 0.1), (0.8, 1.0)])],
        "ui_obj_cord_y_seq": [y for _ in range(total) for y in chance.choice([(0.1, 0.15), (0.15, 0.18)])],
        "ui_obj_dom_location_seq": [value for index in range(total) for value in (5, index + 5, index)],
        "ui_obj_dom_distance": chance.choices([1, 1, 3], k=total * slots),
    }
    payload = serialised(features)
    return framed(payload) if chance.random() < 0.2 else payload


READERS: dict[str, tuple[Callable[[bytes], None], Callable[[random.Random], bytes]]] = {
    "screen": (read_screen, seed_screen),
    "tfrecord": (read_records, seed_record),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader", choices=READERS, help="by default, one after the other")
    parser.add_argument("--seconds", type=int, default=300, help="for each reader")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"), help="for the corpus and the findings")
    options = parser.parse_args()
    if not options.reader:
        # libFuzzer ends its process, so each reader needs one of its own.
        command = [sys.executable, "-m", "benchmarks.fuzz", *sys.argv[1:], "--reader"]
        return int(any([subprocess.call([*command, reader]) for reader in READERS]))  # noqa: C419
    (read, seed), chance = READERS[options.reader], random.Random(options.seed)
    corpus = options.out / options.reader
    corpus.mkdir(parents=True, exist_ok=True)
    for number in range(_SEEDS):
        (corpus / f"seed-{number}").write_bytes(seed(chance))
    limits = [f"-max_total_time={options.seconds}", "-timeout=20", "-rss_limit_mb=1024", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), f"-seed={options.seed}", f"-artifact_prefix={corpus}-", *limits], read)
    atheris.Fuzz()
    return 0


if __name__ == "__main__":
    sys.exit(main())
