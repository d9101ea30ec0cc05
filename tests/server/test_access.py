import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
from server.serving import TOKEN, command

from questengine.server import access
from questengine.server.routing import ENDPOINTS

posix_only = pytest.mark.skipif(os.name != "posix", reason="it reads file modes")


@pytest.fixture(autouse=True)
def no_token_given(monkeypatch):
    monkeypatch.delenv(access.VARIABLE, raising=False)


def bearing(secret):
    return [(b"authorization", b"Bearer " + secret)]


def test_every_path_needs_the_token(world, serve, caplog):
    server = serve(world.start())
    targets = [(each.method, re.sub(r"{\w+}", "1", each.path)) for each in ENDPOINTS]
    assert {"/health", "/metrics", "/openapi.json"} < {path for _, path in targets}
    wrong = [
        "",
        "Bearer",
        "Bearer ",
        TOKEN,
        f"Basic {TOKEN}",
        f"Bearer {TOKEN}x",
        f"Bearer {TOKEN[:-1]}",
        "é",
    ]
    for method, path in [*targets, ("GET", "/unknown"), ("GET", f"/health?token={TOKEN}")]:
        for headers in [{}, *({"Authorization": each} for each in wrong)]:
            answer = server.ask(method, path, headers=headers)
            assert (*answer.refusal, answer.headers["www-authenticate"]) == (401, "unauthorized", "Bearer")
    assert server.ask("GET", "/health", headers={"authorization": f"bearer {TOKEN}"}).status == 200
    assert TOKEN not in caplog.text + server.ask("GET", "/metrics").body.decode()


@pytest.mark.parametrize("code", [command("Execute", code="return 1"), command("Invoke", function="Go")])
def test_code_is_off_unless_allowed(world, serve, code):
    server = serve(world.start("function Go() return 1 end"))
    answer = server.post(command("GiveItem", player=1, item=5), code)
    assert (*answer.refusal, answer.json["field"]) == (403, "code_disabled", "$[1].type")
    assert server.get("/v1/players/1")["items"] == {}
    assert code["type"] not in server.get("/openapi.json")["components"]["schemas"]
    assert serve(world.open(), allow_code=True).run(code)[0]["values"] == [1]


def test_the_environment_wins_and_no_file_is_made(world, monkeypatch):
    monkeypatch.setenv(access.VARIABLE, "from-the-environment\n")
    assert access.find_token(world.path).admits(bearing(b"from-the-environment"))
    assert not (world.path / access.FILE.parent).exists()


def test_an_empty_variable_does_not_open_the_door(world, monkeypatch):
    monkeypatch.setenv(access.VARIABLE, " ")
    assert not access.find_token(world.path).admits(bearing(b""))


def test_servers_that_start_at_once_agree_on_one_token(world):
    barrier = Barrier(8)

    def start(_):
        barrier.wait()
        return access.find_token(world.path)

    with ThreadPoolExecutor(8) as pool:
        tokens = list(pool.map(start, range(8)))
    secret = (world.path / access.FILE).read_bytes()
    assert len(secret) > 40 and all(token.admits(bearing(secret)) for token in tokens)


@posix_only
@pytest.mark.skipif(not shutil.which("git"), reason="it asks git")
def test_the_token_is_private_and_ignored_before_it_is_in_place(world, monkeypatch):
    seen, replace = [], Path.replace

    def git(*words):
        return subprocess.run(["git", *words], cwd=world.path, check=True, capture_output=True).stdout

    def look_first(draft, target):
        seen.append((draft.stat().st_mode & 0o777, git("status", "--porcelain", "--untracked-files=all")))
        return replace(draft, target)

    git("init")
    monkeypatch.setattr(Path, "replace", look_first)
    mask = os.umask(0)
    try:
        access.find_token(world.path)
    finally:
        os.umask(mask)
    assert seen == [(0o600, b"")]


@posix_only
def test_a_token_that_others_can_read_or_that_is_empty_is_refused(world):
    access.find_token(world.path)
    file = world.path / access.FILE
    file.chmod(0o644)
    with pytest.raises(access.BadToken, match="other users"):
        access.find_token(world.path)
    file.chmod(0o600)
    file.write_bytes(b"\n")
    with pytest.raises(access.BadToken, match="must be ASCII"):
        access.find_token(world.path)
