from hypothesis import given, settings
from hypothesis import strategies as st

import questengine as q
from questengine.tools.scenarios.lines import Word, literal, quote, split
from questengine.tools.scenarios.names import Names
from questengine.tools.scenarios.steps import START, Seed, SetClock, Skip
from questengine.tools.scenarios.transcript import Transcript, outcome_lines

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(-1e300, 1e300) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab #\n") | st.integers(0, 9), inner),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text() | st.text("\"'“” #\\nu0\n\u2028"), VALUES)
def test_any_text_and_value_survive_a_line(text, value):
    line = f"set {quote(text)} {literal(value)} # done"
    assert line.isprintable()
    _, name, written = split(line)
    assert (name, written.value()) == (Word(text, True), value)


def test_commands_replay_to_the_same_outcomes(village, clock, run):
    engine = village.open(db=":memory:")
    names = Names(engine.game)
    transcript = Transcript(names)
    transcript.comment("two\nlines")

    def take(command, player=7):
        transcript.add(command, engine.menu(player) if isinstance(command, q.Choose) else ())
        reply = engine.run(command)
        transcript.lines += outcome_lines([reply], player, names)

    take(q.CreatePlayer(7, 'A "7" # b'))
    take(q.CreatePlayer(8, "8"))
    labels = ["2nd", "12", "same", "SAME", 'a "b" # c\nd', "answer", "map=1", "\x1b[2J", "same"]
    for position in range(len(labels)):
        take(q.Fire(7, 4, labels))
        take(q.Choose(7, engine.menu(7)[position].id))
    take(q.Click(7, 4, map=2))
    take(q.Choose(7, engine.menu(7)[2].id, 'for "answer"\n'))
    for command in (
        q.Click(7, 3),
        q.Close(7),
        q.Accept(7, 1),
        q.Report([7, 8], "kill", 101, 3),
        q.Report(7, "died", 0, 2),
        q.Submit(7, 1),
        q.Submit(7, 1, 301),
        q.GiveItem(7, 301, 2),
        q.TakeItem(7, 301),
        q.SetVar(7, "two words", {300: ["x"]}),
        q.CallNpc(7, 4, "OnPoke", ["map=1"], map=5),
        q.Ack([1]),
        q.Execute('local a = "x"\nreturn a, #a'),
        q.Accept(7, 2),
    ):
        take(command)
    clock.advance(3661)
    transcript.add(Skip(3661))
    take(q.Tick())
    engine.reseed(5)
    transcript.add(Seed(5))
    take(q.Invoke("Roll"))
    take(q.Accept(8, 2), player=8)
    take(q.Abandon(8, 2), player=8)
    take(q.Fail(8, 2), player=8)
    take(q.DeletePlayer(8))
    transcript.add(SetClock(START))

    assert 'choose "same" 3rd' in transcript.lines
    assert {"click 3", "skip 1h1m1s", "expect refused bad_choice"} <= set(transcript.lines)
    assert run(transcript.text().encode()) is None
    assert run(transcript.text().encode(), restarts=True) is None


def test_players_are_created_as_they_appear_and_refusals_expected(village, run):
    transcript = Transcript()
    transcript.add(q.Report([4, 5], "kill", 101))
    transcript.add(command := q.Abandon(4, 1))
    transcript.expect(village.start(players=[4]).run(command))
    assert transcript.lines[-3:] == ["player 4", "abandon 1", "expect refused not_active"]
    assert run(transcript.text()) is None
