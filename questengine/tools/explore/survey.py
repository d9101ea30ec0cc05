"""What the tables and the scripts' text tell before anything is played: where to knock, and with what."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Final

from questengine.content import conditions
from questengine.content.catalogue import index
from questengine.engine.commands import Fire, Report
from questengine.engine.game import Game
from questengine.rules import markup
from questengine.rules.index import TALK
from questengine.tools.check import World
from questengine.tools.check.facts import Possible
from questengine.tools.check.tree import Constant, Function, LocalUse
from questengine.tools.explore import moves
from questengine.tools.explore.landmarks import Landmarks
from questengine.tools.explore.moves import PLAYER, Move, Part

MOST_GUESSES: Final = 12
MOST_ANSWERS: Final = 40
ALWAYS_THE_GAMES: Final = ("kill", "visit", "use")


class Survey:
    def __init__(self, world: World, game: Game) -> None:
        self.world, self.game = world, game
        self.tables, self.hooks = game.catalogue, game.turn.hooks
        self.landmarks = Landmarks(world)
        self._program, self._facts = world.program, world.facts
        self._answers: dict[str, list[str]] = {}

    @cached_property
    def quests(self) -> dict[int, tuple[str, int]]:
        """Each quest that a table or a script names, and where."""
        named = {key: (row.source.file, row.source.line) for key, row in self.tables.quests.items()}
        for call in self.world.calls:
            for argument in call.with_role("quest"):
                if type(quest := self._program.constant(argument)) is int and quest > 0:
                    named.setdefault(quest, (call.script.file, call.script.place(call.call.at)[0]))
        for row in self.tables.quests.values():
            for kind, quest in [*(("quest", each) for each in row.after), *parts_of(row.requires)]:
                if kind == "quest":
                    named.setdefault(quest, named[row.id])
        return named

    @cached_property
    def doors(self) -> dict[Part, list[Move]]:
        """The ways into the scripts that need no quest and no menu."""
        found: defaultdict[Part, list[Move]] = defaultdict(list)
        for move in (*self._npc_moves(), *self._event_moves(), *self._trigger_moves()):
            if move.part and move not in found[move.part]:
                found[move.part].append(move)
        return dict(found)

    @cached_property
    def files_with(self) -> dict[Constant, list[str]]:
        """The scripts that hold each constant."""
        scripts = self._program.scripts
        return index(scripts, lambda file: {literal.value for literal in scripts[file].literals})

    def before(self, quest: int) -> list[int]:
        """The quests that its row says must be done first."""
        row = self.tables.quests.get(quest)
        if row is None:
            return []
        parts = row.requires.parts if isinstance(row.requires, conditions.And) else [row.requires]
        return [*row.after, *(part.quest for part in parts if isinstance(part, conditions.Done))]

    def title(self, quest: int) -> str:
        row = self.tables.quests.get(quest)
        return f"quest {quest} ({markup.render(row.name)[0]})" if row else f"quest {quest}"

    def place_of(self, function: str) -> tuple[str, int]:
        found = self.game.host.globals[function]
        return found.file, found.line

    def click(self, npc: int) -> Move:
        row = (self.tables.npcs or {}).get(npc)
        return moves.click(npc, row.map if row else 0)

    def report(self, kind: str, target: int, count: int, otherwise: Part) -> Move:
        if kind == TALK:
            return self.click(target)
        heard = self.game.turn.index.listeners.get((kind, target))
        part = ("report", (kind, target)) if heard and heard.triggers else otherwise
        return moves.one(part, Report(PLAYER, kind, target, count))

    def supplies(self, part: Part) -> bool:
        """Whether the game can give the item, or set the variable."""
        kind, key = part
        if kind == "item":
            rows = self.tables.items
            return rows is None or (key in rows and not rows[key].quest_item)
        return kind == "var" and key in self.tables.settings.vars

    def game_reports(self, kind: str, target: int) -> bool:
        """A report that a script makes is left to that script."""
        return kind in (*ALWAYS_THE_GAMES, TALK) or (kind, target) not in self._facts.reports

    def game_accepts(self, quest: int) -> bool:
        row = self.tables.quests[quest]
        return not (row.givers or row.auto_accept or self._may_name(self._facts.quests_accepted, quest))

    def game_submits(self, quest: int) -> bool:
        row = self.tables.quests[quest]
        return not (row.enders or row.auto_submit or self._may_name(self._facts.quests_handed_in, quest))

    def answers(self, function: str) -> list[str]:
        """What to type for a question: a wrong word, a number, and what the function's file holds."""
        if function not in self._answers:
            script = self._program.scripts.get(self.place_of(function)[0])
            compared = self.landmarks.compared[script.file] if script else []
            held = [each.value for each in script.literals] if script else []
            words = [str(each) for each in (*compared, *held) if type(each) in (str, int)]
            short = (word for word in words if len(word) <= 40 and word not in self.hooks.functions)
            self._answers[function] = list(dict.fromkeys(["no idea", "1", *filter(None, short)]))
        return self._answers[function][:MOST_ANSWERS]

    def _may_name(self, possible: Possible, quest: int) -> bool:
        return possible.likely(quest, self._facts.loose)

    def _npc_moves(self) -> Iterator[Move]:
        # Sorted, since Lua lists its globals in another order each time.
        for npc, hooks in sorted(self.hooks.npcs.items()):
            for hook in sorted(hooks):
                name = f"NPC_{npc}_{hook}"
                for map_id in self._maps(npc, name):
                    if hook == "OnDefault":
                        yield moves.click(npc, map_id)
                    elif name not in self._program.mentioned:  # its callers may guard it
                        yield from (moves.call_npc(npc, hook, map_id, args) for args in self._args(name, 2))

    def _event_moves(self) -> Iterator[Move]:
        """Only for events that nothing in the world leads to, since those must be the game's."""
        timed, called = (
            Possible(self._program, [call.named("event") for call in self._facts.calls_of(name)])
            for name in ("StartTimer", "Events")
        )
        led_to = {trigger.event for trigger in self.tables.triggers} | called.values
        for event in sorted(self.hooks.events):
            name = f"Event_{event}_Request"
            if event in led_to or name in self._program.mentioned or self._may_name(timed, event):
                continue
            if not (called.open and event in self.quests):
                for args in self._args(name, 1):
                    yield moves.one(("event", event), Fire(PLAYER, event, args), guessed=bool(args))

    def _trigger_moves(self) -> Iterator[Move]:
        heard = self.game.turn.index.listeners
        for trigger in self.tables.triggers:
            kind, targets = trigger.kind, list(trigger.targets)
            if not targets and kind == TALK:
                targets = [*sorted(self.hooks.clicks), *self.tables.given_by][:MOST_GUESSES]
            elif not targets:
                targets = [target for each, target in heard if each == kind and target][:MOST_GUESSES]
                for (target,) in self._guesses(f"Event_{trigger.event}_Request", 1):
                    if type(target) is int and target > 0 and target not in targets:
                        yield moves.one(("report", (kind, 0)), Report(PLAYER, kind, target), guessed=True)
            for target in targets:
                if self.game_reports(kind, target):
                    yield self.report(kind, target, 1, ("report", (kind, target)))

    def _function(self, name: str) -> Function | None:
        found = [self._program.resolve(each.value) for _, each in self._program.definitions.get(name, ())]
        return found[0] if found and isinstance(found[0], Function) else None

    def _maps(self, npc: int, name: str) -> list[int]:
        """The NPC's own map, and those that the hook compares its first argument with."""
        row, function = (self.tables.npcs or {}).get(npc), self._function(name)
        script = self._program.scripts.get(self.place_of(name)[0])
        found = [row.map if row else 0]
        for comparison in script.comparisons if script and function and function.parameters else ():
            uses = [each.local for each in comparison.operands if isinstance(each, LocalUse)]
            if function and function.parameters[0] in uses:
                constants = map(self._program.constant, comparison.operands)
                found += (each for each in constants if type(each) is int and each > 0)
        return list(dict.fromkeys(found))

    def _args(self, name: str, given: int) -> list[tuple[Any, ...]]:
        function = self._function(name)
        extra = function.parameters[given:] if function else []
        file, line = self.place_of(name)
        takes_any = "...)" in "".join(self.world.lines(file)[line - 1 : line]).replace(" ", "")
        if takes_any or any(each.reads for each in extra):
            return self._guesses(name, len(extra) + takes_any)
        return [()]

    def _guesses(self, name: str, count: int) -> list[tuple[Any, ...]]:
        values = dict.fromkeys([*self.landmarks.compared[self.place_of(name)[0]], 1])
        return [(value,) * count for value in values][:MOST_GUESSES]


def parts_of(condition: conditions.Condition | None) -> Iterator[Part]:
    for node in conditions.walk(condition) if condition else ():
        if isinstance(node, conditions.Var):
            yield "var", node.name
        elif isinstance(node, conditions.Has):
            yield "item", node.item
        elif isinstance(node, conditions.Done | conditions.Active | conditions.Completions):
            yield "quest", node.quest
