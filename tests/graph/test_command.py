import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from graph.village import AWKWARD, awkward_rows


def links(drawn):
    return {(link["source"], link["target"], link["kind"], link["optional"]) for link in drawn["links"]}


def test_the_data_has_chains_gates_groups_and_problems(village, cli):
    drawn = cli("graph", "--json").json
    assert links(drawn) == {
        ("q1", "q2", "done", False),
        ("q1", "q3", "done", False),
        ("q2", "g1", "done", True),
        ("q3", "g1", "done", True),
        ("g1", "q4", "gate", False),
        ("q1", "q4", "item", False),
        ("q2", "q5", "done", False),
        ("q3", "q5", "done", False),
        ("q1", "q6", "not done", False),
    }
    assert drawn["groups"] == {"side": ["q2", "q3"]}
    assert drawn["chains"] == [{"name": "Rats", "keys": ["q1", "q2", "q3", "g1", "q4", "q5", "q6"]}]
    quests = {quest["id"]: quest for quest in drawn["quests"]}
    assert [id for id, quest in quests.items() if quest["unreachable"]] == [5]
    assert (quests[1]["source"], quests[1]["rewards"]) == ("data/quests.csv:2", ["Lantern (300)", "+10 gold"])
    assert (quests[900]["scripted"], quests[900]["source"]) == (True, "lua/events/errand.lua:2")


def test_nested_conditions_get_nested_gates_which_quests_share(village, cli):
    rows = "".join(f"{id},Either,1001,not (not done(1) and not (done(2) and active(7)))\n" for id in (8, 9))
    village.write("data/quests_more.csv", f"id,name,givers,requires\n{rows}")
    drawn = cli("graph", "--json").json
    assert drawn["gates"][1:] == [{"key": "g2", "needs": "any"}, {"key": "g3", "needs": "all"}]
    assert {link for link in links(drawn) if {"g2", "g3"} & set(link)} == {
        ("q1", "g2", "done", True),
        ("g3", "g2", "gate", True),
        ("q2", "g3", "done", False),
        ("q7", "g3", "active", False),
        ("g2", "q8", "gate", False),
        ("g2", "q9", "gate", False),
    }


def test_mermaid_is_the_default(village, cli):
    lines = [line.strip() for line in cli("graph").out.splitlines()]
    assert lines[0] == "flowchart LR"
    assert {"q1 --> q2", "q2 -.-> g1", 'q1 --x|"not done"| q6', "class q5 unreachable"} <= set(lines)
    assert lines[lines.index('subgraph group1 ["only one of side"]') + 1 :][:3] == ["q2", "q3", "end"]


def test_a_name_is_text_in_mermaid(village, cli):
    village.write("data/odd.toml", awkward_rows(20))
    [name] = re.findall(r'^    q20\["([^"<>`&\\]*)<br>20"\]$', cli("graph").out, re.M)
    assert re.sub(r"#(\d+);", lambda found: chr(int(found[1])), name) == AWKWARD


def test_graphviz_draws_the_dot_with_names_as_text(village, cli, dot):
    village.write("data/odd.toml", awkward_rows(20))
    source = cli("graph", "--format", "dot").out.encode()
    drawing = ElementTree.fromstring(subprocess.check_output([dot, "-Tsvg"], input=source))
    texts = {each.text for each in drawing.iterfind(".//{*}text")}
    assert {AWKWARD, f"only one of {AWKWARD}", "any", "5, unreachable"} <= texts


@pytest.mark.parametrize(("name", "start"), [("a.HTML", "<!doctype"), ("a.gv", "digraph"), ("a.mmd", "flow")])
def test_the_name_of_the_file_picks_the_format(village, cli, name, start):
    assert cli("graph", "-o", name) == (0, f"Drew 8 quests in {name}.\n", "")
    assert (village.path / name).read_text(encoding="utf-8").startswith(start)


def test_a_file_of_another_kind_is_left_alone(village, cli):
    result = cli("graph", "-o", "data/quests.csv")
    assert result.code == 2 and "--format" in result.err
    assert (village.path / "data/quests.csv").read_text(encoding="utf-8").startswith("id,")


def test_one_chain_can_be_drawn(village, cli):
    assert [quest["id"] for quest in cli("graph", "--json", "--quest", 3).json["quests"]] == [
        1,
        2,
        3,
        4,
        5,
        6,
    ]
    assert [quest["id"] for quest in cli("graph", "--json", "--quest", 7).json["quests"]] == [7]
    assert cli("graph", "--json", "--quest", 99).json["reason"] == "unknown_quest"


def test_an_unknown_player_makes_no_database_and_no_file(village, cli):
    assert cli("graph", "--player", 1, "-o", "map.html").code == 1
    assert not village.db.exists() and not (village.path / "map.html").exists()


def test_a_broken_script_is_listed_but_a_broken_table_stops_it(village, cli):
    village.write("lua/npc/miller.lua", "function (")
    assert [problem["code"] for problem in cli("graph", "--json").json["problems"]] == ["syntax"]
    village.write("data/quests_more.csv", "id,name\nten,Oops\n")
    result = cli("graph")
    assert result.code == 2 and "data/quests_more.csv:2" in result.err


def test_too_much_for_mermaid_is_said(world, cli):
    rows = "".join(f"{n},Step,1,{n - 1}\n" for n in range(1, 600))
    world.write("data/quests.csv", f"id,name,givers,after\n{rows}")
    assert "--output map.html" in cli("graph").err
    assert [len(chain["keys"]) for chain in json.loads(cli("graph", "--json").out)["chains"]] == [
        250,
        250,
        99,
    ]
