"""Basket: an app to test, with a sign-in, a counter, a list to reorder, a double tap, a permission and a deep link."""

from functools import partial
from urllib.parse import unquote

from emulator.virtual.pages import (
    App,
    Button,
    Effect,
    Field,
    Icon,
    Item,
    Page,
    Replace,
    Row,
    Set,
    State,
    Text,
    permission_key,
)

_PACKAGE = "com.example.basket"
_CAMERA = "android.permission.CAMERA"


def _move(name: str, onto: str, state: State) -> Effect:
    items = list(state["basket items"])
    if onto not in items:
        return None
    items.insert(items.index(onto), items.pop(items.index(name)))
    return Set("basket items", tuple(items))


def _items(state: State) -> list[Item]:
    rows = [Row(name, title_id="item", drag=partial(_move, name)) for name in state["basket items"]]
    return [*rows, Text(f"First: {rows[0].label}", id="first")]


def _camera(state: State) -> list[Item]:
    return [Row("Camera", "Allowed" if state[permission_key(_PACKAGE, _CAMERA)] else "Denied")]


_PHOTO = Page(
    "Photo", [Icon("Sunset", id="photo", double_tap=Set("basket liked", "Liked")), Text("{basket liked}", id="liked")]
)
_ORDER = Page("Order", [Text("Order {basket order}", id="order")])
_MAIN = Page(
    "Basket",
    [
        Text("Hello, {basket user}", id="greeting"),
        Text("Count {basket count}", id="count"),
        Button("Add", id="add", tap=lambda state: Set("basket count", state["basket count"] + 1)),
        Row("Order number", "A-1042"),
        Field("Note", key="basket note", id="note"),
        Row("Shopping list", tap=Page("Shopping list", [_items])),
        Row("Photo", tap=_PHOTO),
        Row("Status", tap=Page("Status", [_camera, Row("Orientation", "{orientation}")])),
    ],
    opening=Set("basket note", ""),
)


def _sign_in_button(state: State) -> list[Item]:
    filled = bool(state["basket email"] and state["basket password"])
    sign_in: Effect = [Set("basket user", state["basket email"]), Replace(_MAIN)]
    return [Button("Sign in", id="sign_in", enabled=filled, tap=sign_in)]


def _start(state: State) -> Effect:
    return [Set("basket email", ""), Set("basket password", ""), Replace(_MAIN) if state["basket user"] else None]


BASKET = App(
    _PACKAGE,
    "Basket",
    Page(
        "Sign in",
        [
            Field("Email", key="basket email", id="email"),
            Field("Password", key="basket password", id="password", password=True),
            _sign_in_button,
        ],
        opening=_start,
    ),
    {
        "basket user": "",
        "basket count": 0,
        "basket note": "",
        "basket items": ("Apples", "Bread", "Cheese"),
        "basket liked": "Not liked",
        "basket order": "",
    },
    permissions=(_CAMERA,),
    links={r"basket://orders/([^?#]+).*": lambda found: [Set("basket order", unquote(found[1])), _ORDER]},
)
