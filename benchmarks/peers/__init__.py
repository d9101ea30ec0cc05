"""The quest cycle, built the other ways that a team could build it."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
CYCLE = HERE / "cycle.lua"
HOOKS = ("NPC_1001_OnDefault", "NPC_1001_OnEvents", "NPC_1001_OnDefault")
PLAYERS, GROUP = 10_000, 1_000
Result = tuple[float, int]  # seconds, and the cycles that the final state shows as done


def crowd(cycles: int) -> Iterator[tuple[str, list[int]]]:
    for first in range(0, cycles, GROUP):
        ids = [i % PLAYERS + 1 for i in range(first, first + GROUP)]
        for hook in HOOKS:
            yield hook, ids


def reported_by(*command: object) -> Result:
    seconds, done = subprocess.check_output([str(word) for word in command], text=True).split()
    return float(seconds), int(done)


def bind(**functions: Callable[..., object]) -> Any:
    from lupa.lua54 import LuaRuntime

    lua = LuaRuntime()
    for name, function in functions.items():
        lua.globals()[f"Lua_Mession_{name}"] = function
    lua.execute('function Lua_Mession_Events(p, q) _G["Event_" .. q .. "_Request"](p) end')
    lua.execute(CYCLE.read_text("utf-8"))
    return lua.globals()


def cpp(cycles: int, folder: Path) -> Result:
    program = folder / "flat"
    flags = ["-O2", "-I/usr/include/lua5.1", "-l:liblua5.1.a"]
    subprocess.check_call(["g++", HERE / "flat.cpp", *flags, "-o", program])
    return reported_by(program, CYCLE, cycles)


def tarantool(cycles: int, folder: Path) -> Result:
    return reported_by("tarantool", HERE / "tarantool.lua", CYCLE, cycles, folder)


def lupa(cycles: int, folder: Path) -> Result:
    mission, item, desc, done = {1: 0}, {1: 0}, {1: ""}, {1: 0}

    def set_id(p: int, q: int) -> None:
        mission[p] = mission[p] or q

    def set_item(p: int, q: int, value: int) -> None:
        item[p] = value

    def finish(p: int, q: int) -> None:
        mission[p] = 0
        done[p] += 1

    scripts = bind(
        IsHave=lambda p: mission[p] != 0,
        GetID=lambda _, p: mission[p],
        GetItemID=lambda p, _: item[p],
        SetID=set_id,
        Desc=desc.__setitem__,
        SetItemID=set_item,
        Done=finish,
    )
    hooks = [scripts[hook] for hook in HOOKS]
    start = time.perf_counter()
    for _ in range(cycles):
        for hook in hooks:
            hook(1, 1)
    return time.perf_counter() - start, done[1]


def sqlalchemy(cycles: int, folder: Path) -> Result:
    import sqlalchemy as sa

    db = sa.create_engine(f"sqlite:///{folder}/game.sqlite").connect()
    db.exec_driver_sql("PRAGMA journal_mode=WAL")
    db.exec_driver_sql("PRAGMA synchronous=FULL")
    counters = [sa.Column(name, sa.Integer, default=0) for name in ("mission", "item", "done")]
    key, text = sa.Column("id", sa.Integer, primary_key=True), sa.Column("text", sa.Text)
    players = sa.Table("players", sa.MetaData(), key, text, *counters)
    players.create(db)
    db.execute(players.insert(), [{"id": p + 1} for p in range(PLAYERS)])

    def get(p: int, column: str) -> Any:
        return db.scalar(sa.select(players.c[column]).where(key == p))

    def put(p: int, **values: object) -> None:
        db.execute(players.update().where(key == p).values(values))

    scripts = bind(
        IsHave=lambda p: get(p, "mission") != 0,
        GetID=lambda _, p: get(p, "mission"),
        GetItemID=lambda p, _: get(p, "item"),
        SetID=lambda p, q: put(p, mission=q),
        Desc=lambda p, value: put(p, text=value),
        SetItemID=lambda p, _, value: put(p, item=value),
        Done=lambda p, _: put(p, mission=0, done=players.c.done + 1),
    )
    start = time.perf_counter()
    for hook, ids in crowd(cycles):
        for p in ids:
            scripts[hook](1, p)
        db.commit()
    return time.perf_counter() - start, db.scalar(sa.func.sum(players.c.done)) or 0


def redis(cycles: int, folder: Path) -> Result:
    from redis import Redis

    socket = folder / "socket"
    options = ["--port", "0", "--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    command = ["redis-server", "--unixsocket", str(socket), "--dir", str(folder), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            time.sleep(0.5)
            client = Redis(unix_socket_path=str(socket))
            library = (HERE / "redis.lua").read_text("utf-8")
            client.function_load(library.replace("-- CYCLE", CYCLE.read_text("utf-8")))
            start = time.perf_counter()
            for hook, ids in crowd(cycles):
                client.fcall(hook, len(ids), *ids)
            seconds = time.perf_counter() - start
            return seconds, sum(int(client.hget(p + 1, "done") or 0) for p in range(PLAYERS))
        finally:
            server.terminate()


PEERS = {peer.__name__: peer for peer in (cpp, lupa, sqlalchemy, redis, tarantool)}


def per_million(name: str, cycles: int) -> float:
    if name == "sqlalchemy":
        cycles = min(cycles, 5 * GROUP)  # a million would take over ten minutes
    with tempfile.TemporaryDirectory() as folder:
        seconds, done = PEERS[name](cycles, Path(folder))
    if done != cycles:
        raise SystemExit(f"{name} finished {done} of {cycles} cycles")
    return round(seconds * 1e6 / cycles, 2)
