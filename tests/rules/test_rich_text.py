import pytest
from rules.playing import (
    WOLF,
    goal,
    quest,
    said,
)

from questengine import (
    Accept,
    CreatePlayer,
    Span,
)


@pytest.mark.parametrize(
    ("arguments", "text", "spans"),
    [
        ('"<b>狼<i>群</i></b>!"', "狼群!", [Span(0, 2, "b"), Span(1, 2, "i")]),
        ('"<u>a<s>b</u>c"', "abc", [Span(0, 2, "u"), Span(1, 3, "s")]),
        (
            '"<color=#f00>a</color><size=9>b</size>"',
            "ab",
            [Span(0, 1, "color", "#f00"), Span(1, 2, "size", "9")],
        ),
        ('"<goto=3,{1},20>here</goto>", 10', "here", [Span(0, 4, "goto", "3,10,20")]),
        ('"<link={1}>a</link>", "x><b>"', "a", [Span(0, 1, "link", "x><b>")]),
        ('"1 < 2 <em> </b> {2} {x}", 1', "1 < 2 <em> </b> {2} {x}", []),
        ('"{1} {2}", "<b>{2}</b>", 8/2', "<b>{2}</b> 4", []),
        ('"<{1}>a", "b"', "<b>a", []),
        ('"{price} {1}", {price = 2.5}', "2.5 a table", []),
    ],
)
def test_tags_become_spans_and_values_stay_text(start, arguments, text, spans):
    (message,) = start().lua(f"@Say(1, {arguments})").messages
    assert (message.kind, message.text, list(message.spans)) == ("say", text, spans)


def test_a_players_name_is_never_markup(start):
    row = quest(name="<i>For</i> {name}", description="<b>{name}</b>")
    game = start(row, objectives=[goal("kill", WOLF, text="<u>Go</u>, {name}")], players=())
    game.ok(CreatePlayer(1, "<b>{1}"))
    assert said(game.lua('@Say(1, "{name} {1}", @GetName(1))')) == ["<b>{1} <b>{1}"]
    (option,) = game.click().options
    assert (option.label, option.spans) == ("For <b>{1}", (Span(0, 3, "i"),))
    game.ok(Accept(1, 1))
    (entry,) = game.engine.journal(1)
    assert (entry.name, entry.description, entry.objectives[0].text) == ("For <b>{1}", "<b>{1}", "Go, <b>{1}")
    assert game.engine.why(1, 1) == ["Go, <b>{1}: 0/1"]


@pytest.mark.parametrize(
    "call", ["@Say(1, text, big)", '@Option(1, text, "F", big)', "@Say(1, text, {a = big})"]
)
def test_placeholders_cannot_multiply_a_text_without_bound(start, call):
    code = f'local text, big = ("{{1}}{{a}}"):rep(100), ("x"):rep(60000) {call}'
    assert "limit" in start(lua="function F() end").refuses_lua(code, "script_error")
