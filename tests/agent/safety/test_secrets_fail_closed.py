"""What may be a secret is kept out until it is known not to be one, and nothing else is masked."""

import re
import threading

import pytest

from agent.export import task_of
from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.planning import plan, request_for
from agent.runs.queued import queued
from agent.runs.request import Request
from agent.runs.service import Service
from agent.safety.secrets import MASK, Secrets, planned_secrets
from emulator.virtual.pages import Button, Field, Page, Replace, Row, Text
from models.english.guards.secrets import names_secret
from tests.agent.safety.test_secrets import all_that_left
from tests.conftest import SUCCEEDED, ending, step

PHRASE = "witch collapse practice feed shame open despair creek road again ice least"
STATED = {
    "Type p@ss>w0rd in Password.": "p@ss w0rd",
    "Type correct>horse>staple into the Passphrase box.": "horse staple",
    "Enter the password correct horse battery staple.": "correct horse battery staple",
    "Set the hotspot password to purple sesame bun.": "purple sesame bun",
    "Password: swordfish!": "swordfish",
    "Password -> swordfish": "swordfish",
    "Tap OK. The password for the guest network is Tr0ub4dor.": "Tr0ub4dor",
    "Tap OK. The Wi-Fi password, which is on the fridge, is sunshine.": "sunshine",
    "Tap Next. You will need the password. It's marigold.": "marigold",
    "Sign in as ada with password swordfish and tap Sign in.": "swordfish",
    "Log in with ada / swordfish.": "swordfish",
    "Connect to Office using swordfish.": "swordfish",
    "Choose marigold as your new password.": "marigold",
    "Change your PIN from 5183 to 9876.": "5183 9876",
    "Tap Pay. Mine is 4111-1111-1111-1111, cvc 737.": "4111 737",
    "Pay with 5555555555554444.": "5555 4444",
    "Tap Save. I got sk-test-51HqLyjWDarjtT1zdp7dc by mail.": "51HqLyj",
    f"Enter {PHRASE} as the recovery phrase.": "witch despair creek least",
    f"Tap Restore. Mine was {PHRASE}.": "witch despair creek least",
    "Tap Wi-Fi. <!-- password: marigold -->": "marigold",
    "Open https://ada:marigold@example.com in Chrome.": "marigold",
    "Type marigold in Contraseña.": "marigold",
    "Type marigold in the second box.": "marigold",
    "Login: bob\nPassword: Summer Time 24\nTap Sign in.": "Summer",
    "Password\nhunter two\nTap OK": "hunter",
    "Change the password from oldmonkey to newdonkey.": "oldmonkey newdonkey",
    "Tap Next. The default login is root:toor.": "toor",
    "Create an account with email a@b.co and password Secret.": "Secret",
    "The licence is ABCD-EFGH-IJKL-MNOP. Tap Activate.": "ABCD MNOP",
    "Authorization: Bearer abc123def456. Tap Send.": "abc123def456",
    'Type Fluffy in "What was your first pet called?".': "Fluffy",
    "Type ann in Email. Type heron then tap Next.": "heron",
    "Tap Next. If it asks for a PIN, it is 8-2-6-4.": "8-2 6-4",
    "Tap Next. The PIN is four seven one nine.": "four seven nine",
    "Tap Unlock. Punch in 6120.": "6120",
    "Password\n\n    Kestrel#19\n\nTap Next.": "Kestrel",
    "**API key**\n\n```\nKestrel19\n```\n\nTap Next.": "Kestrel",
    "Tap Next. Scan WIFI:T:WPA;S:Cafe;P:mochalatte;; first.": "mochalatte",
    "Tap Next.\n\n| User | Pass |\n|---|---|\n| eve | raincoat |": "raincoat",
    'Type lapwing in "Encryption phrase".': "lapwing",
}


def first_record(extractor, text):
    request = request_for(text, plan(extractor, text), Request(()))
    return request, *queued(request, "phone")


