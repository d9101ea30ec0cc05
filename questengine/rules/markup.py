"""Rich text: tags become spans, and placeholders become text that is never read as a tag."""

import re
from collections.abc import Sequence
from typing import Final

from questengine.rules.refusal import Misuse
from questengine.rules.values import MAX_TEXT, show
from questengine.state.model import Span, Value

STYLES: Final = ("b", "i", "u", "s")
VALUED_STYLES: Final = ("color", "size", "link", "goto")

_PLACEHOLDER = r"\{(?P<slot>[1-9][0-9]{0,2}|[^\W\d]\w{0,63})\}"
PLACEHOLDER: Final = re.compile(_PLACEHOLDER)
TOKEN: Final = re.compile(
    rf"<(?P<open>{'|'.join(STYLES)})>"
    rf"|<(?P<valued>{'|'.join(VALUED_STYLES)})=(?P<value>[^<>\n]{{1,2000}})>"
    rf"|</(?P<close>{'|'.join(STYLES + VALUED_STYLES)})>"
    rf"|{_PLACEHOLDER}"
)


def render(source: str, name: str = "", args: Sequence[Value] = ()) -> tuple[str, tuple[Span, ...]]:
    """Plain text and its spans. `{1}` is `args[0]`; `{key}` is a field of a table in `args`, or `name`.

    What is not a known tag or a filled placeholder stays as written; a tag left open runs to the end.
    """
    if "<" not in source and "{" not in source:
        return source, ()
    slots = _slots(name, args)

    def fill(found: re.Match[str]) -> str:
        if found["slot"] not in slots:
            return found[0]
        value = slots[found["slot"]]
        return value if isinstance(value, str) else show(value)

    pieces: list[str] = []
    spans: list[Span] = []
    opened: dict[str, list[tuple[int, str]]] = {}
    length = position = 0
    for token in TOKEN.finditer(source):
        piece = source[position : token.start()]
        position, here = token.end(), length + len(piece)
        if style := token["open"] or token["valued"]:
            opened.setdefault(style, []).append((here, PLACEHOLDER.sub(fill, token["value"] or "")))
        elif opened.get(token["close"]):
            start, value = opened[token["close"]].pop()
            spans.append(Span(start, here, token["close"], value))
        else:
            piece += fill(token)
        pieces.append(piece)
        length += len(piece)
    text = "".join(pieces) + source[position:]
    spans += (Span(start, len(text), style, value) for style, left in opened.items() for start, value in left)
    return text, tuple(sorted((span for span in spans if span.end > span.start), key=_outermost_first))


def check_filling(source: str, args: Sequence[Value]) -> None:
    """Text is rendered outside the script's bounds, and a placeholder may repeat a long value many times."""
    if args and "{" in source:
        slots = _slots("", args)
        filled = (slots.get(slot) for slot in PLACEHOLDER.findall(source))
        length = sum(len(value) for value in filled if isinstance(value, str))
        if length > MAX_TEXT:
            detail = f"the values put in the text have {length:,} characters; the limit is {MAX_TEXT:,}"
            raise Misuse("bad_argument", detail)


def _slots(name: str, args: Sequence[Value]) -> dict[str, Value]:
    slots: dict[str, Value] = {"name": name} if name else {}
    for number, value in enumerate(args, 1):
        slots[str(number)] = value
        if isinstance(value, dict):
            slots.update((key, field) for key, field in value.items() if isinstance(key, str))
    return slots


def _outermost_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end
