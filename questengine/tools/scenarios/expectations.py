"""What may follow `expect`. Each says whether it is met, and what is there instead in the same words."""

from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from questengine.content.cells import quoted
from questengine.engine.commands import Execute
from questengine.engine.reads import Snapshot
from questengine.engine.replies import Failure
from questengine.problems import did_you_mean
from questengine.state.model import ACTIVE, DONE, FAILED, NONE, READY, Value
from questengine.tools.scenarios.arguments import Verb, known_quest, named
from questengine.tools.scenarios.comparisons import comparison, same
from questengine.tools.scenarios.lines import StepError, Word, Words, fold, joined, literal, quote, word
from questengine.tools.scenarios.names import labelled, listed
from questengine.tools.scenarios.stage import Stage, faults, is_slip

STATES: Final = (NONE, ACTIVE, READY, DONE, FAILED)


class Finding(NamedTuple):
    met: bool
    actual: str
    advice: str = ""


def verify(stage: Stage, words: list[Word]) -> None:
    """Check the words after `expect`, and raise StepError unless they hold."""
    negated = bool(words) and words[0].keyword in ("no", "not")
    if not words[negated:]:
        raise StepError("expect what?", f"expect one of: {', '.join(EXPECTATIONS)}")
    subject, *rest = words[negated:]
    name = "item" if subject.keyword == "bag" and rest and rest != [Word("empty")] else subject.keyword
    if name not in EXPECTATIONS:
        advice = did_you_mean(name[:40], EXPECTATIONS) or f"expect one of: {', '.join(EXPECTATIONS)}"
        raise StepError(f"{quoted(subject.text)} is not something to expect", advice)
    unexpected = stage.unexpected
    finding = EXPECTATIONS[name](stage, rest)
    if negated:
        stage.unexpected = unexpected
    if finding.met == negated:
        expected = joined(words)
        raise StepError(
            "the expectation is not met", "" if negated else finding.advice, expected, finding.actual
        )


def fault_words(fault: Failure) -> str:
    return f"{'failure' if fault.step else 'refused'} {word(fault.reason)}"


def _fault(by_the_engine: bool) -> Callable[[Stage, Words], Finding]:
    def check(stage: Stage, words: Words) -> Finding:
        first = words.left[0] if words.left else Word("", True)
        reason = "" if first.quoted else words.first("the reason").text.replace("-", "_")
        part = fold(words.phrase("the text").text) if words.left else ""
        found = faults(stage.replies)
        fitting = [
            fault
            for fault in found
            if bool(fault.step) == by_the_engine
            and (fault.reason == reason if reason else _is_a_rule(fault.reason))
            and part in fold(fault.detail)
        ]
        stage.unexpected = [fault for fault in stage.unexpected if fault not in fitting]
        actual = "\n".join(f"{fault_words(fault)} {quote(fault.detail)}" for fault in found)
        return Finding(bool(fitting), actual or "the step succeeded")

    return check


def _is_a_rule(reason: str) -> bool:
    """A broken script or a mistyped step must not pass for the refusal that a scenario is about."""
    return reason != "script_error" and not is_slip(reason)


def _text(stage: Stage, words: Words) -> Finding:
    part = fold(words.phrase("the text").text) if words.left else ""
    said = [each.text for reply in stage.replies for each in reply.messages if each.player == stage.player]
    actual = "\n".join(f"text {quote(text)}" for text in said)
    return Finding(any(part in fold(text) for text in said), actual or "no text")


def _option(stage: Stage, words: Words) -> Finding:
    menu = stage.menu()
    return Finding(bool(labelled(menu, words.phrase("the option").text)), listed(menu))


def _options(stage: Stage, words: Words) -> Finding:
    menu, labels = stage.menu(), [fold(each.text) for each in words.all()]
    return Finding(labels == [fold(option.label) for option in menu] if labels else bool(menu), listed(menu))


def _quest(stage: Stage, words: Words) -> Finding:
    state = words.last("the state").keyword
    if state not in STATES:
        raise words.wrong(f"{quoted(state)} is not one of {', '.join(STATES)}")
    if words.left[1:] and words.left[-1].keyword == "is":
        words.last("is")
    quest = known_quest(stage, words)
    standing = _snapshot(stage).quests.get(quest)
    actual = standing.state if standing else NONE
    unmet = stage.engine.why(stage.player, quest) if actual != state and actual in (NONE, ACTIVE) else []
    advice = f"not met: {'; '.join(unmet)}" if unmet else ""
    return Finding(actual == state, f"quest {stage.names.quests.word(quest)} {actual}", advice)


def _progress(stage: Stage, words: Words) -> Finding:
    holds, key = comparison(words), words.last("the objective's key").text
    quest = known_quest(stage, words)
    row, standing = stage.engine.catalogue.quests.get(quest), _snapshot(stage).quests.get(quest)
    keys = [objective.key for objective in row.objectives] if row else []
    if key not in keys:
        raise StepError(
            f"quest {quest} has no objective {quote(key)}", f"it has: {', '.join(keys) or 'none'}"
        )
    count = standing.progress.get(key, 0) if standing else 0
    return Finding(holds(count), f"progress {stage.names.quests.word(quest)} {word(key)} {count}")


