"""The words, numbers, strings and signs of a `requires` cell."""

import math
import re
from unicodedata import normalize

from questengine.content.cells import MAX_INTEGER, CellError, quoted
from questengine.content.conditions import ESCAPES, Constant

TOKEN = re.compile(
    r"""\s*+(?:
        (?P<number> -?\s*\.?[0-9] (?:[eE][+-]|[0-9A-Za-z_.])* )
      | (?P<string> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )
      | (?P<word>   [^\W\d]\w* )
      | (?P<wrong>  ===|!==?|<>|=>|=<|&&|\|\| )
      | (?P<sign>   [=~<>]=|[<>(),] )
      | (?P<other>  \S )
    )""",
    re.VERBOSE,
)
LUA_SPELLING = {
    **dict.fromkeys(("=", "==="), "=="),
    **dict.fromkeys(("!=", "!==", "<>", "≠"), "~="),
    **dict.fromkeys(("=>", "≥"), ">="),
    **dict.fromkeys(("=<", "≤"), "<="),
    **dict.fromkeys(("&&", "&"), "and"),
    **dict.fromkeys(("||", "|"), "or"),
    "!": "not",
}
UNESCAPED = {escape[1]: character for character, escape in ESCAPES.items()} | {"'": "'"}

Token = str | Constant


def bad_condition(message: str, advice: str) -> CellError:
    return CellError(message, advice, "bad-condition")


def tokenize(source: str) -> list[Token]:
    tokens: list[Token] = []
    for match in TOKEN.finditer(source.strip()):
        typed = match[0].strip()
        if match.lastgroup == "number":
            tokens.append(Constant(number(typed)))
        elif match.lastgroup == "string":
            tokens.append(Constant(re.sub(r"\\([0-9]{1,3}|.)", unescape, typed[1:-1])))
        elif match.lastgroup in ("word", "sign"):
            tokens.append(Constant(typed == "true") if typed in ("true", "false") else typed)
        else:
            raise stray(typed)
    return tokens


def number(typed: str) -> int | float:
    digits = "".join(typed.split()).lower()
    try:
        if "_" in digits:  # Python would take it, and Lua would not.
            raise ValueError(digits)
        whole = "x" in digits or digits.lstrip("-").isdigit()
        value = int(digits, 16 if "x" in digits else 10) if whole else float(digits)
    except ValueError:
        raise bad_condition(f"{quoted(typed)} is not a number", "write it like 10, -3 or 2.5") from None
    if not (-MAX_INTEGER - 1 <= value <= MAX_INTEGER if whole else math.isfinite(value)):
        raise bad_condition(f"{quoted(typed)} is too large", f"the largest is {MAX_INTEGER}")
    return value


def unescape(match: re.Match[str]) -> str:
    if match[1] in UNESCAPED:
        return UNESCAPED[match[1]]
    raise bad_condition(f"a string holds the unknown escape {match[0]}", "write \\\\ for a backslash")


def stray(sign: str) -> CellError:
    if sign in LUA_SPELLING:
        return bad_condition(f"{sign} is not Lua", f"write {LUA_SPELLING[sign]} in its place")
    if sign in "“”‘’„«»「」＂＇":
        return bad_condition(f"{sign} is a curly or full-width quote", 'write a straight quote: "')
    if sign in "\"'":
        return bad_condition("a string is not closed", f"end it with {sign}")
    if (ordinary := normalize("NFKC", sign)) != sign:
        return bad_condition(f"{sign} is full-width punctuation", f"write {ordinary} in its place")
    if sign in "+-*/%^":
        return bad_condition(
            f"a condition has no arithmetic, so no {sign}", "compare with the result instead"
        )
    return bad_condition(f"{sign!r} has no meaning in a condition", "remove it")
