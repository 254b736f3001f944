"""A spreadsheet cell's text as Excel shows it in US English, from its value and number format (ECMA-376, 18.8.31)."""

import math
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

# Built-in formats that openpyxl spells otherwise than Excel shows them.
_BUILT_IN = {
    "mm-dd-yy": "m/d/yyyy",
    "m/d/yy h:mm": "m/d/yyyy h:mm",
    "mmss.0": "mm:ss.0",
    r'_("$"* #,##0.00_)_("$"* \(#,##0.00\)_("$"* "-"??_)_(@_)': '"$"#,##0.00;"$"(#,##0.00);"$"-',
}
_LONGEST_FORMAT = 255
_SIGNIFICANT_DIGITS = 15
_DAY_ZERO = datetime(1899, 12, 31)
_MONTHS = "January February March April May June July August September October November December".split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}

_PART = re.compile(
    r"""(?P<end>;)
    | "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^]-]*)[^]]*]
    | \[(?P<comparison><[=>]?|>=?|=)(?P<bound>-?[\d.]+)]
    | (?P<layout>[_*]. | \[(?:black|blue|cyan|green|magenta|red|white|yellow|color\ ?\d+)])
    | (?P<code>\[(?:h+|m+|s+)] | e[+-] | [a-z0-9#?.,%/@"[])
    | (?P<other>.)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)
_DIGIT = re.compile(r"[0#?]")
_GENERAL = re.compile(r"general|@")
_SCIENTIFIC = re.compile(r"(?P<mantissa>[^0#?]*0(?:\.[0#]*)?)e\+(?P<exponent>0+)(?P<after>[^0#?]*)")
_FRACTION = re.compile(r"(?P<whole>[0#?]+ +)?[0#?]+/(?:(?P<fixed>[1-9]\d*)|(?P<free>[0#?]+))")
_SCALING_COMMAS = re.compile(r"(?<=[0#?]),+(?![0#?,])")
_DATE_CODE = re.compile(r"am/pm|a/p|\[\w+]|\.0+|([a-z])\1*|[#?@]")


class _Section(NamedTuple):
    """One of a format's parts between semicolons. `codes` is in lower case, with a `{}` for each of `literals`."""

    codes: str
    literals: tuple[str, ...]
    condition: tuple[str, float] | None

    def text(self, filled_codes: str) -> str:
        return " ".join(filled_codes.format(*self.literals).split())


def _section(parts: list[re.Match[str]]) -> _Section:
    codes, literals, condition = "", [], None
    for part in parts:
        literal = part["quoted"] or part["escaped"] or part["currency"] or part["other"]
        if part["code"] in ('"', "["):
            raise ValueError("an open quote or an unknown bracket")
        if part["code"]:
            codes += part["code"].lower()
        elif part["comparison"]:
            condition = part["comparison"], float(part["bound"])
        elif literal == " ":
            codes += " "
        elif literal:
            codes += "{}"
            literals.append(literal)
    return _Section(codes, tuple(literals), condition)


@lru_cache(maxsize=256)
def _sections(number_format: str) -> tuple[_Section, ...]:
    if len(number_format) > _LONGEST_FORMAT:
        raise ValueError("longer than Excel allows")
    sections: list[list[re.Match[str]]] = [[]]
    for part in _PART.finditer(_BUILT_IN.get(number_format, number_format)):
        if part["end"]:
            sections.append([])
        else:
            sections[-1].append(part)
    # The last section may be for text, which is never formatted here.
    if len(sections) > 1 and any(part["code"] == "@" for part in sections[-1]):
        sections.pop()
    return tuple(map(_section, sections))


def _plain(value: object) -> str:
    """As under General, but never shortened to fit a column."""
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return ""
    if value.is_integer():
        return str(int(Decimal(str(value))))
    return f"{Decimal(f'{value:.{_SIGNIFICANT_DIGITS}g}'):f}"


def _rounded(number: Fraction) -> int:
    """Halves go up, where `round` takes them to the even side."""
    return math.floor(number + Fraction(1, 2))


def _fill(codes: str, digits: str) -> str:
    """Puts the digits in their places from the right. The leftmost place takes all that remain."""
    *before_places, filled = _DIGIT.split(codes)
    if not before_places:
        return filled + digits
    for before in reversed(before_places[1:]):
        filled = before + digits[-1:] + filled
        digits = digits[:-1]
    return before_places[0] + digits + filled


def _whole_part(codes: str, number: int) -> str:
    places = "".join(_DIGIT.findall(codes))
    digits = str(number or "").zfill(len(places.lstrip("#?")))
    codes, commas = re.subn(r"(?<=[0#?]),+(?=[0#?])", "", codes)
    if commas:
        digits = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits)
    return _fill(codes, digits)


def _decimal(codes: str, number: Fraction) -> str:
    number *= 100 ** codes.count("%")
    number /= 1000 ** len("".join(_SCALING_COMMAS.findall(codes)))
    whole_codes, point, decimal_codes = _SCALING_COMMAS.sub("", codes).partition(".")
    places = "".join(_DIGIT.findall(decimal_codes))
    whole, decimals = divmod(_rounded(number * 10 ** len(places)), 10 ** len(places))
    digits = iter(str(decimals).zfill(len(places)).rstrip("0").ljust(len(places.rstrip("#?")), "0"))
    return _whole_part(whole_codes, whole) + point + _DIGIT.sub(lambda _: next(digits, ""), decimal_codes)


def _scientific(found: re.Match[str], number: Fraction) -> str:
    places = len(found["mantissa"].partition(".")[2])
    exponent = Decimal(f"{float(number):.{_SIGNIFICANT_DIGITS - 1}e}").adjusted() if number else 0
    if _rounded(number / Fraction(10) ** (exponent - places)) == 10 ** (places + 1):
        exponent += 1
    mantissa = _decimal(found["mantissa"], number / Fraction(10) ** exponent)
    return f"{mantissa}E{exponent:+0{len(found['exponent']) + 1}}{found['after']}"