@pytest.mark.parametrize(("text", "parts"), STATED.items())
def test_no_part_of_a_secret_is_in_the_plan_or_in_a_quotation_of_it(shipped_models, text, parts):
    request, record, secrets = first_record(shipped_models[0], text)
    quotes = [secrets.mask(request.quotes.around(index)) for index in range(len(request.steps))]
    stored = record.model_dump_json(exclude={"id", "created_at"}) + " ".join(quotes)
    assert [part for part in parts.split() if part in stored] == []
    assert len(record.instruction) == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "Open Settings. Tap Passwords & accounts. Tap Change password.",
        "Enter your password and tap Sign in. The password is case sensitive.",
        "Enter the 6-digit code that we sent you. If the code has expired, tap Resend.",
        "Tap Office5G and enter the password. It is printed on the back of the router.",
        "Type Ada in First name. Type 94043 in ZIP code. Search for password manager.",
        "Sign in with Google. Tap Pin conversation. Press the Enter key.",
        "Sign in with your Microsoft 365 account. Press the key labelled F5.",
        "Open Calculator. Tap 7. Tap 8. Tap 9.",
        "Tap Order 4111111111111112. Check that the IMEI is 490154203237518.",
    ],
)
def test_a_text_without_a_secret_is_stored_as_it_is(shipped_models, text):
    assert first_record(shipped_models[0], text)[1].instruction == text


def test_labels_in_other_languages():
    secret = "Contraseña,Senha,WLAN-Passwort,Mot de passe,Numero della carta,Hasło,Пароль,Şifreniz,Kata sandi,Mật khẩu"
    secret += ",请输入密码,暗証番号,비밀번호,पासवर्ड,كلمة المرور,PIN码,cardNumber,et_pwd,CVC,API key,Recovery phrase"
    plain = "Código postal,Mot-clé,Подключение,Kata kunci,Nombre,邮政编码,Keyword,Shipping,Search passwords,Passenger"
    assert [label for label in secret.split(",") if not names_secret(label)] == []
    assert [label for label in plain.split(",") if names_secret(label)] == []


def test_a_value_is_held_back_until_its_field_is_seen(tapwise, caplog):
    t = tapwise(Page("Office", [Field("Nickname", focused=True), Button("Connect")]))
    failed = t.do("Tap Quantum teleporter. Type daffodil. Tap Connect.")
    waiting = t.do([step("manual", verb="Shake it"), step("type", argument="daffodil")])
    assert (failed["status"], waiting["status"]) == ("failed", "waiting")
    assert b"daffodil" not in all_that_left(t, caplog)
    t.http.post(f"/runs/{waiting['id']}/cancel")
    assert b"daffodil" not in all_that_left(t, caplog)
    run = t.do("Type daffodil.")
    assert (run["instruction"], run["steps"][0]["argument"]["text"]) == ("Type daffodil.", "daffodil")
    assert t.service.journal.run(run["id"]).instruction == "Type daffodil."
    assert run["actions"][-1]["text"] == "daffodil"


@pytest.mark.parametrize("label", ["Card number", "IBAN", "Recovery phrase", "Sicherheitscode", "验证码"])
def test_a_field_that_shows_its_text_is_known_by_its_label(tapwise, caplog, label):
    t = tapwise(
        Page("Form", [Field(label, focused=True), Button("Next", tap=Page("Done", [Text(f"Got {{{label}}}")]))])
    )
    run = t.do([step("type", argument="daffodil"), step("tap", "Next")], screenshots=True)
    assert (ending(run), t.phone.state[label]) == (SUCCEEDED, "daffodil")
    assert b"daffodil" not in all_that_left(t, caplog)


def test_an_answer_is_masked_in_the_question_that_asked_for_it(tapwise, caplog):
    t = tapwise(Page("Form", [Text("Try marigold"), Field("Answer", password=True)]))
    run = t.answer(t.do([step("type", "Answer", "the one (marigold)", needs_input=True)]), "marigold")
    assert (ending(run), run["remasked"]) == (SUCCEEDED, 1)
    assert b"marigold" not in all_that_left(t, caplog)


