"""Android's controls, with the views that recorded dumps of them have."""

import calendar
import datetime
import math
from dataclasses import dataclass, field

from emulator.geometry import Box
from tests.agent.controls.phones import Button, Drawn, text

DIALOG = Box(60, 400, 1020, 1900)


@dataclass
class Slider:
    name: str = "Media volume"
    value: float = 70
    top: int = 290
    least: int = 0
    most: int = 100
    step: float = 1
    inset: int = 40
    form: str = "own"
    """own: its text is its number. label: a text shows it. flutter, material. mute: nothing does."""
    unit: str = "%"
    stuck: bool = False

    def draw(self, phone):
        def put(point):
            share = min(max((point.x - 150 - self.inset) / (880 - 2 * self.inset), 0), 1)
            if not self.stuck:
                self.value = self.least + round(share * (self.most - self.least) / self.step) * self.step

        box, own = (150, self.top + 62, 1030, self.top + 152), str(float(self.value))
        bar = Drawn("SeekBar", box, flags="unmarked", tap=put, drag=lambda _, end: put(end))
        views = [text(self.name, self.top, 150), bar]
        if self.form == "own":
            bar.text = bar.desc = own
        elif self.form == "label":
            views.insert(1, text(f"{self.value:g}{self.unit}", self.top, 850, 1030))
            views += [text(f"{n}{self.unit}", box[3], x, x + 150) for n, x in ((self.least, 150), (self.most, 880))]
        elif self.form == "flutter":
            bar.desc = f"{self.value:g}%"
        elif self.form == "material":
            bar.children = [Drawn("SeekBar", (500, box[1], 590, box[3]), own, desc=f"Value, {self.value:g}")]
        return views


@dataclass
class Wheel:
    values: list
    value: object
    name: str = ""
    left: int = 440
    wraps: bool = True
    top: int = 600

    def at(self, lines):
        place = self.values.index(self.value) + lines
        return self.values[place % len(self.values) if self.wraps else min(max(place, 0), len(self.values) - 1)]

    def turn(self, lines):
        self.value = self.at(lines)

    def draw(self, phone):
        def box(top, bottom):
            return self.left, self.top + top, self.left + 200, self.top + bottom

        lines = [
            Drawn("Button", box(0, 180), str(self.at(-1)), tap=lambda _: self.turn(-1)),
            Drawn("EditText", box(180, 320), str(self.value), id="numberpicker_input", tap=lambda _: None),
            Drawn("Button", box(320, 500), str(self.at(1)), tap=lambda _: self.turn(1)),
        ]
        lines = [line for line in lines if line.kind == "EditText" or line.text != str(self.value)]
        wheel = Drawn("NumberPicker", box(0, 500), children=lines, flags="scrollable")
        wheel.drag = lambda start, end: self.turn(round((start.y - end.y) / 167))
        return [text(self.name, self.top - 80, self.left, self.left + 200)] * bool(self.name) + [wheel]


