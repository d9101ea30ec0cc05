import errno

import pytest


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_new_world_works(cli, tmp_path):
    folder = tmp_path / "new 世界" / "world"
    written = cli("init", folder, "--json").json["files"]
    assert {".gitignore", ".luarc.json", "questengine.toml", "types/questengine.lua"} <= set(written)
    assert {folder / name for name in written} == {path for path in folder.rglob("*") if path.is_file()}
    assert cli("--world", folder, "stress", "--cycles", 1).code == 0


@pytest.mark.parametrize("name", ["questengine.toml", "lua/npc/mine.lua", "data/mine.csv", "scenarios"])
def test_a_world_is_never_overwritten_or_mixed_with_the_starter(cli, world, name):
    before = files_in(world.write(name, "mine").path)
    result = cli("init", ".")
    assert (result.code, files_in(world.path)) == (2, before)
    assert name.split("/")[0] in result.err


def test_a_repository_keeps_its_own_gitignore(cli, world):
    world.write(".gitignore", "mine")
    assert cli("init", ".").code == 0
    assert (world.path / ".gitignore").read_text() == "mine"
    assert "*.sqlite*" in (world.path / "db" / ".gitignore").read_text()


def test_a_full_disk_leaves_no_half_of_a_world(cli, world, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("questengine.tools.stubs.definitions", full)
    result = cli("init", "new/world")
    assert (result.code, result.err) == (2, "error: No space left on device\n")
    assert not (world.path / "new").exists()
