"""One line as words, and any text or value as a word."""

import json
import re
from collections.abc import Container, Iterable
from typing import Final, NamedTuple
from unicodedata import normalize

from questengine.content.cells import CellError, quoted
from questengine.content.numbers import integer
from questengine.state.model import Value
from questengine.tools.words import value_of, word_of

# Word processors and phones curl quotes, and not always the right way round.
CLOSERS: Final = {'"': '"', "“": '”“"', "”": '”“"', "„": '“”"', "'": "'", "‘": "’'"}
QUOTED: Final = {
    opener: re.compile(rf"{opener}((?:\\.|[^\\])*?)[{closers}](?!\S)") for opener, closers in CLOSERS.items()
}
APOSTROPHES: Final = "'‘"
BARE: Final = re.compile(r"\S+")
COMMENT: Final = re.compile(r"#(?!\S)")
ESCAPE: Final = re.compile(r"""\\(["'\\nrt“”]|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})""")
LETTERS: Final = {"n": "\n", "r": "\r", "t": "\t"}
ESCAPED: Final = {'"': '\\"', "\\": "\\\\"} | {text: "\\" + letter for letter, text in LETTERS.items()}
STRAIGHT: Final = str.maketrans("“”„‘’", '"""\'\'')
NUMBER: Final = re.compile(r"[+-]?\d+")
LUA_VERBS: Final = ("execute", "lua")
MAX_KEYWORDS: Final = 5
MAX_LINE: Final = 1 << 21


class StepError(Exception):
    """A line that cannot be understood or done, or an expectation that is not met."""

    def __init__(self, message: str, advice: str = "", expected: str = "", actual: str = "") -> None:
        super().__init__(message)
        self.message, self.advice, self.expected, self.actual = message, advice, expected, actual


class Word(NamedTuple):
    text: str
    quoted: bool = False

    @property
    def is_number(self) -> bool:
        return not self.quoted and NUMBER.fullmatch(self.text) is not None

    @property
    def keyword(self) -> str:
        """What it is as a word of the language, which nothing in quotes ever is."""
        return "" if self.quoted else self.text.lower().replace("_", "-")

    def number(self, least: int = 1) -> int:
        try:
            return integer(normalize("NFKC", self.text), least)
        except CellError as error:
            raise StepError(error.message, error.advice) from None

    def value(self) -> Value:
        return self.text if self.quoted else value_of(self.text)


class Words:
    """What is left of a line. Each verb takes what it needs, from either end."""

    def __init__(self, words: Iterable[Word], usage: str = "") -> None:
        self.left, self.usage = list(words), usage

    def wrong(self, message: str) -> StepError:
        return StepError(message, f"write: {self.usage}")

    def first(self, what: str) -> Word:
        if not self.left:
            raise self.wrong(f"{what} is missing")
        return self.left.pop(0)

    def last(self, what: str) -> Word:
        if len(self.left) < 2:
            raise self.wrong(f"{what} is missing")
        return self.left.pop()

    def all(self) -> list[Word]:
        taken, self.left = self.left, []
        return taken

    def phrase(self, what: str) -> Word:
        """One word in quotes, or else all the rest: a name needs no quotes where nothing follows it."""
        if not self.left or self.left[0].quoted:
            return self.first(what)
        taken = self.all()
        return Word(" ".join(f'"{word.text}"' if word.quoted else word.text for word in taken))

    def spelled(self, count: int | None = None) -> str:
        """The first words, or all, as they would match a name."""
        return fold(" ".join(word.text for word in self.left[:count]))

    def after(self, keyword: str, names: Container[str] = ()) -> "Words | None":
        """Split off what follows a keyword. One that is part of a leading name in `names` does not count."""
        places = [at for at, word in enumerate(self.left) if at and word.keyword == keyword][:MAX_KEYWORDS]
        if not places or (not self.left[0].quoted and self.spelled() in names):
            return None
        place = next((at for at in places if self.spelled(at) in names), places[0])
        self.left, tail = self.left[:place], self.left[place + 1 :]
        return Words(tail, self.usage)

    def values(self) -> list[Value]:
        return [word.value() for word in self.all()]

    def end(self) -> None:
        if self.left:
            raise self.wrong(f"{quoted(self.left[0].text)} is one word too many")


def split(line: str) -> list[Word]:
    if len(line) > MAX_LINE:
        raise StepError(f"the line is longer than {MAX_LINE:,} characters")
    words: list[Word] = []
    position = 0
    openers, tables = set(QUOTED), True  # what has once failed to close is not searched for again
    while found := BARE.search(line, position):
        start, position, opener = found.start(), found.end(), found[0][0]
        if opener == "#" and (not words or COMMENT.match(line, start)):
            break
        if len(words) == 1 and words[0].keyword in LUA_VERBS and opener != '"':
            return [*words, Word(line[start:].rstrip(), True)]  # Lua has quotes and a # of its own
        if opener in openers and (inside := QUOTED[opener].match(line, start)):
            words.append(Word(ESCAPE.sub(_unescape, inside[1]), True))
            position = inside.end()
            continue
        if opener in openers and opener not in APOSTROPHES:
            advice = "end it with a quote, then a space or the end of the line"
            raise StepError(f"the quote at column {start + 1} is never closed", advice)
        openers.discard(opener)
        if tables and opener in "[{":
            end = _end_of_table(line, start)
            position, tables = max(position, end), end > 0
        words.append(Word(line[start:position]))
    return words


def joined(words: Iterable[Word]) -> str:
    return " ".join(quote(each.text) if each.quoted else each.text for each in words)


def quote(text: str) -> str:
    """Any text as one word on one line, with nothing in it that a terminal would obey."""
    return '"' + "".join(ESCAPED.get(letter) or _visible(letter) for letter in text) + '"'


def word(text: str) -> str:
    return text if text.isidentifier() and text.isprintable() else quote(text)


def literal(value: Value) -> str:
    if isinstance(value, str):
        return quote(value)
    written = word_of(value)
    return written if written.isprintable() else json.dumps(value)


def fold(text: str) -> str:
    """Names, labels and texts match whatever their letter case, spacing and style of quotes."""
    return " ".join(normalize("NFKC", text).translate(STRAIGHT).casefold().split())


def _end_of_table(line: str, start: int) -> int:
    try:
        return json.JSONDecoder().raw_decode(line, start)[1]
    except (ValueError, RecursionError):
        return 0


def _unescape(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if code[1:] else LETTERS.get(code, code)


def _visible(letter: str) -> str:
    if letter.isprintable():
        return letter
    return f"\\u{ord(letter):04x}" if ord(letter) < 0x10000 else f"\\U{ord(letter):08x}"
