"""The kinds of row that settings pages share."""

from collections.abc import Sequence

from emulator.virtual.pages import (
    Back,
    Button,
    Effect,
    Element,
    Field,
    Item,
    Page,
    Radio,
    Row,
    Set,
    State,
    When,
    dialog,
)


def section(title: str, summary: str, *items: Item) -> Row:
    """A row that opens a page of the same name."""
    return Row(title, summary, tap=Page(title, items))


def choice(title: str, options: Sequence[str], chosen: str, key: str = "") -> Row:
    key = key or title
    radios = [Radio(option, key=key, on=option == chosen, tap=Back()) for option in options]
    return Row(title, f"{{{key}}}", tap=dialog(title, radios, Button("Cancel")))


def entry(title: str, *, password: bool = False) -> Row:
    """A row whose text, the state under its title, is edited in a dialog. Only OK keeps the edit."""
    draft = f"{title} draft"

    def edit(state: State) -> Effect:
        box = Field(title, key=draft, password=password, focused=True, id="android:id/edit")
        keep = Button("OK", tap=lambda state: Set(title, state[draft]))
        return [Set(draft, state[title]), dialog(title, [box], Button("Cancel"), keep)]

    return Row(title, "••••••••" if password else f"{{{title}}}", tap=edit)


def folding(title: str, summary: str, shown: Sequence[Item], hidden: Sequence[Element]) -> Row:
    """A section whose last rows are folded behind "Advanced" each time it opens."""
    key = f"{title} expanded"
    advanced = Row("Advanced", ", ".join(row.label for row in hidden[:2]), tap=Set(key, True))
    items = [*shown, When(key, False, [advanced]), When(key, True, hidden)]
    return Row(title, summary, tap=Page(title, items, opening=Set(key, False)))


def confirm(title: str, message: str | Sequence[Item], button: str, effect: Effect) -> Page:
    return dialog(title, message, Button("Cancel"), Button(button, tap=effect))
