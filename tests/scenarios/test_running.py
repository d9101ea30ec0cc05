import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from questengine.cli import main


@pytest.fixture
def test(village, capsys):
    village.write("scenarios/good.scenario", "accept Hurry\nsubmit Hurry\naccept Rats\nclick Seer")
    return lambda *words: (main(["--world", str(village.path), "test", *words]), *capsys.readouterr())


def test_passing_leaves_the_real_database_alone(test, village):
    assert test("--restart")[:2] == (0, "ok    scenarios/good.scenario\n1 passed, 0 failed\n")
    assert not village.db.parent.exists()


def test_a_failure_is_shown_and_reported_and_the_rest_still_run(test, village, tmp_path):
    village.write("scenarios/a/bad.scenario", "click Seer\nexpect text <&\x1b[2J")
    code, out, _ = test("--junit", str(report := tmp_path / "new/report.xml"))
    assert code == 1
    assert "scenarios/a/bad.scenario:2:" in out
    assert '  expected: text <&\\x1b[2J\n  actual:   text "It\'s map 0."' in out
    suite = ElementTree.parse(report).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert "It's map 0." in suite.find("testcase[@line='2']/failure").text
    assert test("good")[0] == 0


def test_scenarios_share_nothing(test, village):
    for name in "ab":
        village.write(
            f"scenarios/{name}.scenario", 'lua Lua_Mession_AddWorldVar("n", 1)\nexpect world-var n 1'
        )
    assert test()[0] == 0


def test_finding_nothing_is_not_a_pass(test, village):
    code, _, err = test("goood")
    assert (code, "did you mean good?" in err) == (2, True)
    (village.path / "scenarios/good.scenario").rename(hidden := village.path / "scenarios/good.scenario.txt")
    code, out, _ = test()
    assert (code, "remove the .txt" in out) == (1, True)
    hidden.unlink()
    assert test()[0] == 2


@pytest.mark.parametrize("more", [[], ["--restart"]])
def test_coverage_lists_what_was_not_reached(test, village, more):
    script = """
        function Quest_2_OnSubmit(p, q)
          if q == 0 then
            print("never")
          end
        end
    """
    village.write("lua/events/hurry.lua", script)
    code, out, _ = test("--coverage", "--json", *more)
    coverage = json.loads(out)["coverage"]
    assert code == 0
    assert [each["missed"] for each in coverage["scripts"] if "hurry" in each["file"]] == [[3]]
    assert [(each["quest"], each["accepted"]) for each in coverage["missed_quests"]] == [
        (1, True),
        (3, False),
    ]
    code, out, _ = test("--fail-under", "100")
    assert (code, "lua/events/hurry.lua:3: not reached" in out) == (1, True)


def test_trace(test):
    assert "lua/npc/main.lua:2: Lua_Mession_Say(1, " in test("--trace")[2]


def pytest_in(folder, *words):
    code = (
        "import sys, pytest; pytest.main(sys.argv[1:]);"
        "print('loaded', sorted(name for name in sys.modules if name.startswith('questengine.')))"
    )
    options = ["--disable-plugin-autoload", "-p", "questengine.pytest_plugin", "-q"]
    command = [sys.executable, "-c", code, *options, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def test_pytest_collects_scenarios(test, village):
    village.write("scenarios/bad.scenario", "expect item Hat 1")
    out = pytest_in(village.path, "--scenario-restart")
    assert "1 failed, 1 passed" in out
    assert 'actual:   item "Hat" 0' in out


def test_the_plugin_costs_other_projects_nothing(tmp_path):
    (tmp_path / "theirs.scenario").write_text("Given a user", encoding="utf-8")
    out = pytest_in(tmp_path)
    assert "no tests ran" in out
    assert "loaded ['questengine.pytest_plugin']" in out
