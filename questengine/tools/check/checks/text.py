"""Text that a player would see garbled."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Final

from questengine.content.catalogue import Catalogue, Source
from questengine.rules.markup import PLACEHOLDER, STYLES, TOKEN, VALUED_STYLES
from questengine.tools.check.engine_calls import EngineCall, called
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.tree import Call, Expression, Field, Literal, Operation, Table
from questengine.tools.check.world import World

TAGS: Final = STYLES + VALUED_STYLES
TAG_LIKE: Final = re.compile(r"<(/?)([A-Za-z]{1,9})(\s*=[^<>\n]{0,2000}|\s*/)?(>?)")
GOTO: Final = re.compile(r"[^,]+,[^,]+,[^,]+")
UNKNOWN: Final = "\0"  # stands for a piece that is known only when the script runs
QUEST_TEXTS: Final = ("name", "description", "accept_talk", "accept_reply", "complete_talk", "complete_reply")


@rule(
    "broken-markup",
    "warning",
    bad='Lua_Mession_Say(p, "Bring <b>three<b> pelts")',
    good='Lua_Mession_Say(p, "Bring <b>three</b> pelts")',
)
def broken_markup(world: World) -> Iterator[Finding]:
    """A tag in a script's or a table's text is misspelt, left open, or closed without being opened."""
    for call, argument in _texts(world):
        pieces = world.program.pieces(argument)
        text = "".join(str(piece.value) if isinstance(piece, Literal) else UNKNOWN for piece in pieces)
        if fault := _markup_fault(text):
            yield Finding((call.script, argument.at), *fault)
    for source, column, quest, text in _cells(world.catalogue):
        if fault := _markup_fault(text):
            yield Finding(source, f"column {column}: {fault[0]}", fault[1], quest)


@rule(
    "unfilled-placeholder",
    "warning",
    bad='Lua_Mession_Say(p, "{1} of {2}", 3)',
    good='Lua_Mession_Say(p, "{1} of {2}", 3, 5)',
)
def unfilled_placeholder(world: World) -> Iterator[Finding]:
    """Nothing fills a placeholder, so the player would see its braces.

    `{name}` is the player's name, `{1}` the first value after the text, and `{key}` a field of
    a table among those values.
    """
    for call, argument in _texts(world):
        text = world.program.constant(argument)
        if not isinstance(text, str) or "{" not in text or call.is_plugin:
            continue
        values = [world.program.resolve(value) for value in call.rest]
        filled = {"name", *map(str, range(1, len(values) + 1))}
        filled.update(str(key) for value in values if isinstance(value, Table) for key in value.fields)
        any_key = any(not isinstance(v, Literal | Table) or None in getattr(v, "fields", ()) for v in values)
        for slot in PLACEHOLDER.findall(text):
            if slot not in filled and not (call.open_ended and values if slot.isdigit() else any_key):
                advice = f"pass a value for it, as in {call.function.signature}"
                advice = advice if call.function.rest else f"{call.function.name} fills only {{name}}"
                yield Finding((call.script, argument.at), f"nothing fills {{{slot}}}", advice)
                break
    for source, column, quest, text in _cells(world.catalogue):
        for slot in [slot for slot in PLACEHOLDER.findall(text) if slot != "name"][:1]:
            yield Finding(
                source, f"column {column}: nothing fills {{{slot}}}", "a cell can use only {name}", quest
            )


@rule(
    "joined-text",
    "warning",
    bad='Lua_Mession_Say(p, "Hello, " .. Lua_Mession_GetName(p))',
    good='Lua_Mession_Say(p, "Hello, {name}")',
)
def joined_text(world: World) -> Iterator[Finding]:
    """A value is joined into text where a placeholder belongs.

    What is joined is read as markup, so a player called `<size=99>` changes the message. A placeholder's
    value always stays text.
    """
    for call, argument in _texts(world):
        values = [piece for piece in _joined(world, argument) if not _is_fixed(world, piece)]
        functions = [called(value, world.program, world.registry) for value in values]
        if any(function and function.name == "Lua_Mession_GetName" for function in functions):
            yield Finding(
                (call.script, argument.at),
                "the player's name is joined into text, and would be read as markup",
                "write {name} in the text",
            )
        elif values and call.function.rest:
            advice = "write {1} in the text, and pass the value as one more argument"
            yield Finding(
                (call.script, argument.at), "a value is joined into text, and would be read as markup", advice
            )


def _texts(world: World) -> Iterator[tuple[EngineCall, Expression]]:
    return ((call, argument) for call in world.calls for argument in call.with_role("text"))


def _cells(catalogue: Catalogue | None) -> Iterator[tuple[Source, str, int | None, str]]:
    if catalogue is None:
        return
    for quest in catalogue.quests.values():
        for column in QUEST_TEXTS:
            cell = getattr(quest, column)
            yield from (
                (quest.source, column, quest.id, page) for page in ([cell] if isinstance(cell, str) else cell)
            )
        yield from ((objective.source, "text", quest.id, objective.text) for objective in quest.objectives)
    for npc in (catalogue.npcs or {}).values():
        yield from ((npc.source, "talk", None, page) for page in npc.talk)


def _markup_fault(text: str) -> tuple[str, str] | None:
    if "<" not in text:
        return None
    opened: Counter[str] = Counter()
    for tag in TAG_LIKE.finditer(text):
        token = TOKEN.match(text, tag.start())
        if token is None:
            if fault := _near_miss(tag):
                return fault
        elif (
            token["valued"] == "goto"
            and not GOTO.fullmatch(token["value"])
            and not {"{", UNKNOWN} & set(token[0])
        ):
            return f"{token[0]} does not name a place", "write <goto=map,x,y>"
        elif not token["close"]:
            opened[token["open"] or token["valued"]] += 1
        elif opened[token["close"]]:
            opened[token["close"]] -= 1
        elif UNKNOWN not in text[: tag.start()]:
            return (
                f"{token[0]} closes a tag that is not open",
                f"open it with {_written(token['close'])}, or remove this",
            )
    if (unclosed := next(opened.elements(), None)) and UNKNOWN not in text:
        return f"<{unclosed}> is never closed", f"end it with </{unclosed}>"
    return None


def _near_miss(tag: re.Match[str]) -> tuple[str, str] | None:
    """`a <b` and `<sighs>` are only text."""
    closing, word, value, end = tag.groups()
    if word.lower() == "br" and end:
        return f"{tag[0]} is not a tag, and would be shown", "start a new line instead"
    meant = get_close_matches(word.lower(), TAGS, n=1, cutoff=0.7 if value or closing else 1)
    if not meant or UNKNOWN in tag[0] or not (end or closing or (value and word.lower() in VALUED_STYLES)):
        return None
    return (
        f"{tag[0][:40]} is not a tag, and would be shown",
        f"write {f'</{meant[0]}>' if closing else _written(meant[0])}",
    )


def _written(tag: str) -> str:
    return f"<{tag}=...>" if tag in VALUED_STYLES else f"<{tag}>"


def _joined(world: World, text: Expression) -> list[Expression]:
    """The pieces of `a .. b`, or the values of `string.format`."""
    program = world.program
    pieces = program.pieces(text)
    if pieces[1:]:
        return pieces
    made = pieces[0]
    if not isinstance(made, Call) or not isinstance(made.callee, Field):
        return []
    if made.is_method and program.constant(made.callee.key) == "format":
        pattern, *values = made.callee.table, *made.arguments
    elif made.arguments and program.member_name(made.callee) == "string.format":
        pattern, *values = made.arguments
    else:
        return []
    # A placeholder cannot pad or round, and %d lets no markup through.
    return [program.resolve(value) for value in values] if "%s" in str(program.constant(pattern)) else []


def _is_fixed(world: World, piece: Expression) -> bool:
    """Whether it is the designer's own text, as in `rich and "sir" or "you"`."""
    if isinstance(piece, Operation) and piece.operator in ("and", "or"):
        results = piece.operands[-1:] if piece.operator == "and" else piece.operands
        return all(
            isinstance(world.program.resolve(each), Literal)
            or (isinstance(each, Operation) and _is_fixed(world, each))
            for each in results
        )
    return isinstance(piece, Literal)
