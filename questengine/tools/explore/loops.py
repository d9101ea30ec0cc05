"""Rounds of moves that pay every time, and take no kill, no cost and no time."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Final

from msgspec.structs import replace

from questengine.content.catalogue import Objective
from questengine.problems import Problem
from questengine.rules import bag, variables
from questengine.rules.index import COLLECT, TALK
from questengine.state import changes
from questengine.tools.explore.choices import repeats_at_will, supply
from questengine.tools.explore.findings import Suspect, shortest
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.moves import Move, Part, Spot
from questengine.tools.explore.search import Search
from questengine.tools.explore.states import KINDS
from questengine.tools.scenarios.lines import literal, word
from questengine.tools.scenarios.names import Names

LONGEST: Final = 30  # moves in a round
CURRENCY: Final = re.compile(r"gold|coin|money|silver|gem|token|point|score|\be?xp\b", re.IGNORECASE)
ROUNDS: Final = 300  # one that stops paying before so many has a limit
FEW_ROUNDS: Final = 20  # for a loop that is known to pay


class Loops:
    def __init__(self, ground: Ground, names: Names) -> None:
        self.found: dict[tuple[str, int], Suspect] = {}
        self._ground, self._names = ground, names
        self._tested: Counter[str] = Counter()
        self._reported: set[frozenset[str]] = set()
        self._settled: set[Part] = set()
        # A variable that only ever goes up by one, and that nothing pays or spends, just counts visits.
        self._valuable: set[Part] = set()
        survey = ground.survey
        spent = (call.named("name") for call in survey.world.facts.calls_of("SpendVar"))
        paid = (name for quest in survey.tables.quests.values() for name in quest.reward_vars)
        self._money = {*survey.tables.settings.vars, *paid, *map(survey.world.program.constant, spent)}

    def is_worth_a_look(self, way: Part) -> bool:
        row = self._ground.survey.tables.quests.get(way[1]) if way[0] == "quest" else None
        if way in self._settled or row is None or way in self._ground.links.scripted:
            return way not in self._settled
        return repeats_at_will(row) and all(
            goal.optional or self._may_be_free(goal) for goal in row.objectives
        )

    def _may_be_free(self, goal: Objective) -> bool:
        links, rows = self._ground.links, self._ground.survey.tables.quests
        if goal.kind != COLLECT:
            return goal.kind == TALK or not links.scripted.isdisjoint(links.writers["quest", goal.quest])
        for item in goal.targets:
            for kind, key in links.writers["item", item]:
                if (kind, key) in links.scripted:
                    return True
                row = rows.get(key) if kind == "quest" else None
                if (
                    row
                    and repeats_at_will(row)
                    and item in (*row.reward_items, *row.reward_choices, *row.start_items)
                ):
                    return True
        return False

    def look(self, way: Part, gained: Spot, parts: list[Part], budget: int) -> bool:
        """Search on from a gain, with only the free moves. Returns whether nothing is left to try."""
        ground = self._ground
        self._on_move(gained)
        for part in parts:  # a trade may need money to start with
            amounts = ground.survey.landmarks.of_scripts.get(part, {}) if part[0] == "var" else {}
            ample = 10 * max((each for each in amounts if type(each) in (int, float)), default=0)
            if ample and self._is_spent(part):
                gained = (
                    ground.follow(gained, list(supply(ground, ground.go(gained).player, part, ample)))
                    or gained
                )
        search = Search(ground, gained, parts, budget, allowed=lambda move: move.free, on_move=self._on_move)
        return any(way in self._settled for _ in search) or search.exhausted

    def _is_spent(self, part: Part) -> bool:
        return any(writer[0] in ("npc", "hook") for writer in self._ground.links.writers[part])

    def _on_move(self, spot: Spot) -> None:
        paid = +self._balance([spot])
        if spot.part in self._settled or not paid:
            return
        free = list(islice(takewhile(lambda each: each.move.free, spot.backwards()), LONGEST))
        balance: Counter[Part] = Counter()
        for length, each in enumerate(free, 1):
            balance.update(self._balance([each]))
            if not paid.keys().isdisjoint(self._gains(balance)):
                moves = [each.move for each in reversed(free[:length])]
                self._tested[name := repr(moves)] += 1
                if self._tested[name] <= 3 and self._pays(spot, moves, ROUNDS):
                    self._report(spot, moves)
                    return

    def _balance(self, spots: Sequence[Spot]) -> Counter[Part]:
        balance: Counter[Part] = Counter()
        for _, kind, key, old, new in (record for spot in spots for record in spot.log()):
            if kind in (changes.ITEM, changes.VAR) and {type(old or 0), type(new or 0)} <= {int, float}:
                amount = (new or 0) - (old or 0)
                balance[KINDS[kind], key] += amount
                if kind == changes.ITEM or self._is_money(key) or amount > 1:
                    self._valuable.add((KINDS[kind], key))
        return balance

    def _is_money(self, name: str) -> bool:
        return name in self._money or CURRENCY.search(name) is not None

    def _gains(self, balance: Counter[Part]) -> list[Part]:
        """Nothing if anything is lost."""
        if any(amount < 0 for amount in balance.values()):
            return []
        return [part for part, amount in balance.items() if amount > 0 and part in self._valuable]

    def _round(self, spot: Spot, moves: Sequence[Move], number: int) -> tuple[Spot, Counter[Part]] | None:
        end = self._ground.follow(spot, [replace(move, dice=move.dice + number) for move in moves])
        return (end, self._balance(list(islice(end.backwards(), len(moves))))) if end else None

    def _pays(self, spot: Spot, moves: Sequence[Move], rounds: int) -> bool:
        """With other dice each time, so that a lucky bet is not taken for a sure one."""
        late: Counter[Part] = Counter()
        for number in range(rounds):
            played = self._round(spot, moves, number)
            if played is None or any(amount < 0 for amount in played[1].values()):
                return False
            spot, balance = played
            rolled = any(each.rolled for at in islice(spot.backwards(), len(moves)) for each in at.taken)
            if not rolled and not self._gains(balance):
                return False
            if number >= rounds // 2:
                late.update(balance)
        return bool(self._gains(late))

    def _report(self, spot: Spot, moves: list[Move]) -> None:
        ground = self._ground
        self._settled.add(spot.part)
        file, line, quest = self._place(spot)
        if (file, line) in self.found:
            return
        moves = self._trimmed(spot, moves)
        if (same := frozenset(map(repr, moves))) in self._reported:
            return
        self._reported.add(same)
        # The round may as well start earlier, where the way there was already going round it.
        while spot.parent and spot.move == moves[-1]:
            if not self._pays(spot.parent, turned := [spot.move, *moves[:-1]], FEW_ROUNDS):
                break
            spot, moves = spot.parent, turned
        start = shortest(ground, spot, lambda at: self._pays(at, moves, FEW_ROUNDS))
        with ground.unhurried():
            end, notes, total, number = self._shown(start, moves)
        gains = ", ".join(f"{total[part]:g} {self._name(part)}" for part in self._gains(total))
        subject = ground.survey.title(quest) if quest else "this"
        message = f"{subject} pays for ever with no kill, cost or cooldown: {number} rounds gain {gains}"
        advice = "add a cost, a cooldown or a limit, or remember in a variable that it has been paid"
        self.found[file, line] = Suspect(
            Problem("free-loop", file, line, message, advice, quest=quest), end, notes
        )
        ground.news += 1

    def _trimmed(self, spot: Spot, moves: list[Move]) -> list[Move]:
        for size in (3, 2, 1):
            for at in reversed(range(len(moves) - size)):
                fewer = moves[:at] + moves[at + size :]
                if at + size < len(moves) and self._pays(spot, fewer, ROUNDS):
                    moves = fewer
        return moves

    def _shown(self, end: Spot, moves: list[Move]) -> tuple[Spot, list[tuple[int, str]], Counter[Part], int]:
        """Play it twice, or until chance has paid."""
        notes, total, number = [], Counter[Part](), 0
        while number < 2 or (number < ROUNDS and not self._gains(total)):
            if not (played := self._round(end, moves, number)):
                break
            number += 1
            notes.append((end.depth, f"# Round {number}"))
            end = played[0]
            total.update(played[1])
            notes += ((end.depth, self._expectation(end, part)) for part in self._gains(played[1]))
        return end, notes, total, number

    def _place(self, spot: Spot) -> tuple[str, int, int | None]:
        """The line that pays: of a script, or else the row of the quest."""
        ground = self._ground
        quests = [key for _, kind, key, _, _ in spot.log() if kind == changes.QUEST]
        quest = spot.part[1] if spot.part[0] == "quest" else next(iter(quests), None)
        ground.make(spot.parent or spot, spot.move)
        for call in ground.calls:
            if call.function.endswith(("GiveItem", "AddVar", "SetVar")) and "Can" not in call.function:
                amount = call.args[2] if call.args[2:] else 1
                is_counter = amount == 1 and "Var" in call.function and not self._is_money(str(call.args[1]))
                if type(amount) in (int, float) and amount > 0 and not is_counter:
                    file, _, line = call.place.rpartition(":")
                    return file, int(line), quest
        return *ground.survey.quests.get(quest or 0, ("lua", 0)), quest

    def _name(self, part: Part) -> str:
        return f"of {bag.item_name(self._ground.game.turn, part[1])}" if part[0] == "item" else str(part[1])

    def _expectation(self, spot: Spot, part: Part) -> str:
        player, (kind, key) = self._ground.go(spot).player, part
        if kind == "item":
            return f"expect item {self._names.items.word(key)} {player.items[key]}"
        return f"expect var {word(key)} {literal(variables.get(self._ground.game.turn, player, key))}"
