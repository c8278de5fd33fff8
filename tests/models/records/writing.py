"""Writes seq2act records byte by byte, sharing no code with the readers."""

import string
import struct

PIECES = ["<pad>_", "<EOS>_", "tap_", "type_", "the_", "sett", "ings_", ". _", *string.ascii_lowercase]
PIECES += [*string.digits, *"\\;_ .,-'"]
VOCABULARY = "".join(f"'{piece}'\n" for piece in PIECES).encode()
TEXT, SWITCH, FIELD, PICTURE, BUTTON = 12, 10, 4, 6, 1


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def example(features):
    def feature(values):
        if not values or isinstance(values[0], str):
            return field(1, b"".join(field(1, value.encode()) for value in values))
        if isinstance(values[0], float):
            return field(2, field(1, struct.pack(f"<{len(values)}f", *values)))
        return field(3, field(1, b"".join(map(varint, values))))

    entries = (field(1, field(1, name.encode()) + field(2, feature(values))) for name, values in features.items())
    return field(1, b"".join(entries))


def checksum(content):
    crc = 0xFFFFFFFF
    for byte in content:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def header(length):
    return struct.pack("<Q", length) + checksum(struct.pack("<Q", length))


def tfrecord(*payloads):
    return b"".join(header(len(payload)) + payload + checksum(payload) for payload in payloads)


def leaf(name, box, path, kind=TEXT, clickable=True):
    """The box is in pixels of 540 x 960. The path names the views around the leaf, a letter each."""
    return {"name": name, "box": box, "path": path, "kind": kind, "clickable": int(clickable)}


def page(*titles):
    """Rows of an icon, a title and a summary, so that the title of row n is object 3n + 1."""
    leaves = []
    for number, title in enumerate(titles):
        top, row = 150 + 110 * number, f"L{number}"
        leaves += [
            leaf("icon", (24, top + 10, 60, top + 46), row + "i", PICTURE),
            leaf(title, (108, top, 330, top + 33), row + "t"),
            leaf(f"summary {number}", (108, top + 33, 400, top + 62), row + "t"),
        ]
    return leaves


def screen_features(screens, padding=2):
    slots = max(map(len, screens)) + padding
    padded = [screen + [leaf("", (0, 0, 0, 0), "", -1, False)] * (slots - len(screen)) for screen in screens]
    leaves = [one for screen in padded for one in screen]

    def between(one, other):
        shared = next((i for i, (a, b) in enumerate(zip(one["path"] + "<", other["path"] + ">")) if a != b))  # noqa: B905
        real = one is not other and -1 not in (one["kind"], other["kind"])
        return real * (len(one["path"]) + len(other["path"]) - 2 * shared + 1)

    return {
        "ui_obj_str_seq": [one["name"] for one in leaves],
        "ui_obj_type_id_seq": [one["kind"] for one in leaves],
        "ui_obj_clickable_seq": [one["clickable"] for one in leaves],
        "ui_obj_cord_x_seq": [x / 540 for one in leaves for x in one["box"][::2]],
        "ui_obj_cord_y_seq": [y / 960 for one in leaves for y in one["box"][1::2]],
        "ui_obj_dom_location_seq": [n for i, one in enumerate(leaves) for n in (len(one["path"]) + 1, i, i)],
        "ui_obj_dom_distance": [between(one, other) for screen in padded for one in screen for other in screen],
    }


def pixelhelp(text, *steps, **features):
    """Each step is a verb id, a screen and the index of its target."""
    verbs, screens, targets = map(list, zip(*steps, strict=True))
    task = {"instruction_str": [text], "verb_id_seq": verbs, "ui_target_id_seq": targets, "goal": ["unknown feature"]}
    return example(task | screen_features(screens) | features)


HOME = [leaf(name, (20 + 100 * n, 700, 120 + 100 * n, 820), "G") for n, name in enumerate(["clock", "settings"])]
SETTINGS = page("network internet", "battery", "display")
NETWORK = page("wi fi", "mobile network")
WIFI = [
    leaf("use wi fi", (108, 143, 444, 180), "B", clickable=False),
    leaf("off", (444, 126, 516, 198), "B", SWITCH),
    leaf("saved networks", (108, 434, 294, 467), "L0"),
]
WIFI_TEXT = "open your device's settings app. tap network & internet. tap wi-fi. turn on wi-fi."
WIFI_STEPS = [(2, HOME, 1), (2, SETTINGS, 1), (2, NETWORK, 1), (2, WIFI, 0)]
