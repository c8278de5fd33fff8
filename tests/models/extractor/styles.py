"""The ways in which one how-to gets pasted. A how-to is a list of sentences without full stops, labels in braces."""

import re

ARROWS = [">", "->", "-->", "=>", "→", "›", "»", "➔", "➡️", "⇒", "▸", ">>", "&gt;"]


def plain(sentence, form="{}"):
    return re.sub(r"\{(.*?)\}", lambda match: form.format(match[1]), sentence)


def clean_text(sentences):
    return " ".join(plain(sentence) + "." for sentence in sentences)


def pasted(sentences, rng):
    """Any mix of the styles that cleaning undoes."""
    form = rng.choice(["{}", "{}", "**{}**", "*{}*", "_{}_", "__{}__", "***{}***", "<b>{}</b>", "[{}](https://a.b/c)"])
    marker = rng.choice(["", "", "{}. ", "{}) ", "({}) ", "{}.", "Step {}: ", "**Step {}:** ", "Step {}. ", "- ", "* "])
    marker = rng.choice([marker, marker, marker, "• ", "  - [ ] ", "{}.\t", "Step {} - "])
    stop = rng.choice(["", "."])
    one_line = (stop or "{" in marker or "•" in marker) and not marker.strip().startswith(("-", "* "))
    gap = rng.choice(["\n", "\r\n", "\n\n", "  \n", *[" "] * bool(one_line)])
    text = gap.join(marker.format(n) + plain(sentence, form) + stop for n, sentence in enumerate(sentences, 1))
    text = text.replace(" > ", rng.choice([" {} ", " {} ", "{}"]).format(rng.choice(ARROWS)))
    titles = ["", "", "# Turn on Wi-Fi\n", "How to turn on Wi-Fi\n", "Wi-Fi help\n=====\n\n"]
    if marker:
        titles += ["Turn on Wi-Fi\n", "**Change your settings**\n\n"]
    text = rng.choice(titles) + text
    if rng.random() < 0.3:
        text = re.sub(r'"(.*?)"', r"“\1”", text).replace("'", "’")
    if rng.random() < 0.3:
        text = text.replace(" ", rng.choice("\u00a0\u202f"))
    return rng.choice(["", "\ufeff", "\n "]) + text + rng.choice(["", "\n", "\r\n"])


def then_chain(sentences):
    return " then ".join(map(plain, sentences)).lower()
