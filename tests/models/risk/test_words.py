"""What code settles before the risk network is asked: prices and scripts."""

import pytest

from models.risk.language import in_unknown_script
from models.risk.prices import has_price


@pytest.mark.parametrize(
    "text",
    [
        *("$4.99", "9,99\u00a0€", "Tip $5", "R$ 19,90", "₹ 450", "Rs. 99", "Rp25.000", "49 zł", "CHF 12.-", "kr 99"),
        *("99 kr", "1 490 Ft", "USD 10", "10 eur", "0.01 BTC", "¥６８", "600円", "1만 원", "299 руб.", "25.000đ", "₿1"),
        *("١٥ ر.س", "R 49.99", "59,90 TL", "49,-", "5 dollars", "MAD 120.00", "99¢"),
    ],
)
def test_a_price(text):
    assert has_price(text)


@pytest.mark.parametrize(
    "text",
    [
        "Top 10",
        "TRY 3 more",
        "6 ft",
        "2 cups",
        "Android 14.0.1",
        "$$",
        "Currency: €",
        "5 hrs",
        "12:30",
        "WPA2",
        "3 din",
    ],
)
def test_no_price(text):
    assert not has_price(text)


def test_scripts():
    assert all(map(in_unknown_script, ["Διαγραφή", "ลบ", "מחק", "মুছুন", "ปิด TalkBack ทันที"]))
    assert not any(map(in_unknown_script, ["Xóa", "削除", "キーボード", "삭제", "حذف", "मिटाएं", "π", "5 µg", "", "⚙"]))
