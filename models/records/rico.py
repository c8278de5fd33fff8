"""One of Rico's JSON view hierarchies as a uiautomator dump."""

from lxml import etree
from pydantic import BaseModel, ConfigDict, ValidationError

from emulator.geometry import Box
from models.records.dumps import Element, add_view
from models.records.errors import BadRecordError

_FLAGS = ("clickable", "long_clickable", "focused", "selected", "checked")
_CHECKABLE = ("android.widget.CompoundButton", "android.widget.CheckedTextView")


class _View(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.rstrip("_").replace("_", "-"))

    class_: str = ""
    ancestors: list[str] = []
    """The classes that its own is derived from."""
    bounds: Box = Box(0, 0, 0, 0)
    text: str | None = None
    text_hint: str | None = None
    content_desc: list[str | None] | str | None = None
    resource_id: str | None = None
    visible_to_user: bool = True
    enabled: bool = True
    clickable: bool = False
    long_clickable: bool = False
    focused: bool = False
    selected: bool = False
    checked: bool = False
    scrollable_vertical: bool = False
    scrollable_horizontal: bool = False
    children: "list[_View | None] | None" = None


class _Activity(BaseModel):
    root: _View


class _Capture(BaseModel):
    activity_name: str | None = None
    activity: _Activity


def rico_screen(content: bytes) -> tuple[str, str]:
    """Its package and its XML."""
    try:
        capture = _Capture.model_validate_json(content)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        where = ".".join(map(str, problem["loc"][-3:]))
        raise BadRecordError(f"It is not one of Rico's view hierarchies: {where} {problem['msg']}.") from error
    root, package = etree.Element("hierarchy"), (capture.activity_name or "").partition("/")[0] or "unknown"
    _add(root, capture.activity.root, package)
    return package, etree.tostring(root, encoding="unicode")


def _add(parent: Element, view: _View, package: str) -> None:
    # A dump names the framework's class, where Rico has the app's own.
    classes = [view.class_, *view.ancestors]
    class_name = next((name for name in classes if name.startswith("android.widget.")), view.class_)
    described = view.content_desc
    attributes: dict[str, str | bool] = {
        "package": package,
        "text": view.text or "",
        "hint": view.text_hint or "",
        "content-desc": " ".join(filter(None, described)) if isinstance(described, list) else described or "",
        "resource-id": view.resource_id or "",
        "enabled": view.enabled or "false",
        "checkable": any(name in _CHECKABLE for name in classes),
        "scrollable": view.scrollable_vertical or view.scrollable_horizontal,
    }
    flags = {name.replace("_", "-"): getattr(view, name) for name in _FLAGS}
    element = add_view(parent, class_name, view.bounds, attributes | flags)
    for child in view.children or ():
        if child and child.visible_to_user:
            _add(element, child, package)