@dataclass
class Dial:
    hour: int = 13
    minute: int = 0
    toolkit: str = "android"
    twelve: bool = True
    ring: str = "hour"

    def draw(self, phone):
        hours = range(1, 13) if self.twelve else range(24)
        numbers, per_turn = (hours, 12) if self.ring == "hour" else (range(0, 60, 5), 60)
        marks = [self._mark(number, per_turn) for number in numbers]
        face = {"android": "radial_picker", "material": "material_clock_face"}.get(self.toolkit, "")
        shown = {"hour": (self.hour % 12 or 12) if self.twelve else self.hour, "minute": f"{self.minute:02}"}
        views = [self._readout(name, str(shown[name]), left) for name, left in (("hour", 300), ("minute", 560))]
        views += [self._half(name, half) for name, half in (("AM", 0), ("PM", 12)) if self.twelve]
        return [*views, Drawn("android.view.View", (140, 830, 940, 1630), children=marks, id=face, drag=self._drag)]

    def _readout(self, name, number, left):
        view = Drawn("TextView", (left, 500, left + 200, 720), number, tap=lambda _: setattr(self, "ring", name))
        view.id = {"android": f"{name}s", "material": f"material_{name}_tv"}.get(self.toolkit, "")
        view.desc = f"Select {name}" * (self.toolkit == "compose")
        return view

    def _half(self, name, half):
        flags, top = "checkable" + " checked" * (self.hour // 12 * 12 == half), 510 + 9 * half
        view = Drawn("RadioButton", (790, top, 900, top + 100), name, flags=flags)
        view.tap = lambda _: setattr(self, "hour", self.hour % 12 + half)
        return view

    def _mark(self, number, per_turn):
        def tap(_):
            half = self.hour // 12 * 12
            setattr(self, self.ring, number % 12 + half if self.ring == "hour" and self.twelve else number)
            self.ring = "minute"

        radius, angle = 200 if per_turn == 12 and not 0 < number < 13 else 320, math.tau * number / per_turn
        x, y = round(540 + radius * math.sin(angle)), round(1230 - radius * math.cos(angle))
        unit = "" if self.toolkit == "android" else " o'clock" if self.ring == "hour" else " minutes"
        return Drawn(
            "android.view.View", (x - 50, y - 50, x + 50, y + 50), desc=f"{number}{unit}", flags="unmarked", tap=tap
        )

    def _drag(self, _, end):
        assert self.ring == "minute"
        self.minute = int(math.atan2(end.x - 540, 1230 - end.y) / math.tau * 60 % 60)


@dataclass
class Calendar:
    date: datetime.date = datetime.date(2026, 11, 13)
    toolkit: str = "android"
    first_year: int | None = None
    """Of the list of years, while that is open."""
    latest: datetime.date = datetime.date.max

    def __post_init__(self):
        self.page = self.date.year * 12 + self.date.month - 1

    def draw(self, phone):
        year, month = self.page // 12, self.page % 12 + 1
        years = Drawn("TextView", (100, 420, 450, 520), tap=lambda _: setattr(self, "first_year", year - 3))
        heading = Drawn("TextView", (100, 530, 800, 640), f"{self.date:%a, %b} {self.date.day}")
        if self.toolkit == "android":
            years.id, years.text = "date_picker_header_year", str(self.date.year)
        else:
            years.id, years.text = "month_navigation_fragment_toggle", f"{calendar.month_name[month]} {year}".upper()
            heading.text = f"{self.date:%b} {self.date.day}, {self.date.year}"
        if self.first_year:
            return [years, heading, self._years()]
        days = [self._day(datetime.date(year, month, day + 1)) for day in range(calendar.monthrange(year, month)[1])]
        pager = Drawn("ViewPager", (90, 820, 990, 1600), children=days, id="day_picker_view_pager", flags="scrollable")
        return [years, heading, self._arrow("Previous", -1), self._arrow("Next", 1), pager]

    def _arrow(self, name, way):
        box, left = (lambda left: (left, 680, left + 130, 810)), 480 + 350 * way
        words = f"{name} month" if self.toolkit == "android" else f"Change to {name.lower()} month"
        return Drawn("ImageButton", box(left), desc=words, tap=lambda _: setattr(self, "page", self.page + way))

    def _day(self, date):
        row, column = divmod(date.day + date.replace(day=1).weekday() - 1, 7)
        box = (120 + 120 * column, 830 + 120 * row, 240 + 120 * column, 950 + 120 * row)
        view = Drawn("android.view.View", box, str(date.day), desc=f"{date:%a, %b} {date.day}")
        view.tap, view.flags = lambda _: setattr(self, "date", date), "disabled" * (date > self.latest)
        if self.toolkit == "android":
            view.desc, view.flags = f"{date:%d %B %Y}", view.flags + " checked" * (date == self.date)
        elif self.toolkit == "compose":
            view.text, view.desc = f"{date:%A, %B} {date.day}, {date.year}", ""
        elif self.toolkit == "flutter":
            view.text, view.desc = "", f"{date.day}, {date:%A, %B} {date.day}, {date.year}"
        return view

    def _years(self):
        def row(place, year):
            def tap(_):
                self.page, self.first_year = year * 12 + self.page % 12, None

            return Drawn("TextView", (90, 680 + 130 * place, 990, 810 + 130 * place), str(year), tap=tap)

        def drag(start, end):
            self.first_year += round((start.y - end.y) / 130)

        rows = [row(place, self.first_year + place) for place in range(7)]
        return Drawn("ListView", (90, 680, 990, 1590), children=rows, flags="scrollable", drag=drag)


@dataclass
class Opener:
    """A row or a field that opens a dialog with OK."""

    name: str
    parts: list
    kind: str = "TextView"

    def draw(self, phone):
        ok = Button("OK", (800, 1740, 1000, 1870), lambda phone: phone.close())
        view = Drawn(self.kind, (0, 300, 1080, 460), self.name, tap=lambda _: phone.open(DIALOG, *self.parts, ok))
        view.hint = self.name * (self.kind == "EditText")
        return [view]


@dataclass
class DropDown:
    name: str = "Country"
    values: tuple = ("Austria", "Brazil", "Canada", "Denmark")
    value: str = "Austria"
    top: int = 400
    stuck: bool = False
    toolkit: str = "android"

    def draw(self, phone):
        def row(place, value):
            def tap(_):
                self.value = self.value if self.stuck else value
                phone.close()

            return Drawn("TextView", (327, 540 + 130 * place, 1036, 670 + 130 * place), value, tap=tap)

        box, menu = (327, self.top, 1036, self.top + 130), Box(327, 540, 1036, 540 + 130 * len(self.values))
        rows = Drawn("ListView", menu, children=[row(*pair) for pair in enumerate(self.values)])
        shown = Drawn("TextView", (327, self.top, 900, self.top + 130), self.value, id="text1")
        closed = Drawn("Spinner", box, children=[shown], tap=lambda _: phone.open(menu, rows))
        if self.toolkit == "android":
            closed.flags = "scrollable"
            return [text(self.name, self.top + 35, 44, 320), closed]
        closed.children, closed.text = [], self.value
        if self.toolkit == "web":
            closed.text = f"{self.name} {self.value}"
        elif self.toolkit == "flutter":
            closed.kind, closed.text, closed.desc = "Button", "", f"{self.name}\n{self.value}"
        elif self.toolkit == "compose":
            closed.kind, closed.children = "EditText", [text(self.name, self.top, 350), Drawn("Spinner", box)]
        else:
            closed.hint = self.name
            return [closed, Drawn("ImageButton", (920, *box[1:]), desc="Show dropdown menu", tap=closed.tap)]
        return [closed]


@dataclass
class CodeBoxes:
    held: list = field(default_factory=lambda: [""] * 4)
    focus: int | None = 0
    moves_on: bool = True
    when_full: object = None

    def draw(self, phone):
        def box(place):
            def write(typed):
                self.held[place] = typed[:1]
                self.focus = min(place + self.moves_on, len(self.held) - 1)
                if all(self.held) and self.when_full:
                    self.when_full(phone)

            width = 800 // len(self.held)
            view = Drawn("EditText", (160 + width * place, 560, 120 + width * (place + 1), 720), self.held[place])
            view.id, view.flags, view.write = f"digit{place + 1}", "focused" * (place == self.focus), write
            view.tap = lambda _: (setattr(self, "focus", place), setattr(phone, "focus", None))
            return view

        return [text("Verification code", 460, 160, 920), *map(box, range(len(self.held)))]


@dataclass
class Field:
    name: str
    value: str = ""
    top: int = 900
    suggests: tuple = ()

    def draw(self, phone):
        def row(place, words):
            def tap(_):
                self.value, phone.focus = words, None

            top = self.top + 130 * (place + 1)
            return Drawn("TextView", (42, top, 1038, top + 130), words, tap=tap)

        focused = phone.focus == self.name
        view = Drawn("EditText", (42, self.top, 1038, self.top + 130), self.value or self.name, hint=self.name)
        view.flags, view.tap = "focused" * focused, lambda _: setattr(phone, "focus", self.name)
        view.write = lambda typed: setattr(self, "value", typed)
        fitting = [words for words in self.suggests if focused and self.value and words.startswith(self.value)]
        return [view, *(row(*pair) for pair in enumerate(fitting))]
