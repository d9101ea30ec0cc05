"""States in which a quest that could be finished no longer can."""

from collections.abc import Hashable, Iterator
from typing import Final

from questengine.engine.replies import options_of
from questengine.problems import Problem
from questengine.rules import availability, quest_hooks
from questengine.rules.refusal import Refusal
from questengine.state.model import FAILED
from questengine.tools.check.facts import PREFIX
from questengine.tools.explore.findings import Suspect, shortest, standing
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.moves import CLOSE, Part, Spot
from questengine.tools.explore.planner import Planner
from questengine.tools.explore.search import Search, bearing_on
from questengine.tools.explore.states import STATE
from questengine.tools.scenarios.names import Names
from questengine.tools.scenarios.transcript import step_line

PROOF_BUDGET: Final = 6000  # moves
HELPERS: Final = {
    "quest": ("quest", ("Accept", "SetID", "Submit", "Done", "SetItemID", "Abandon", "Fail")),
    "item": ("item", ("GiveItem",)),
    "var": ("name", ("SetVar", "AddVar")),
    "world": ("name", ("SetWorldVar", "AddWorldVar")),
}


class DeadEnds:
    def __init__(self, ground: Ground, names: Names) -> None:
        self.found: dict[int, Suspect] = {}
        self.undecided: set[int] = set()  # quests with a state that had too many ways on to try them all
        self._ground, self._names, self._planner = ground, names, Planner(ground)

    def is_at_risk(self, quest: int, parts: list[Part]) -> bool:
        """With no script and no quest item in play, the rules alone leave a way back."""
        survey, row = self._ground.survey, self._ground.survey.tables.quests.get(quest)
        if row is None or (row.auto_accept and row.can_abandon and not row.givers):
            return True
        scarce = any(part[0] == "item" and not survey.supplies(part) for part in parts)
        return scarce or not self._ground.links.scripted.isdisjoint(parts)

    def sweep(self, quest: int, start: Spot, parts: list[Part], budget: int) -> bool:
        """Look at the states around a quest. Returns whether that was all of them."""
        ground, good = self._ground, set[Hashable]()
        search = Search(ground, start, parts, budget, allowed=lambda move: not move.guessed)
        for spot in search:
            if ground.states.completions(quest):
                search.prune()
            elif search.key not in good and quest not in self.found and quest not in self.undecided:
                can_finish = self._way_on(spot, quest, parts, good)
                if not can_finish:
                    search.prune()
                    if can_finish is None:
                        self.undecided.add(quest)
                    elif self._is_stuck(spot, quest):
                        self._report(spot, quest)
        return search.exhausted

    def _way_on(self, spot: Spot, quest: int, parts: list[Part], good: set[Hashable]) -> bool | None:
        """None if the search was cut short. `good` gathers the states that are known to have one."""
        ground = self._ground
        end = self._planner.finish(spot, quest)
        if end is None:
            if self._is_stated(spot, quest):
                return False
            search = Search(ground, spot, parts, PROOF_BUDGET)
            end = next((at for at in search if search.key in good or ground.states.completions(quest)), None)
            if end is None:
                return False if search.exhausted else None
        told_apart = [part for part in parts if part[0] in STATE]
        for each in end.backwards():
            if each.depth < spot.depth:
                break
            good.add(ground.go(each).key(told_apart))
        return True

    def _is_stuck(self, spot: Spot, quest: int) -> bool:
        """The thorough test: with code that has not run yet, and with a glance at the rest of the world."""
        ground = self._ground
        if self._is_stated(spot, quest) or ground.go(spot).completions(quest):
            return False
        parts: list[Part] = []
        while len(wider := self._widest(spot, quest)) > len(parts):
            parts = wider
            search = Search(ground, spot, parts, PROOF_BUDGET)
            if any(ground.states.completions(quest) for _ in search):
                return False
            if not search.exhausted:
                self.undecided.add(quest)
                return False
        rest = bearing_on(ground, spot, ground.survey.doors)
        glance = Search(ground, spot, parts, PROOF_BUDGET, glancing=rest)
        return not any(ground.states.completions(quest) for _ in glance) and not self._is_a_choice(
            spot, quest
        )

    def _widest(self, spot: Spot, quest: int) -> list[Part]:
        roots: list[Part] = [("quest", quest)]
        roots += self._unseen_helpers(bearing_on(self._ground, spot, roots))
        return bearing_on(self._ground, spot, roots)

    def _unseen_helpers(self, parts: list[Part]) -> Iterator[Part]:
        """The ways into files where a line that has never run could change one of the parts."""
        ground, world = self._ground, self._ground.survey.world
        missed = {each.file: set(each.missed) for each in ground.coverage.summary(ground.game).scripts}
        for call in world.calls:
            if call.script.place(call.call.at)[0] in missed.get(call.script.file, ()):
                name = call.function.name.removeprefix(PREFIX)
                helps = name == "Report"
                for kind, (parameter, functions) in HELPERS.items():
                    key = world.program.constant(call.named(parameter)) if name in functions else 0
                    helps |= key is None or (kind, key) in parts
                if helps:
                    yield from ground.links.files[call.script.file]

    def _is_stated(self, spot: Spot, quest: int) -> bool:
        """Whether `why` would give the reason: the row's conditions, its group, or a hook's veto."""
        turn, player = self._ground.game.turn, self._ground.go(spot).player
        row = turn.quests.get(quest)
        if quest in player.running:
            return False
        if row and not availability.meets_requirements(turn, player, row):
            return True
        turn.begin_command()
        try:
            return quest not in player.quests and quest_hooks.veto(turn, player, quest) is not None
        except Refusal:
            return True  # a broken hook is a finding of its own

    def _is_a_choice(self, spot: Spot, quest: int) -> bool:
        """Whether the player has gone for a quest that finishing this one would have shut out."""
        ground, won = self._ground, self._ground.finished[quest]
        if quest in ground.go(spot).player.running:
            return False
        own = set(bearing_on(ground, spot, [("quest", quest)]))
        near = {other for part in own for other in (part, *ground.links.readers.get(part, ()))}
        for other in list(ground.finished):
            shares = ("quest", other) in near or not near.isdisjoint(
                (*ground.links.writers["quest", other], *ground.links.reads["quest", other])
            )
            if (
                other != quest
                and shares
                and self._can_finish(spot, other)
                and not self._can_finish(won, other)
            ):
                return True
        return False

    def _can_finish(self, spot: Spot, quest: int) -> bool:
        ground = self._ground
        if ground.go(spot).completions(quest) or self._planner.finish(spot, quest):
            return True
        search = Search(ground, spot, bearing_on(ground, spot, [("quest", quest)]), PROOF_BUDGET)
        return any(ground.states.completions(quest) for _ in search)

    def _report(self, stuck: Spot, quest: int) -> None:
        ground = self._ground
        told_apart = [part for part in self._widest(stuck, quest) if part[0] in STATE]
        key = ground.go(stuck).key(told_apart)[1:]

        verdicts: dict[Hashable, bool] = {}

        def is_as_stuck(spot: Spot) -> bool:
            if ground.go(spot).key(told_apart)[1:] == key and not (spot.menu and not stuck.menu):
                return True
            if (other := ground.states.key(told_apart)) not in verdicts:
                is_open = self._is_stated(spot, quest) or self._can_finish(spot, quest)
                verdicts[other] = not is_open and self._is_stuck(spot, quest)
            return verdicts[other]

        spot = shortest(ground, stuck, is_as_stuck)
        fatal = next((each for each in spot.backwards() if each.move != CLOSE), spot).taken[0]
        step = step_line(fatal.step, self._names, options_of(fatal.menu))
        row, player = ground.survey.tables.quests.get(quest), ground.go(spot).player
        is_over = quest in player.quests and player.quests[quest].state == FAILED
        by_rule = bool(is_over and row and row.auto_accept and not row.givers)
        advice = "give the player a way to get back what is lost, or state the condition in `requires`"
        if by_rule:
            advice = "auto_accept does not try again: give the quest a giver, or set can_abandon to no"
        problem = Problem(
            "dead-end",
            *ground.survey.quests.get(quest, ("lua", 0)),
            f"{ground.survey.title(quest)} can be finished, but no longer after: {step}",
            advice,
            severity="warning" if by_rule or any(move.guessed for move in spot.moves()) else "error",
            quest=quest,
        )
        notes = [
            (spot.depth, "# Nothing finishes the quest from here."),
            standing(ground, spot, quest, self._names),
        ]
        self.found[quest] = Suspect(problem, spot, notes)
        ground.news += 1
