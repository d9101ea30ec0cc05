"""What to type to move a quest on: the reports that a real game would send."""

from collections.abc import Iterator

from questengine.engine.commands import Click, GiveItem, Report
from questengine.engine.reads import JournalEntry
from questengine.tools.scenarios.stage import Stage
from questengine.tools.scenarios.transcript import step_line
from questengine.tools.scenarios.verbs import REPORTS


def next_steps(stage: Stage, entry: JournalEntry) -> Iterator[Click | GiveItem | Report]:
    """One step for each open objective that is not met."""
    quest = stage.engine.catalogue.quests.get(entry.quest)
    missing = {goal.key: goal.count - goal.progress for goal in entry.objectives}
    for goal in quest.objectives if quest else ():
        count, target = missing.get(goal.key, 0), next(iter(goal.targets), 0)
        if count <= 0:
            continue
        if goal.drop_from:
            yield Report(stage.player, "kill", goal.drop_from[0], count)
        elif goal.kind == "collect":
            yield GiveItem(stage.player, target, count)
        elif goal.kind == "talk" and target:
            yield Click(stage.player, target)
        else:
            yield Report(stage.player, goal.kind, target, count)


def wanted_reports(stage: Stage) -> list[Report]:
    """What the player's quests are waiting for, then what the triggers listen to."""
    journal = stage.engine.journal(stage.player) if stage.players else []
    wanted = [step for entry in journal for step in next_steps(stage, entry) if isinstance(step, Report)]
    triggers = stage.engine.catalogue.triggers
    wanted += [Report(stage.player, each.kind, target) for each in triggers for target in each.targets]
    return list(dict.fromkeys(wanted))


def as_typed(stage: Stage, step: Click | GiveItem | Report) -> str:
    line = step_line(step, stage.names)
    return line.removeprefix("report ") if isinstance(step, Report) and step.kind in REPORTS else line
