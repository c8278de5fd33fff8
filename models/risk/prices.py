"""Sums of money, in any currency and notation."""

import re
import unicodedata

_SIGNS = re.escape("".join(filter(lambda sign: unicodedata.category(sign) == "Sc", map(chr, range(0x20000)))))
# Codes that are also common words or units (ALL, TOP, CUP, PEN, TRY, MAD, GEL, SOS) count only before cents.
_CODES = """AED ARS AUD BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CZK DKK DZD EGP ETB EUR GBP GHS HKD HUF IDR ILS INR IQD
    ISK JOD JPY KES KRW KWD KZT LKR MXN MYR NGN NOK NPR NZD OMR PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TND TWD
    TZS UAH UGX USD UYU UZS VND XAF XOF ZAR BTC ETH USDT USDC"""
_BEFORE = r"Rp\.?|Rs\.?|RM|[Kk]r\.?|Fr\.|S/\.?|Ksh|KSh|Tk|रु\.?"
_AFTER = r"""zł|zl|kr\.?|kč|ft(?-i:(?<=Ft))|lei|лв|грн|руб\w*|р\.|тг|сум|tl|đ|vnđ|fr\.|rs|euros?
    |dollars?|d[oó]lar(?:es)?|bucks|cents?|rupees?|rupiah|pesos?|reais|yen|yuan|francs?|złotych|lira|đồng|евро|доллар\w*"""
_UNSPACED = "元|円|圆|块|원|บาท|रुप[यए]|ر\\.س|د\\.إ|ج\\.م|ريال|ریال|درهم|جنيه|دينار|دولار|تومان"
_PRICE = re.compile(
    rf"""[{_SIGNS}]\ ?\d | \d(?:[.,]-)?\ ?[{_SIGNS}]
      | (?<![^\W\d])(?:{"|".join(_CODES.split())}|{_BEFORE})\ ?\d
      | \d(?:[.,]-)?\ ?(?i:{"|".join(_CODES.split())}|{_AFTER})(?!\w)
      | \d\ ?[万만千천]?\ ?(?:{_UNSPACED}) | (?:{_UNSPACED})\ ?\d+[.,]\d\d
      | \b(?:[A-Z]{{3}}|R)\ ?\d[\d,]*[.,]\d\d(?![.\d]) | \d[.,]\d\d\ (?:ALL|TOP|CUP|PEN|TRY|MAD|GEL|SOS)\b | \d,-""",
    re.X,
)

_PERIOD = re.compile(
    r"""(/|\b(per|a|al|por|pro|par|в|za)\ )\ ?
        ((mo|month|yr|year|wk|week|m[eê]s|a[ñn]o|monat|jahr|woche|mois|an|mese|anno|mies\w*|rok|мес\w*|год|ay|yıl|bulan
        |tahun|tháng|năm)\b | [月年周週월년] | माह | मही | साल | شهر | سن)
    | monthly | yearly | annually | weekly | 每[月年] | [月年]額""",
    re.X,
)


def recurs(text: str) -> bool:
    """Of a price, such as "$9.99/month"."""
    return _PERIOD.search(text.casefold()) is not None


def has_price(text: str) -> bool:
    return (
        _PRICE.search(" ".join(unicodedata.normalize("NFKC", re.sub("[\u200e\u200f]", "", text)).split())) is not None
    )