def _fraction(found: re.Match[str], number: Fraction) -> str:
    if found["fixed"]:
        denominator = int(found["fixed"])
    else:
        denominator = number.limit_denominator(10 ** len(found["free"]) - 1).denominator
    numerator = _rounded(number * denominator)
    if not found["whole"]:
        return f"{numerator}/{denominator}"
    whole, numerator = divmod(numerator, denominator)
    if not numerator:
        return str(whole)
    return f"{_whole_part(found['whole'], whole)}{numerator}/{denominator}".strip()


def _magnitude(codes: str, value: float) -> str:
    """The codes, filled with a number that is not negative."""
    if _GENERAL.search(codes):
        return _GENERAL.sub(_plain(value), codes)
    number = Fraction(_plain(value))
    if found := _SCIENTIFIC.fullmatch(codes):
        return _scientific(found, number)
    if re.search(r"[a-z]", codes):
        raise ValueError("not a format for numbers")
    if found := _FRACTION.search(codes):
        return codes[: found.start()] + _fraction(found, number) + codes[found.end() :]
    return _decimal(codes, number) if _DIGIT.search(codes) else codes


def _section_for(value: float, sections: tuple[_Section, ...]) -> _Section:
    """Unless they have conditions, sections are for positive numbers, negative numbers and zero."""
    defaults = {1: [], 2: [(">=", 0.0)]}.get(len(sections), [(">", 0.0), ("<", 0.0)])
    for at, section in enumerate(sections):
        if not section.condition and at >= len(defaults):
            return section
        comparison, bound = section.condition or defaults[at]
        if _COMPARISONS[comparison](value, bound):
            return section
    raise ValueError("no section is for this number")


def _number(value: float, sections: tuple[_Section, ...]) -> str:
    section = _section_for(value, sections)
    filled = _magnitude(section.codes, abs(value))
    if value >= 0 or not re.search(r"[1-9]", filled):
        return section.text(filled)
    if any(each.condition for each in sections):
        raise ValueError("the sign depends on which numbers the conditions leave")
    # A section for negative numbers writes its own sign.
    return "-" + section.text(filled) if len(sections) == 1 else section.text(filled)


def _since_day_zero(value: date | time | timedelta) -> timedelta:
    if isinstance(value, timedelta):
        return value
    if isinstance(value, time):
        return datetime.combine(_DAY_ZERO, value) - _DAY_ZERO
    return (value if isinstance(value, datetime) else datetime.combine(value, time())) - _DAY_ZERO


def _with_minutes_marked(codes: list[str]) -> list[str]:
    """An m means minutes after hours or before seconds. It is then written n."""
    units = ["", *(code.lstrip("[")[0] for code in codes), ""]
    return [
        code.replace("m", "n") if code in ("m", "mm") and (before == "h" or after == "s") else code
        for before, code, after in zip(units, codes, units[2:], strict=False)
    ]


def _date_code(code: str, elapsed: timedelta, twelve_hours: bool) -> str:
    moment = _DAY_ZERO + elapsed
    if code.startswith("["):
        return str(elapsed // timedelta(seconds=_UNIT_SECONDS[code[1]])).zfill(len(code) - 2)
    if code.startswith("."):
        return f".{moment.microsecond:06}"[: len(code)]
    if "/" in code:
        return code.upper().split("/")[moment.hour // 12]
    if code[0] in "ymd" and elapsed.days == 0:
        raise ValueError("a time of day has no date")
    month, weekday = _MONTHS[moment.month - 1], _WEEKDAYS[moment.weekday()]
    names = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": weekday[:3], "dddd": weekday}
    if code in names:
        return names[code]
    if code[0] == "y":
        return str(moment.year) if len(code) > 2 else f"{moment.year % 100:02}"
    hour = (moment.hour - 1) % 12 + 1 if twelve_hours else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "n": moment.minute, "s": moment.second}
    return str(numbers[code[0]]).zfill(len(code))


def _moment(value: date | time | timedelta, section: _Section) -> str:
    codes = _with_minutes_marked([found[0] for found in _DATE_CODE.finditer(section.codes)])
    if not any(code[0] in "ymdhns[" for code in codes):
        raise ValueError("not a format for dates or times")
    elapsed = _since_day_zero(value)
    if isinstance(value, timedelta) and value < timedelta():
        return "-" + _moment(-value, section)
    # Excel rounds to the second, or to the part of one that it shows, and then cuts off what it does not show.
    step = timedelta(seconds=1) / 10 ** max((len(code) - 1 for code in codes if code[0] == "."), default=0)
    elapsed = (elapsed + step / 2) // step * step
    twelve_hours = any("/" in code for code in codes)
    texts = (_date_code(code, elapsed, twelve_hours) for code in codes)
    return section.text(_DATE_CODE.sub(lambda _: next(texts), section.codes))


def shown(value: object, number_format: str) -> str:
    """The text that Excel shows for an openpyxl cell, without padding. An unknown format gives the plain value.

    >>> shown(0.5, "0%"), shown(1250.5, '"$"#,##0.00'), shown(time(19, 45), "h:mm AM/PM"), shown(7.0, "General")
    ('50%', '$1,250.50', '7:45 PM', '7')
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if not number_format or number_format == "General":
        return _plain(value)
    try:
        if isinstance(value, int | float):
            return _number(value, _sections(number_format))
        if isinstance(value, date | time | timedelta):
            return _moment(value, _sections(number_format)[0])
    except ValueError, LookupError, ArithmeticError, TypeError:
        pass
    return _plain(value)
