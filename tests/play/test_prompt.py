from contextlib import closing

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from questengine import Accept, Click
from questengine.cli.invocation import Invocation
from questengine.cli.play_input import prompted
from questengine.cli.play_table import Table
from questengine.tools.play.completion import suggest
from questengine.tools.play.watching import Watcher
from questengine.tools.scenarios.stage import Content, Stage
from questengine.tools.scenarios.steps import Switch


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("cli", "click"),
        ("un", "undo"),
        ("click gua", 'click "Old Guard"'),
        ('click "Old G', 'click "Old Guard"'),
        ("choose pay", 'choose "Pay the toll"'),
        ("give 30", 'give "Wolf pelt"'),
        ("kill ", "kill 101"),
        ("expect no opti", "expect no option"),
        ('expect quest "Wolves" r', 'expect quest "Wolves" ready'),
        ("invoke R", "invoke Roll"),
    ],
)
def test_completion(gate, typed, completed):
    with Stage(Content(gate.path)) as stage:
        for step in (Switch(1), Accept(1, 1), Click(1, 1)):
            stage.perform(step)
        best = suggest(stage, typed, {"undo": ""})[0]
    assert typed[: len(typed) - best.replaces] + best.text == completed


def test_the_prompt_survives_ctrl_c_and_keeps_its_history(gate, tmp_path, capsys):
    cli = Invocation()
    cli.world = gate.path
    with closing(Table(cli)) as table, create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("dance\x03click 1\r2\rsesame\r\x04")
        prompted(table, tmp_path / "new/history")
    assert "sesame, eh?" in capsys.readouterr().out
    assert "+click 1" in (tmp_path / "new/history").read_text(encoding="utf-8")


def test_the_watcher_waits_for_an_editor_and_ignores_its_litter(gate):
    watcher = Watcher(gate.path)
    for name in ("data/~$book.xlsx", "lua/npc/.guard.lua.swp", "scenarios/a.scenario"):
        gate.write(name, "x")
    assert watcher.changed() == []
    gate.write("questengine.toml", "")
    (gate.path / "lua/npc/guard.lua").unlink()
    assert watcher.changed(once_still=True) == []
    assert watcher.changed(once_still=True) == ["lua/npc/guard.lua", "questengine.toml"]
    assert watcher.changed() == []