def restart(t):
    """A new service on the same journal and phone, which knows nothing that the old one held in memory."""
    phones = [Phone(queue.phone.device, queue.phone.clock) for queue in t.service.queues().values()]
    t.service.close()
    Service.__init__(t.service, t.service.grounder, Journal(t.data), phones.copy)


@pytest.mark.parametrize("seen_before", [True, False])
def test_a_restart_does_not_unmask_what_a_page_still_shows(tapwise, caplog, seen_before):
    shown = [Row("Hotspot password", "{Password}"), Row("Hotspot name", "Backyard")]
    shown += [Text("Guests join with {Password} today")] * seen_before
    t = tapwise(Page("Form", [Field("Password", password=True), Button("Show", tap=Page("Saved", shown))]))
    t.do([step("type", "Password", "marigold"), *[step("tap", "Show")] * seen_before])
    restart(t)
    run = t.do([*[step("tap", "Show")] * (not seen_before), step("tap", "Quantum teleporter")])
    screen = t.http.get(f"/screens/{run['error']['screen']}").text
    assert (screen.count(MASK * 8), "Backyard" in screen) == (1 + seen_before, True)
    assert b"marigold" not in all_that_left(t, caplog)


def test_the_password_password_damages_nothing(tapwise):
    t = tapwise(Page("Login", [Field("Password", password=True), Button("Forgot your password?")]))
    run = t.do("Type password in the Password field.")
    assert (run["instruction"], run["actions"][-1]["text"]) == (f"Type {MASK * 8} in the Password field.", MASK * 8)
    later = t.do("Enter your password.")
    assert later["question"]["message"] == 'The text says "Enter your password". What shall I type in "Password"?'
    assert "Forgot your password?" in t.http.get(f"/screens/{later['question']['screen']}").text


@pytest.mark.parametrize(
    ("secret", "text", "kept"),
    [
        ("1234", "Order 9912345 or 2027-1234-77. PIN 1234.", "Order 9912345 or 2027-1234-77. PIN ••••."),
        ("cat", "Location and a cat. Password: cat", "Location and a cat. Password: •••"),
        ("rose", "Sucrose, or rose", "Sucrose, or ••••"),
        ("1", "Step 1 is done.", "Step 1 is done."),
        ("admin", "Ask your admin. The password is admin.", "Ask your admin. The password is •••••."),
        ("correct horse battery", "Battery is correct: correct horse", "Battery is correct: •••••••••••••"),
        ("4711", "密码是4711。", "密码是••••。"),
    ],
)
def test_a_secret_is_masked_only_where_it_is_the_secret(secret, text, kept):
    secrets = Secrets()
    secrets.add(secret)
    assert secrets.mask(text) == kept


def test_a_screenshot_is_withheld_only_while_a_secret_may_show(tapwise):
    other = Page("Other", [Button("Finish", tap=Page("End"))])
    t = tapwise(Page("Form", [Field("Password", password=True), Button("Next", tap=other)]))
    run = t.do([step("type", "Password", "marigold"), step("tap", "Next"), step("tap", "Finish")], screenshots=True)
    pictures = {one["label"]: (bool(one["screenshot"]), "screenshot_withheld" in one) for one in run["actions"]}
    assert (pictures["Next"], pictures["Finish"]) == ((False, True), (True, False))


def test_secrets_may_be_added_while_another_thread_masks():
    secrets = Secrets(keep=50)
    adding = threading.Thread(target=lambda: [secrets.add(f"zqx{number}v") for number in range(3000)])
    adding.start()
    while adding.is_alive():
        assert secrets.mask("Tap OK.") == "Tap OK."
    assert secrets.mask("zqx2999v zqx1v") == f"{MASK * 8} zqx1v"


