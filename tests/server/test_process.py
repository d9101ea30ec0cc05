"""`questengine serve`, from its start to its end."""

import json
import os
import socket
import sys

import pytest
from server.serving import HOST, PATIENCE, answer_on, command, until

from questengine.cli import main
from questengine.server import access


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGTERM")
def test_sigterm_answers_what_is_in_hand_then_exits_cleanly(world, launch):
    engine = world.start()
    server = launch(token="").ready()
    assert server.greeting["url"].startswith("http://127.0.0.1:")
    server.token = (world.path / access.FILE).read_text(encoding="ascii").strip()
    body = json.dumps([command("GiveItem", player=1, item=5)]).encode()
    with (
        server.begin("POST /v1/commands", f"Content-Length: {len(body)}", body=body[:5]) as arriving,
        server.begin("GET /v1/outbox?wait=60") as poll,
    ):
        until(lambda: server.metric("long_polls") == 1)
        server.process.terminate()
        assert answer_on(poll).json == []
        arriving.sendall(body[5:])
        assert answer_on(arriving).json[0]["ok"]
    assert server.process.wait(PATIENCE) == 0
    assert engine.player(1).items == {5: 1}
    printed = server.log.read_text(encoding="utf-8") + json.dumps(server.greeting)
    assert server.token not in printed and "Traceback" not in printed


def test_without_the_extra_it_says_how_to_install_it(world, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["--world", str(world.path), "serve"]) == 2
    assert "pip install '.[server]'" in capsys.readouterr().err


def test_a_port_in_use_is_named(world, capsys):
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["--world", str(world.path), "serve", "--port", str(port)]) == 2
    assert f"cannot listen on --host 127.0.0.1 --port {port}" in capsys.readouterr().err