def _completions(stage: Stage, words: Words) -> Finding:
    holds, quest = comparison(words), known_quest(stage, words)
    standing = _snapshot(stage).quests.get(quest)
    count = standing.completions if standing else 0
    return Finding(holds(count), f"completions {stage.names.quests.word(quest)} {count}")


def _item(stage: Stage, words: Words) -> Finding:
    items, whole = stage.names.items, words.spelled()
    has_count = (
        words.left[1:] and words.left[-1].is_number and (words.left[0].quoted or whole not in items.ids)
    )
    holds = comparison(words) if has_count else bool
    item = named(stage, items, words)
    if items.names and item not in items.names:
        raise StepError(f"there is no item {item}", "use an ID or a name from the items table")
    count = _snapshot(stage).items.get(item, 0)
    return Finding(holds(count), f"item {items.word(item)} {count}")


def _bag(stage: Stage, words: Words) -> Finding:
    words.first("the word empty")
    held = (f"item {stage.names.items.word(item)} {count}" for item, count in _snapshot(stage).items.items())
    actual = "\n".join(held)
    return Finding(not actual, actual or "bag empty")


def _variable(subject: str, read: Callable[[Stage, str], Value]) -> Callable[[Stage, Words], Finding]:
    def check(stage: Stage, words: Words) -> Finding:
        holds, name = comparison(words), words.first("the variable").text
        value = read(stage, name)
        return Finding(holds(value), f"{subject} {word(name)} {literal(value)}")

    return check


def _world_variable(stage: Stage, name: str) -> Value:
    code = "".join(f"\\{byte}" for byte in name.encode(errors="replace"))
    reply = stage.engine.run(Execute(f'return Lua_Mession_GetWorldVar("{code}")'))
    if not reply.ok:
        raise StepError(reply.detail)
    return reply.values[0]


def _mission(stage: Stage, words: Words) -> Finding:
    mission = _snapshot(stage).mission
    met = known_quest(stage, words) == mission if words.left else mission != 0
    return Finding(met, f"mission {stage.names.quests.word(mission)}" if mission else "no mission")


def _desc(stage: Stage, words: Words) -> Finding:
    desc = _snapshot(stage).desc
    return Finding(fold(words.phrase("the text").text) in fold(desc), f"desc {quote(desc)}")


def _marker(stage: Stage, words: Words) -> Finding:
    sign = words.last("the marker").text if words.left[1:] and words.left[-1].text in ("!", "?") else ""
    npc = named(stage, stage.names.npcs, words)
    if npc not in stage.names.npcs.names:
        raise StepError(f"there is no NPC {npc}: no table or script names it")
    actual, name = stage.engine.markers(stage.player, [npc])[npc], stage.names.npcs.word(npc)
    met = actual == sign if sign else actual != ""
    return Finding(met, f"marker {name} {actual}" if actual else f"no marker {name}")


def _effect(stage: Stage, words: Words) -> Finding:
    name, args = words.first("the name").text if words.left else None, words.values()
    made = [each for reply in stage.replies for each in reply.effects if each.player in (0, stage.player)]
    met = any(name in (None, each.name) and same(each.args[: len(args)], args) for each in made)
    actual = "\n".join(" ".join(["effect", word(each.name), *map(literal, each.args)]) for each in made)
    return Finding(met, actual or "no effect")


def _values(stage: Stage, words: Words) -> Finding:
    wanted, values = words.values(), stage.replies[-1].values if stage.replies else []
    actual = " ".join(["values", *map(literal, values)]) if values else "no values"
    return Finding(same(values, wanted) if wanted else bool(values), actual)


def _snapshot(stage: Stage) -> Snapshot:
    return stage.engine.player(stage.player)


_TABLE: Final[list[Verb[Finding]]] = [
    Verb("expect text [TEXT]", "the last step told the player something that holds this", _text),
    Verb("expect option LABEL", "the open menu has this option", _option),
    Verb('expect options ["LABEL"...]', "the open menu has just these, in this order", _options),
    Verb('expect refused [REASON] ["TEXT"]', "the last step was refused", _fault(False)),
    Verb('expect failure [REASON] ["TEXT"]', "a timer, trigger or automatic step was undone", _fault(True)),
    Verb("expect quest QUEST STATE", "none, active, ready, done or failed", _quest),
    Verb("expect progress QUEST KEY COUNT", "an objective's count", _progress),
    Verb("expect completions QUEST COUNT", "how often it was handed in", _completions),
    Verb("expect item ITEM [COUNT]", "the bag holds exactly so many; any, with no count", _item),
    Verb("expect bag empty", "the bag holds nothing", _bag),
    Verb(
        "expect var NAME VALUE",
        "a player's variable",
        _variable("var", lambda stage, name: _snapshot(stage).vars.get(name)),
    ),
    Verb("expect world-var NAME VALUE", "a world variable", _variable("world-var", _world_variable)),
    Verb("expect mission [QUEST]", "the current mission", _mission),
    Verb("expect desc TEXT", "the stored description holds this", _desc),
    Verb("expect marker NPC [!|?]", "the mark over an NPC's head", _marker),
    Verb("expect effect [NAME [VALUE...]]", "the last step made an effect that starts so", _effect),
    Verb("expect values [VALUE...]", "what invoke or execute returned", _values),
]
EXPECTATIONS: Final[Mapping[str, Verb[Finding]]] = {verb.usage.split()[1]: verb for verb in _TABLE}
