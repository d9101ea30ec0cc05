import os
import shutil
import subprocess

import pytest
from server.serving import HOST, PATIENCE, TOKEN
from worlds import ROOT

from questengine import StoreError

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="it needs Node")

EXAMPLE = ROOT / "examples" / "node"


def node(server, *words):
    settings = {"QUESTENGINE_URL": f"http://{HOST}:{server.port}", "QUESTENGINE_TOKEN": TOKEN}
    ran = subprocess.run(
        ["node", *words], cwd=EXAMPLE, env={**os.environ, **settings}, capture_output=True, timeout=PATIENCE
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.decode()


def test_the_example_plays_a_quest_with_an_id_above_2_to_the_53(world, serve):
    shutil.copytree(ROOT / "questengine" / "starter", world.path, dirs_exist_ok=True)
    server = serve(world.open())
    printed = node(server, "play.mjs")
    [player] = server.engine.players()
    assert player > 2**53 and f"Player {player} has 10 gold" in printed
    assert server.engine.player(player).quests[1].state == "done"


def test_the_client_fails_over_without_paying_twice_and_follows_the_outbox(world, serve, monkeypatch):
    failing = serve(world.start('function Event_1_Request(p, n) Lua_Mession_Effect(p, "Mail", n - 1) end'))
    sound, run_all = serve(world.open()), failing.engine.run_all

    def lose_the_connection(commands):
        run_all(commands)
        raise StoreError("the connection was lost")

    monkeypatch.setattr(failing.engine, "run_all", lose_the_connection)
    program = """
        import { QuestClient } from "./client.mjs";
        const { QUESTENGINE_URL, QUESTENGINE_TOKEN } = process.env;
        const quests = new QuestClient([QUESTENGINE_URL, process.argv[1]], QUESTENGINE_TOKEN);
        await quests.run({ type: "Fire", player: 1, event: 1, args: [2n ** 62n] });
        const stop = new AbortController();
        await quests.follow((effect) => { console.log(effect.args[0]); stop.abort(); }, stop.signal);
    """
    printed = node(failing, "--input-type=module", "--eval", program, f"http://{HOST}:{sound.port}")
    assert printed.split() == [str(2**62 - 1)]
    assert (failing.metric("store_errors_total"), sound.engine.outbox()) == (1, [])
