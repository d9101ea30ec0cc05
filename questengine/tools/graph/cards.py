"""What the map says of one quest. Every string is plain text."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from questengine.content.catalogue import Catalogue, Objective, Quest
from questengine.content.conditions import And, Compare, Var
from questengine.engine.engine import Engine
from questengine.problems import Problem
from questengine.rules import markup
from questengine.rules.index import COLLECT
from questengine.tools.graph.links import key_of


class Goal(Struct):
    key: str
    text: str
    count: int
    stage: int
    optional: bool
    detail: str
    progress: int | None = None


class Card(Struct):
    id: int
    key: str
    name: str
    source: str  # file:line
    scripted: bool = False
    description: str = ""
    group: str = ""
    repeat: str = ""
    requires: str = ""
    thresholds: list[str] = []  # the parts of `requires` that compare a variable, which no arrow shows
    givers: list[str] = []
    enders: list[str] = []
    rules: list[str] = []
    objectives: list[Goal] = []
    start_items: list[str] = []
    rewards: list[str] = []
    choices: list[str] = []
    scripts: list[str] = []  # where scripts name it
    problems: list[Problem] = []
    unreachable: bool = False
    # These three are of the player, if there is one.
    state: str = ""  # done, ready, active, failed, available or locked
    completions: int = 0
    unmet: list[str] = []

    @property
    def mark(self) -> str:
        """The worst of its problems."""
        worst = min((problem.severity for problem in self.problems), default="")
        return "unreachable" if self.unreachable else worst


def card_of(catalogue: Catalogue, quest: Quest) -> Card:
    def amounts(items: Mapping[int, int]) -> list[str]:
        return [_named(catalogue.items, "item", [item])[0] + f" ×{n}" * (n > 1) for item, n in items.items()]

    parts = quest.requires.parts if isinstance(quest.requires, And) else [quest.requires]
    return Card(
        quest.id,
        key_of(quest.id),
        _plain(quest.name),
        str(quest.source),
        description=_plain(quest.description),
        group=quest.group,
        repeat=quest.repeat,
        requires=str(quest.requires or ""),
        thresholds=[str(part) for part in parts if isinstance(part, Compare) and isinstance(part.left, Var)],
        givers=_named(catalogue.npcs, "NPC", quest.givers),
        enders=_named(catalogue.npcs, "NPC", quest.enders),
        rules=list(_rules(quest)),
        objectives=[_goal(catalogue, objective) for objective in quest.objectives],
        start_items=amounts(quest.start_items),
        rewards=[*amounts(quest.reward_items), *(f"{n:+,} {name}" for name, n in quest.reward_vars.items())],
        choices=amounts(quest.reward_choices),
    )


def add_progress(cards: Iterable[Card], engine: Engine, player: int) -> str:
    """Returns the player's name."""
    snapshot = engine.player(player)
    for card in cards:
        standing = snapshot.quests.get(card.id)
        if standing is not None:
            card.state, card.completions = standing.state, standing.completions
        if standing is not None and standing.state in ("active", "ready"):
            for goal in card.objectives:
                goal.progress = min(standing.progress.get(goal.key, 0), goal.count)
        elif card.state != "done" or card.repeat != "once":
            card.unmet = engine.why(player, card.id)
            card.state = card.state or ("locked" if card.unmet else "available")
    return snapshot.name


def _goal(catalogue: Catalogue, objective: Objective) -> Goal:
    if objective.kind == COLLECT:
        targets = _named(catalogue.items, "item", objective.targets)
    else:
        targets = _named(
            catalogue.npcs if objective.kind in ("talk", "kill") else None, "", objective.targets
        )
    action = f"{objective.kind} {' or '.join(targets)}"
    details = [action] * bool(objective.text)
    if objective.drop_from:
        details.append(f"dropped by {', '.join(map(str, objective.drop_from))} ({objective.drop_chance:g}%)")
    text = _plain(objective.text) or action
    return Goal(objective.key, text, objective.count, objective.stage, objective.optional, ", ".join(details))


def _rules(quest: Quest) -> Iterator[str]:
    if quest.repeat != "once":
        cooldown = f", {_duration(quest.cooldown)} after a hand-in" * bool(quest.cooldown)
        yield ("Repeats" if quest.repeat == "always" else f"Repeats {quest.repeat}") + cooldown
    if quest.time_limit:
        yield f"Fails after {_duration(quest.time_limit)}"
    yield from (f"Fails on {kind} {target or ''}".strip() for kind, target in quest.fail_on)
    yield from ["Starts by itself"] * quest.auto_accept
    yield from ["Hands itself in"] * quest.auto_submit
    yield from ["Cannot be abandoned"] * (not quest.can_abandon)


def _named(rows: Mapping[int, object] | None, noun: str, ids: Iterable[int]) -> list[str]:
    names = ((id, getattr((rows or {}).get(id), "name", "")) for id in ids)
    return [f"{_plain(name)} ({id})" if name else f"{noun} {id}".strip() for id, name in names]


def _duration(seconds: int) -> str:
    units = (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1))
    return next(f"{seconds // size}{unit}" for unit, size in units if seconds % size == 0)


def _plain(text: str) -> str:
    return markup.render(text)[0]
