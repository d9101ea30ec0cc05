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
    slots, parts = _slots(name, args), iter(TOKEN.split(source))
    pieces = [next(parts)]
    length = len(pieces[0])
    spans: list[Span] = []
    opened: dict[str, list[tuple[int, str]]] = {}
    # Each token's groups, then the text that follows it.
    for style, valued, value, closed, slot, piece in zip(*[parts] * (TOKEN.groups + 1), strict=True):
        if slot:
            piece = _filled(slot, slots) + piece
        elif not closed:
            opened.setdefault(style or valued, []).append((length, _with_slots(value or "", slots)))
        elif opened.get(closed):
            start, value = opened[closed].pop()
            spans.append(Span(start, length, closed, value))
        else:
            piece = f"</{closed}>{piece}"
        pieces.append(piece)
        length += len(piece)
    text = "".join(pieces)
    if not opened:
        return text, ()
    spans += [Span(start, length, style, value) for style, left in opened.items() for start, value in left]
    return text, tuple(sorted([span for span in spans if span.end > span.start], key=_outermost_first))


def check_filling(source: str, args: Sequence[Value]) -> None:
    """Text is rendered outside the script's bounds, and a placeholder may repeat a long value many times."""
    if args and "{" in source:
        slots, length = _slots("", args), 0
        for slot in PLACEHOLDER.findall(source):
            value = slots.get(slot)
            length += len(value) if isinstance(value, str) else 0
        if length > MAX_TEXT:
            detail = f"the values put in the text have {length:,} characters; the limit is {MAX_TEXT:,}"
            raise Misuse("bad_argument", detail)


def _filled(slot: str, slots: dict[str, Value]) -> str:
    if slot not in slots:
        return f"{{{slot}}}"
    value = slots[slot]
    return str(value) if isinstance(value, str) or type(value) is int else show(value)


def _with_slots(value: str, slots: dict[str, Value]) -> str:
    return PLACEHOLDER.sub(lambda found: _filled(found["slot"], slots), value) if "{" in value else value


def _slots(name: str, args: Sequence[Value]) -> dict[str, Value]:
    slots: dict[str, Value] = {"name": name} if name else {}
    for number, value in enumerate(args, 1):
        slots[str(number)] = value
        if isinstance(value, dict):
            slots.update({key: field for key, field in value.items() if isinstance(key, str)})
    return slots


def _outermost_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end
