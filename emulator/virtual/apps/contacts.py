"""Contacts: a floating button, a form that asks before it discards, and a deletion confirmed by a bare OK."""

from emulator.virtual.apps.preferences import choice, confirm
from emulator.virtual.pages import App, Back, Button, Effect, Field, Icon, Item, Page, Row, Set, State, Text

_FIELDS = ("First name", "Last name", "Company", "Phone", "Email")
Contact = tuple[str, ...]
"""The values of the form's fields."""
_BLANK: Contact = ("",) * len(_FIELDS)


def _name(contact: Contact) -> str:
    return " ".join(contact[:2]).strip() or "(No name)"


def _without(state: State, contact: Contact) -> list[Contact]:
    return [other for other in state["contacts"] if other != contact]


def _form(contact: Contact) -> Page:
    def typed(state: State) -> Contact:
        return tuple(state[name] for name in _FIELDS)

    def save(state: State) -> Effect:
        if typed(state) == _BLANK:
            return Back()
        contacts = tuple(sorted([*_without(state, contact), typed(state)]))
        return [Set("contacts", contacts), Back(1 if contact == _BLANK else 2), _details(typed(state))]

    discard = confirm("Discard changes?", "Your changes have not been saved.", "Discard", Back())
    return Page(
        "Create contact" if contact == _BLANK else "Edit contact",
        [Field(name) for name in _FIELDS],
        actions=[Button("Save", tap=save, id="menu_save")],
        opening=[Set(name, value) for name, value in zip(_FIELDS, contact, strict=True)],
        back=lambda state: Back() if typed(state) == contact else discard,
    )


def _details(contact: Contact) -> Page:
    def delete(state: State) -> Effect:
        return [Set("contacts", tuple(_without(state, contact))), Back()]

    warning = confirm("Delete contact?", "This contact will be permanently deleted from your device.", "OK", delete)
    return Page(
        _name(contact),
        [
            Button("Call", tap=Set("called", _name(contact))),
            *(Row(value, name) for name, value in zip(_FIELDS[2:], contact[2:], strict=True) if value),
        ],
        actions=[
            Icon("Edit contact", tap=_form(contact), id="menu_edit"),
            Icon("Add to favorites", tap=Set("favorite", _name(contact)), id="menu_star"),
        ],
        menu=[Row("Delete", tap=warning), Row("Share", tap=Page("Share", [Text("No apps can share this.")]))],
    )


def _everyone(state: State) -> list[Item]:
    return [Row(_name(contact), tap=_details(contact)) for contact in state["contacts"]]


def _matches(state: State) -> list[Item]:
    query = state["Search contacts"].casefold()
    return _everyone({"contacts": [c for c in state["contacts"] if query and query in _name(c).casefold()]})


_SEARCH = Page(
    "", [Field("Search contacts", focused=True), _matches], name="Search", opening=Set("Search contacts", "")
)
_SETTINGS = Page(
    "Settings",
    [
        choice("Sort by", ["First name", "Last name"], "First name"),
        choice("Name format", ["First name first", "Last name first"], "First name first"),
    ],
    name="Contacts settings",
)

CONTACTS = App(
    "com.google.android.contacts",
    "Contacts",
    Page(
        "Contacts",
        [_everyone],
        actions=[Icon("Search contacts", tap=_SEARCH)],
        menu=[Row("Settings", tap=_SETTINGS)],
        fab=Icon("Create contact", tap=_form(_BLANK), id="floating_action_button"),
    ),
    {
        "contacts": tuple(
            (name, "", "", f"555-010{number}", "")
            for number, name in enumerate(["Dentist", "Library", "Plumber", "Taxi"])
        )
    },
)
