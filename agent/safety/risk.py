"""Which actions need the person's approval, judged by the step, the object and what the screen says around it."""

import re
from collections.abc import Iterable

from agent.steps.move import Move
from emulator.screen import Node, Screen
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, focused_field, front_window, texts_in, title
from models.wording import fold


def _patterns(**reasons: str) -> dict[str, re.Pattern[str]]:
    return {reason: re.compile(pattern, re.X) for reason, pattern in reasons.items()}


CONSEQUENCES = {
    "erase": "may erase or remove something",
    "pay": "may spend money",
    "send": "may send or publish something",
    "call": "may place a call",
    "grant": "may grant a permission or accept terms",
    "leave": "may sign you out or stop something",
    "reader": "may switch off the screen reader",
    "link": "may cut the link to this phone",
}

# A label that commands the deed. One that only leads to a page about it ("Reset options", "Call history") is left out.
_COMMANDS = _patterns(
    erase=r"""(permanently\ |yes,?\ )?(erase|delete|remove|uninstall|wipe|discard|forget|unpair|overwrite)\b
        | trash(\ can)?$
        | (reset|restore|format)\b(?!\ (options|&|and\ backup|type)) | .*\bfactory\ (data\ )?reset | .*\ reset$
        | clear\b(?!\ (search|query|text|filters?|selection|input)) | empty\ (the\ )?(trash|bin|recycle|spam)
        | move\ to\ (the\ )?(trash|bin|recycle) | free\ up | don'?t\ save
        | (close|deactivate|cancel|end)\ (my\ |your\ |the\ )?(account|subscription|membership|order|booking|plan)""",
    pay=r"""(pay|buy|purchase|donate|subscribe|renew|rent|transfer|withdraw|top\ up|pre-?order)\b
            (?!\ (history|settings|options|methods?))
        | (place|confirm|complete|submit)\ (your\ |my\ |the\ )?(order|payment|purchase|booking|transfer|bid)
        | (order|book|upgrade)\ now | .*\b(to|and|&)\ (pay|buy)$ | start\ (my\ |your\ )?(free\ )?(trial|subscription)
        | 1-tap\ buy | [$€£₹]\ ?\d[\d.,]*(\ ?/\ ?\w+)?$""",
    send=r"""(re)?send\b(?!\ (and|&)\ receive) | (post|publish|tweet|invite|report|block)(\ now)?$ | submit\b
        | paper\ (air)?plane""",
    call=r"""((video|voice|audio|emergency|start|make\ a|place)\ )?(call|dial|redial)\b
        (?!\ ?(settings|history|logs?|forwarding|waiting|blocking|barring|screen|volume|recording|pad|alerts?
            |notifications?|accounts?|details|options|display|vibrat|&|and\b))""",
    grant=r"""(always\ )?(allow|grant|permit|authori[sz]e|trust|accept|approve)\b | (i\ )?(agree|accept|consent)\b
        | (only\ )?while\ using | only\ this\ time | just\ once$ | activate\b | install(\ anyway)?$ | pair$""",
    leave=r"""(sign|log)\ ?(out|off)\b | force\ stop | disable(\ app)?$ | unsubscribe | leave\ (group|chat)""",
    link=r"""(power\ off|shut\ ?down|restart|reboot)(\ now|\ phone|\ device)?$ | revoke\b""",
)
# A sentence that tells what confirming will do.
_WARNINGS = _patterns(
    erase=r"""\b(eras(e|ed|es|ing)|delet(e|ed|es|ing|ion)|remov(e|ed|es|ing)|uninstall\w*|wip(e|ed|es)|reset|discard\w*
        |clear(ed|s)?|overwrit\w+|formatt?(ed)?\ (the|your|this|sd)|be\ lost|lose|(not|n'?t)\ be\ (undone|recovered)
        |permanently|irreversible|to\ (the\ )?(trash|bin|recycle\ bin)|forget)\b""",
    pay=r"""\b(pay|payment|purchase|buy|charge[ds]|will\ charge|billed|subscribe|transfer)\b | [$€£₹]\ ?\d""",
    send=r"""\b(send|be\ sent|publish\w*|be\ (posted|shared))\b""",
    call=r"""^(call|dial)\b | \b(to|will|and)\ (call|dial)\b""",
    grant=r"""^(allow|grant|let|give)\b | \b(access\ to|to\ access|permission|full\ control|you\ (agree|accept))\b""",
    leave=r"""\b(sign(ed)?|log(ged)?)\ (you\ )?out\b | \bforce\ stop""",
    reader=r"""\b(stop|turn\ off|disable|suspend)\ (talkback|(the\ )?screen\ reader)""",
    link=r"""\b(restart|reboot|power\ off|shut\ down|revoke)\b""",
)
_CONFIRMS = re.compile(r"(ok|okay|yes|sure|confirm|continue|proceed|go ahead|next|done|apply|i understand|got it)\b")
_PURPOSE = re.compile(r"\bto (?:confirm (?:and |that you want to )?)?(.+)")
_BACKS_OUT = re.compile(
    r"cancel|no(,? thanks?( you)?)?|not now|(don'?t|do not) (?!save).*|deny"
    r"|keep( \w+)?|close|(go )?back|dismiss|later|never"
)
_MOST_DIALOG_TEXTS = 6
_READER = re.compile(r"talk ?back|screen ?reader|voice assistant|voiceview|spoken feedback|explore by touch")
_DEBUGGING = re.compile(r"debugging|developer options|\badb\b")
_RADIO = re.compile(r"(use )?(wi-? ?fi|wlan|internet|mobile data|ethernet|vpn)$")
_FLIGHT = re.compile(r"(air|aero)plane mode|flight mode")
_ACCESS = re.compile(r"\b(permission|access|unknown (sources|apps)|device admin|over other apps|oem unlock\w*)\b")