@pytest.mark.parametrize("secret", ["Marigold", "739153", "k9!Tz"])
def test_a_restart_does_not_unmask_what_was_typed_and_never_shown(tapwise, caplog, secret):
    shown = Page("Saved", [Row("Hotspot password" if secret.isalpha() else "Office", "{Password}")])
    t = tapwise(Page("Form", [Field("Password", password=True), Button("Show", tap=shown)]))
    t.do([step("type", "Password", secret)])
    restart(t)
    assert ending(t.do([step("tap", "Show")])) == SUCCEEDED
    assert secret.encode() not in all_that_left(t, caplog)


def test_a_password_that_an_eye_icon_shows(tapwise, caplog):
    eye = Button("Reveal", tap=Replace(Page("Form", [Field("Word", value="daffodil")])))
    t = tapwise(Page("Form", [Field("Word", password=True, value="daffodil"), eye]))
    assert ending(t.do("Tap Reveal.")) == SUCCEEDED
    assert b"daffodil" not in all_that_left(t, caplog)


@pytest.mark.parametrize(("lead", "page"), [("To enter the PIN, tap", "Vault"), ("Tap", "Enter your PIN")])
def test_a_pin_that_is_tapped_in_on_a_keypad(tapwise, lead, page):
    t = tapwise(Page(page, [Button(str(digit)) for digit in range(10)]))
    run = t.do(f"{lead} 7, then 3, then 9, then 7.")
    assert (ending(run), t.taps) == (SUCCEEDED, ["7", "3", "9", "7"])
    stored = t.service.journal.run(run["id"])
    said = [stored.instruction, stored.title, *(one.target.text for one in stored.steps)]
    said += [event.message for event in t.service.journal.events(run["id"])]
    assert not re.search(r"(?<!Step )\d", " ".join(said))
    assert {(one.label, one.point, one.bounds, *one.candidates) for one in stored.actions} == {(MASK, None, None)}
    assert task_of(t.service.journal, run["id"]) is None


def test_a_secret_that_only_the_page_knows(tapwise, caplog):
    rows = [
        Row("Hotspot password", "marigold"),
        Text("Your verification code is 482913."),
        Row("Hotspot name", "attic5"),
    ]
    t = tapwise(Page("Start", [Button("Show", tap=Page("Hotspot", [*rows, Row("Password strength", "level3")]))]))
    assert ending(t.do("Tap Show.")) == SUCCEEDED
    stored = all_that_left(t, caplog)
    assert [word for word in (b"marigold", b"482913", b"attic5", b"level3") if word in stored] == [b"attic5", b"level3"]


@pytest.mark.parametrize(
    ("items", "secrets"),
    [
        (
            [
                Text("Save your recovery phrase"),
                *(Text(f"{n}. {w}") for n, w in enumerate(PHRASE.split()[:6], 1)),
            ],
            ["witch", "collapse", "shame"],
        ),
        ([Text("Backup codes"), Text("4821-9930"), Text("7712 0458")], ["4821-9930", "7712 0458"]),
        (
            [Row("Setup key", "JBSW Y3DP EHPK 3PXP"), Row("Hotspot password", "Sunflower")],
            ["JBSW", "3PXP", "Sunflower"],
        ),
        ([Text("G-771 205 is your Acme code"), Text("Your code is 553 901.")], ["771 205", "553 901"]),
    ],
)
def test_a_page_may_show_a_secret_in_parts(tapwise, caplog, items, secrets):
    t = tapwise(Page("Account", [*items, Button("Help", tap=Page("Help"))]))
    assert ending(t.do("Tap Help.")) == SUCCEEDED
    stored = all_that_left(t, caplog)
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_a_report_does_not_quote_the_digits_of_a_pin(shipped_models):
    text = "1. Open Vault.\n2. To enter the PIN, tap 8, then 6, then 4."
    request = first_record(shipped_models[0], text)[0]
    assert planned_secrets(request).mask(text) == "1. Open Vault.\n2. To enter the PIN, tap •, then •, then •."
