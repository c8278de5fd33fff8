"""The everyday words of how-tos and pages. Any other word may be a secret, if it stands where one would."""

import re
from functools import lru_cache

from models.english.guards.secrets import secret_names
from models.english.numbers import UP_TO_TEN
from models.english.sentences import SMALL_WORDS
from models.english.verbs import CHANGING_VERBS, LABEL_VERBS, PLAIN_VERBS
from models.wording import word_set

LINKING = SMALL_WORDS | word_set(
    "the and then but if when once until after before while unless so as into onto under over via using without within "
    "inside about through per than because since where which who whose what how why our their his her its these those "
    "we they i me us them he she are was were be been being has have had do does did will would can could should must "
    "may might not no now again twice too also here there please just only still already first next each every any "
    "some all both either another other such like out up off down instead e.g i.e etc"
)
"""Those that join the words around a value, and are seldom part of one."""
STATES = word_set(
    "active available blank complete correct different empty forgotten given hidden incorrect invalid known long lost "
    "mandatory missing necessary none optional ready reset right secret sent set short shown strong unknown valid "
    "visible weak wrong above below anything nothing something text digits numbers letters characters settings true "
    "false safe secure private public unique sensitive case-sensitive numeric alphanumeric important good bad fine ok "
    "okay yours mine ours new old simple easy hard free gone done due present absent written chosen taken kept made "
    "inactive unavailable invisible same identical similar random temporary permanent standard enough possible open "
    "broken stolen found built unset null default one"
)
"""Those that tell of a secret, where others would state it: "The password is wrong"."""
_EVERYDAY = word_set(
    """
    ability able access accessibility accessible account across act action activate activity actual additional address
    adjust admin administrator advance agreement airplane alarm album alert almost alone along alphabet alternative
    always amount android anyone anywhere app appear application approve area aren't around arrive arrow ask assign
    assistant associate attach attempt audio authenticate authentication authenticator authorize auto auto-fill
    autofill automatic automatically available avoid away back background backup badge bank bar base basic battery
    become begin behind belong best better between bill billing biometric bit blue bluetooth board body bookmark
    bottom box brand bring browse browser build business button cable cache calendar call camera can't cancel cannot
    capital card care carefully carrier case category cause center certain certificate challenge channel character
    charge chat checkbox checkout checkup choice clipboard clock cloud collection color column come command comment
    common company compare compatible compromise computer condition config configuration configure confirmation
    connect connection consist console contact contain content control conversation corner correctly cost count
    country cover creation current currently custom customer customize dark dashboard data database date day decide
    decrypt define delivery depend describe description desktop detail detect developer device dial dialog didn't
    digit digital direct directly directory disappear disconnect display document doesn't domain don't dot double draw
    drawer drive drop dropdown during e-mail earlier early easily editor else email emergency encrypt encryption end
    ensure entire entry environment equal error even event ever everyone everything everytime exact exactly example
    except exchange exist exit expand expect expiration expire expiry extension external extra eye face factor factory
    fail failure family fast feature few field file final finger fingerprint finish fix flow folder follow forgot form
    format forward friend front full function further gallery game gear general generate generator gesture gift give
    global gray green grey group guess guest guide half hand handle happen hardware hash hasn't haven't header health
    hello help high hint history home host hotspot hour however icon id identify identity ignore image immediately
    inbox include indicator info information initial input insert installation instance instruction insufficient
    interface internal internet invitation invite isn't issue it's item itself join keep keyboard keychain keypad
    keystore kind know label language laptop large last later latest layout learn least leave left length less let
    letter level library light limit line link list live load local locally locate location lockscreen log login
    logout longer look lose low lower lowercase machine mail main make manager manual manually many map mask master
    match maximum mean meet member memorize memory mention menu message method middle minimum minute mismatch mobile
    mode model modem modify moment money month most much multiple music name near necessary need network never normal
    normally note notice notification number numeral obtain offer office offline often older one-time online onscreen
    operation option order organization original otherwise outside overview own owner pad page pair pane panel paper
    parent parental part partner party paste path pattern pay payment people perform period permission person personal
    phone photo phrase physical picture place placeholder plain plan platform point policy pop-up popup port portal
    position power prefer preference prevent preview previous previously primary privacy problem procedure proceed
    process product profile program project prompt properly protect protection protocol provide provider proxy
    purchase purpose qr question quick quickly rather re-enter reach read reader really reason receive recent recently
    recipient recognize recommend recover recovery red redirect reenter refer regenerate register registration regular
    reject relate release remain remember reminder remote removal repeat replace reply report request require
    requirement resend respond response rest restrict restriction result retrieve retry return retype reuse reveal
    review revoke root rotate router row rule run safely safety sample save saver say scanner scope screen screenshot
    second secondary section securely security seem selection self separate serial server service session setting
    setup several sheet shop shortcut side sign sign-in sign-up signal signature signin sim single site size slide
    slider small smart sms software someone soon sound source space special specific specify stay step sticker storage
    store strength string style submit subscription succeed success successful successfully sufficient suggest
    suggestion supply support sure symbol sync synchronize system tab table tablet take task team tell template term
    terminal test tester tethering thank that's theme thing third though tick tile time timeout timer tip title today
    together tool toolbar top transaction transfer trigger trouble trust twelve twenty two-factor two-step typically
    underneath underside understand unlink unmask upgrade upon upper uppercase url usage usb use useful user username
    usual usually validate validation value variable various vault verification verify version very video virtual
    voice volume vpn wallet wallpaper want warn warning wasn't watch way we'll web website week welcome well whatever
    whenever whether whole wi-fi widget wifi window wireless wish wizard wlan won't word work workspace wrap year yes
    yet you'd you'll you're you've yourself zero
    """
)
_ORDINARY = _EVERYDAY | LINKING | STATES | PLAIN_VERBS | LABEL_VERBS | CHANGING_VERBS | frozenset(UP_TO_TEN)
_ENDING = re.compile(r"(?:'s|s|es|ies|d|ed|ied|ing|ly)$")
_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
_LONGEST = 60


def is_ordinary(text: str) -> bool:
    """Whether it is made of everyday words alone, or of names for a secret."""
    return len(text) <= _LONGEST and _is_ordinary(text.casefold().replace("’", "'").strip("\"'“”‘()[].,;:!?"))


@lru_cache(maxsize=4096)
def _is_ordinary(text: str) -> bool:
    if text in _ORDINARY or any(name[0] == text for name in secret_names(text)):
        return True
    if (found := _WORD.findall(text)) != [text]:
        return not re.search(r"[^\w\s'/&,-]|_", text) and all(map(_is_ordinary, found))
    for cut in (1, 2, 3):
        stem, ending = text[:-cut], text[-cut:]
        forms = {stem + "y"} if ending in ("ies", "ied") else {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem)}
        if len(stem) > 2 and _ENDING.fullmatch(ending) and forms & _ORDINARY:
            return True
    return False
