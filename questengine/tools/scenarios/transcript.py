"""Steps, and what came of them, written as scenario lines."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from questengine.engine import commands as c
from questengine.engine.replies import Change, Option, Reply
from questengine.tools.scenarios import steps
from questengine.tools.scenarios.expectations import fault_words
from questengine.tools.scenarios.lines import literal, quote, word
from questengine.tools.scenarios.names import Names, listed, option_words
from questengine.tools.scenarios.stage import faults


class Transcript:
    """Builds a scenario from engine commands and the steps of `steps`. Without `names`, it writes IDs.

        transcript = Transcript(Names(engine.game))
        transcript.add(Click(1, 1001))
        transcript.add(Choose(1, menu[0].id), menu)   # the menu that it was picked from
        transcript.add(Skip(86_400))
        transcript.expect(reply)

    A replay starts at `steps.START`. `add(Seed(n))` gives the next command the dice of `engine.reseed(n)`.
    """

    def __init__(self, names: Names | None = None) -> None:
        self.lines: list[str] = []
        self._names = names or Names()
        self._player = 0
        self._known: set[int] = set()

    def comment(self, text: str) -> None:
        self.lines += [
            f"# {quote(line)[1:-1] if not line.isprintable() else line}" for line in text.splitlines()
        ]

    def add(self, step: steps.Step, menu: Sequence[Option] = ()) -> None:
        """Write a step, after a switch of player if it needs one."""
        actor = getattr(step, "player", 0)
        for member in (
            step.players if isinstance(step, c.Report) and not isinstance(step.players, int) else ()
        ):
            if member not in self._known:
                self.add(steps.Switch(member))
        self._known.add(actor)
        if isinstance(step, steps.Switch) or (isinstance(step, c.CreatePlayer) and not self._player):
            self._player = actor
        elif isinstance(step, steps.LoadPlayer):
            self._player = -1
        elif isinstance(step, c.DeletePlayer):
            self._player = -1 if actor == self._player else self._player
        elif actor and actor != self._player and not isinstance(step, c.CreatePlayer):
            self.add(steps.Switch(actor))
        self.lines.append(step_line(step, self._names, menu))

    def expect(self, *replies: Reply) -> None:
        """Expect the refusals and failures of the last step, which would otherwise fail the scenario."""
        self.lines += fault_lines(replies)

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def step_line(step: steps.Step, names: Names, menu: Sequence[Option] = ()) -> str:
    """A step as the current player would write it."""
    return " ".join(str(part) for part in _words(step, names, menu) if part != "")


def fault_lines(replies: Sequence[Reply]) -> list[str]:
    return list(dict.fromkeys(f"expect {fault_words(fault)}" for fault in faults(list(replies))))


def outcome_lines(replies: Sequence[Reply], player: int, names: Names) -> list[str]:
    """Expectations that pin down what one player saw of a step."""
    lines = fault_lines(replies)
    said = [each.text for reply in replies for each in reply.messages if each.player == player]
    lines += [f"expect text {quote(text)}" for text in said]
    menus = [reply.menus[player] for reply in replies if player in reply.menus]
    lines += [f"expect {listed(menu)}" for menu in menus[-1:]]
    changes = [change for reply in replies for change in reply.changes if change.player in (0, player)]
    endings = {(change.kind, change.id, change.key): change for change in changes}
    lines += [f"expect {line}" for change in endings.values() for line in _change(change, names)]
    for effect in (each for reply in replies for each in reply.effects if each.player in (0, player)):
        lines.append(" ".join(["expect effect", word(effect.name), *map(literal, effect.args)]))
    if replies and replies[-1].values:
        lines.append(" ".join(["expect values", *map(literal, replies[-1].values)]))
    return list(dict.fromkeys(lines))


def duration_word(seconds: int) -> str:
    days, hours, minutes = seconds // 86_400, seconds // 3600 % 24, seconds // 60 % 60
    parts = zip((days, hours, minutes, seconds % 60), "dhms", strict=True)
    return "".join(f"{count}{unit}" for count, unit in parts if count) or "0s"


def _change(change: Change, names: Names) -> Iterator[str]:
    subject, key = change.id or 0, word(change.key or "")
    if change.kind == "quest":
        yield f"quest {names.quests.word(subject)} {change.new}"
    elif change.kind == "progress" and change.new:
        yield f"progress {names.quests.word(subject)} {key} {change.new}"
    elif change.kind == "item":
        yield f"item {names.items.word(subject)} {change.new}"
    elif change.kind == "var" and change.new is not None:
        yield f"var {key} {literal(change.new)}"
    elif change.kind == "world_var" and change.new is not None:
        yield f"world-var {key} {literal(change.new)}"


def _words(step: steps.Step, names: Names, menu: Sequence[Option]) -> Sequence[object]:
    on_map = f"map={map_id}" if (map_id := getattr(step, "map", 0)) else ""
    count = "" if getattr(step, "count", 1) == 1 else getattr(step, "count", 1)
    args = [literal(value) for value in getattr(step, "args", ())]
    match step:
        case c.Click():
            return "click", names.npcs.word(step.npc), on_map
        case c.Choose():
            option = next((option for option in menu if option.id == step.option), None)
            if option is None:
                raise ValueError("a Choose is written by its text, so it needs the menu that holds it")
            answer = f"answer {quote(step.text)}" if option.asks and step.text is not None else ""
            return "choose", option_words(menu, option), answer
        case c.CallNpc():
            return "call-npc", names.npcs.word(step.npc), word(step.hook), *args, on_map
        case c.Fire():
            return "fire", step.event, *args
        case c.Accept() | c.Abandon() | c.Fail():
            return type(step).__name__.lower(), names.quests.word(step.quest)
        case c.Submit():
            choice = f"choice {names.items.word(step.choice)}" if step.choice else ""
            return "submit", names.quests.word(step.quest), choice
        case c.Report():
            party = () if isinstance(step.players, int) else ("for", *step.players)
            return "report", word(step.kind), names.targets(step.kind).word(step.target), count, *party
        case c.GiveItem():
            return "give-item", names.items.word(step.item), count
        case c.TakeItem():
            return "take-item", names.items.word(step.item), count
        case c.SetVar():
            return "set-var", word(step.name), literal(step.value)
        case c.Ack():
            return "ack", *step.ids
        case c.Invoke():
            return "invoke", word(step.function), *args
        case c.Execute():
            as_typed = (
                step.code.isprintable() and step.code == step.code.strip() and step.code[:1] not in '"#'
            )
            return "execute", step.code if as_typed else quote(step.code)
        case c.CreatePlayer():
            return "create-player", step.player, quote(step.name)
        case c.DeletePlayer():
            return "delete-player", step.player
        case steps.Switch():
            return "player", step.player, step.name and quote(step.name)
        case steps.LoadPlayer():
            return "load-player", quote(step.file)
        case steps.Wait() | steps.Skip():
            return type(step).__name__.lower(), duration_word(step.seconds)
        case steps.SetClock():
            return "clock", datetime.fromtimestamp(step.now, UTC).isoformat(" ").replace("+00:00", "Z")
        case steps.Seed():
            return "seed", literal(step.seed)
    return (type(step).__name__.lower(),)
