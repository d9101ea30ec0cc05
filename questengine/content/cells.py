"""What a cell holds, whichever format it came from: text, or a list of texts."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from unicodedata import normalize

from questengine.problems import did_you_mean

MAX_INTEGER = 2**63 - 1
FORMULA_ERROR = re.compile(r"#(N/A|NV|DIV/0!|NAME\?|GETTING_DATA|[A-ZÀ-Ý]{3,9}!|¡[A-Z]{3,9}!)")
UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
STORE_AS_TEXT = "format the column as Text and type the value again"
YES = ("true", "yes", "y", "1", "1.0", "是", "真", "wahr", "vrai", "verdadero")
NO = ("false", "no", "n", "0", "0.0", "否", "假", "falsch", "faux", "falso")
PLACEHOLDERS = ("-", "--", "—", "–", "n/a", "na", "nan", "null", "none", "nil", "\\n", "无")


class CellError(Exception):
    """A value that cannot be read. The caller knows where it is."""

    def __init__(self, message: str, advice: str, code: str = "bad-value") -> None:
        super().__init__(message)
        self.message = message
        self.advice = advice
        self.code = code


class ShownWithCommas(float):
    """A number that a sheet shows as 101,102, which is what typing that list there makes of it."""


def quoted(value: object) -> str:
    """A value as a message shows it: in quotes, on one line, and not too long."""
    shown = str(value)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def spelled(value: object) -> str:
    """One value as it would be typed into a CSV file."""
    if isinstance(value, str):
        value = value.strip()
        if value.startswith("#") and FORMULA_ERROR.fullmatch(value):
            raise CellError(f"the cell holds the formula error {value}", "fix the formula, or type the value")
        forbid_nul(value)
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        if value.bit_length() > 64:
            raise CellError("the number is too large", f"the largest is {MAX_INTEGER}")
        return str(value)
    if isinstance(value, float):
        # Spreadsheets keep 15 digits and turn the rest into zeros.
        if abs(value) >= 2**53 or (abs(value) >= 1e15 and value % 10 == 0):
            raise rounded(f"{value:.15G}")
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, date | time | timedelta):
        raise CellError(f"the value has been turned into a date or time, {value}", STORE_AS_TEXT)
    if isinstance(value, CellError):
        raise value
    raise CellError("expected one value, not a list or table", "write one value, without brackets")


def forbid_nul(typed: str) -> None:
    if "\0" in typed:
        raise CellError("the text holds a NUL character", "remove it")


def rounded(number: str) -> CellError:
    return CellError(f"{number} has been rounded, and its last digits may be lost", STORE_AS_TEXT)


def plain(value: object) -> str:
    """A value that is not prose, with full-width digits and signs made ordinary."""
    return normalize("NFKC", spelled(value))


def entries(value: object, *, prose: bool = False) -> list[str]:
    """The entries of a list. Prose keeps its empty entries, whose position matters."""
    read = spelled if prose else plain
    if isinstance(value, list):
        parts = [read(entry) for entry in value]
    else:
        whole = read(value)
        if whole == "0":
            return []
        parts = UNESCAPED_BAR.split(whole) if "|" in whole else [whole]
    if prose:
        return [text(part) for part in parts]
    return [entry for part in parts if (entry := part.strip())]


def text(value: object) -> str:
    return spelled(value).replace("\\|", "|")


def replies(value: object) -> tuple[str, ...]:
    found = entries(value, prose=True)
    while found and not found[-1]:
        found.pop()
    return tuple(found)


def pages(value: object) -> tuple[str, ...]:
    found = replies(value)
    if "" in found:
        raise CellError(f"entry {found.index('') + 1} is empty", "remove the extra |, or write \\| for a bar")
    return found


def label(value: object) -> str:
    """A name that may be a number, which an export may have given a decimal point."""
    name = text(value)
    return name[:-2] if name.endswith(".0") and name[:-2].isdigit() else name


def group(value: object) -> str:
    name = label(value)
    if name.lower() in PLACEHOLDERS:
        # Taken as a name, it would make every quest so marked exclude the others.
        raise CellError(f"{quoted(name)} could be a group's name or mean none", "for none, empty the cell")
    return "" if name == "0" else name


def kind(value: object) -> str:
    name = plain(value).lower()
    if name.isidentifier() or re.fullmatch(r"[^\W\d]\w*([.:-]\w+)+", name):
        return name
    raise CellError(f"{quoted(name)} is not a kind", "a kind is one word, such as kill, talk or use_item")


def boolean(value: object) -> bool:
    word = plain(value).lower()
    if word not in YES and word not in NO:
        raise CellError(f"{quoted(value)} is not yes or no", "write yes or no, TRUE or FALSE, 1 or 0")
    return word in YES


def one_of(choices: Sequence[str], value: object) -> str:
    word = plain(value).lower()
    if word not in choices:
        advice = did_you_mean(word, choices) or f"write one of {', '.join(choices)}"
        raise CellError(f"{quoted(value)} is not one of the choices", advice)
    return word
