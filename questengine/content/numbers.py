"""Cells that hold IDs, counts, amounts and durations."""

import re

from questengine.content.cells import (
    MAX_INTEGER,
    STORE_AS_TEXT,
    CellError,
    ShownWithCommas,
    entries,
    kind,
    plain,
    quoted,
    rounded,
)

# Three zeros are left out: 1.000 is a thousand in much of Europe.
WHOLE = re.compile(r"([+-]?[0-9]{1,40})(?:\.00?)?")
PLAIN_IDS = re.compile(r"[1-9][0-9]{0,17}(\|[1-9][0-9]{0,17})*")
DECIMAL = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
SCIENTIFIC = re.compile(r"([+-]?[0-9]{1,20})(?:[.,]([0-9]{1,20}))?[eE]\+?([0-9]{1,3})")
GROUPED = re.compile(r"[+-]?[0-9]{1,3}([,.' ][0-9]{3})+")
OTHER_SEPARATOR = re.compile(r"(?<! ) *+[,;、\n]\s*|(?<=[0-9])\s++(?=\w)")
DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}.*|\d{1,2}[- ][A-Za-z]{3}|[A-Za-z]{3}-\d{1,2}|\d+月\d+日")
SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
}
SPAN = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,2})?) *([a-z]+) *")
MAX_DAYS = 36_500


def integer(digits: str, least: int) -> int:
    if len(digits) < 20 and digits.isascii() and digits.isdigit():
        number = int(digits)
    elif match := WHOLE.fullmatch(digits):
        number = int(match[1])
    elif (match := SCIENTIFIC.fullmatch(digits)) and len(match[2] or "") == int(match[3]) < 15:
        number = int(match[1] + (match[2] or ""))  # 2.00001E+05 still shows every digit.
    else:
        raise not_an_integer(digits)
    if not least <= number <= MAX_INTEGER:
        raise CellError(f"{number} is out of range", f"write a number from {least} to {MAX_INTEGER}")
    return number


def not_an_integer(typed: str) -> CellError:
    if SCIENTIFIC.fullmatch(typed):
        return rounded(typed)
    if len(typed) < 60 and GROUPED.fullmatch(typed):
        advice = f"for one number, write {re.sub(r'[^0-9-]', '', typed)}"
        return CellError(f"{quoted(typed)} has a separator in it", advice)
    if DATE.fullmatch(typed):
        return CellError(f"{quoted(typed)} looks like a number turned into a date", STORE_AS_TEXT)
    return CellError(f"{quoted(typed)} is not a whole number", "write one number, in digits only")


def positive(value: object) -> int:
    return integer(plain(value), 1)


def positive_or_none(value: object) -> int:
    return integer(plain(value), 0)


def listed(value: object) -> list[str]:
    """The entries of a list whose entries hold no commas or spaces of their own."""
    if isinstance(value, dict):
        value = [f"{name}*{plain(amount)}" for name, amount in value.items()]
    if isinstance(value, ShownWithCommas):
        value = f"{value:,.0f}"
    found = entries(value)
    for entry in found:
        if entry.isdigit() or not OTHER_SEPARATOR.search(entry) or SCIENTIFIC.fullmatch(entry):
            continue
        advice = f"separate entries with |, as in {OTHER_SEPARATOR.sub('|', entry[:60])}"
        if GROUPED.search(entry[:60]):
            advice += "; write one number without separators"
        raise CellError(f"{quoted(entry)} is separated by commas, spaces or the like", advice)
    return found


def ids(value: object) -> tuple[int, ...]:
    if isinstance(value, str) and PLAIN_IDS.fullmatch(value):  # nearly always, and much faster
        return tuple(dict.fromkeys(map(int, value.split("|"))))
    return tuple({number: None for entry in listed(value) if (number := integer(entry, 0))})


def pairs(value: object) -> list[tuple[str, str | None]]:
    """Each `name*number` of a list. The number is None where it is left out."""
    parts = (entry.replace("×", "*").partition("*") for entry in listed(value))
    return [(name.strip(), number.strip() if star else None) for name, star, number in parts]


def item_counts(value: object) -> list[tuple[int, int]]:
    counts = ((integer(item, 0), count) for item, count in pairs(value))
    return [(item, 1 if count is None else integer(count, 1)) for item, count in counts if item]


def items(value: object) -> dict[int, int]:
    totals: dict[int, int] = {}
    for item, count in item_counts(value):
        totals[item] = positive(totals[item] + count) if item in totals else count
    return totals


def choices(value: object) -> dict[int, int]:
    offered: dict[int, int] = {}
    for item, count in item_counts(value):
        if item in offered:
            raise CellError(f"item {item} is offered twice", "a choice is made by item, so list each once")
        offered[item] = count
    return offered


def variables(value: object) -> dict[str, int | float]:
    amounts: dict[str, int | float] = {}
    for name, amount in pairs(value):
        if not name or name[0].isdigit() or (amount is None and not name.isidentifier()):
            raise CellError(f"{quoted(name)} is not a variable", "write a name, * and an amount: gold*90")
        if name in amounts:
            raise CellError(f"{name} is listed twice", "add the amounts together")
        amounts[name] = 1 if amount is None else signed_number(amount)
    return amounts


def signed_number(typed: str) -> int | float:
    if WHOLE.fullmatch(typed) or SCIENTIFIC.fullmatch(typed) or not DECIMAL.fullmatch(typed):
        return integer(typed, -MAX_INTEGER - 1)
    if abs(number := float(typed)) > MAX_INTEGER:
        raise CellError(f"{quoted(typed)} is too large", f"the largest is {MAX_INTEGER}")
    return number


def reports(value: object) -> tuple[tuple[str, int], ...]:
    found = ((kind(name), 0 if target is None else integer(target, 0)) for name, target in pairs(value))
    return tuple(dict.fromkeys(found))


def percent(value: object) -> float:
    # No percentage has thousands, so a comma can only be a decimal one.
    typed = plain(value).removesuffix("%").strip().replace(",", ".")
    if not DECIMAL.fullmatch(typed) or not 0 <= float(typed) <= 100:
        raise CellError(f"{quoted(value)} is not a percentage", "write a number from 0 to 100")
    return float(typed)


def duration(value: object) -> int:
    typed = plain(value).lower()
    if DECIMAL.fullmatch(typed):
        if float(typed) == 0:
            return 0
        if float(typed) > 0:
            raise CellError(f"{quoted(typed)} has no unit", "add s, m, h or d, as in 90s, 10m, 2h or 1d")
    spans = SPAN.findall(typed)
    if not spans or SPAN.sub("", typed) or any(unit not in SECONDS for _, unit in spans):
        raise CellError(f"{quoted(value)} is not a duration", "write it like 90s, 10m, 2h, 1d or 1h30m")
    seconds = round(sum(float(number) * SECONDS[unit] for number, unit in spans), 3)
    if seconds % 1 or seconds > MAX_DAYS * SECONDS["d"]:
        raise CellError(f"{quoted(value)} is out of range", f"write whole seconds, up to {MAX_DAYS}d")
    return int(seconds)
