from rules.playing import NPC, PELT, WOLF, goal, quest

from questengine import Accept, Click, Close, GiveItem, Report, SetVar, Submit


def test_the_journal_shows_the_open_stages_of_running_quests(start):
    goals = [
        goal("kill", WOLF, 3, text="Wolves"),
        goal("collect", PELT, optional=True),
        goal("use", 7, stage=2),
    ]
    game = start(quest(description="Hunt.", enders=11), quest(2), objectives=goals)
    game.finish(2)
    game.ok(Accept(1, 1), Report(1, "kill", WOLF, 2))
    game.lua('@SetID(1, 50) @Desc(1, "Fetch.")')
    hunt, scripted = game.engine.journal(1)
    assert (hunt.quest, hunt.state, hunt.description, hunt.enders) == (1, "active", "Hunt.", (11,))
    assert [(row.text, row.progress, row.count, row.optional) for row in hunt.objectives] == [
        ("Wolves", 2, 3, False),
        ("collect item 300", 0, 1, True),
    ]
    assert (scripted.quest, scripted.description, scripted.current) == (50, "Fetch.", True)


def test_markers_follow_the_quest(start):
    game = start(quest(enders=12), objectives=[goal("talk", 11)])
    seen = []
    for command in Close(1), Accept(1, 1), Click(1, 11), Submit(1, 1):
        game.ok(command)
        seen.append(list(game.engine.markers(1, [10, 11, 12]).values()))
    assert seen == [["!", "", ""], ["", "?", ""], ["", "", "?"], ["", "", ""]]


def test_a_hand_in_outranks_an_offer(start):
    game = start(quest(1), quest(2))
    game.ok(Accept(1, 2))
    assert game.engine.markers(1, [NPC, 999]) == {NPC: "?", 999: ""}


def test_why_lists_everything_unmet_with_the_actual_values(start):
    rows = quest(after=2, requires="level >= 5 and gold == 0 and has(300, 2)", group="g"), quest(2, group="g")
    game = start(*rows, objectives=[goal("kill", WOLF, 3, quest=2)], settings="max_active = 1")
    game.ok(SetVar(1, "level", 4), Accept(1, 2), Report(1, "kill", WOLF))
    words = "quest 2", "level is 4", "the bag has 0", "group g", "log is full"
    assert all(word in line for word, line in zip(words, game.engine.why(1, 1), strict=True))
    assert game.engine.why(1, 2) == ["kill 101: 1/3"]


def test_reads_change_nothing_and_share_nothing(start):
    game = start(quest(), objectives=[goal("kill", WOLF)])
    game.ok(Accept(1, 1), SetVar(1, "list", [1]), GiveItem(1, PELT))
    commits, snapshot = game.engine.commits, game.me
    for part in snapshot.items, snapshot.vars["list"], snapshot.quests[1].progress:
        part.clear()
    game.engine.journal(1), game.engine.markers(1, [NPC]), game.engine.why(1, 1)
    assert (game.me.items, game.me.vars, game.progress()) == ({PELT: 1}, {"list": [1]}, {"kill": 0})
    assert game.engine.commits == commits
