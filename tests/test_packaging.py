import os
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from worlds import ROOT


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUESTENGINE_COMPILE", "0")  # `make test-compiled` tries the other kind
        (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found}


@pytest.mark.parametrize("part", ["script/prelude", "store/migrations", "starter"])
def test_the_wheel_holds_the_files_that_are_not_imported(unpacked, part):
    assert files_in(unpacked / "questengine" / part) == files_in(ROOT / "questengine" / part) != set()


def test_init_then_stress_work_from_the_wheel_alone(unpacked, tmp_path):
    code = (
        "import sys, questengine.cli as cli; print(cli.__file__); "
        "sys.exit(cli.main(['init', '.']) or cli.main(['stress', '--cycles', '10']))"
    )
    environment = {**os.environ, "PYTHONPATH": str(unpacked), "QUESTENGINE_WORLD": "."}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert printed.startswith(str(unpacked))
    assert "holds 10 hand-ins" in printed
    (entry_points,) = unpacked.glob("*.dist-info/entry_points.txt")
    assert "questengine = questengine.cli:launch" in entry_points.read_text(encoding="utf-8")