def risk_of(target: str, quote: str, move: Move, screen: Screen, *, wireless: bool) -> str | None:
    """A key of CONSEQUENCES, or None if the move is harmless. `target` and `quote` are the text's words for it."""
    action, thing = move.action, move.object
    if action.op == "KEY":
        return _key_risk(action.text or "", screen)
    if action.op == "SWIPE":
        sideways = action.point and action.end and action.point.y == action.end.y
        return "erase" if sideways and thing and thing.role == "row" else None
    if not thing or action.op not in ("CLICK", "LONG_CLICK") or thing.role == "field":
        return None
    label = _plain(thing.label)
    if thing.switch and thing.role != "radio":
        # "Remove animations" is a setting, so the text's verb counts only where the switch has no words of its own.
        said = "" if any(map(str.isalpha, label)) else _plain(target)
        return _switch_risk(thing, thing.switch, screen, wireless=wireless) or _commanded(said)
    if _BACKS_OUT.fullmatch(label):
        return None
    # A row such as "Backup & reset" is a topic, but a button does all that it says.
    clauses = [label] if thing.role == "row" else [label, *re.split(r" and | & |, | then ", label)]
    purpose = _PURPOSE.search(fold(quote).rpartition(fold(target))[2]) if target else None
    if risk := next(filter(None, map(_commanded, [*clauses, _plain(target), purpose[1] if purpose else ""])), None):
        return risk
    if _READER.search(label) and re.match(r"(stop|turn off|disable|suspend|pause)\b", label):
        return "reader"
    return _confirmed_risk(thing, label, screen)


def _confirmed_risk(thing: ScreenObject, label: str, screen: Screen) -> str | None:
    """What a button that names no deed of its own would confirm."""
    confirms = _CONFIRMS.match(label)
    holder = dialog(screen) if thing.role == "button" or confirms else None
    if holder and asks_permission(screen, holder):
        return "grant"
    holder = holder or _beside_way_out(thing.node, screen)
    said = _prose(screen, holder, thing.node) if holder else []
    if confirms and not holder and (window := front_window(screen)):
        said = [text for text in _prose(screen, window, thing.node) if len(text.split()) > 3 or text.endswith("?")]
        return warns_of([label, *said]) or _commanded(_plain(title(screen)))
    return warns_of([label, *said] if confirms else said)


def _beside_way_out(node: Node, screen: Screen) -> Node | None:
    """Flutter and web pages draw a dialog inside the app's window. It is a few words, with a Cancel among them."""
    holder, found = node.parent, None
    while holder and holder.end - holder.number < 40 and len(texts := texts_in(screen, holder)) <= _MOST_DIALOG_TEXTS:
        if any(_BACKS_OUT.fullmatch(plain := _plain(text)) and "back" not in plain for text in texts):
            found = holder
        holder = holder.parent
    return found


def _prose(screen: Screen, holder: Node, touched: Node) -> list[str]:
    """The words in the holder, but for those of its other controls."""
    said, skip_to = [], 0
    for node in screen.subtree(holder):
        if node.number >= skip_to and (
            node is touched or node.editable or (node.clickable and not node.holds(touched))
        ):
            skip_to = node.end
        if node.number >= skip_to and (text := node.text or node.description):
            said.append(text)
    return said


def warns_of(texts: Iterable[str]) -> str | None:
    folded = [fold(text) for text in texts]
    return next((risk for risk, pattern in _WARNINGS.items() if any(map(pattern.search, folded))), None)


def asks_permission(screen: Screen, holder: Node) -> bool:
    return bool(re.search("permissioncontroller|packageinstaller", holder.package)) or any(
        fold(text).startswith("allow ") for text in texts_in(screen, holder)[:2]
    )


def _plain(label: str) -> str:
    return re.sub(r"^(action|menu|btn|button|ic) | (button|icon|option)$", "", fold(label).strip(" .!?…"))


def _commanded(label: str) -> str | None:
    return next((risk for risk, pattern in _COMMANDS.items() if pattern.match(label)), None)


def _switch_risk(thing: ScreenObject, switch: Node, screen: Screen, *, wireless: bool) -> str | None:
    label, page = _plain(thing.label), fold(title(screen))
    # "Use service" and a bare "On" get their meaning from the page.
    meaning = page if re.fullmatch(r"(use service|on|off|switch.*|)", label) else label
    if switch.checked:
        if _READER.search(meaning):
            return "reader"
        return "link" if _DEBUGGING.search(meaning) or (wireless and _RADIO.match(meaning)) else None
    if wireless and _FLIGHT.search(meaning):
        return "link"
    if _ACCESS.search(f"{label} {page}") or re.match(r"(i )?(agree|accept|consent|allow|grant)\b", label):
        return "grant"
    return "erase" if re.match(r"(auto(matically)?[ -])?(delete|erase|wipe)\b", label) else None


def _key_risk(key: str, screen: Screen) -> str | None:
    """Enter does what the default button of a dialog does, or sends what was typed."""
    if key != "enter":
        return {"call": "call", "power": "link"}.get(key)
    if holder := dialog(screen):
        return warns_of(texts_in(screen, holder))
    field = focused_field(screen)
    if not field or "search" in f"{field.resource_id} {field.hint}".casefold():
        return None
    risks = (_commanded(_plain(one.label)) for one in app_objects(screen) if one.role in ("button", "icon"))
    return next((risk for risk in risks if risk in ("send", "pay", "call")), None)
