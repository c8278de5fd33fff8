"""What a slider, a wheel or a drop-down holds, in the terms of a step."""

from models.controls.named import Control
from models.controls.values import Amount, amount_of, is_same
from models.english.controls.settings import in_figures


def has_value(control: Control, value: str) -> bool | None:
    """None if the screen does not tell."""
    if control.sort != "slider":
        return is_same(control.shows, value) if control.shows else None
    amount = amount_of(in_figures(value))
    number = number_in(control, amount) if amount else None
    return None if amount is None or number is None else number == amount.number


def number_in(control: Control, amount: Amount) -> float | None:
    """Its number in the amount's unit, if the screen tells: a slider's own 20 is 20% only if it runs to 100."""
    if control.sort != "slider":
        shown = amount_of(control.shows)
        return shown.number if shown and (not amount.unit or control.counts_in(amount)) else None
    numbers = {one.number for one in control.readouts if amount.is_in(one.unit)}
    if len(numbers) == 1:
        return numbers.pop()
    return None if numbers or amount.unit else control.level
