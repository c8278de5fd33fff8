"""Notes: a sideways strip of labels, an editor, a long press, and a floating button known only by its id."""

from emulator.virtual.apps.preferences import confirm
from emulator.virtual.pages import (
    App,
    Back,
    Button,
    Effect,
    Field,
    Icon,
    Item,
    Page,
    Row,
    Set,
    State,
    Strip,
    Text,
    Tile,
)

Note = tuple[str, str]
"""A title and a body."""

_LABELS = ["Personal", "Work", "Ideas", "Travel", "Recipes", "Books", "Films", "Music", "Garden"]


def _without(state: State, note: Note) -> tuple[Note, ...]:
    return tuple(other for other in state["notes"] if other != note)


def _editor(note: Note) -> Page:
    def save(state: State) -> Effect:
        return [Set("notes", (*_without(state, note), (state["Title"], state["Note"]))), Back()]

    discard = confirm("Discard changes?", "This note has not been saved.", "Discard", Back())
    return Page(
        "Edit note" if any(note) else "New note",
        [Field("Title", id="editable_title"), Field("Note", id="edit_note_text")],
        actions=[Button("Save", tap=save)],
        opening=[Set("Title", note[0]), Set("Note", note[1])],
        back=lambda state: Back() if (state["Title"], state["Note"]) == note else discard,
    )


def _notes(state: State) -> list[Item]:
    def row(note: Note) -> Row:
        delete = confirm("Delete note?", "It can’t be brought back.", "Delete", Set("notes", _without(state, note)))
        return Row(note[0] or "Untitled", note[1], tap=_editor(note), hold=delete)

    return [row(note) for note in state["notes"]]


_STRIP = Strip("Labels", [Tile(name, tap=Page(name, [Text("No notes with this label yet")])) for name in _LABELS])

NOTES = App(
    "com.example.notes",
    "Notes",
    Page("Notes", [_STRIP, _notes], fab=Icon("", id="new_note_button", tap=_editor(("", "")))),
    {"notes": (("Shopping list", "Milk, bread, apples"), ("Packing", "Passport, charger"))},
)
