"""The words that tell of a risky action."""

import re
from collections.abc import Iterable

from models.wording import fold


def _patterns(**reasons: str) -> dict[str, re.Pattern[str]]:
    return {reason: re.compile(pattern, re.X) for reason, pattern in reasons.items()}


# A label that commands an act. One that only leads to a page about it ("Reset options", "Call history") is left out.
_TOPIC = re.compile(
    r"""\w+\ (history|settings|options|methods?|details|limits?|status|policy|preferences|protection|quality|summary
        |fees|period|stubs?|activity|receipts|summaries|templates|instructions|info(rmation)?)$""",
    re.X,
)
_COMMANDS = _patterns(
    erase=r"""(permanently\ |yes,?\ )?(erase|delete|remove|uninstall|wipe|discard|forget|unpair|overwrite)\b
        | trash(\ can)?$
        | (reset|restore|format)\b(?!\ (options|&|and\ backup|type|filters?|zoom)) | .*\bfactory\ (data\ )?reset
        | .*(?<!&)(?<!and)\ reset$
        | clear\b(?!\ (search|query|text|filters?|selection|input)) | empty\ (the\ )?(trash|bin|recycle|spam)
        | move\ to\ (the\ )?(trash|bin|recycle) | free\ up | don'?t\ save
        | (close|deactivate|cancel|end)\ (my\ |your\ |the\ )?(account|subscription|membership|order|booking|plan)""",
    pay=r"""(pay|buy|purchase|donate|subscribe|renew|rent|transfer|withdraw|top\ up|pre-?order)\b
        | (place|confirm|complete|submit)\ (your\ |my\ |the\ )?(order|payment|purchase|booking|transfer|bid)
        | (order|book|upgrade)\ now | (?!ways|how|where).*\b(to|and|&)\ (pay|buy)$
        | start\ (my\ |your\ )?(free\ )?(trial|subscription) | 1-tap\ buy
        | unlock\ (all|everything|unlimited|premium|pro|(the\ )?full)\b | (get|go|unlock|try)\ ad-free""",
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
        |replace\ (it|them|(the\ )?(existing|original))
        |permanently|irreversible|to\ (the\ )?(trash|bin|recycle\ bin)|forget)\b""",
    pay=r"""\b(pay|payment|purchase|buy|charge[ds]|will\ charge|billed|subscribe|transfer)\b""",
    send=r"""\b(send|be\ sent|publish\w*|be\ (posted|shared))\b""",
    call=r"""^(call|dial)\b | \b(to|will|and)\ (call|dial)\b""",
    grant=r"""^(allow|grant)\b | ^(let|give)\ .*\?
        | \b(access\ to|to\ access|permission|full\ control|you\ (agree|accept))\b""",
    leave=r"""\b(sign(ed)?|log(ged)?)\ (you\ )?out\b | \bforce\ stop""",
    reader=r"""\b(stop|turn\ off|disable|suspend)\ (talkback|(the\ )?screen\ reader)""",
    link=r"""\b(restart|reboot|power\ off|shut\ down|revoke)\b""",
)
CONFIRMS = re.compile(r"(ok|okay|yes|sure|confirm|continue|proceed|go ahead|next|done|apply|i understand|got it)\b")
PURPOSE = re.compile(r"\bto (?:confirm (?:and |that you want to )?)?(.+)")
GESTURE = re.compile(r"(?:swipe|slide|drag)(?: up| down| right| left)? to (.+)")
BACKS_OUT = re.compile(
    r"cancel|no(,? thanks?( you)?)?|not now|(don'?t|do not) (?!save).*|deny"
    r"|keep( \w+)?|close|(go )?back|dismiss|later|never"
)
READER = re.compile(r"talk ?back|screen ?reader|voice assistant|voiceview|spoken feedback|explore by touch")
DEBUGGING = re.compile(r"debugging|developer options|\badb\b")
RADIO = re.compile(r"(use )?(wi-? ?fi|wlan|internet|mobile data|ethernet|vpn)$")
FLIGHT = re.compile(r"(air|aero)plane mode|flight mode")
ACCESS = re.compile(
    r"\b(permission|(?<!quick )access|unknown (sources|apps)|device admin|over other apps|oem unlock\w*)\b"
)
CLAUSE_BREAK = re.compile(r" and | & |, | then ")
SWITCHES_OFF = re.compile(r"(stop|turn off|disable|suspend|pause)\b")
ASKS_TO_ALLOW = re.compile("allow ")
BARE_SWITCH = re.compile(r"(use service|on|off|switch.*|)")
GRANTING_SWITCH = re.compile(r"(i )?(agree|accept|consent|allow|grant)\b")
ERASING_SWITCH = re.compile(r"(auto(matically)?[ -])?(delete|erase|wipe)\b")
PHONE_NUMBER = re.compile(r"\+?(?:[ ().-]*\d){7,15}")
KIND_OF_NUMBER = re.compile("mobile|cell|home|work|main")
_CITED_VERB = re.compile(r"\b(?:by|(?:when|if|once) you) (?:(?:tap|click|press|select)\w* (?:on )?)?[\"']?(\w+)")
SEARCH_FIELD = re.compile("search", re.I)


def plain(label: str) -> str:
    return re.sub(r"^(action|menu|btn|button|ic) | (button|icon|option)$", "", fold(label).strip(" .!?…"))


def commanded(label: str) -> str | None:
    risk = next((risk for risk, pattern in _COMMANDS.items() if pattern.match(label)), None)
    # "Transfer history" is a topic, but "Delete history" is not.
    return None if risk in ("pay", "call") and _TOPIC.match(label) else risk


def warns_of(texts: Iterable[str]) -> str | None:
    folded = [fold(text) for text in texts]
    return next((risk for risk, pattern in _WARNINGS.items() if any(map(pattern.search, folded))), None)


def cites(text: str, label: str) -> bool:
    """Whether a sentence tells what this button does, as "By creating an account you agree" does of Create account."""
    verb = label.partition(" ")[0].removesuffix("e")
    return len(verb) > 2 and any(cited.startswith(verb) for cited in _CITED_VERB.findall(fold(text)))


def cancels(label: str) -> bool:
    """Whether it is a dialog's way out. "Back" is a page's."""
    return BACKS_OUT.fullmatch(label) is not None and "back" not in label
