import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from server.serving import command, until

CLICK = command("Click", player=1, npc=1)


def version(number):
    return f"""
        function NPC_1_OnDefault(map, p)
          Lua_Mession_AddVar(p, "clicks", 1)
          Lua_Mession_Say(p, "{number}")
          Lua_Mession_Option(p, "Which?", "Which")
          Which(map, p)
        end
        function Which(map, p) Lua_Mession_Say(p, "{number}") end
    """


def said(reply):
    return [message["text"] for message in reply["messages"]]


def test_a_broken_edit_is_reported_and_leaves_the_old_content_and_menu(world, serve):
    server = serve(world.start(version(1)))
    [clicked] = server.run(CLICK)
    world.write("lua/npc/main.lua", "\n\nfunction (")
    answer = server.ask("POST", "/v1/reload")
    assert answer.refusal == (422, "content_error")
    assert [(each["file"], each["line"]) for each in answer.json["problems"]] == [("lua/npc/main.lua", 2)]
    assert "lua/npc/main.lua:2" in server.get("/health")["reload_failure"]
    world.write("lua/npc/main.lua", version(2))
    assert server.ask("POST", "/v1/reload").json["reloads"] == 1
    assert server.get("/health") == {"ok": True, "reloads": 1, "reload_failure": ""}
    assert said(server.run(command("Choose", player=1, option=clicked["options"][0]["id"]))[0]) == ["2"]


def test_a_hundred_reloads_under_load_lose_no_request_and_keep_no_old_content(world, serve):
    server, done, contents = serve(world.start(version(0))), Event(), weakref.WeakSet()

    def keep_clicking():
        seen = []
        while not done.is_set() and len(seen) < 20_000:
            first, second = said(server.run(CLICK)[0])
            assert first == second
            seen.append(int(first))
        return seen

    gc.freeze()  # as `serve` does, or each reload would collect all of pytest
    with ThreadPoolExecutor(2) as pool:
        clients = [pool.submit(keep_clicking) for _ in range(2)]
        try:
            for number in range(1, 101):
                is_broken = number % 4 == 3
                world.write("lua/npc/main.lua", version(number) + "(" * is_broken)
                assert server.ask("POST", "/v1/reload").status == (422 if is_broken else 200)
                contents.add(server.engine.game)
        finally:
            done.set()
            gc.unfreeze()
    seen = [client.result() for client in clients]
    assert all(each == sorted(each) and len(set(each)) > 1 for each in seen)
    assert not any(number % 4 == 3 for each in seen for number in each)
    assert server.get("/v1/players/1")["vars"]["clicks"] == sum(map(len, seen))
    assert list(contents) == [server.engine.game]


def test_watch_reloads_on_a_save_and_outlasts_a_broken_one(world, launch):
    world.start(version(1))
    server = launch("--watch").ready()
    world.write("lua/npc/main.lua", "function (")
    until(lambda: server.get("/health")["reload_failure"])
    assert said(server.run(CLICK)[0]) == ["1", "1"]
    assert "lua/npc/main.lua:1" in server.log.read_text(encoding="utf-8")
    world.write("lua/npc/main.lua", version(2))
    until(lambda: server.get("/health")["reloads"])
    assert said(server.run(CLICK)[0]) == ["2", "2"]
