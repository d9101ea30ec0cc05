"""Quests that no search got through. That is what was seen, and proves nothing."""

from collections.abc import Collection, Iterator

from questengine.engine import reads
from questengine.problems import Problem
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.moves import Spot


def unfinished(ground: Ground, searched: Collection[int], cut_short: bool) -> Iterator[tuple[Problem, Spot]]:
    """Each with the spot where the search came nearest. One that there was no time for is no finding."""
    survey = ground.survey
    left = [quest for quest in {**survey.quests, **ground.started} if quest not in ground.finished]
    for quest in (each for each in left if each in searched or not cut_short):
        spot = _nearest(ground, quest)
        if quest in ground.started:
            code, message = "never-finished", "was accepted but never finished"
            advice = "nothing that was tried hands it in"
        else:
            code, message = "never-offered", "was never offered"
            advice = "nothing that was tried starts it"
        ground.game.turn.begin_command()
        verdicts = reads.verdicts(ground.game.turn, ground.go(spot).player, quest)
        if unmet := [verdict.text for verdict in verdicts if not verdict.met]:
            advice = f"not met: {'; '.join(unmet)}"
        message += " before the time ran out" if cut_short else " in this search"
        file, line = survey.quests.get(quest) or _file_of(ground, spot)
        title = survey.title(quest)
        yield Problem(code, file, line, f"{title} {message}", advice, severity="warning", quest=quest), spot


def _nearest(ground: Ground, quest: int) -> Spot:
    if quest not in ground.started:
        return ground.base(quest)

    def progress(spot: Spot) -> tuple[int, int]:
        run = ground.go(spot).player.running.get(quest)
        return sum(run.progress.values()) + bool(run.item) if run else -1, -spot.depth

    return max([ground.started[quest], *ground.firsts["quest", quest].values()], key=progress)


def _file_of(ground: Ground, spot: Spot) -> tuple[str, int]:
    """For a quest whose number a script works out."""
    return next((file for file, parts in ground.links.files.items() if spot.part in parts), "lua"), 0
